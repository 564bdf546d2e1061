"""Turns the expressions of one module instance into terms."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from tfguard.hcl import syntax
from tfguard.hcl.modules import Configuration, calls_of
from tfguard.hcl.plan_summary import META_ARGUMENTS
from tfguard.hcl.syntax import Block, Expr
from tfguard.plan.address import Address, Key, ModulePath
from tfguard.plan.address import Call as ModuleCall
from tfguard.plan.model import Plan
from tfguard.plan.values import Step, Value, is_known
from tfguard.trace.collection_functions import apply
from tfguard.trace.evaluator import MISSING, PICK, Evaluator, select
from tfguard.trace.functions import text
from tfguard.trace.terms import Concat, Entries, Given, Items, Known, Lazy, Omitted, Opaque, Reference, Term, Via, bare
from tfguard.workdir.repository import relative

Bindings = dict[str, Term]
"""`each`, `count`, and the variables of enclosing `for` expressions and dynamic blocks."""


class Scope:
    def __init__(
        self,
        plan: Plan,
        configuration: Configuration,
        evaluator: Evaluator,
        path: ModulePath,
        parent: "Scope | None",
        variables: Mapping[str, Value] | None = None,
    ) -> None:
        self._variables = variables
        self.path = path
        self.calls = calls_of(path)
        self._plan = plan
        self._configuration = configuration
        self._evaluator = evaluator
        self._parent = parent
        self._children: dict[ModuleCall, Scope] = {}
        self._named: dict[object, Term] = {}
        self._free_names: dict[Expr, frozenset[str]] = {}

    def child(self, call: ModuleCall) -> "Scope":
        if call not in self._children:
            self._children[call] = Scope(self._plan, self._configuration, self._evaluator, (*self.path, call), self)
        return self._children[call]

    def arguments(self, block: Block, key: Key) -> Term:
        """One instance of a resource, data source or module call, as an object of its arguments."""
        return self._once((block, key), lambda: self._block(block, self.instance(block, key)))

    def instance(self, block: Block, key: Key) -> Bindings:
        if isinstance(key, int):
            return {"count": Entries({"index": Known(key)})}
        if key is None or not (for_each := block.expr("for_each")):
            return {}
        collection = self.term(for_each, {})
        # A set's element is the instance's key: editing it would move the instance, so it has no place to edit.
        is_set = isinstance(bare(collection), Items) or isinstance(self._evaluator.value(collection), list)
        return {"each": Entries({"key": Known(key), "value": Known(key) if is_set else select(collection, key)})}

    def term(self, expr: Expr, bindings: Bindings) -> Term:
        if isinstance(expr, syntax.Text | syntax.Literal):
            return Via(Known(expr.value, expr), expr if isinstance(expr, syntax.Literal) else None)

        def build() -> Term:
            inner = self._term(expr, bindings)
            return inner if inner is MISSING else Via(inner, expr)

        if expr not in self._free_names:
            self._free_names[expr] = frozenset(node.name for node in expr.walk() if isinstance(node, syntax.Name))
        # What does not depend on the instance is traced once for all of them.
        return self._once(expr, build) if self._free_names[expr].isdisjoint(bindings) else build()

    def _once(self, key: object, build: Callable[[], Term]) -> Term:
        if key not in self._named:
            self._named[key] = Opaque()  # What a reference cycle comes back to.
            self._named[key] = build()
        return self._named[key]

    def _term(self, expr: Expr, bindings: Bindings) -> Term:
        term = partial(self.term, bindings=bindings)
        match expr:
            case syntax.Template(parts=[only]) if not isinstance(only, syntax.Text):
                return term(only)
            case syntax.Template():
                return Concat(tuple(map(term, expr.parts)))
            case syntax.Tuple():
                return Items(tuple(map(term, expr.items)))
            case syntax.Object():
                return self._entries([(term(key), term(value)) for key, value in expr.items])
            case syntax.Name() | syntax.Access() if named := self._reference(syntax.traversal(expr), bindings):
                return named
            case syntax.Access():
                return self._select(term(expr.target), term(expr.key))
            case syntax.Splat():
                return self._splat(term(expr.target), [term(key) for key in expr.keys])
            case syntax.For():
                return self._for(expr, bindings)
            case syntax.Call():
                arguments = tuple(map(term, expr.arguments))
                if expr.expands:
                    if (spread := self._evaluator.children(arguments[-1])) is None:
                        return Opaque(arguments)
                    arguments = (*arguments[:-1], *spread.values())
                return self._template(expr.name, arguments) or apply(self._evaluator, expr.name, arguments)
        return Opaque(tuple(map(term, expr.children())))

    def _reference(self, steps: tuple[Step, ...], bindings: Bindings) -> Term | None:
        """The thing that exactly these steps name, if any."""
        match steps:
            case (str(name), *rest) if name in bindings:
                return None if rest else bindings[name]
            case ("var" | "local" as kind, str(name)):
                return self._once(steps, partial(self._variable if kind == "var" else self._local, name))
            case ("module", str(name)):
                return self._once(steps, partial(self._module, name))
            case ("data", str(type), str(name)):
                return self._once(steps, partial(self._resource, Address(self.path, "data", type, name)))
            case ("data", _):
                return None
            case ("path", "root" | "module" as which) if module := self._configuration.module(self.calls):
                return Known("." if which == "root" else relative(module.folder, self._configuration.directory))
            case ("terraform" | "tofu", "workspace") if self._configuration.workspace:
                return Known(self._configuration.workspace)
            case ("path" | "terraform" | "tofu" | "self" | "ephemeral" | "each" | "count", _):
                return Opaque()
            case (str(type), str(name)):
                return self._once(steps, partial(self._resource, Address(self.path, "managed", type, name)))
        return None

    def _template(self, function: str, arguments: tuple[Term, ...]) -> Term | None:
        """A template file is text around its variables, like any string."""
        if function != "templatefile" or len(arguments) != 2:
            return None
        name, variables = self._evaluator.value(arguments[0]), self._evaluator.children(arguments[1])
        template = self._configuration.template(name) if isinstance(name, str) else None
        if not isinstance(template, syntax.Template) or variables is None:
            return None
        bindings = {str(key): item for key, item in variables.items()}
        names = (node.name for node in template.walk() if isinstance(node, syntax.Call))
        return None if function in names else self.term(template, bindings)

    def _select(self, target: Term, key: Term) -> Term:
        step = self._evaluator.value(key)
        if isinstance(step, str | int):
            return select(target, text(step) if isinstance(step, bool) else step)
        return apply(self._evaluator, PICK, (target, key))

    def _entries(self, pairs: list[tuple[Term, Term]]) -> Term:
        keys = [self._evaluator.value(key) for key, _ in pairs]
        if not all(isinstance(key, str | int) for key in keys):
            return Opaque(tuple(part for pair in pairs for part in pair))
        return Entries({text(key): value for key, (_, value) in zip(keys, pairs, strict=True)})

    def _splat(self, target: Term, keys: list[Term]) -> Term:
        inner = bare(target)
        single = isinstance(inner, Lazy | Entries) or (isinstance(inner, Reference) and not inner.path)
        children = {0: target} if single else self._evaluator.children(target)
        if children is None:
            return Opaque((target,))
        items = list(children.values())
        for key in keys:
            items = [self._select(item, key) for item in items]
        return Items(tuple(items))

    def _for(self, expr: syntax.For, bindings: Bindings) -> Term:
        collection = self.term(expr.collection, bindings)
        children = self._evaluator.children(collection)
        pairs: list[tuple[Term, Term]] = []
        for key, item in (children or {}).items():
            inner = bindings | {expr.key_name or expr.value_name: Known(key), expr.value_name: item}
            keep = self._evaluator.value(self.term(expr.condition, inner)) if expr.condition else True
            if not isinstance(keep, bool):
                children = None
            elif keep:
                pairs.append((self.term(expr.key, inner) if expr.key else Known(key), self.term(expr.value, inner)))
        if children is None or expr.groups:
            blind: Bindings = dict.fromkeys((expr.key_name or expr.value_name, expr.value_name), Opaque())
            return Opaque((collection, *(self.term(part, bindings | blind) for part in expr.children()[1:])))
        return self._entries(pairs) if expr.key else Items(tuple(value for _, value in pairs))

    def _local(self, name: str) -> Term:
        module = self._configuration.module(self.calls)
        attribute = module.locals.get(name) if module else None
        return Via(self.term(attribute.expr, {}), None, f"local.{name}", attribute.expr) if attribute else Opaque()

    def variable_places(self, name: str) -> tuple[Term, ...]:
        """Where a root variable may be written: in the variable files, the last word first, and as its default."""
        declaration = self._configuration.block(self.calls, "variable", name)
        default = declaration.expr("default") if declaration else None
        files = (body.attributes[name].expr for body in self._configuration.variable_files if name in body.attributes)
        return tuple(self.term(expr, {}) for expr in (*files, default) if expr)

    def _variable(self, name: str) -> Term:
        declaration = self._configuration.block(self.calls, "variable", name)
        default = declaration.expr("default") if declaration else None
        if self._parent is None:
            values = self._plan.variables if self._variables is None else self._variables
            if name not in values:
                return Opaque()
            return Via(Given(values[name], self.variable_places(name)), None, f"var.{name}", default)
        call = self._configuration.block(self._parent.calls, "module", self.path[-1].name)
        if call and (given := call.expr(name)):
            term = select(self._parent.arguments(call, self.path[-1].key), name)
            nullable = syntax.constant(declaration.expr("nullable")) if declaration else None
            if nullable is not False or self._evaluator.value(term) is not None:
                return Via(self._typed(term, declaration), None, f"var.{name}", given)
        if not (call and default):
            return Opaque()
        term = self.term(default, {})
        return Via(Given(self._evaluator.value(term), (term,)), None, f"var.{name}", default)

    def _typed(self, term: Term, declaration: Block | None) -> Term:
        """Of a type constraint only the conversion to a set matters here: it reorders the elements."""
        constraint = declaration.expr("type") if declaration else None
        is_set = isinstance(constraint, syntax.Call) and constraint.name == "set"
        return apply(self._evaluator, "toset", (term,)) if is_set else term

    def _resource(self, address: Address) -> Term:
        block = self._configuration.declaration(address)
        keys = self._plan.instance_keys(address)
        return _repeated(block, keys, lambda key: Reference(address._replace(key=key)))

    def _module(self, name: str) -> Term:
        block = self._configuration.block(self.calls, "module", name)
        keys = (self._keys(block) if block else None) or self._plan.module_keys(self.path, name)
        return _repeated(block, keys, lambda key: self.child(ModuleCall(name, key))._outputs())

    def _keys(self, block: Block) -> list[Key] | None:
        repetition = block.expr("count") or block.expr("for_each")
        value = self._evaluator.value(self.term(repetition, {})) if repetition else None
        if isinstance(value, int):
            return [*range(min(value, 100_000))]
        return [*value] if isinstance(value, dict) or (isinstance(value, list) and is_known(value)) else None

    def _outputs(self) -> Term:
        def names() -> list[str]:
            module = self._configuration.module(self.calls)
            return [identity[1] for identity in (module.named if module else ()) if identity[0] == "output"]

        def output(name: str) -> Term:
            block = self._configuration.block(self.calls, "output", name)
            value = block.expr("value") if block else None
            return Via(self.term(value, {}), None, f"{self.path[-1]}.{name}", value) if value else Opaque()

        return Lazy(names, lambda name: self._once(("output", name), partial(output, name)))

    def _block(self, block: Block, bindings: Bindings) -> Term:
        def names() -> list[str]:
            nested = (
                item.labels[0] if item.type == "dynamic" and item.labels else item.type for item in block.body.blocks
            )
            meta = _META_BLOCKS | META_ARGUMENTS if block.labels else _META_BLOCKS
            return [name for name in dict.fromkeys((*block.body.attributes, *nested)) if name not in meta]

        def argument(name: str) -> Term:
            if expr := block.expr(name):
                return self.term(expr, bindings)
            if name not in names():
                return Omitted(block, name)
            items = list(self._nested(block, name, bindings))
            return Opaque(tuple(items)) if any(isinstance(item, Opaque) for item in items) else Items(tuple(items))

        memo: dict[str, Term] = {}
        return Lazy(names, lambda name: memo.get(name) or memo.setdefault(name, argument(name)), block)

    def _nested(self, parent: Block, name: str, bindings: Bindings) -> Iterator[Term]:
        for block in parent.body.blocks:
            if block.type == name:
                yield self._block(block, bindings)
            elif block.type == "dynamic" and block.labels == (name,):
                for_each, iterator = block.expr("for_each"), block.expr("iterator")
                variable = (syntax.constant(iterator) or syntax.traversal(iterator)[0]) if iterator else name
                collection = self.term(for_each, bindings) if for_each else Opaque()
                children = self._evaluator.children(collection)
                for content in block.nested("content"):
                    if children is None:
                        yield Opaque((collection, self._block(content, bindings | {variable: Opaque()})))
                    for key, item in (children or {}).items():
                        yield self._block(content, bindings | {variable: Entries({"key": Known(key), "value": item})})


_META_BLOCKS = frozenset({"lifecycle", "provisioner", "connection"})


def _repeated(block: Block | None, keys: list[Key], instance: Callable[[Key], Term]) -> Term:
    if (block and block.expr("count")) or any(isinstance(key, int) for key in keys):
        count = max((key + 1 for key in keys if isinstance(key, int)), default=0)
        return Items(tuple(map(instance, range(min(count, 100_000)))))
    if (block and block.expr("for_each")) or any(isinstance(key, str) for key in keys):
        return Entries({key: instance(key) for key in keys if isinstance(key, str)})
    return instance(None)

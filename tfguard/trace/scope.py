"""What the names in one module instance refer to, and the arguments of its blocks."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from tfguard.hcl import syntax
from tfguard.hcl.modules import Configuration, calls_of
from tfguard.hcl.plan_summary import META_ARGUMENTS
from tfguard.hcl.syntax import Block, Expr
from tfguard.plan.address import Address, Key, ModulePath
from tfguard.plan.address import Call as ModuleCall
from tfguard.plan.model import Plan
from tfguard.plan.values import Step, Value, equal
from tfguard.trace.constraints import Constraint
from tfguard.trace.evaluator import Evaluator, select
from tfguard.trace.expressions import Expressions, Tools
from tfguard.trace.files import Files
from tfguard.trace.loops import key_of
from tfguard.trace.rearranging import Rearranger
from tfguard.trace.terms import (
    MISSING,
    Apply,
    Bindings,
    Entries,
    Given,
    Items,
    Known,
    Lazy,
    Omitted,
    Opaque,
    Reference,
    Term,
    Via,
    unconverted,
)
from tfguard.trace.typed_values import from_plan
from tfguard.trace.types import MAPPINGS, Type
from tfguard.workdir.repository import relative

_META_BLOCKS = frozenset({"lifecycle", "provisioner", "connection"})
_MOST_INSTANCES = 100_000


class Shared:
    """What every scope of one trace has in common."""

    def __init__(
        self, plan: Plan, configuration: Configuration, evaluator: Evaluator, variables: Mapping[str, Value] | None
    ) -> None:
        self.plan = plan
        self.configuration = configuration
        self.evaluator = evaluator
        self.variables = variables
        self.tools = Tools(Rearranger(evaluator), Files(configuration), {})
        self.constants = Expressions(self.tools, lambda steps: None)
        """For defaults, types and variable files, which refer to nothing."""
        self.constraint: Callable[[Expr], Constraint | None] = cache(self.constants.constraint)


class Scope:
    """One instance of a module."""

    def __init__(self, shared: Shared, path: ModulePath = (), parent: "Scope | None" = None) -> None:
        self.path = path
        self.calls = calls_of(path)
        self._shared = shared
        self._plan = shared.plan
        self._configuration = shared.configuration
        self._evaluator = shared.evaluator
        self._parent = parent
        self._children: dict[ModuleCall, Scope] = {}
        self._expressions = Expressions(shared.tools, self._named)
        self._once = self._expressions.once

    def child(self, call: ModuleCall) -> "Scope":
        if call not in self._children:
            self._children[call] = Scope(self._shared, (*self.path, call), self)
        return self._children[call]

    def term(self, expr: Expr, bindings: Bindings) -> Term:
        return self._expressions.term(expr, bindings)

    def arguments(self, block: Block, key: Key) -> Term:
        """One instance of a resource, data source or module call, as an object of its arguments."""
        return self._once((block, key), lambda: self._block(block, self.instance(block, key)))

    def instance(self, block: Block, key: Key) -> Bindings:
        if isinstance(key, int):
            return {"count": Entries({"index": Known(key)})}
        if key is None or not (for_each := block.expr("for_each")):
            return {}
        collection = self.term(for_each, {})
        kind = self._evaluator.kind(collection)
        # A set's element is the instance's key: editing it would move the instance, so it has no place to edit.
        is_set = kind not in MAPPINGS if kind else _is_made_a_set(collection)
        value = Known(key) if is_set else select(collection, key)
        return {"each": Entries({"key": Known(key), "value": Opaque() if value is MISSING else value})}

    def variable_places(self, name: str) -> tuple[Term, ...]:
        """Where a root variable may be written: in the variable files, the last word first, and as its default."""
        declaration = self._configuration.block(self.calls, "variable", name)
        default = declaration.expr("default") if declaration else None
        files = (body.attributes[name].expr for body in self._configuration.variable_files if name in body.attributes)
        return tuple(self._shared.constants.term(expr, {}) for expr in (*files, default) if expr)

    def _named(self, steps: tuple[Step, ...]) -> Term | None:
        """The thing that exactly these steps name, if any."""
        match steps:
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

    def _local(self, name: str) -> Term:
        module = self._configuration.module(self.calls)
        attribute = module.locals.get(name) if module else None
        return Via(self.term(attribute.expr, {}), None, f"local.{name}", attribute.expr) if attribute else Opaque()

    def _variable(self, name: str) -> Term:
        declaration = self._configuration.block(self.calls, "variable", name)
        default = declaration.expr("default") if declaration else None
        term, where = self._passed(name) if self._parent else (self._root_variable(name), default)
        refuses_null = declaration and syntax.constant(declaration.expr("nullable")) is False
        if default and (term is None or (refuses_null and self._evaluator.value(term) is None)):
            written = self._shared.constants.term(default, {})
            term, where = Given(self._evaluator.typed(written), (written,)), default
        if term is None or (isinstance(term, Opaque) and not term.sources):
            return Opaque()
        module = self._configuration.module(self.calls)
        if not declaration and module and module.files:
            term = Opaque((term,))  # Its type is in a file that could not be read.
        return Via(self._constrained(term, declaration), None, f"var.{name}", where)

    def _passed(self, name: str) -> tuple[Term | None, Expr | None]:
        """What the module's call gives for a variable, and where. None if it gives nothing."""
        assert self._parent
        call = self._configuration.block(self._parent.calls, "module", self.path[-1].name)
        if not call:
            return Opaque(), None
        given = call.expr(name)
        return select(self._parent.arguments(call, self.path[-1].key), name) if given else None, given

    def _root_variable(self, name: str) -> Term:
        values = self._plan.variables if self._shared.variables is None else self._shared.variables
        if name not in values:
            return Opaque()
        places = self.variable_places(name)
        # Where it is written shows its type, which plan JSON does not.
        same = (self._evaluator.typed(place) for place in places if equal(self._evaluator.value(place), values[name]))
        return Given(next(same, from_plan(values[name])), places)

    def _constrained(self, term: Term, declaration: Block | None) -> Term:
        expr = declaration.expr("type") if declaration else None
        if not expr:
            return term
        constraint = self._shared.constraint(expr)
        return constraint.applied(term) if constraint else Opaque((term,))

    def _resource(self, address: Address) -> Term:
        block = self._configuration.declaration(address)
        # Instances that the plan leaves out, as `-target` may, are unknown and not absent.
        keys = self._plan.instance_keys(address) or (self._keys(block) if block else None) or []
        return _repeated(block, keys, lambda key: Reference(address._replace(key=key)))

    def _module(self, name: str) -> Term:
        block = self._configuration.block(self.calls, "module", name)
        keys = (self._keys(block) if block else None) or self._plan.module_keys(self.path, name)
        return _repeated(block, keys, lambda key: self.child(ModuleCall(name, key))._outputs())

    def _keys(self, block: Block) -> list[Key] | None:
        repetition = block.expr("count") or block.expr("for_each")
        value = self._evaluator.value(self.term(repetition, {})) if repetition else None
        if isinstance(value, int):
            return [*range(min(value, _MOST_INSTANCES))]
        return [*value] if isinstance(value, dict | list) and all(isinstance(key, str) for key in value) else None

    def _outputs(self) -> Term:
        def names() -> list[str]:
            return self._configuration.output_names(self.calls)

        def output(name: str) -> Term:
            block = self._configuration.block(self.calls, "output", name)
            value = block.expr("value") if block else None
            if not value:
                module = self._configuration.module(self.calls)
                return MISSING if module and module.is_whole else Opaque()
            return Via(self._constrained(self.term(value, {}), block), None, f"{self.path[-1]}.{name}", value)

        return Lazy(names, lambda name: self._once(("output", name), partial(output, name)))

    def _block(self, block: Block, bindings: Bindings) -> Term:
        def names() -> list[str]:
            nested = (item.written_type for item in block.body.blocks)
            meta = _META_BLOCKS | META_ARGUMENTS if block.labels else _META_BLOCKS
            return [name for name in dict.fromkeys((*block.body.attributes, *nested)) if name not in meta]

        def argument(name: str) -> Term:
            if expr := block.expr(name):
                return self.term(expr, bindings)
            items = tuple(self._nested(block, name, bindings)) if name in names() else ()
            if not items:
                return Omitted(block, name)
            return Opaque(items) if any(isinstance(item, Opaque) for item in items) else Items(items)

        memo: dict[str, Term] = {}
        return Lazy(names, lambda name: memo.get(name) or memo.setdefault(name, argument(name)), block)

    def _nested(self, parent: Block, name: str, bindings: Bindings) -> Iterator[Term]:
        for block in parent.body.blocks:
            if block.type == name:
                yield self._block(block, bindings)
            elif block.written_type == name:
                for content in block.nested("content"):
                    yield from self._dynamic(block, content, bindings)

    def _dynamic(self, block: Block, content: Block, bindings: Bindings) -> Iterator[Term]:
        for_each, iterator = block.expr("for_each"), block.expr("iterator")
        variable = (syntax.constant(iterator) or syntax.traversal(iterator)[0]) if iterator else block.written_type
        collection = self.term(for_each, bindings) if for_each else Opaque()
        children = self._evaluator.children(collection)
        if children is None:
            yield Opaque((collection, self._block(content, bindings | {variable: Opaque()})))
            return
        for key, item in children.items():
            element = Entries({"key": key_of(self._evaluator, collection, key), "value": item})
            yield self._block(content, bindings | {variable: element})


def _is_made_a_set(term: Term) -> bool:
    match unconverted(term):
        case Apply(function="toset") | Via(type=Type(kind="set")):
            return True
    return False


def _repeated(block: Block | None, keys: list[Key], instance: Callable[[Key], Term]) -> Term:
    if (block and block.expr("count")) or any(isinstance(key, int) for key in keys):
        count = max((key + 1 for key in keys if isinstance(key, int)), default=0)
        return Items(tuple(map(instance, range(min(count, _MOST_INSTANCES)))))
    if (block and block.expr("for_each")) or any(isinstance(key, str) for key in keys):
        return Entries({key: instance(key) for key in keys if isinstance(key, str)})
    return instance(None)

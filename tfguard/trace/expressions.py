"""Turns an expression into a term. What its names refer to is the scope's matter."""

from collections.abc import Callable, Hashable
from functools import partial

from msgspec import Struct

from tfguard.hcl import syntax
from tfguard.hcl.syntax import Expr
from tfguard.plan.values import UNKNOWN, Step
from tfguard.trace.constraints import Constraint
from tfguard.trace.conversion import number, text
from tfguard.trace.evaluator import select
from tfguard.trace.files import FILE_FUNCTIONS, Files
from tfguard.trace.functions import PICK, outcome
from tfguard.trace.loops import Loop
from tfguard.trace.numbers import whole
from tfguard.trace.rearranging import Rearranger
from tfguard.trace.terms import (
    MISSING,
    Apply,
    Bindings,
    Concat,
    Derived,
    Entries,
    Items,
    Known,
    Opaque,
    Reference,
    Term,
    Via,
    unconverted,
    within,
)
from tfguard.trace.typed_values import Failure, Null
from tfguard.trace.types import ANY, IN_DOUBT, MAPPINGS, PRIMITIVES, SEQUENCES, UNSURE, Invalid, Type, list_of

_TEMPLATE_FUNCTIONS = ("templatefile", "templatestring")


class Tools(Struct, frozen=True):
    """What the module instances of one trace have in common."""

    rearranger: Rearranger
    files: Files
    loops: dict[tuple[Expr, Term], Loop]


class Expressions:
    """The expressions of one module instance. Whatever does not depend on an instance is traced once for all."""

    def __init__(self, tools: Tools, named: Callable[[tuple[Step, ...]], Term | None]) -> None:
        """`named` gives the thing that exactly these steps name, such as ("var", "x"), if there is one."""
        self._rearranger = tools.rearranger
        self._evaluator = tools.rearranger.evaluator
        self._typed = self._evaluator.typed
        self._files = tools.files
        self._loops = tools.loops
        self._named = named
        self._traced: dict[Hashable, Term] = {}

    def term(self, expr: Expr, bindings: Bindings) -> Term:
        if not expr.names.isdisjoint(bindings):
            return self._placed(expr, bindings)
        return self._traced.get(expr) or self.once(expr, partial(self._placed, expr, bindings))

    def once(self, key: Hashable, build: Callable[[], Term]) -> Term:
        if key not in self._traced:
            self._traced[key] = Opaque()  # What a reference cycle comes back to.
            self._traced[key] = build()
        return self._traced[key]

    def constraint(self, expr: Expr) -> Constraint | None:
        found = outcome(Constraint, expr, partial(self.term, bindings={}), self._rearranger)
        return found if isinstance(found, Constraint) else None

    def _placed(self, expr: Expr, bindings: Bindings) -> Term:
        if isinstance(expr, syntax.Text | syntax.Literal):
            return Via(Known(expr.value, expr), expr if isinstance(expr, syntax.Literal) else None)
        inner = self._term(expr, bindings)
        return inner if inner is MISSING else Via(inner, expr)

    def _term(self, expr: Expr, bindings: Bindings) -> Term:
        term = partial(self.term, bindings=bindings)
        match expr:
            case syntax.Call():
                return self._call(expr, bindings)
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
                return self._index(self._operand(expr.target, bindings), term(expr.key))
            case syntax.Splat():
                return self._splat(self._operand(expr.target, bindings), expr.keys, bindings)
            case syntax.For():
                return self._loop(expr, bindings)
        return Opaque(tuple(map(term, expr.children())))

    def _reference(self, steps: tuple[Step, ...], bindings: Bindings) -> Term | None:
        if steps and steps[0] in bindings:
            return None if steps[1:] else bindings[str(steps[0])]
        return self._named(steps)

    def _operand(self, expr: Expr, bindings: Bindings) -> Term:
        """An error anywhere in it is an error of whatever takes a part of it. What has a name has no error."""
        term = self.term(expr, bindings)
        return MISSING if not syntax.traversal(expr) and isinstance(self._typed(term), Failure) else term

    def _entries(self, pairs: list[tuple[Term, Term]]) -> Term:
        keys = [outcome(text, self._typed(key)) for key, _ in pairs]
        if any(isinstance(key, Failure) for key in keys):
            return MISSING
        if UNKNOWN in keys:
            return Opaque(tuple(part for pair in pairs for part in pair))
        entries = {key: value for key, (_, value) in zip(keys, pairs, strict=True)}
        if len(entries) < len(pairs) and any(isinstance(self._typed(value), Failure) for _, value in pairs):
            return MISSING
        return Entries(entries)

    def _index(self, target: Term, key: Term) -> Term:
        step = outcome(self._step, target, key)
        if isinstance(step, Failure):
            return MISSING
        return Apply(PICK, (target, key)) if step is UNKNOWN else select(target, step)

    def _step(self, target: Term, key: Term) -> Step:
        kind, given = self._evaluator.kind(target), self._typed(key)
        if kind == "set":
            raise Invalid
        if kind in SEQUENCES or (kind not in MAPPINGS and not isinstance(given, str | bool)):
            return whole(number(given))
        return text(given)

    def _splat(self, target: Term, keys: tuple[Expr, ...], bindings: Bindings) -> Term:
        kind = self._evaluator.kind(target)
        if kind is None and (result := self._splat_of_nothing(target)):
            return result
        items = list((self._evaluator.children(target) or {}).values()) if kind in SEQUENCES else [target]
        for key in keys:
            if isinstance(key, syntax.Each):
                items = [self._splat(item, key.keys, bindings) for item in items]
            else:
                step = self.term(key, bindings)
                items = [self._index(item, step) for item in items]
        if kind not in ("list", "set", "sequence"):
            return Items(tuple(items))
        if not items:
            element = UNSURE if kind == "sequence" else self._typed(target).element
            if keys and not _may_have(element, keys[0]):
                return Opaque((target,))
            return Items((), "list", UNSURE if keys else element)
        return self._rearranger.converted(Items(tuple(items)), list_of(ANY))

    def _splat_of_nothing(self, target: Term) -> Term | None:
        value = self._typed(target)
        if isinstance(value, Failure):
            return MISSING
        if value is UNKNOWN or value == Null(UNSURE):
            return Opaque((target,))
        if not isinstance(value, Null):
            return None
        return Items(()) if value.type.kind in (*PRIMITIVES, *MAPPINGS, "any") else MISSING

    def _loop(self, expr: syntax.For, bindings: Bindings) -> Term:
        collection = self._operand(expr.collection, bindings)
        key = expr, unconverted(collection)
        if key not in self._loops:
            self._loops[key] = Loop(expr, collection, self._evaluator)
        return self._loops[key].run(collection, self.term, bindings)

    def _call(self, expr: syntax.Call, bindings: Bindings) -> Term:
        function = expr.name.removeprefix("core::")
        if function == "convert" and len(expr.arguments) == 2 and (constraint := self.constraint(expr.arguments[1])):
            return constraint.applied(self.term(expr.arguments[0], bindings))
        arguments = tuple(self.term(argument, bindings) for argument in expr.arguments)
        if function == "()":
            return arguments[0]
        if expr.expands:
            last = self._operand(expr.arguments[-1], bindings)
            if self._evaluator.kind(last) not in SEQUENCES:
                return Opaque(arguments) if self._typed(last) is UNKNOWN else MISSING
            arguments = (*arguments[:-1], *self._rearranger.parts(last).values())
        if function in FILE_FUNCTIONS:
            if _reads_objects(Items(arguments)):
                return Opaque(arguments)
            return Derived(outcome(self._files.call, function, list(map(self._typed, arguments))), arguments)
        if function in _TEMPLATE_FUNCTIONS and len(arguments) == 2:
            return self._template(function, *arguments)
        return self._rearranger.apply(function, arguments)

    def _template(self, function: str, source: Term, variables: Term) -> Term:
        """A template is text around its variables, like any string."""
        if _reads_objects(source):
            return Opaque((source, variables))
        if function == "templatefile":
            template = outcome(self._files.template, self._typed(source))
        else:
            template = outcome(lambda: self._files.parsed(text(self._typed(source))))
        if isinstance(template, Failure) or isinstance(self._typed(variables), Failure):
            return MISSING
        if isinstance(template, syntax.Template) and self._evaluator.kind(variables) in MAPPINGS:
            bindings = {str(name): term for name, term in self._rearranger.parts(variables).items()}
            calls = {node.name for node in template.walk() if isinstance(node, syntax.Call)}
            if template.names <= bindings.keys() and calls.isdisjoint(_TEMPLATE_FUNCTIONS):
                text_term = self.term(template, bindings)
                # The text of a template string is written in the sources, so it stays among the result's inputs.
                is_file = function == "templatefile"
                return text_term if is_file else Apply(PICK, (Items((text_term, source)), Known(0)))
        return Opaque((source, variables))


def _reads_objects(term: Term) -> bool:
    """Then it may have named another file or template at the last apply, which the trace would not show."""
    return any(within(term, Reference))


def _may_have(element: Type, key: Expr) -> bool:
    """A splat over an empty list still checks its first key against the type of the elements."""
    return element.kind in ("map", "any", *IN_DOUBT) or syntax.constant(key) in element.names

"""Works out the value of a term, and picks terms apart without losing where each piece is written."""

from collections.abc import Callable

from tfguard.plan.values import UNKNOWN, Step, Value
from tfguard.trace import numbers
from tfguard.trace.conversion import convert, text
from tfguard.trace.functions import PICK, call, outcome
from tfguard.trace.terms import (
    MISSING,
    Apply,
    Concat,
    Derived,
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
from tfguard.trace.typed_values import Container, Failure, Mapping, Null, Sequence, Typed, from_plan, normal_text, plain
from tfguard.trace.types import ANY, STRING, UNSURE, Type


class Evaluator:
    """Gives exactly the value that Terraform gives, or UNKNOWN. `resolve` says what other objects' attributes are."""

    def __init__(self, resolve: Callable[[Reference], Value]) -> None:
        self._resolve = resolve
        self._values: dict[Term, Typed] = {}
        self._children: dict[Term, dict[Step, Term] | None] = {}

    def value(self, term: Term) -> Value:
        """In the form that plan JSON has. It is shared, and must not be changed."""
        return plain(self.typed(term))

    def typed(self, term: Term) -> Typed:
        term = unconverted(term)
        if term not in self._values:
            self._values[term] = outcome(self._work_out, term)
        return self._values[term]

    def call(self, function: str, arguments: list[Typed]) -> Typed:
        return call(function, arguments)

    def concat(self, parts: list[Typed]) -> Typed:
        if any(isinstance(part, Failure | Null | Container) for part in parts):
            return Failure(STRING)
        return normal_text("".join(map(text, parts)))

    def kind(self, term: Term) -> str | None:
        """What kind of container a term is, such as `set`. Where it can, it tells without working out the parts."""
        inner = unconverted(term)
        if isinstance(inner, Items | Entries):
            return inner.kind
        if isinstance(inner, Lazy):
            return "object"
        value = self.typed(inner)
        return value.kind if isinstance(value, Container) else None

    def children(self, term: Term) -> dict[Step, Term] | None:
        """The elements of a sequence by position, or of a mapping by sorted key. None if they cannot be told."""
        if term not in self._children:
            keys = self.keys(term)
            self._children[term] = None if keys is None else {key: select(term, key) for key in keys}
        return self._children[term]

    def keys(self, term: Term) -> list[Step] | None:
        match term := unconverted(term):
            case Lazy():
                return [*sorted(term.names())]
            case Entries():
                return [*sorted(term.entries)]
            case Items():
                return [*range(len(term.items))]
        whole = self.typed(term)
        if isinstance(whole, Sequence):
            return [*range(len(whole))]
        return [*whole] if isinstance(whole, Mapping) else None

    def _work_out(self, term: Term) -> Typed:
        match term:
            case Known():
                return _literal(term)
            case Via(type=Type() as type):
                return convert(self.typed(term.inner), type)
            case Given() | Derived():
                return term.typed
            case Reference():
                return self._attribute(term)
            case Concat():
                return self.concat([self.typed(part) for part in term.parts])
            case Apply():
                return self.call(term.function, [self.typed(argument) for argument in term.arguments])
            case Items() | Entries() | Lazy():
                return self._container(term)
        return Failure() if term is MISSING else UNKNOWN

    def _container(self, term: Items | Entries | Lazy) -> Typed:
        if isinstance(term, Lazy):
            present = {name: term.attribute(name) for name in term.names()}
            term = Entries({name: part for name, part in present.items() if not isinstance(part, Omitted)})
        parts = [self.typed(part) for part in term.inputs()]
        if any(isinstance(part, Failure) for part in parts):
            return Failure(UNSURE)
        if isinstance(term, Items):
            return Sequence(parts, term.kind, term.element)
        return Mapping(dict(zip(term.entries, parts, strict=True)), term.kind, term.element)

    def _attribute(self, reference: Reference) -> Typed:
        value = self._resolve(reference)
        if value is not None or not reference.path:
            return from_plan(value)
        # Whether it is null or absent shows in what holds it.
        holder = self._attribute(Reference(reference.address, reference.path[:-1]))
        return call(PICK, [holder, reference.path[-1]])


def _literal(term: Known) -> Typed:
    value = term.value
    if isinstance(value, str):
        return normal_text(value)
    if value is None:
        return Null()
    return numbers.normal(value) if term.expr and not isinstance(value, bool | list | dict) else from_plan(value)


def select(term: Term, key: Step) -> Term:
    """One part of a term. The key is a position in a sequence, a set too, or the name of an entry."""
    match term:
        case Via():
            return _select_through(term, key)
        case Items():
            return term.items[key] if isinstance(key, int) and 0 <= key < len(term.items) else MISSING
        case Entries():
            return term.entries.get(str(key), MISSING)
        case Lazy():
            return term.attribute(str(key))
        case Reference():
            return Reference(term.address, (*term.path, key))
        case Omitted():
            return Omitted(term.block, term.name, nested=True)
        case Opaque():
            return term
        case Given():
            part = outcome(call, PICK, [term.typed, key])
            places = tuple(select(place, key) for place in term.places)
            return MISSING if isinstance(part, Failure) else Given(part, places)
    return Apply(PICK, (term, Known(key)))


def _select_through(via: Via, key: Step) -> Term:
    element = None
    if via.type:
        if via.type.kind not in ("list", "map") or via.type.holds(ANY.kind, "object"):
            return Apply(PICK, (via, Known(key)))
        element = via.type.element
    inner = select(via.inner, key)
    if inner is MISSING or not (via.name or element):
        return inner
    return Via(inner, None, via.name, via.where, element)

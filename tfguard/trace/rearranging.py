"""Keeps the origin of each element through conversions, and through functions that only choose or rearrange.

What a function gives is decided by the function table alone. The terms built here stand in for a call only where they
have that very value.
"""

import itertools
from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from tfguard.plan.values import UNKNOWN, Step
from tfguard.trace.collection_functions import mapping, sequence
from tfguard.trace.conversion import convert, number, text, truth
from tfguard.trace.evaluator import Evaluator, select
from tfguard.trace.functions import PICK, outcome
from tfguard.trace.numbers import whole
from tfguard.trace.terms import (
    Apply,
    Entries,
    Given,
    Items,
    Known,
    Opaque,
    Reference,
    Term,
    Via,
    bare,
    unconverted,
    way,
)
from tfguard.trace.typed_values import (
    Container,
    Failure,
    Mapping,
    Null,
    Sequence,
    Typed,
    content,
    type_of,
    wholly_known,
)
from tfguard.trace.types import ANY, COLLECTIONS, UNSURE, Inexact, Type


class Rearranger:
    """Builds the term for a call or a conversion."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.typed = evaluator.typed
        self._conversions: dict[tuple[Term, Type], Term] = {}

    def apply(self, function: str, arguments: tuple[Term, ...]) -> Term:
        call = Apply(function, arguments)
        if function == "try":
            return self._attempt(arguments)
        if function == "can" and len(arguments) == 1 and self._cannot_fail(arguments[0]):
            return Known(True)
        if function not in _CHOICES and function not in _REARRANGEMENTS:
            return call
        result = self.typed(call)
        if isinstance(result, Failure) or (result is UNKNOWN and function not in _CHOICES):
            return call
        term = outcome(_CHOICES.get(function) or _REARRANGEMENTS[function], self, *arguments)
        if not isinstance(term, Term):
            return call
        if self.typed(term) is not result:
            term = self.converted(term, type_of(result))
        return term if _identical(self.typed(term), result) else call

    def converted(self, term: Term, type: Type) -> Term:
        own = self.typed(term)
        if type in (ANY, type_of(own)) or (own is UNKNOWN and type == UNSURE):
            return term
        if (term, type) not in self._conversions:
            value = outcome(convert, own, type)
            result = self._converted(term, value, type)
            self._conversions[term, type] = result if _identical(self.typed(result), value) else Via(term, type=type)
        return self._conversions[term, type]

    def parts(self, term: Term) -> dict[Step, Term]:
        if (children := self.evaluator.children(term)) is None:
            raise Inexact
        return children

    def _converted(self, term: Term, value: Typed, type: Type) -> Term:
        inner = unconverted(term)
        if value is self.typed(term) and value is not UNKNOWN:
            return term
        if isinstance(inner, Given):
            return rewrapped(term, Given(value, tuple(self.converted(place, type) for place in inner.places)))
        if isinstance(value, Mapping) and isinstance(inner, Entries):
            parts = self._members([inner.entries.get(name) or Known(None) for name in value], value, type)
            return rewrapped(term, Entries(dict(zip(value, parts, strict=True)), value.kind, value.element))
        if not (isinstance(value, Sequence) and isinstance(inner, Items)):
            return Via(term, type=type)
        if value.kind != "set":
            return rewrapped(term, Items(self._members(inner.items, value, type), value.kind, value.element))
        # A set has an order of its own, so no expression on the way here has exactly its value.
        by_content = {content(self.typed(item)): item for item in self._members(_listed(self, term), value, type)}
        return Items(tuple(by_content[key] for key in value.positions if key in by_content), "set", value.element)

    def _members(self, parts: Iterable[Term], value: Container, type: Type) -> tuple[Term, ...]:
        """The parts of a container, converted as they were when it became this value of this type."""
        if type == UNSURE:
            return tuple(self.converted(part, UNSURE) for part in parts)
        if value.kind not in COLLECTIONS:
            return tuple(map(self.converted, parts, type.members))
        members = tuple(self.converted(part, type.element) for part in parts)
        return tuple(self.converted(part, value.element) for part in members) if type.holds("any") else members

    def _attempt(self, attempts: tuple[Term, ...]) -> Term:
        for position, attempt in enumerate(attempts):
            if not isinstance(self.typed(attempt), Failure):
                is_last = position == len(attempts) - 1
                return attempt if is_last or self._cannot_fail(attempt) else Apply("try", attempts[position:])
        return Apply("try", attempts)

    def _cannot_fail(self, term: Term) -> bool:
        """Whether it has no error, whatever its unknown parts turn out to be."""
        value, inner = self.typed(term), bare(term)
        if wholly_known(value):
            return not isinstance(value, Failure)
        if isinstance(inner, Reference):
            return self.typed(Reference(inner.address, inner.path[:-1])) is not UNKNOWN
        if isinstance(inner, Opaque) or (isinstance(inner, Apply) and inner.function == PICK):
            return False
        # An error in a variable, a local or an output would have failed the plan.
        if any(via.name for via in way(term)):
            return True
        return isinstance(inner, Items | Entries) and all(map(self._cannot_fail, inner.inputs()))


def rewrapped(term: Term, inner: Term) -> Term:
    """The same way, to another end."""
    for via in reversed(list(itertools.takewhile(lambda via: not via.type, way(term)))):
        inner = replace(via, inner=inner)
    return inner


def _identical(left: Typed, right: Typed) -> bool:
    return left is right or (type_of(left) == type_of(right) and content(left) == content(right))


def _listed(rearranger: Rearranger, term: Term) -> tuple[Term, ...]:
    return tuple(rearranger.parts(term).values())


def _same(rearranger: Rearranger, term: Term) -> Term:
    return term


def _conditional(rearranger: Rearranger, condition: Term, yes: Term, no: Term) -> Term:
    return yes if truth(rearranger.typed(condition)) else no


def _lookup(rearranger: Rearranger, entries: Term, key: Term, *default: Term) -> Term:
    name = text(rearranger.typed(key))
    return select(entries, name) if name in mapping(rearranger.typed(entries)) else default[0]


def _element(rearranger: Rearranger, items: Term, index: Term) -> Term:
    return select(items, whole(number(rearranger.typed(index))) % len(sequence(rearranger.typed(items))))


def _one(rearranger: Rearranger, items: Term) -> Term:
    return rearranger.parts(items).get(0) or Known(None)


def _first_filled(rearranger: Rearranger, *terms: Term, empty: Typed) -> Term:
    candidates = [term for term in terms if _is_filled(rearranger.typed(term), empty)]
    if rearranger.typed(candidates[0]) is UNKNOWN and len(candidates) > 1:
        raise Inexact
    return candidates[0]


def _is_filled(value: Typed, empty: Typed) -> bool:
    return not isinstance(value, Null) and value != empty


def _compact(rearranger: Rearranger, term: Term) -> Term:
    return Items(tuple(item for item in _listed(rearranger, term) if _is_filled(rearranger.typed(item), "")))


def _concat(rearranger: Rearranger, *terms: Term) -> Term:
    return Items(tuple(item for term in terms for item in _listed(rearranger, term)))


def _distinct(rearranger: Rearranger, term: Term) -> Term:
    parts = rearranger.parts(term)
    return Items(tuple(parts[places[0]] for places in rearranger.typed(term).positions.values()))


def _flatten(rearranger: Rearranger, term: Term) -> Term:
    flat: list[Term] = []
    for item in _listed(rearranger, term):
        flat += _flatten(rearranger, item).inputs() if isinstance(rearranger.typed(item), Sequence) else [item]
    return Items(tuple(flat))


def _merge(rearranger: Rearranger, *maps: Term) -> Term:
    present = (rearranger.parts(term) for term in maps if not isinstance(rearranger.typed(term), Null))
    return Entries({str(key): item for entries in present for key, item in entries.items()})


def _setproduct(rearranger: Rearranger, *terms: Term) -> Term:
    return Items(tuple(map(Items, itertools.product(*(_listed(rearranger, term) for term in terms)))))


def _slice(rearranger: Rearranger, term: Term, *bounds: Term) -> Term:
    return Items(tuple(select(term, place) for place in range(*(whole(number(rearranger.typed(b))) for b in bounds))))


def _sort(rearranger: Rearranger, term: Term) -> Term:
    return Items(tuple(sorted(_listed(rearranger, term), key=lambda item: text(rearranger.typed(item)))))


def _zipmap(rearranger: Rearranger, keys: Term, values: Term) -> Term:
    return Entries(dict(zip(map(text, rearranger.typed(keys)), _listed(rearranger, values), strict=True)))


_CHOICES: dict[str, Callable[..., Term]] = {
    "?": _conditional,
    "coalesce": partial(_first_filled, empty=""),
    "coalescelist": partial(_first_filled, empty=[]),
    "element": _element,
    "lookup": _lookup,
    "nonsensitive": _same,
    "one": _one,
    "sensitive": _same,
}
"""These can tell which argument or element they give, even if its value is unknown."""

_REARRANGEMENTS: dict[str, Callable[..., Term]] = {
    "compact": _compact,
    "concat": _concat,
    "distinct": _distinct,
    "flatten": _flatten,
    "keys": lambda rearranger, term: Items(tuple(map(Known, rearranger.parts(term)))),
    "merge": _merge,
    "reverse": lambda rearranger, term: Items(_listed(rearranger, term)[::-1]),
    "setproduct": _setproduct,
    "slice": _slice,
    "sort": _sort,
    "tolist": _same,
    "tomap": _same,
    "toset": _same,
    "values": lambda rearranger, term: Items(_listed(rearranger, term)),
    "zipmap": _zipmap,
}

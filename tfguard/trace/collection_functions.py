"""Functions that only rearrange or choose values. They are run on terms, so each element keeps its origin."""

import itertools
from collections.abc import Callable

from tfguard.plan.values import Step, Value, is_known, value_text
from tfguard.trace.evaluator import MISSING, Evaluator, select
from tfguard.trace.functions import FAILURES, number, text, truth
from tfguard.trace.terms import Apply, Entries, Items, Known, Reference, Term, bare


def apply(evaluator: Evaluator, function: str, arguments: tuple[Term, ...]) -> Term:
    try:
        return _STRUCTURAL[function](_Parts(evaluator), *arguments)
    except FAILURES:
        return Apply(function, arguments)


class _Parts:
    """Raises where a term cannot be picked apart."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator

    def known(self, term: Term) -> Value:
        if not is_known(value := self.evaluator.value(term)):
            raise ValueError
        return value

    def keyed(self, term: Term) -> dict[Step, Term]:
        if (children := self.evaluator.children(term)) is None:
            raise ValueError
        return children

    def listed(self, term: Term) -> tuple[Term, ...]:
        inner = bare(term)
        return inner.items if isinstance(inner, Items) and len(inner.items) > 64 else tuple(self.keyed(term).values())

    def is_null(self, term: Term) -> bool:
        return not isinstance(bare(term), Items | Entries) and self.evaluator.value(term) is None


def _same(parts: _Parts, term: Term) -> Term:
    return term


def _toset(parts: _Parts, term: Term) -> Term:
    items = parts.listed(term)
    values = [parts.evaluator.value(item) for item in items]
    if not all(isinstance(value, str) for value in values):
        return Items(items)
    by_value = dict(zip(values, items, strict=True))
    return Items(tuple(by_value[value] for value in sorted(by_value)))


def _merge(parts: _Parts, *maps: Term) -> Term:
    present = (parts.keyed(term) for term in maps if not parts.is_null(term))
    return Entries({str(key): item for entries in present for key, item in entries.items()})


def _lookup(parts: _Parts, entries: Term, key: Term, default: Term = MISSING) -> Term:
    found = select(entries, text(parts.known(key)))
    absent = found is MISSING or (isinstance(bare(found), Reference) and parts.is_null(found))
    return default if absent else found


def _element(parts: _Parts, items: Term, index: Term) -> Term:
    listed = parts.listed(items)
    return listed[int(number(parts.known(index))) % len(listed)]


def _flatten(parts: _Parts, term: Term) -> Term:
    flat: list[Term] = []
    for item in parts.listed(term):
        nested = isinstance(bare(item), Items) or isinstance(parts.evaluator.value(item), list)
        flat += _flatten(parts, item).inputs() if nested else [item]
    return Items(tuple(flat))


def _coalesce(parts: _Parts, *terms: Term) -> Term:
    return next(term for term in terms if parts.evaluator.value(term) not in (None, ""))


def _distinct(parts: _Parts, term: Term) -> Term:
    first: dict[str, Term] = {}
    for item in parts.listed(term):
        first.setdefault(value_text(parts.known(item)), item)
    return Items(tuple(first.values()))


def _can(parts: _Parts, term: Term) -> Term:
    if term is not MISSING:
        parts.known(term)
    return Known(term is not MISSING)


_STRUCTURAL: dict[str, Callable[..., Term]] = {
    "()": _same,
    "?": lambda parts, condition, yes, no: yes if truth(parts.known(condition)) else no,
    "can": _can,
    "coalesce": _coalesce,
    "coalescelist": lambda parts, *terms: next(term for term in terms if parts.listed(term)),
    "compact": lambda parts, term: Items(
        tuple(item for item in parts.listed(term) if parts.evaluator.value(item) not in (None, ""))
    ),
    "concat": lambda parts, *terms: Items(tuple(item for term in terms for item in parts.listed(term))),
    "distinct": _distinct,
    "element": _element,
    "flatten": _flatten,
    "keys": lambda parts, term: Items(tuple(map(Known, parts.keyed(term)))),
    "lookup": _lookup,
    "merge": _merge,
    "nonsensitive": _same,
    "one": lambda parts, term: next(iter(parts.listed(term)), Known(None)),
    "reverse": lambda parts, term: Items(parts.listed(term)[::-1]),
    "sensitive": _same,
    "setproduct": lambda parts, *terms: Items(
        tuple(map(Items, itertools.islice(itertools.product(*map(parts.listed, terms)), 100_000)))
    ),
    "slice": lambda parts, term, start, end: Items(parts.listed(term)[parts.known(start) : parts.known(end)]),
    "sort": lambda parts, term: Items(tuple(sorted(parts.listed(term), key=lambda item: text(parts.known(item))))),
    "tolist": _same,
    "tomap": _same,
    "toset": _toset,
    "try": lambda parts, *terms: next(term for term in terms if term is not MISSING),
    "values": lambda parts, term: Items(parts.listed(term)),
    "zipmap": lambda parts, keys, values: Entries(dict(zip(parts.known(keys), parts.listed(values), strict=True))),
}

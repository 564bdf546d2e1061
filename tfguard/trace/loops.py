"""Traces `for` expressions, in time that grows with the input even where each instance filters the same list."""

from collections.abc import Callable, Hashable, Iterable

from tfguard.hcl.syntax import Call, Expr, For
from tfguard.plan.values import UNKNOWN, Step
from tfguard.trace.conversion import text, truth
from tfguard.trace.evaluator import Evaluator
from tfguard.trace.functions import outcome
from tfguard.trace.terms import MISSING, Bindings, Entries, Items, Known, Opaque, Term
from tfguard.trace.types import Inexact, Invalid
from tfguard.trace.values import Failure, Sequence, Typed, content, wholly_known

Trace = Callable[[Expr, Bindings], Term]

_SPARE_STEPS = 100_000
_PASSES = 20
"""A loop may take this many passes over one collection, and the spare steps. After that its result is unknown."""


class Loop:
    """One `for` expression over one collection, which each instance of a block may run with its own bindings."""

    def __init__(self, expr: For, collection: Term, trace: Trace, evaluator: Evaluator) -> None:
        self._expr = expr
        self._collection = collection
        self._trace = trace
        self._evaluator = evaluator
        self._children = evaluator.children(collection)
        self._steps_left = _SPARE_STEPS + _PASSES * len(self._children or ())
        self._has_run = False
        self._index: dict[Hashable, list[Step]] | None = None
        self._filter = _filter_of(expr)

    def run(self, bindings: Bindings) -> Term:
        blind = bindings | dict.fromkeys(self._expr.variables, Opaque())
        # Terraform tries the condition once before it looks at any element.
        condition = self._trace(self._expr.condition, blind) if self._expr.condition else Known(True)
        if isinstance(outcome(truth, self._evaluator.typed(condition)), Failure):
            return MISSING
        result = outcome(self._run, bindings)
        self._has_run = True
        if isinstance(result, Term):
            return result
        if isinstance(result, Failure):
            return MISSING if self._children is None else Items((MISSING,))
        return Opaque((self._collection, *(self._trace(part, blind) for part in self._expr.children()[1:])))

    def _run(self, bindings: Bindings) -> Term:
        expr, typed = self._expr, self._evaluator.typed
        if self._children is None:
            raise Inexact if typed(self._collection) is UNKNOWN else Invalid
        keys = self._candidates(bindings)
        self._steps_left -= len(keys)
        if self._steps_left < 0:
            raise Inexact
        passes = (bindings | self._bound(key) for key in keys)
        kept = [inner for inner in passes if not expr.condition or truth(typed(self._trace(expr.condition, inner)))]
        if not expr.key:
            return Items(tuple(self._trace(expr.value, inner) for inner in kept))
        groups: dict[str, list[Term]] = {}
        for inner in kept:
            groups.setdefault(text(typed(self._trace(expr.key, inner))), []).append(self._trace(expr.value, inner))
        if not expr.groups and len(groups) < len(kept):
            raise Invalid
        return Entries({key: Items(tuple(terms)) if expr.groups else terms[0] for key, terms in groups.items()})

    def _bound(self, key: Step) -> Bindings:
        assert self._children is not None
        item = self._children[key]
        if not self._expr.key_name:
            return {self._expr.value_name: item}
        return {self._expr.key_name: key_of(self._evaluator, self._collection, key), self._expr.value_name: item}

    def _candidates(self, bindings: Bindings) -> list[Step]:
        """The elements that the condition may keep. From the second run on, an index finds them."""
        assert self._children is not None
        if self._filter and self._has_run:
            test, inside, outside = self._filter
            if self._index is None:
                self._index = self._build_index(test, inside, self._children)
            wanted = self._evaluator.typed(self._trace(outside, bindings))
            if self._index and _is_sound(wanted):
                return self._index.get(content(wanted), [])
        return list(self._children)

    def _build_index(self, test: str, inside: Expr, keys: Iterable[Step]) -> dict[Hashable, list[Step]]:
        """Empty if some element cannot be filed."""
        index: dict[Hashable, list[Step]] = {}
        for key in keys:
            value = self._evaluator.typed(self._trace(inside, self._bound(key)))
            if not _is_sound(value) or (test == "contains" and not isinstance(value, Sequence)):
                return {}
            for entry in value.positions if test == "contains" else [content(value)]:
                index.setdefault(entry, []).append(key)
        return index


def key_of(evaluator: Evaluator, collection: Term, key: Step) -> Term:
    """The key that `for` and `dynamic` give to an element. That of a set's element is the element itself."""
    kind = evaluator.kind(collection)
    if kind == "set":
        return (evaluator.children(collection) or {})[key]
    value = evaluator.typed(collection) if kind == "sequence" else None
    return Opaque((collection,)) if value is not None and value.in_set_order else Known(key)


def _is_sound(value: Typed) -> bool:
    return wholly_known(value) and not isinstance(value, Failure)


def _filter_of(loop: For) -> tuple[str, Expr, Expr] | None:
    """A test that the condition requires: its name, the side that reads the element alone, and the other side."""
    tests = [loop.condition]
    for test in tests:
        if not isinstance(test, Call) or test.expands:
            continue
        if test.name in ("&&", "()"):
            tests += test.arguments
        elif test.name in ("==", "contains") and len(test.arguments) == 2:
            orders = (test.arguments, test.arguments[::-1]) if test.name == "==" else (test.arguments,)
            for inside, outside in orders:
                if _reads_only(inside, loop.variables) and outside.names and outside.names.isdisjoint(loop.variables):
                    return test.name, inside, outside
    return None


def _reads_only(expr: Expr, variables: frozenset[str]) -> bool:
    return bool(expr.names) and expr.names <= variables

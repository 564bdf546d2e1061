"""Traces `for` expressions, in time that grows with the input even where each instance filters the same list."""

from collections.abc import Callable, Hashable

from tfguard.hcl.syntax import Call, Expr, For
from tfguard.plan.values import UNKNOWN, Step
from tfguard.trace.conversion import text, truth
from tfguard.trace.evaluator import Evaluator, select
from tfguard.trace.functions import outcome
from tfguard.trace.terms import MISSING, Bindings, Entries, Items, Known, Opaque, Term
from tfguard.trace.typed_values import Failure, Null, Sequence, Typed, content, wholly_known
from tfguard.trace.types import Inexact, Invalid

Trace = Callable[[Expr, Bindings], Term]

_SPARE_STEPS = 100_000
_PASSES = 20
"""A loop may take this many passes over one collection, and the spare steps. After that its result is unknown."""


class Loop:
    """One `for` expression over one collection, which many instances of a block or a module may run."""

    def __init__(self, expr: For, collection: Term, evaluator: Evaluator) -> None:
        self._expr = expr
        self._evaluator = evaluator
        self._keys = evaluator.keys(collection)
        self._steps_left = _SPARE_STEPS + _PASSES * len(self._keys or ())
        self._has_run = False
        self._index: dict[Hashable, list[Step]] | None = None
        self._filter = _filter_of(expr)

    def run(self, collection: Term, trace: Trace, bindings: Bindings) -> Term:
        """`collection` is the loop's own, as this instance reaches it."""
        blind = bindings | dict.fromkeys(self._expr.variables, Opaque())
        # Terraform tries the condition once before it looks at any element.
        if isinstance(outcome(self._keeps, trace, blind), Failure):
            return MISSING
        result = outcome(self._run, collection, trace, bindings)
        self._has_run = True
        if isinstance(result, Term):
            return result
        if isinstance(result, Failure):
            return MISSING if self._keys is None else Items((MISSING,))
        return Opaque((collection, *(trace(part, blind) for part in self._expr.children()[1:])))

    def _run(self, collection: Term, trace: Trace, bindings: Bindings) -> Term:
        expr, typed = self._expr, self._evaluator.typed
        if self._keys is None:
            raise Inexact if typed(collection) is UNKNOWN else Invalid
        keys = self._candidates(self._keys, collection, trace, bindings)
        self._steps_left -= len(keys)
        if self._steps_left < 0:
            raise Inexact
        passes = (bindings | self._bound(collection, key) for key in keys)
        kept = [inner for inner in passes if self._keeps(trace, inner)]
        if not expr.key:
            return Items(tuple(trace(expr.value, inner) for inner in kept))
        groups: dict[str, list[Term]] = {}
        for inner in kept:
            groups.setdefault(text(typed(trace(expr.key, inner))), []).append(trace(expr.value, inner))
        if not expr.groups and len(groups) < len(kept):
            raise Invalid
        return Entries({key: Items(tuple(terms)) if expr.groups else terms[0] for key, terms in groups.items()})

    def _keeps(self, trace: Trace, bindings: Bindings) -> bool:
        return not self._expr.condition or truth(self._evaluator.typed(trace(self._expr.condition, bindings)))

    def _bound(self, collection: Term, key: Step) -> Bindings:
        item = {self._expr.value_name: select(collection, key)}
        return {self._expr.key_name: key_of(self._evaluator, collection, key)} | item if self._expr.key_name else item

    def _candidates(self, keys: list[Step], collection: Term, trace: Trace, bindings: Bindings) -> list[Step]:
        """The elements that the condition may keep. From the second run on, an index finds them."""
        if not (self._filter and self._has_run):
            return keys
        test, inside, outside = self._filter
        if self._index is None:
            values = {key: self._evaluator.typed(trace(inside, self._bound(collection, key))) for key in keys}
            self._index = _index_of(test, values)
        wanted = self._evaluator.typed(trace(outside, bindings))
        if not (self._index and _is_sound(wanted)) or isinstance(wanted, Null):
            return keys
        return self._index.get(content(wanted), [])


def key_of(evaluator: Evaluator, collection: Term, key: Step) -> Term:
    """The key that `for` and `dynamic` give to an element. That of a set's element is the element itself."""
    kind = evaluator.kind(collection)
    if kind == "set":
        return select(collection, key)
    may_be_set = kind == "sequence" and evaluator.typed(collection).in_set_order
    return Opaque((collection,)) if may_be_set else Known(key)


def _index_of(test: str, values: dict[Step, Typed]) -> dict[Hashable, list[Step]]:
    """Empty if some element cannot be filed."""
    index: dict[Hashable, list[Step]] = {}
    for key, value in values.items():
        if not _is_sound(value) or (test == "contains" and not isinstance(value, Sequence)):
            return {}
        for entry in value.positions if test == "contains" else [content(value)]:
            index.setdefault(entry, []).append(key)
    return index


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

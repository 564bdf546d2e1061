"""Works expressions out with every other object as the state holds it."""

from collections.abc import Mapping
from functools import partial

from tfguard.judge.causes.data_sources import DataSources
from tfguard.judge.causes.last_apply import ANY, Former
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, Value, at, is_known
from tfguard.trace.terms import Reference, Term
from tfguard.trace.tracer import Tracer


class StoredValues:
    """What an expression gave at the last apply, if it was not edited since."""

    def __init__(self, tracer: Tracer, data_sources: DataSources, predecessors: Mapping[Change, Change | None]) -> None:
        self._tracer = tracer
        self._plan = tracer.plan
        self._data_sources = data_sources
        self._predecessors = predecessors
        self._evaluators: dict[bool, Former] = {}
        self._pairs_seen = 0

    def stored_as(self, change: Change) -> Value:
        """The stored object that a change continues: its own, or a moved one's. None for a new object."""
        source = self._predecessors.get(change, change)
        return source.before if source else None

    def former(self, term: Term, open_lookups: bool = False) -> Value:
        """The term's value with every other object as it is stored. An open data source could have given anything."""
        if self._pairs_seen != len(self._predecessors):
            self._pairs_seen, self._evaluators = len(self._predecessors), {}
        if open_lookups not in self._evaluators:
            self._evaluators[open_lookups] = Former(partial(self._resolve, open_lookups))
        try:
            return self._evaluators[open_lookups].value(term)
        except RecursionError:
            return UNKNOWN

    def _resolve(self, open_lookups: bool, reference: Reference) -> Value:
        if reference.address.mode == "managed":
            change = self._plan.current.get(str(reference.address))
            whole = self.stored_as(change) if change else self._plan.planned(reference.address)
            return UNKNOWN if (value := at(whole, reference.path)) is None else value
        if open_lookups:
            return ANY
        if is_known(value := self._tracer.evaluator.value(reference)):
            return value
        last = self._data_sources.last_result(reference.address)
        return ANY if last is None else at(last, reference.path)

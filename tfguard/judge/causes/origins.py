"""Where a planned value comes from, and whether its expression still accounts for the stored one."""

import re
from collections.abc import Sequence

from tfguard.judge.causes.comparison import same_value
from tfguard.judge.causes.data_sources import DataSources
from tfguard.judge.causes.last_apply import ANY, Former, fits
from tfguard.judge.causes.stored_values import StoredValues
from tfguard.judge.moves.pairs import Moves
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, equal, is_empty, is_known, put
from tfguard.policy import Lookup, Origin, Policy
from tfguard.trace.functions import VOLATILE
from tfguard.trace.terms import Apply, Reference, Term, within
from tfguard.trace.tracer import Tracer


class Origins:
    """Tells the policies where each planned value comes from."""

    def __init__(self, tracer: Tracer, policies: Sequence[Policy], data_sources: DataSources, moves: Moves) -> None:
        self.tracer = tracer
        self.plan = tracer.plan
        self.policies = policies
        self.data_sources = data_sources
        self.moves = moves
        self.stored = StoredValues(tracer, data_sources, moves.predecessors)
        self._origins: dict[tuple[Change, AttributePath], Origin] = {}

    def term(self, change: Change, after: Value, path: AttributePath) -> Term:
        return self.tracer.argument(change.parsed, path, after)

    def origin(self, change: Change, before: Value, after: Value, path: AttributePath) -> Origin:
        if (change, path) not in self._origins:
            self._origins[change, path] = self._origin(change, before, after, path)
        return self._origins[change, path]

    def fits(self, change: Change, before: Value, path: AttributePath, former: Value) -> bool | None:
        def same(stored: Value, other: Value) -> bool:
            return same_value(change, put(before, path, stored), put(before, path, other), path, self.policies)

        return fits(at(before, path), former, same)

    def _origin(self, change: Change, before: Value, after: Value, path: AttributePath) -> Origin:
        term, planned = self.term(change, after, path), at(after, path)
        # Modules pass an empty default for what their caller leaves out, and providers fill that in as they do null.
        if self.tracer.is_omitted(term) or (planned is UNKNOWN and is_empty(self.tracer.evaluator.value(term))):
            return Origin(omitted=True)
        functions = frozenset(call.function for call in within(term, Apply)) & VOLATILE
        references = {ref.address: ref for ref in within(term, Reference) if ref.address.mode == "data"}
        known = is_known(planned)
        if known and not functions and not references:
            return Origin()
        fit = self.fits(change, before, path, self.stored.former(term, open_lookups=known and not functions))
        if known and not functions and fit and not self._accounts_for(change, term, planned, before, path):
            fit = None
        lookups = tuple(self._lookup(reference, at(before, path)) for reference in references.values())
        return Origin(functions=functions, lookups=lookups, fits=fit)

    def _accounts_for(self, change: Change, term: Term, planned: Value, before: Value, path: AttributePath) -> bool:
        """The trace gives the planned value, and nothing in the state says that the stored one came from elsewhere."""
        if not equal(self.tracer.evaluator.value(term), planned):
            return False
        stored, snapshot = at(before, path), self.plan.snapshot
        if self.stored.former(term, open_lookups=True) != ANY:
            # A data source that could have given anything also fits text that was edited out from beside it.
            if not all(self.data_sources.last_result(reference.address) for reference in within(term, Reference)):
                return _punctuation(stored) == _punctuation(planned)
            return equal(
                Former(lambda ref: at(self.data_sources.last_result(ref.address), ref.path)).value(term), stored
            )
        for reference in within(term, Reference):
            last = self.data_sources.last_result(reference.address)
            if snapshot and last and str(at(last, reference.path)) not in str(stored):
                return str(reference.address.block) in snapshot.dependencies.get(str(change.parsed.block), ())
        return True

    def _lookup(self, reference: Reference, stored: Value) -> Lookup:
        address: Address = reference.address
        deferred = self.data_sources.waits.is_deferred(address)
        deferrals = self.data_sources.waits.deferrals(address) if deferred else []
        return Lookup(
            address=str(address),
            type=address.type,
            values=self.plan.planned(address) or {},
            edited=self.data_sources.another_gave(address, stored) or self.data_sources.edited(address),
            has_history=self.plan.snapshot is not None,
            deferred=deferred,
            pending=tuple(dict.fromkeys(pending for deferral in deferrals for pending in deferral.pending)),
            writer=self.data_sources.waits.writer(reference) if deferred else None,
            arguments=frozenset(self.tracer.argument_names(address) or ()),
        )


def _punctuation(value: Value) -> str:
    return re.sub(r"[^\W_]+", "", str(value))

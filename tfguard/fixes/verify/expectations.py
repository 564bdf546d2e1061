"""Holds a patched plan against the baseline: it may do nothing that the user's own edit did not already call for."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from tfguard.plan.model import Change, Plan, decode
from tfguard.plan.values import UNKNOWN, Value, equal, is_empty, with_unknowns


def identity(change: Change) -> tuple[str, str | None]:
    """The object in the state, wherever it is moved to."""
    return change.previous_address or change.address, change.deposed


class Expectations:
    """With two unpatched plans, a value on which they differ may be anything: `plantimestamp()`, or `abspath()`."""

    def __init__(self, baseline: Plan, other: Plan | None = None) -> None:
        self.controlled = other is not None
        self._baseline = baseline
        self._other = other or baseline
        self._stored = {identity(change): change for change in baseline.changes if change.actions != ("create",)}
        self._by_type: dict[str, list[Change]] = defaultdict(list)
        for change in baseline.changes:
            if change.actions != ("no-op",):
                self._by_type[change.type].append(change)

    def side_effects(
        self, trial: Plan, respellings: dict[str, str], reordered: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        """Each address with what the patch would do to it. `reordered` blocks are meant to create first."""
        for change in trial.changes:
            if change.actions not in (("no-op",), ("read",), ("open",)) and not self._expected(
                change, respellings, reordered
            ):
                yield change.address, "replace" if change.replaces else "+".join(change.actions)
        present = {identity(change) for change in trial.changes}
        for key, change in self._stored.items():
            if key not in present and change.parsed.mode == "managed":
                yield change.address, "lose sight of"
        for name, output in (trial.document.output_changes or {}).items():
            wished = _steady(*(_output(plan, name) for plan in (self._baseline, self._other)))
            if not _called_for(decode(output.before), wished, _output(trial, name), respellings):
                yield f"output.{name}", "change"

    def _expected(self, change: Change, respellings: dict[str, str], reordered: Collection[str]) -> bool:
        base = self._stored.get(identity(change)) if change.actions != ("create",) else None
        if not change.keeps_object:
            if base is None or base.keeps_object:
                return False
            if not change.replaces:
                return True
            if base.replaces and base.actions != change.actions and str(change.parsed.block) not in reordered:
                return False  # create_before_destroy spreads to dependencies, whose names may not allow it.
        moved = change.address != base.address if base else change.address not in self._baseline.current
        # A moved or re-keyed object takes its wishes from whichever change stood for it in the baseline.
        own = self._baseline.current.get(change.address)
        wishes = [
            *([own] if own and (base or own.actions == ("create",)) else []),
            *(self._by_type[change.type] if moved else ()),
        ]
        return any(
            wish.after is not None and _called_for(change.before, self._wished(wish), change.after, respellings)
            for wish in wishes
        )

    def _wished(self, change: Change) -> Value:
        again = self._other.current.get(change.address, change)
        return change.after if again is change else _steady(change.after, again.after)


def _output(plan: Plan, name: str) -> Value:
    output = (plan.document.output_changes or {}).get(name)
    return with_unknowns(decode(output.after), decode(output.after_unknown)) if output else None


def _steady(one: Value, other: Value) -> Value:
    if isinstance(one, dict) and isinstance(other, dict):
        return {key: _steady(one.get(key), other.get(key)) for key in one | other}
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return list(map(_steady, one, other))
    return one if equal(one, other) else UNKNOWN


def _called_for(stored: Value, wished: Value, planned: Value, respellings: dict[str, str]) -> bool:
    """Whether each part of the planned value is as it is stored, or as the baseline had it."""
    if wished is UNKNOWN or equal(stored, planned) or equal(wished, planned):
        return True
    if is_empty(planned) and (is_empty(stored) or is_empty(wished)):
        return True
    if isinstance(planned, dict):
        sides = [side if isinstance(side, dict) else {} for side in (stored, wished)]
        keys = {*planned, *(key for key in sides[0] if key in sides[1])}
        return all(_called_for(sides[0].get(key), sides[1].get(key), planned.get(key), respellings) for key in keys)
    if isinstance(planned, list):
        olds, news = (side if isinstance(side, list) else [] for side in (stored, wished))
        is_blocks = all(isinstance(item, dict) for item in planned)
        if len(planned) not in (len(olds), len(news)):
            return False
        if not is_blocks:
            return len(planned) == len(news) and all(
                _called_for(olds[n] if len(olds) == len(news) else None, news[n], item, respellings)
                for n, item in enumerate(planned)
            )
        return all(
            any(_called_for(old, new, item, respellings) for old in olds or [None] for new in news or [None])
            for item in planned
        )
    # Something new that shares the corrected value gets the corrected spelling too.
    if not (isinstance(wished, str) and isinstance(planned, str)) or wished == stored:
        return False
    return respellings.get(wished) == planned or any(
        wished.replace(old, new) == planned for old, new in respellings.items()
    )

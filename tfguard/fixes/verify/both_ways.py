"""Holds a patched plan against the user's own, both ways.

The rule: every instance and output has the value that the user's own plan gives it, except where the patch says
otherwise, or where the value follows from an object that the patch keeps.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from typing import NamedTuple

from msgspec import Struct

from tfguard.fixes.verify.readers import Names
from tfguard.judge.moves.names import have_one_name, last_name
from tfguard.plan.model import Change, Plan, decode
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, equal, is_empty, is_inside, with_unknowns
from tfguard.providers.resource_types import kind_of


class Intent(Struct, frozen=True):
    """What a patch says that it does. Objects are named by their address in the state, blocks without any key."""

    kept: Set[str] = frozenset()
    """The objects that it is made for."""
    claimed: Mapping[str, Set[AttributePath]] = {}
    """For each object, the paths that may go back to their stored values."""
    edited: Mapping[str, Set[Names]] = {}
    """For each block and output, the arguments that read edited text."""
    followers: Set[str] = frozenset()
    """The blocks and outputs that refer to an object that is kept."""
    reindexed: Set[str] = frozenset()
    """The blocks whose instances trade indexes."""
    successors: Mapping[str, str] = {}
    """For an object that would be made again elsewhere, the address of that."""
    created_first: Set[str] = frozenset()
    """The blocks that get create_before_destroy."""
    taken_back: Set[str] = frozenset()
    """The other objects that it says are no longer destroyed, or no longer created."""
    ordered: Mapping[str, Set[Names]] = {}
    """For each follower, the arguments that list instances which trade indexes, in an order that must stay."""
    is_respelling: Callable[[Change, AttributePath], bool] = lambda change, path: False
    """Whether a change that the user's plan has at a path is proven to mean nothing."""
    may_take_name: Callable[[Change, Change], bool] = lambda new, old: False
    """Whether a new object's name, which is unknown until apply, may come out as that of the old one."""


class Fault(NamedTuple):
    """Something that a patch does and does not say."""

    address: str
    what: str
    """Completes "the patch would also …", before the address."""


def state_address(change: Change) -> str:
    """Names an object, wherever it is moved to."""
    return change.previous_address or change.address


class BothWays:
    """The user's own plan, to hold patched ones against.

    A value on which a second unpatched plan differs counts as unknown: `plantimestamp()`, or `abspath()` in a copy.
    """

    def __init__(self, baseline: Plan, second: Plan | None = None) -> None:
        self._baseline = baseline
        self._second = second or baseline
        self._stored = {(state_address(it), it.deposed): it for it in _managed(baseline) if it.actions != ("create",)}
        self._wishes = {it.address: it for it in _managed(baseline) if it.after is not None and not it.deposed}

    def faults(self, trial: Plan, intent: Intent) -> list[Fault]:
        checks = (self._removals, self._instances, self._outputs, self._names)
        return [fault for check in checks for fault in check(trial, intent)]

    def _removals(self, trial: Plan, intent: Intent) -> Iterator[Fault]:
        """No object is removed that the user's plan keeps, and none vanishes from the plan."""
        unseen = dict(self._stored)
        for change in _managed(trial):
            if change.actions == ("create",):
                continue
            base = unseen.pop((state_address(change), change.deposed), None)
            if change.keeps_object:
                continue
            if base is None or base.keeps_object:
                yield Fault(change.address, "replace" if change.replaces else "destroy")
                continue
            # create_before_destroy spreads to dependencies, whose names may not allow it.
            reordered = base.replaces and change.replaces and base.actions != change.actions
            if reordered and _block(change) not in intent.created_first:
                yield Fault(change.address, "reorder the replacement of")
        yield from (Fault(change.address, "lose sight of") for change in unseen.values())

    def _instances(self, trial: Plan, intent: Intent) -> Iterator[Fault]:
        """Each instance of either plan has one partner in the other, with the same values."""
        wishes: dict[str, dict[str, Change]] = defaultdict(dict)
        for address, wish in self._wishes.items():
            wishes[_block(wish)][address] = wish
        unmatched = []
        for change in _managed(trial):
            if change.after is None or change.deposed:
                continue
            if change.address in intent.taken_back and change.keeps_object and self._is_replaced(change):
                continue  # Its item is back in the list, and the user's plan has no instance for that.
            own = wishes[_block(change)]
            declared_again = self._stays(change) and _block(change) not in intent.reindexed
            addresses = () if declared_again else (intent.successors.get(state_address(change)), change.address)
            partners = (own[address] for address in addresses if address and address in own)
            if partner := next((wish for wish in partners if self._fulfils(change, wish, intent)), None):
                del own[partner.address]
            else:
                unmatched.append(change)
        for change in unmatched:
            if fault := self._match_elsewhere(change, wishes[_block(change)], intent):
                yield fault
        gone = (address for own in wishes.values() for address in own)
        yield from (Fault(address, "take away") for address in gone if address not in intent.taken_back)

    def _match_elsewhere(self, change: Change, wishes: dict[str, Change], intent: Intent) -> Fault | None:
        """For an instance that differs from the one at its address. Takes its partner out of `wishes`."""
        base = self._base(change)
        rekeyed = change.address not in self._wishes
        meant = state_address(change) in intent.kept or change.address in intent.taken_back
        if meant and self._stays(change):
            return None  # The user's plan has no values to compare it with.
        if rekeyed or _block(change) in intent.reindexed:
            partner = next((wish for wish in wishes.values() if self._fulfils(change, wish, intent)), None)
            if partner:
                del wishes[partner.address]
                return None
        wishes.pop(change.address, None)
        if rekeyed:
            return Fault(change.address, "keep" if base else "create")
        return Fault(change.address, "change" if base and base.actions == ("no-op",) else "undo or alter the change to")

    def _fulfils(self, change: Change, wish: Change, intent: Intent) -> bool:
        """Whether the patched plan's change gives the values that `wish`, of the user's own plan, asks for."""
        base, block, address = self._base(change), _block(change), state_address(change)
        if address in intent.kept and base and not change.keeps_object:
            return True  # It is still replaced, which is another matter than harm to the rest.
        imported = change.importing and wish.actions == ("create",)
        saved = change.keeps_object and (imported or bool(base and not base.keeps_object))
        claimed = intent.claimed.get(address, frozenset()) if base else frozenset()
        loses_a_trigger = ("lifecycle", "replace_triggered_by") in intent.edited.get(block, ())
        if saved and loses_a_trigger and address not in intent.kept:
            return block in intent.followers
        if bytes(change.change.after) == bytes(wish.change.after) and change.after == wish.after:
            return True
        values = _Values.of(block, intent, claimed, saved)
        wished = _steady(wish.after, self._second.current.get(wish.address, wish).after)
        differing = values.differences(change.before, wished, change.after)
        return all(_only_keeps_a_spelling(change, wish, path, intent) for path in differing)

    def _outputs(self, trial: Plan, intent: Intent) -> Iterator[Fault]:
        planned = self._baseline.document.output_changes or {}
        for name in planned | (trial.document.output_changes or {}):
            block = f"output.{name}"
            values = _Values.of(block, intent, frozenset(), saved=False)
            # The copy's state has this plan's outputs already, so only the first plan knows the stored one.
            first = (self._second.document.output_changes or {}).get(name)
            stored = decode(first.before) if first else None
            wished = _steady(output_value(self._baseline, name), output_value(self._second, name))
            if list(values.differences(stored, wished, output_value(trial, name))):
                yield Fault(block, "change" if equal(stored, wished) else "undo or alter the change to")

    def _names(self, trial: Plan, intent: Intent) -> Iterator[Fault]:
        """A new object under the name of one that is now kept would overwrite it. A twin's destroy would delete it."""
        holders = defaultdict(list)
        for change in _managed(trial):
            base = self._base(change)
            if base and not base.keeps_object and (change.keeps_object or change.actions == ("forget",)):
                holders[last_name(change.type, change.before)].append(change)
        holders.pop(None, None)
        by_kind = defaultdict(list)
        for old in (old for named in holders.values() for old in named):
            by_kind[kind_of(old.type)].append(old)
        for gone in (change for change in _managed(trial) if holders and change.actions == ("delete",)):
            twins = holders.get(last_name(gone.type, gone.before), ())
            if any(have_one_name(old, gone.before) for old in twins):
                yield Fault(gone.address, "keep an object that goes with the destroy of")
        for new in (change for change in _managed(trial) if holders and "create" in change.actions):
            name = last_name(new.type, new.after)
            if new.replaces and name == last_name(new.type, new.before):
                continue  # It has stood beside the kept one under this name before.
            rivals = holders.get(name, ())
            if name is None:
                alike = by_kind.get(kind_of(new.type), ())
                if any(intent.may_take_name(new, old) for old in alike):
                    yield Fault(new.address, "keep an object under a name that the apply may give to")
            elif any(have_one_name(old, new.after) for old in rivals):
                yield Fault(new.address, "keep an object under the name that the plan gives to")

    def _is_replaced(self, change: Change) -> bool:
        base = self._base(change)
        return bool(base and base.replaces)

    def _stays(self, change: Change) -> bool:
        """Whether it stays where it is, in place of being destroyed."""
        base = self._base(change)
        return bool(base and base.after is None and base.address == change.address)

    def _base(self, change: Change) -> Change | None:
        """What the user's own plan does to the same stored object."""
        return None if change.actions == ("create",) else self._stored.get((state_address(change), None))


class _Values(NamedTuple):
    """What the values of one instance or output may become."""

    claimed: Set[AttributePath]
    edited: Set[Names]
    ordered: Set[Names]
    follows: bool
    saved: bool
    """The user's plan removes the object, and so describes a new one; the patched plan keeps it."""

    @classmethod
    def of(cls, block: str, intent: Intent, claimed: Set[AttributePath], saved: bool) -> "_Values":
        edited, ordered = (names.get(block, frozenset()) for names in (intent.edited, intent.ordered))
        return cls(claimed, edited, ordered, block in intent.followers, saved)

    def differences(
        self, stored: Value, wished: Value, planned: Value, path: AttributePath = ()
    ) -> Iterator[AttributePath]:
        """The paths at which the planned value is not allowed."""
        if equal(wished, planned) or (wished is UNKNOWN and planned is UNKNOWN):
            return
        names = names_of(path)
        if any(is_inside(names, outer) for outer in self.ordered):
            allowed = _made_of(planned, [wished])
        elif any(is_inside(path, outer) for outer in self.claimed):
            allowed = _made_of(planned, [stored, wished])
        elif steps := self._steps(wished, planned, path):
            for step in steps:
                parts = (at(side, (step,)) for side in (stored, wished, planned))
                yield from self.differences(next(parts), next(parts), next(parts), (*path, step))
            return
        elif any(is_inside(inner, path) for inner in self.claimed):
            allowed = _made_of(planned, [stored, wished])
        elif any(overlap(names, edited) for edited in self.edited):
            allowed = self._is_stored_form(stored, wished, planned)
        else:
            follows = self.follows and not equal(wished, stored)
            allowed = follows or _made_of(planned, [stored, wished] if self.saved else [wished])
        if not allowed:
            yield path

    def _is_stored_form(self, stored: Value, wished: Value, planned: Value) -> bool:
        """A provider fills in and spells empty values in one way for a new object, and in another for a stored one."""
        if not self.saved:
            return False
        filled_in = bool(self.claimed) and (wished is UNKNOWN or not (wished or stored))
        return (filled_in and equal(planned, stored)) or (is_empty(wished) and is_empty(planned))

    def _steps(self, wished: Value, planned: Value, path: AttributePath) -> list[str] | list[int]:
        """The parts to compare one by one. A set's elements may trade places, so a list needs a reason."""
        if isinstance(wished, dict) and isinstance(planned, dict):
            return list(wished | planned)
        if isinstance(wished, list) and isinstance(planned, list) and len(wished) == len(planned):
            watched = any(overlap(names_of(path), names) for names in (*self.edited, *self.ordered))
            if watched or any(is_inside(inner, path) for inner in self.claimed):
                return list(range(len(planned)))
        return []


def _only_keeps_a_spelling(change: Change, wish: Change, path: AttributePath, intent: Intent) -> bool:
    """A provider that plans to turn one empty value into another takes them for different."""
    stored = at(change.before, path)
    if is_empty(stored) and is_empty(at(wish.after, path)):
        return False
    if not equal(stored, at(wish.before, path)):
        return False  # The wish is for another instance, and what it respells is that one's value.
    return equal(stored, at(change.after, path)) and intent.is_respelling(wish, path)


def _made_of(planned: Value, sources: list[Value]) -> bool:
    """Whether each part of the planned value is as one of the sources has it, or unknown there."""
    if any(it is UNKNOWN or equal(it, planned) or (is_empty(it) and is_empty(planned)) for it in sources):
        return True
    if isinstance(planned, dict):
        objects = [it if isinstance(it, dict) else {} for it in sources]
        keys = set(planned).union(*objects)
        return all(_made_of(planned.get(key), [it.get(key) for it in objects]) for key in keys)
    if not isinstance(planned, list):
        return False
    lists = [it for it in sources if isinstance(it, list) and len(it) == len(planned)]
    if any(isinstance(item, dict) or item is UNKNOWN for it in lists for item in it):
        return all(_made_of(item, [other for it in lists for other in it]) for item in planned)
    return bool(lists) and all(_made_of(item, [it[index] for it in lists]) for index, item in enumerate(planned))


def names_of(path: AttributePath) -> Names:
    return tuple(step for step in path if isinstance(step, str))


def overlap(one: Names, other: Names) -> bool:
    return is_inside(one, other) or is_inside(other, one)


def output_value(plan: Plan, name: str) -> Value:
    output = (plan.document.output_changes or {}).get(name)
    return with_unknowns(decode(output.after), decode(output.after_unknown)) if output else None


def _steady(one: Value, other: Value) -> Value:
    """The value, with the parts on which two plans differ made unknown."""
    if one is other:
        return one
    if isinstance(one, dict) and isinstance(other, dict):
        return {key: _steady(one.get(key), other.get(key)) for key in one | other}
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return list(map(_steady, one, other))
    return one if equal(one, other) else UNKNOWN


def _managed(plan: Plan) -> Iterator[Change]:
    return (change for change in plan.changes if change.parsed.mode == "managed")


def _block(change: Change) -> str:
    return str(change.parsed.block)

"""The changes of the user's plan that end because an object is kept: a group that still lists it, a count of it."""

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache

from tfguard.fixes.verify.both_ways import output_value, state_address
from tfguard.plan.address import Address
from tfguard.plan.model import Change, Plan, decode
from tfguard.plan.values import AttributePath, Value, at, equal, is_empty, is_known, value_text


def undone_changes(baseline: Plan, patched: Plan, own: Set[str]) -> tuple[str, ...]:
    """The objects and outputs, but for the patch's `own`, that no longer get a value which the user's plan shows."""
    changes = {state_address(change): change for change in patched.current.values()}
    siblings = defaultdict(list)
    for change in changes.values():
        siblings[change.parsed.block].append(change)

    @cache
    def held(block: Address, path: AttributePath) -> set[str]:
        """Instances may trade their indexes, and their values with them."""
        return {value_text(at(change.after, path)) for change in siblings[block]}

    found = []
    for wish in baseline.current.values():
        now = changes.get(state_address(wish))
        if wish.actions == ("no-op",) or not (now and wish.before and wish.after) or state_address(wish) in own:
            continue
        # A new object lacks much that a provider has filled in for the stored one.
        lost = (it for it in _undone(wish.before, wish.after, now.after) if not (wish.replaces and _is_unset(wish, it)))
        if any(value_text(at(wish.after, path)) not in held(wish.parsed.block, path) for path in lost):
            found.append(wish.address)
    for name, output in (baseline.document.output_changes or {}).items():
        if list(_undone(decode(output.before), output_value(baseline, name), output_value(patched, name))):
            found.append(f"output.{name}")
    return tuple(found)


def _is_unset(wish: Change, path: AttributePath) -> bool:
    value = at(wish.after, path)
    return not value or (isinstance(value, list) and isinstance(value[0], dict))


def _undone(stored: Value, wished: Value, planned: Value, path: AttributePath = ()) -> Iterator[AttributePath]:
    """The paths of known values that were to change, by more than their letter case, and that now stay."""
    if isinstance(stored, dict) and isinstance(wished, dict):
        for key in stored | wished:
            yield from _undone(stored.get(key), wished.get(key), at(planned, (key,)), (*path, key))
    elif is_known(wished) and equal(stored, planned) and not _are_alike(stored, wished):
        yield path


def _are_alike(one: Value, other: Value) -> bool:
    return (is_empty(one) and is_empty(other)) or value_text(one).casefold() == value_text(other).casefold()

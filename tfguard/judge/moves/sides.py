"""The changes that may be one side of a move."""

from collections import defaultdict

from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import at, value_text
from tfguard.providers.resource_types import kind_of


def candidates(changes: list[Change]) -> tuple[list[Change], list[Change]]:
    """Those that destroy an object and those that create one, of the kinds that have both."""
    active = [change for change in changes if change.actions != ("no-op",) and not change.deposed]
    deletes = [change for change in active if change.actions == ("delete",) and isinstance(change.before, dict)]
    creates = [change for change in active if change.actions == ("create",)]
    shifted = _shifted(active, resized={change.parsed.block for change in (*deletes, *creates)})
    olds = [*deletes, *shifted]
    kinds = {kind_of(old.type) for old in olds}
    news = [new for new in (*creates, *shifted) if kind_of(new.type) in kinds and isinstance(new.after, dict)]
    kinds = {kind_of(new.type) for new in news}
    return [old for old in olds if kind_of(old.type) in kinds and old.parsed.mode == "managed"], news


def may_pair(old: Change, new: Change) -> bool:
    """Two replaced resources that trade values are two edits, not a move."""
    return not (old.replaces or new.replaces) or old.parsed.block == new.parsed.block


def _shifted(active: list[Change], resized: set[Address]) -> list[Change]:
    """The replacements that may only be an item's move to another index."""
    families: dict[Address, list[Change]] = defaultdict(list)
    for change in active:
        if change.replaces and change.forcing_paths and change.action_reason in (None, "replace_because_cannot_update"):
            families[change.parsed.block].append(change)
    shifting = resized | {block for block, family in families.items() if _swaps_values(family)}
    # An instance that follows a shifted one shows nothing but an unknown value.
    return [
        change
        for block, family in families.items()
        if block in shifting or (shifting and len(family) > 1)
        for change in family
    ]


def _swaps_values(family: list[Change]) -> bool:
    paths = family[0].forcing_paths
    stored = {value_text([at(change.before, path) for path in paths]) for change in family}
    return len(family) > 1 and any(
        value_text([at(change.after, path) for path in paths]) in stored for change in family
    )

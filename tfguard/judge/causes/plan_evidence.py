"""Signs in the plan itself that nobody asked for a difference. They hold on every provider, so they need no table.

They are weaker than what a policy knows, and are looked at only where no policy speaks.
"""

import re

from tfguard.plan.values import Value, at, equal, is_empty
from tfguard.policy import Answer, Difference, Remedy, SetValue

_NAMES_A_SOURCE = re.compile(r"snapshot|source|restore|recover|backup|clone|point_in_time")
_SHORTEST_ID_PART = 3


def imported(difference: Difference) -> Answer:
    text = "differs from the object that this plan imports, and nobody imports an object in order to replace it"
    remedies = [difference.ignore()] if is_empty(difference.stored) else [difference.pin(), difference.ignore()]
    return difference.avoidable(text, *remedies)


def empty_forms(difference: Difference) -> Answer | None:
    stored, planned = difference.stored, difference.planned
    if not (_is_hollow(stored) and _is_hollow(planned)) or not _is_argument(difference) or _trades_places(difference):
        return None
    text = "is empty on both sides, in different ways"
    if difference.origin.omitted:
        return difference.avoidable(text, difference.ignore())
    leave_out = Remedy("leave the empty value out", (SetValue(difference.path, None),))
    return difference.avoidable(text, leave_out, difference.ignore())


def is_emptied(difference: Difference) -> bool:
    """The configuration gives an empty value, which most providers take for none."""
    return difference.planned in ("", [], {}) and _is_argument(difference)


def made_with(difference: Difference) -> Answer | None:
    if not difference.birth:
        return None
    # Naming another snapshot is how a restore is asked for.
    if difference.stored and difference.planned and _NAMES_A_SOURCE.search(difference.attribute):
        return None
    text = "only says how the object was first made, and means nothing for one that exists"
    return difference.unproven(text, difference.ignore())


def in_own_id(difference: Difference) -> Answer | None:
    own = difference.before.get("id")
    if not isinstance(own, str) or not difference.texts:
        return None
    stored, planned = difference.texts
    if len(planned) < _SHORTEST_ID_PART or not _is_part_of(planned, own) or (stored and _is_part_of(stored, own)):
        return None
    text = "differs, although the object's own ID holds the configured value; the provider may have read it wrongly"
    return difference.unproven(text, difference.ignore())


def reordered(difference: Difference) -> Answer:
    text = "lists the same elements in another order; the plan does not show whether their order matters"
    return difference.unproven(text, difference.pin(), difference.ignore())


def _is_hollow(value: Value) -> bool:
    """Empty, or one block of nothing but empty values."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
        return all(map(_is_hollow, value.values())) if isinstance(value, dict) else is_empty(value)
    return is_empty(value)


def _is_argument(difference: Difference) -> bool:
    """Of a block that both sides have; and no key of a map, which is there even when its value is empty."""
    *outer, name = difference.path
    if not isinstance(name, str) or (outer and isinstance(outer[-1], str)):
        return False
    return all(isinstance(at(side, tuple(outer)), dict) for side in (difference.before, difference.after))


def _trades_places(difference: Difference) -> bool:
    """An empty block may be a choice, as `allow {}` or `block {}` is. Then one goes as another comes."""
    before, after = (at(side, difference.path[:-1]) for side in (difference.before, difference.after))
    gains = is_empty(difference.stored)
    for name in before.keys() & after.keys():
        full, empty = (before[name], after[name]) if gains else (after[name], before[name])
        if isinstance(full, list) and full and _is_hollow(full) and equal(empty, []):
            return True
    return False


def _is_part_of(text: str, own_id: str) -> bool:
    return re.search(rf"(?:^|[/:|,]){re.escape(text)}(?:$|[/:|,])", own_id) is not None

"""was changed outside Terraform, while the configuration still says what was last applied.

The refresh found another value than the state had, and the planned value is the one that the state had. If the
configuration changed as well, the replacement is judged like any other.
"""

from tfguard.policy import (
    UNKNOWN,
    Answer,
    AttributePath,
    Difference,
    Example,
    Origin,
    Value,
    Verdict,
    at,
    equal,
    is_empty,
    leaves,
)


def explain(difference: Difference) -> Answer | None:
    if difference.last_applied is None or equal(difference.stored, difference.planned):
        return None
    if isinstance(difference.planned, dict) and not difference.leaf:
        return None  # The keys that drifted give a narrower remedy.
    if not _was_applied(difference, at(difference.last_applied, difference.path)):
        return None
    text = "was changed outside Terraform; the configuration still says what was last applied"
    return difference.avoidable(text, difference.pin(), difference.ignore())


def _was_applied(difference: Difference, applied: Value) -> bool:
    planned = difference.planned
    if equal(applied, planned) or (is_empty(applied) and is_empty(planned)):
        return True
    if equal(applied, difference.stored):
        return False
    if is_empty(applied):
        return difference.origin.omitted
    # The provider fills in parts of a block, which are unknown for a new object.
    unknown = [path for path, value in leaves(planned) if value is UNKNOWN]
    if not all(path and difference.trace((*difference.path, *path)).omitted for path in unknown):
        return False
    return bool(unknown) and equal(_written(applied, unknown), _written(planned, unknown))


def _written(value: Value, unknown: list[AttributePath]) -> dict[AttributePath, Value]:
    filled = ((path, leaf) for path, leaf in leaves(value) if not is_empty(leaf))
    return {path: leaf for path, leaf in filled if not any(path[: len(outer)] == outer for outer in unknown)}


_OMITTED = Origin(omitted=True)
_DISKS = [{"size": 8, "id": "d1"}, {"size": 9, "id": "d2"}]

EXAMPLES = [
    Example("aws_iam_role", "path", "/ops/", "/", Verdict.AVOIDABLE, last_applied={"path": "/"}),
    Example("acme_box", "tier", "gold", "basic", Verdict.AVOIDABLE, last_applied={}, origin=_OMITTED),
    Example(
        "acme_box",
        "disk",
        _DISKS,
        [{"size": 8, "id": UNKNOWN}],
        Verdict.AVOIDABLE,
        last_applied={"disk": _DISKS[:1]},
        origin=_OMITTED,
    ),
]
LOOK_ALIKES = [
    Example("aws_iam_role", "path", "/ops/", "/new/", last_applied={"path": "/"}),
    Example("acme_box", "tier", "gold", "basic", last_applied={}),
    Example(
        "acme_box", "disk", _DISKS, [{"size": 20, "id": UNKNOWN}], last_applied={"disk": _DISKS[:1]}, origin=_OMITTED
    ),
]

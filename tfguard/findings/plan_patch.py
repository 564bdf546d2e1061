"""A cause's normalisation as operations on the whole plan JSON, with no more of a value than its report shows."""

from typing import Any

from jsonpointer import JsonPointer

from tfguard.findings.excerpt import Excerpt
from tfguard.judge.assessment import Assessment, Cause
from tfguard.plan.model import Plan
from tfguard.plan.secrets import Secrets
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, equal, is_inside, value_text

Operation = dict[str, Any]


class PlanPatcher:
    """Rewrites a policy's operations, which are on one planned object and hold its values in clear."""

    def __init__(self, plan: Plan, secrets: Secrets) -> None:
        self._secrets = secrets
        self._positions = {change: index for index, change in enumerate(plan.changes)}

    def operations(self, assessment: Assessment, cause: Cause) -> list[Operation] | None:
        """None if they would show a secret, or a part of a value that does not differ."""
        planned = assessment.successor or assessment.change
        before = f"/resource_changes/{self._positions[assessment.change]}/change/before"
        after = f"/resource_changes/{self._positions[planned]}/change/after"
        found: list[Operation] = []
        for operation in cause.patch:
            path = _path_of(operation["path"], cause.after)
            # A normalisation may touch other paths than the one that it was asked about.
            elsewhere = not is_inside(path, cause.path)
            if elsewhere and any(self._secrets.hides(side, path) for side in (assessment.change, planned)):
                return None
            on_plan = operation | {end: after + operation[end] for end in ("path", "from") if end in operation}
            if "value" not in operation:
                found.append(on_plan)
                continue
            value, current = operation["value"], at(cause.after, path)
            if not self._secrets.within(value) and not Excerpt(value, current).left_out:
                found.append(on_plan | {"value": _as_planned(value)})
            elif operation["op"] != "test" and equal(value, at(assessment.change.before, path)):
                found += _copying(before + operation["path"], on_plan)
            elif operation["op"] == "replace" and (moves := _reordering(on_plan["path"], current, value)) is not None:
                found += moves
            else:
                return None
        return found


def _path_of(pointer: str, document: Value) -> AttributePath:
    """A pointer does not say whether `0` is a key or a position."""
    path: AttributePath = ()
    for part in JsonPointer(pointer).parts:
        path = (*path, int(part) if part.isdecimal() and isinstance(at(document, path), list) else part)
    return path


def _copying(source: str, operation: Operation) -> list[Operation]:
    """In a list, `copy` would insert the value beside the one that it should replace."""
    room = [{"op": "remove", "path": operation["path"]}] if operation["op"] == "replace" else []
    return [*room, {"op": "copy", "from": source, "path": operation["path"]}]


def _reordering(pointer: str, current: Value, wanted: Value) -> list[Operation] | None:
    """None unless the two are lists of the same elements."""
    if not (isinstance(current, list) and isinstance(wanted, list)):
        return None
    order, goal = list(map(value_text, current)), list(map(value_text, wanted))
    if sorted(order) != sorted(goal):
        return None
    moves = []
    for position, item in enumerate(goal):
        if (source := order.index(item, position)) != position:
            order.insert(position, order.pop(source))
            moves.append({"op": "move", "from": f"{pointer}/{source}", "path": f"{pointer}/{position}"})
    return moves


def _as_planned(value: Value) -> Value:
    """As plan JSON writes a value: an unknown key left out, an unknown element null."""
    if isinstance(value, dict):
        return {key: _as_planned(item) for key, item in value.items() if item is not UNKNOWN}
    if isinstance(value, list):
        return list(map(_as_planned, value))
    return None if value is UNKNOWN else value

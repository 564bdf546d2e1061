"""What the judge concludes about one object. These hold raw values: only findings may be shown."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath, Value
from tfguard.policy import Remedy, Verdict

UNASKED = (Verdict.SPURIOUS, Verdict.AVOIDABLE)
"""The verdicts that say that nobody asked for a new object."""

Action = Literal["replace", "move", "destroy", "unknown"]
"""`move`: destroyed, or replaced, and created again under another address. `unknown`: an action tfguard never saw."""


class Cause(Struct, frozen=True):
    """One reason why an object is replaced."""

    policy: str
    verdict: Verdict
    explanation: str
    path: AttributePath = ()
    """Empty for a cause that is no attribute: a taint, a request, a trigger, a move."""
    stored: Value = None
    planned: Value = None
    after: Value = None
    """The planned object that `path` points into: earlier normalisations may have reordered a list."""
    remedies: tuple[Remedy, ...] = ()
    patch: tuple[dict[str, Any], ...] = ()
    root: str | None = None
    """The address furthest upstream whose change reaches this object through the path."""
    inherited: bool = False
    """Nothing but an upstream replacement is behind it, so it is cured there."""
    plain: str = ""
    """What to say instead of the explanation when the value is secret, if the explanation might quote it."""


class Assessment(Struct, frozen=True):
    change: Change
    action: Action
    verdict: Verdict
    root: str
    causes: tuple[Cause, ...] = ()
    successor: Change | None = None
    """For a move, the change that creates the object again."""


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.UNPROVEN)

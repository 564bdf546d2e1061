"""What the judge concludes about one object. These hold raw values: only findings may be shown."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath, Value
from tfguard.policy import Remedy, Verdict

UNASKED = (Verdict.SPURIOUS, Verdict.AVOIDABLE)
"""The verdicts that say that nobody asked for a new object."""

Action = Literal["replace", "move", "destroy", "unknown"]
"""`move`: destroyed, or replaced, and created again under another address. `unknown`: an action tfguard never saw."""


class Asked(Struct, frozen=True):
    """Who asked for a change, or the evidence that nobody did. It holds no value of the configuration."""

    because: str
    """Completes "because …": "module.db went from v6.13.1 to v7.2.0"."""
    commit: str | None = None
    """Abbreviated. None for an uncommitted edit, and where no edit is behind it."""
    subject: str | None = None
    file: Path | None = None
    line: int | None = None
    """Where the value was changed."""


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
    """Nothing but an upstream replacement is behind it, so it is fixed there."""
    plain: str = ""
    """What to say instead of the explanation when the value is secret, if the explanation might quote it."""
    routine: bool = False
    """It is avoidable only in the way that routine releases are: by a taint, a data source's new result, or an
    argument that exists to force a replacement; here or, for a cause that follows another change, at its root."""
    asked: Asked | None = None
    in_history: bool | None = None
    """True if the repository holds all that the value is made from, and a revision of it gave the stored value. False
    if the argument was edited, and that is not shown."""
    mistake: str = ""
    """One sentence, with no value in it, for a slip that may reach many objects: a forgotten -var-file, a renamed
    module, a reordered list. Findings with the same sentence are one entry in a report."""


class Assessment(Struct, frozen=True):
    """The verdict on one object that a plan removes, and the causes behind it."""

    change: Change
    action: Action
    verdict: Verdict
    root: str
    causes: tuple[Cause, ...] = ()
    successor: Change | None = None
    """For a move, the change that creates the object again."""


def is_routine(causes: Iterable[Cause]) -> bool:
    """Whether there are avoidable causes, and each of them is routine."""
    avoidable = [cause for cause in causes if cause.verdict is Verdict.AVOIDABLE]
    return bool(avoidable) and all(cause.routine for cause in avoidable)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.UNPROVEN)

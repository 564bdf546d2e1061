"""What renderers are given for one plan."""

from collections.abc import Sequence

from msgspec import Struct

from tfguard.findings.commands import OwnCommands
from tfguard.findings.finding import Report


class Entry(Struct, frozen=True):
    """A one-off `allow`, ready to paste."""

    file: str
    text: str


class Outcome(Struct, frozen=True):
    report: Report
    folder: str = "."
    """The stack, from the folder that tfguard was started in."""
    entries: dict[int, tuple[Entry, ...]] = {}
    """By the index of a blocked finding."""
    own: OwnCommands | None = None
    """For a plan of this run. They need no change of folder."""


def is_blocked(outcomes: Sequence[Outcome]) -> bool:
    return any(outcome.report.blocked for outcome in outcomes)

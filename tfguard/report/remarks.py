"""Findings as the flat, located messages that annotations and code scanners take."""

import hashlib
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from tfguard.findings.finding import Finding, Location
from tfguard.report import wording
from tfguard.report.escaping import printable
from tfguard.report.outcome import Outcome

Level = Literal["error", "warning", "note"]

RULES = {
    **{str(verdict): meaning for verdict, meaning in wording.MEANINGS.items()},
    "protected": "A protect block names the object",
    "errored-plan": "The plan ended in an error and is incomplete",
    "notice": "Worth knowing, but blocks nothing",
}


class Remark(Struct, frozen=True):
    level: Level
    rule: str
    message: str
    """Printable."""
    location: Location | None
    plan: str
    subject: str
    """Tells it from the plan's other remarks."""

    @property
    def place(self) -> Location:
        """For formats that must name a file: the plan stands in when the sources are not at hand."""
        return self.location or Location(self.plan, 1)

    @property
    def fingerprint(self) -> str:
        """Survives edits that only move the block within its file."""
        return hashlib.sha256(repr((self.plan, self.place.file, self.rule, self.subject)).encode()).hexdigest()[:32]


def remarks_of(outcomes: Sequence[Outcome], *, enforced: bool = True) -> list[Remark]:
    """Blocked root causes come first, because CI systems show only the first few annotations."""
    ranked: list[tuple[int, Remark]] = []
    blocked: Level = "error" if enforced else "warning"
    for outcome in outcomes:
        report = outcome.report
        prefix = f"In {report.name}: " if len(outcomes) > 1 else ""
        if report.errored:
            message = printable(prefix + wording.ERRORED)
            ranked.append((0, Remark(blocked, "errored-plan", message, None, report.name, "")))
        for finding in report.findings:
            level = blocked if finding.blocked else "note"
            message, subject = printable(prefix + wording.message(finding)), wording.name(finding)
            remark = Remark(level, wording.rule(finding), message, finding.location, report.name, subject)
            ranked.append((_rank(finding), remark))
        for notice in report.notices:
            ranked.append((3, Remark("warning", "notice", printable(prefix + notice), None, report.name, notice)))
    return [remark for _, remark in sorted(ranked, key=lambda item: item[0])]


def _rank(finding: Finding) -> int:
    return 4 if not finding.blocked else 1 if finding.root == finding.address else 2

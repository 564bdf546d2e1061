"""Findings as the flat, located messages that annotations and code scanners take."""

import hashlib
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from tfguard.findings.finding import Finding, Location
from tfguard.report import wording
from tfguard.report.escaping import printable
from tfguard.report.grouping import Group, sections_of
from tfguard.report.outcome import Outcome

Level = Literal["error", "warning", "note"]

RULES = {
    **{str(verdict): meaning for verdict, meaning in wording.MEANINGS.items()},
    "protected": "A protect block names the object",
    "errored-plan": "The plan ended in an error and is incomplete",
    "notice": "Worth knowing, but blocks nothing",
    "loosened": "The change makes the settings looser than those of the base revision",
}


class Remark(Struct, frozen=True):
    """One annotation, or one result of a code scanner."""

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
    """What is loosened, then blocked root causes, because CI systems show only the first few annotations."""
    blocked: Level = "error" if enforced else "warning"
    ranked = [
        (0, Remark("warning", "loosened", printable(f"{wording.LOOSENED} {text}"), None, outcomes[0].report.name, text))
        for text in wording.loosened(outcomes)
    ]
    for section in sections_of(outcomes):
        prefix = f"In {wording.listed(section.plans)}: " if len(outcomes) > 1 else ""
        plan = section.plans[0]
        for finding, message, subject in (item for group in section.groups for item in _messages(group)):
            level = blocked if finding.blocked else "note"
            remark = Remark(level, wording.rule(finding), printable(prefix + message), finding.location, plan, subject)
            ranked.append((_rank(finding), remark))
        if section.outcome is None:
            continue
        if failure := wording.failure(section.outcome):
            ranked.append((1, Remark(blocked, "errored-plan", printable(prefix + failure), None, plan, "")))
        for notice in section.outcome.report.notices:
            ranked.append((4, Remark("warning", "notice", printable(prefix + notice), None, plan, notice)))
    return [remark for _, remark in sorted(ranked, key=lambda item: item[0])]


def _messages(group: Group) -> list[tuple[Finding, str, str]]:
    """Each with the finding that gives its level and place, and its subject."""
    if group.kind == "instances":
        return [(finding, wording.message(finding), wording.name(finding)) for finding in group.findings()]
    worst = next((finding for finding in group.findings() if finding.blocked), group.first)
    subject = f"{group.first.mistake or group.kind} {group.first.decision.reason or ''}"
    return [(worst, wording.group_message(group), subject)]


def _rank(finding: Finding) -> int:
    if not finding.blocked:
        return 5
    return 2 if finding.root == finding.address else 3

"""What Terraform's own plan prints of the objects that it changes."""

import re
from collections.abc import Iterator

from tfguard.findings.excerpt import Excerpt
from tfguard.findings.finding import Report
from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Change, Plan
from tfguard.plan.values import Value, at, is_reordering, value_text
from tfguard.policy import Verdict

IDENTIFYING = ("id", "name", "tags")
"""Terraform prints these of any object that changes."""
_HOST_OR_ID = re.compile(
    r"(?:\*\.)?(?:[a-z0-9-]+\.)+(?:[a-z]{2,3}|internal|local|test)|[a-z]+-[0-9a-f]{8}(?:[0-9a-f]{9})?"
    r"|(?:arn:|/subscriptions/|projects/)\S+"
)


def reported_texts(report: Report) -> Iterator[str]:
    causes = (cause for finding in report.findings for cause in finding.causes)
    return (text for cause in causes for text in (cause.path, cause.stored, cause.planned) if text)


def printed_texts(plan: Plan) -> Iterator[str]:
    """The addresses, the parts of values that differ, and the names of the other instances of each changed block."""
    blocks = {change.parsed.block for change in plan.changes if change.actions != ("no-op",)}
    for change in plan.changes:
        yield from (change.address, change.previous_address or "")
        if change.parsed.block in blocks:
            yield from _printed_of(change)


def unordered_items(assessment: Assessment) -> Iterator[str]:
    """The host names and cloud IDs of a list whose order means nothing."""
    for cause in assessment.causes:
        if cause.verdict is Verdict.SPURIOUS and is_reordering(cause.stored, cause.planned):
            yield from (item for item in cause.planned if isinstance(item, str) and _HOST_OR_ID.fullmatch(item))


def _printed_of(change: Change) -> Iterator[str]:
    before, after = change.before, change.after
    for marks in change.sensitive_marks:
        before, after = _unmarked(before, marks), _unmarked(after, marks)
    yield from (value_text(at(side, (name,))) for side in (before, after) for name in IDENTIFYING)
    if change.actions != ("no-op",):
        excerpt = Excerpt(before, after)
        yield from (excerpt.stored, excerpt.planned)


def _unmarked(value: Value, marks: Value) -> Value:
    if isinstance(value, dict) and isinstance(marks, dict):
        return {key: _unmarked(item, marks.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(marks, list):
        return [_unmarked(item, at(marks, (index,))) for index, item in enumerate(value)]
    return None if marks is True else value

"""GitLab's code quality report."""

from collections.abc import Sequence

from tfguard.report.escaping import json_text
from tfguard.report.outcome import Outcome
from tfguard.report.remarks import remarks_of

_SEVERITIES = {"error": "blocker", "warning": "minor", "note": "info"}


def render(outcomes: Sequence[Outcome]) -> str:
    return json_text(
        [
            {
                "description": remark.message,
                "check_name": f"tfguard/{remark.rule}",
                "fingerprint": remark.fingerprint,
                "severity": _SEVERITIES[remark.level],
                "location": {"path": remark.place.file, "lines": {"begin": remark.place.line}},
            }
            for remark in remarks_of(outcomes)
        ]
    )

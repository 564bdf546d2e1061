"""SARIF 2.1.0, for code scanning."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from tfguard.report.escaping import json_text
from tfguard.report.outcome import Outcome
from tfguard.report.remarks import RULES, Remark, remarks_of


def render(outcomes: Sequence[Outcome]) -> str:
    rules = [{"id": f"tfguard/{rule}", "shortDescription": {"text": meaning}} for rule, meaning in RULES.items()]
    run = {"tool": {"driver": {"name": "tfguard", "rules": rules}}, "results": list(map(_result, remarks_of(outcomes)))}
    return json_text({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _result(remark: Remark) -> dict[str, object]:
    place = {"artifactLocation": {"uri": quote(remark.place.file)}, "region": {"startLine": remark.place.line}}
    return {
        "ruleId": f"tfguard/{remark.rule}",
        "ruleIndex": list(RULES).index(remark.rule),
        "level": remark.level,
        "message": {"text": _plain_text(remark.message)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"tfguard/v1": remark.fingerprint},
    }


def _plain_text(message: str) -> str:
    """In a SARIF message `[text](target)` is a link, and `{0}` a placeholder."""
    return re.sub(r"\](?=\()", r"\\]", message).replace("{", "{{").replace("}", "}}")

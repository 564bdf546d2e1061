"""The normalisations, as one RFC 6902 document for the plan's JSON."""

from collections.abc import Sequence

from tfguard.report.escaping import json_text, printable
from tfguard.report.outcome import Outcome


def render(outcomes: Sequence[Outcome]) -> str:
    (outcome,) = outcomes
    return json_text([operation for finding in outcome.report.findings for operation in finding.normalisation])


def omissions(outcomes: Sequence[Outcome]) -> str:
    """RFC 6902 has no comments, so this goes beside the document."""
    return "".join(
        f"tfguard: the JSON patch leaves out what would show a secret of {printable(finding.address)}\n"
        for outcome in outcomes
        for finding in outcome.report.findings
        if finding.normalisation_withheld
    )

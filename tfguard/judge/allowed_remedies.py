"""Which remedies a verdict permits. A change that someone asked for gets no edit that silences it."""

from collections.abc import Iterable

from msgspec.structs import replace

from tfguard.judge.assessment import UNASKED
from tfguard.policy import Remedy, Verdict


def allowed_remedies(verdict: Verdict, remedies: Iterable[Remedy]) -> list[Remedy]:
    if verdict in UNASKED:
        return list(remedies)
    if verdict is Verdict.UNPROVEN:
        # An edit that hides nothing may settle the doubt. One that could hide a real change is only advice.
        return [replace(remedy, edits=()) if remedy.masking else remedy for remedy in remedies]
    return [remedy for remedy in remedies if not remedy.edits]

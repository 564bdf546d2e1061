"""Which remedies a verdict permits. A change that someone asked for gets no edit that silences it."""

from collections.abc import Iterable

from msgspec.structs import replace

from tfguard.judge.assessment import UNASKED
from tfguard.policy import Ignore, Remedy, Verdict


def allowed_remedies(verdict: Verdict, remedies: Iterable[Remedy]) -> list[Remedy]:
    remedies = [replace(remedy, masking=True) if _ignores(remedy) else remedy for remedy in remedies]
    if verdict in UNASKED:
        return remedies
    if verdict is Verdict.UNPROVEN:
        # An edit that hides nothing may settle the doubt. One that could hide a real change is only advice.
        return [replace(remedy, edits=()) if remedy.masking else remedy for remedy in remedies]
    return [remedy for remedy in remedies if not remedy.edits]


def _ignores(remedy: Remedy) -> bool:
    """That is masking, whatever the policy says of it."""
    return any(isinstance(edit, Ignore) for edit in remedy.edits)

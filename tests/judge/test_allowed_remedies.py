import pytest

from tfguard.judge.allowed_remedies import allowed_remedies
from tfguard.policy import Remedy, SetValue, Verdict, Wrap

ADVICE = Remedy("back it up")
CORRECTION = Remedy("normalise it", (Wrap(("name",), "lower"),))
SILENCING = Remedy("pin it", (SetValue(("name",), "old"),), masking=True)


@pytest.mark.parametrize(
    ("verdict", "shown", "patchable"),
    [
        (Verdict.SPURIOUS, ["back it up", "normalise it", "pin it"], ["normalise it", "pin it"]),
        (Verdict.AVOIDABLE, ["back it up", "normalise it", "pin it"], ["normalise it", "pin it"]),
        (Verdict.UNPROVEN, ["back it up", "normalise it", "pin it"], ["normalise it"]),
        (Verdict.REQUESTED, ["back it up"], []),
        (Verdict.GENUINE, ["back it up"], []),
    ],
)
def test_only_a_change_that_nobody_asked_for_may_be_silenced(verdict, shown, patchable):
    allowed = allowed_remedies(verdict, [ADVICE, CORRECTION, SILENCING])
    assert [remedy.summary for remedy in allowed] == shown
    assert [remedy.summary for remedy in allowed if remedy.edits] == patchable

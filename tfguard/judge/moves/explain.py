"""What it means that an object is destroyed and created again under another address."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tfguard.judge.assessment import Cause
from tfguard.judge.moves.pairs import Pair
from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath
from tfguard.policy import Move, Remedy, Verdict
from tfguard.providers.types import is_disposable, is_rerun


def move_causes(old: Change, pair: Pair, compare: Callable[[Sequence[AttributePath]], list[Cause]]) -> list[Cause]:
    """Empty if the pair is no reason to stop anyone."""
    new, routine = pair.new.address, is_disposable(old.type) or is_rerun(old.type)
    summary = f"add a moved block from {old.address} to {new}"
    if old.replaces or pair.new.replaces:
        summary = "key the instances with for_each, and add moved blocks"
    move = Remedy(summary, (Move(new),))

    if pair.evidence == "same":
        return [
            Cause("move", Verdict.SPURIOUS, f"only its address changed: it is created again as {new}", remedies=(move,))
        ]
    if pair.evidence == "name":
        differences = compare(pair.differing)
        if old.type == pair.new.type and all(cause.verdict is Verdict.SPURIOUS for cause in differences):
            text = f"only its address changed: it is created again as {new}"
            return [Cause("move", Verdict.SPURIOUS, text, remedies=(move,))]
        verdict = Verdict.GENUINE if routine else Verdict.UNPROVEN
        text = f"{new} claims the same cloud name, with another type or other arguments: it is this object, replaced"
        differing = (cause for cause in differences if cause.verdict is not Verdict.SPURIOUS)
        # Whether these force a replacement shows only in a plan with the object moved.
        shown = (
            replace(r, verdict=verdict, explanation="differs", plain="", remedies=(), root=None) for r in differing
        )
        return [Cause("move", verdict, text, remedies=(move,)), *shown]
    if routine or old.replaces:
        return []
    if pair.evidence == "weak":
        text = f"{new} is created with the same arguments, but none of them shows that it is the same object"
    else:
        text = f"several objects fit {new} and others like it, so the plan does not show which became which"
    advice = Remedy(f"if it is the same object, {summary}", masking=True)
    return [Cause("move", Verdict.UNPROVEN, text, remedies=(advice,))]

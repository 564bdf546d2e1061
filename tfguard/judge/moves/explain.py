"""What it means that an object is destroyed and created again under another address."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tfguard.judge.assessment import Cause
from tfguard.judge.moves.mistakes import is_shift
from tfguard.judge.moves.pairs import Pair
from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath
from tfguard.policy import Move, Remedy, Verdict
from tfguard.providers.resource_types import is_disposable


def move_causes(old: Change, pair: Pair, compare: Callable[[Sequence[AttributePath]], list[Cause]]) -> list[Cause]:
    """Empty if the pair is no reason to stop anyone."""
    new = pair.new.address
    if pair.evidence in ("weak", "elsewhere", "ambiguous"):
        return [] if is_disposable(old.type) or old.replaces else [_doubt(old, pair)]

    remedy = Remedy(_advice(old, pair), (Move(new),))
    text = f"only its address changed: it is created again as {new}"
    move = Cause("move", Verdict.SPURIOUS, text, remedies=(remedy,), mistake=pair.mistake)
    if pair.evidence == "import":
        return [replace(move, explanation=f"the plan imports this very object as {new}, and then destroys it")]
    if pair.evidence == "same":
        return [move]

    differences = [cause for cause in compare(pair.differing) if cause.verdict is not Verdict.SPURIOUS]
    if pair.evidence == "edited":
        text = f"{new} looks like this object with other arguments"
    elif old.type != pair.new.type:
        text = f"{new} claims the same cloud name under another type: it is this object, replaced"
    elif differences:
        text = f"{new} claims the same cloud name, with other arguments: it is this object, replaced"
    else:
        return [move]
    verdict = Verdict.GENUINE if is_disposable(old.type) else Verdict.UNPROVEN
    # Whether these force a replacement shows only in a plan with the object moved.
    shown = [Cause(it.policy, verdict, "differs", it.path, it.stored, it.planned, it.after) for it in differences]
    return [replace(move, verdict=verdict, explanation=text), *shown]


def _doubt(old: Change, pair: Pair) -> Cause:
    if pair.evidence == "weak":
        text = f"{pair.new.address} may take its place, but no argument shows that it is the same object"
    elif pair.evidence == "elsewhere":
        text = f"{pair.new.address} is like it, but uses another provider configuration, as for another account"
    else:
        text = (
            f"several objects fit {pair.new.address} and others like it, so the plan does not show which became which"
        )
    advice = Remedy(f"if it is the same object, {_advice(old, pair)}", masking=True)
    if pair.evidence == "ambiguous":
        advice = Remedy("if it is one of them, add a moved block that leads to that one", masking=True)
    return Cause("move", Verdict.UNPROVEN, text, remedies=(advice,))


def _advice(old: Change, pair: Pair) -> str:
    """Terraform refuses a moved block from an address that is still declared, as a replaced one is."""
    new = pair.new
    if old.action_reason == "delete_because_no_move_target":
        return f"correct the moved block that leads to {old.address}: its `to` should lead to {new.address}"
    if old.type != new.type:
        return f"add a removed block with destroy = false for {old.address}, and import it as {new.address}"
    if not (old.replaces or new.replaces):
        source, target = pair.renamed or (old.address, new.address)
        return f"add a moved block from {source} to {target}"
    if not is_shift(old.parsed, new.parsed):
        return "give each key the item that it had"
    order = "put the list back in its old order, with new items last"
    if pair.over_map:
        order = "move the instances to their new indexes with `terraform state mv`"
    return f"{order}, or key the instances with for_each" if pair.in_own_module else order

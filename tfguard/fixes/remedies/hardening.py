"""The protective lifecycle edits of `fix --harden`."""

from collections.abc import Collection, Iterator

from tfguard.fixes.edit.operations import SetLifecycle, editable
from tfguard.fixes.remedies.candidate import Candidate, Choice
from tfguard.fixes.verify.both_ways import state_address
from tfguard.judge.causes.lifecycle import can_create_first
from tfguard.judge.ignored_paths import path_in
from tfguard.plan.model import Change
from tfguard.policy import Verdict
from tfguard.providers.resource_types import holds_data
from tfguard.review import Review


def hardening(review: Review, kept: Collection[str]) -> Iterator[Choice]:
    for assessment in review.assessments:
        change = assessment.successor or assessment.change
        if state_address(assessment.change) in kept and holds_data(change.type):
            name, summary = "prevent_destroy", "set prevent_destroy, as it holds data"
        elif assessment.verdict is Verdict.GENUINE and can_create_first(change) and not _cleans_up(review, change):
            name, summary = "create_before_destroy", "set create_before_destroy, so that there is no gap"
        else:
            continue
        block = review.configuration.declaration(change.parsed)
        if block and editable(block) and not block.lifecycle(name):
            yield Choice(str(change.parsed.block), (), [Candidate(summary, (SetLifecycle(block, name),))])


def _cleans_up(review: Review, change: Change) -> bool:
    """create_before_destroy spreads to all that a block depends on, and turns their destroy-time provisioners off."""
    snapshot, own = review.plan.snapshot, str(change.parsed.block)
    reached = {own, *snapshot.dependencies.get(own, ())} if snapshot else None
    for calls, module in review.configuration.walk():
        for block in module.blocks:
            whens = (item.expr("when") for item in block.nested("provisioner")) if block.type == "resource" else ()
            name = ".".join([*(f"module.{call}" for call in calls), *block.labels])
            if any(when and path_in(when) == ("destroy",) for when in whens) and (reached is None or name in reached):
                return True
    return False

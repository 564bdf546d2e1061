"""What passes with no allow."""

from collections.abc import Iterable

from tfguard.gate.decision import Decision
from tfguard.gate.losses import Losses
from tfguard.judge.assessment import Assessment, is_routine
from tfguard.policy import Verdict
from tfguard.providers.loss import Loss, LossKind
from tfguard.providers.resource_types import holds_data, is_rerun
from tfguard.settings.model import Settings
from tfguard.settings.patterns import matches
from tfguard.trace.tracer import Tracer


class Table:
    """Weighs the verdict on an object against what its destruction loses."""

    def __init__(
        self, settings: Settings, tracer: Tracer, assessments: Iterable[Assessment] = (), program: str = "terraform"
    ) -> None:
        """`assessments` are those of the whole plan: an object that follows another is routine only if that one is."""
        self._settings = settings
        self._losses = Losses(tracer, program)
        self._by_address = {item.change.address: item for item in assessments if not item.change.deposed}

    def loss(self, assessment: Assessment) -> Loss:
        return self._losses.of(assessment)

    def disposable(self, type: str, loses_data: bool = False) -> bool:
        """Whether a `disposable` block takes the type in. Only an exact name shows that someone meant to lose data."""
        exact_only = loses_data or holds_data(type)
        return any(
            block.type == type or (not exact_only and matches(block.type, type)) for block in self._settings.disposables
        )

    def passes(self, assessment: Assessment) -> Decision | None:
        change = assessment.change
        if assessment.action == "unknown":
            return None
        if assessment.action == "destroy" and assessment.verdict is Verdict.REQUESTED:
            return Decision(False, "requested")
        if is_rerun(change.type):
            return Decision(False, "rerun")
        if change.action_reason == "replace_by_request":
            return Decision(False, "requested")

        loss = self.loss(assessment).kind
        if self.disposable(change.type, loss is LossKind.DATA):
            loss = LossKind.NOTHING
        if assessment.action == "destroy" and assessment.verdict is Verdict.GENUINE:
            return None if loss is LossKind.DATA else Decision(False, "destroy")
        if not self._is_expected(assessment):
            return None
        if loss is LossKind.NOTHING or (loss is LossKind.DOWNTIME and self._losses.is_bridged(assessment)):
            return Decision(False, "disposable")
        return None

    def _is_expected(self, assessment: Assessment) -> bool:
        """Whether the verdict leaves the decision to the loss."""
        change = assessment.change
        if assessment.verdict is Verdict.UNPROVEN:
            return change.actions == ("delete",)  # With no proven pair, or deposed; never an unproven replacement.
        if assessment.verdict is Verdict.AVOIDABLE:
            return change.action_reason == "replace_because_tainted" or self._is_routine(assessment)
        return assessment.verdict in (Verdict.GENUINE, Verdict.REQUESTED)

    def _is_routine(self, assessment: Assessment) -> bool:
        """One that follows a replacement which needs an allow is no routine release, whatever started that."""
        root = self._by_address.get(assessment.root)
        if root and root is not assessment and root.root == assessment.root and self.passes(root) is None:
            return False
        return is_routine(assessment.causes)

"""What passes with no allow."""

from tfguard.gate.decision import Decision
from tfguard.judge.assessment import Assessment
from tfguard.policy import Verdict
from tfguard.providers import catalogue
from tfguard.providers.loss import UNKNOWN_LOSS, Loss
from tfguard.providers.types import row_of
from tfguard.settings.model import Settings
from tfguard.settings.patterns import matches
from tfguard.trace.tracer import Tracer


class Table:
    """Weighs the verdict on an object against what its destruction loses."""

    def __init__(self, settings: Settings, tracer: Tracer) -> None:
        self._settings = settings
        self._tracer = tracer

    def loss(self, assessment: Assessment) -> Loss:
        row = row_of(assessment.change.type)
        return Loss(row.loss, f"loses {row.what or 'nothing'}") if row else UNKNOWN_LOSS

    def disposable(self, type: str) -> bool:
        # A wildcard never takes in a known data store: only its exact name shows that someone meant it.
        return catalogue.is_disposable(type) or any(
            block.type == type or (matches(block.type, type) and not catalogue.holds_data(type))
            for block in self._settings.disposables
        )

    def passes(self, assessment: Assessment) -> Decision | None:
        change, verdict = assessment.change, assessment.verdict
        if assessment.action == "unknown":
            return None
        if assessment.action == "destroy":
            return Decision(False, "destroy")
        if catalogue.is_rerun(change.type):
            return Decision(False, "rerun")
        if change.action_reason == "replace_by_request":
            return Decision(False, "requested")
        tainted = verdict is Verdict.AVOIDABLE and change.action_reason == "replace_because_tainted"
        if (tainted or verdict in (Verdict.GENUINE, Verdict.REQUESTED)) and self.disposable(change.type):
            return Decision(False, "disposable")
        return None

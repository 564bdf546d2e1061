"""What destroying one object would lose: its type's row, adjusted by its own values and by what goes with it."""

from tfguard.gate.content import Content, content_paths
from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Change
from tfguard.policy import Verdict
from tfguard.providers.adjustments import KEPT, NOTE, Adjustment, adjustments_for
from tfguard.providers.children import Children
from tfguard.providers.counterparts import counterpart
from tfguard.providers.loss import UNKNOWN_LOSS, Loss, LossKind, worst_loss
from tfguard.providers.resource_types import name_of, row_of
from tfguard.providers.signs import sign_of_data
from tfguard.trace.tracer import Tracer


class Losses:
    """Works out the loss of each object that one plan destroys."""

    def __init__(self, tracer: Tracer, program: str) -> None:
        self._content = Content(tracer, program)
        self._children = Children(tracer.plan)
        self._known: dict[Change, Loss] = {}

    def of(self, assessment: Assessment) -> Loss:
        if assessment.change not in self._known:
            self._known[assessment.change] = self._work_out(assessment)
        return self._known[assessment.change]

    def is_bridged(self, assessment: Assessment) -> bool:
        """Whether the new object is there before the old one goes, and nothing else goes with the old one."""
        change = assessment.change
        created_first = assessment.action == "replace" and (change.actions[0] == "create" or bool(change.deposed))
        return created_first and not any(self._children.of(change))

    def _work_out(self, assessment: Assessment) -> Loss:
        change = assessment.change
        loss = self._own(change, assessment.successor)
        if why := _why_kept(change):
            has_successor = assessment.action != "destroy" or assessment.verdict is Verdict.UNPROVEN
            if has_successor and loss.kind not in (LossKind.NOTHING, LossKind.DOWNTIME):
                return Loss(LossKind.IDENTITY, f"loses its place to a new object, which starts empty; {why}")
            return Loss(LossKind.NOTHING, f"loses nothing: {why}")
        if loss.kind is LossKind.DOWNTIME:
            loss = Loss(loss.kind, self._timed(assessment, loss.text))
        return self._with_children(change, loss)

    def _own(self, change: Change, successor: Change | None = None) -> Loss:
        type = counterpart(change.type, change.before)
        adjustments = adjustments_for(type, change.before)
        kind, what = self._kind_and_phrase(type, change, successor or change, adjustments)
        if kind is LossKind.UNKNOWN:
            return UNKNOWN_LOSS
        if kind is LossKind.NOTHING:
            return Loss(kind, f"loses nothing: {what}" if what else "loses nothing")
        notes = [item.what for item in adjustments if item.loss == NOTE]
        return Loss(kind, ", ".join([f"loses {what}", *dict.fromkeys(notes)]))

    def _kind_and_phrase(
        self, type: str, change: Change, planned: Change, adjustments: list[Adjustment]
    ) -> tuple[LossKind, str]:
        row, content = row_of(type), content_paths(type)
        if row and content and self._content.may_be_set_outside(change, planned, content):
            return row.loss, f"{row.what}, which may have been set outside Terraform"
        if adjusted := next((item for item in adjustments if item.loss not in (NOTE, KEPT)), None):
            return LossKind(adjusted.loss), adjusted.what
        if content and self._content.is_configured(change, planned, content):
            if _is_respelled(change):
                return LossKind.IDENTITY, "its name, which readers may hold: the new one differs only in letter case"
            return LossKind.NOTHING, "its content comes from the configuration"
        if row and row.loss is not LossKind.UNKNOWN:
            return row.loss, row.what
        if sign := sign_of_data(type, change.before):
            return LossKind.DATA, f"whatever it holds: tfguard does not know this type, but {sign} suggests data"
        return LossKind.UNKNOWN, ""

    def _timed(self, assessment: Assessment, text: str) -> str:
        """A row's phrase for downtime ends in "meanwhile", which fits only a gap between two objects."""
        if assessment.action == "destroy":
            return text.replace(", meanwhile", "")
        if self.is_bridged(assessment):
            return "loses nothing lasting: the new object is created first"
        return text

    def _with_children(self, change: Change, loss: Loss) -> Loss:
        children = list(self._children.of(change))
        if not children:
            return loss
        # They stay gone until a later apply, so even those that lose nothing are missed meanwhile.
        kind = worst_loss([loss.kind, LossKind.DOWNTIME, *(self._own(child).kind for child in children)])
        named = children[0].address + (f" and {len(children) - 1} more" if len(children) > 1 else "")
        along = f"{named}, which the plan shows as staying"
        return Loss(kind, f"loses {along}" if loss.kind is LossKind.NOTHING else f"{loss.text}; also loses {along}")


def _why_kept(change: Change) -> str | None:
    if "forget" in change.actions:
        return "the old object only leaves the state"
    return next((item.what for item in adjustments_for(change.type, change.before) if item.loss == KEPT), None)


def _is_respelled(change: Change) -> bool:
    """A release gives its content a new name on purpose. Nobody does so by changing only the letter case."""
    stored, planned = name_of(change.type, change.before) or "", name_of(change.type, change.after) or ""
    return stored != planned and stored.casefold() == planned.casefold()

"""The gate: which assessments pass, by the table of losses and the user's settings."""

from datetime import date

from tfguard.gate import pin, standing
from tfguard.gate.decision import Decision
from tfguard.gate.one_offs import OneOffs
from tfguard.gate.protections import Protections
from tfguard.gate.table import Table
from tfguard.hcl.modules import Configuration
from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Plan
from tfguard.providers.loss import LossKind
from tfguard.settings.load import with_linked_protections
from tfguard.settings.model import NO_REASONS, Allow, Protect, Settings
from tfguard.settings.patterns import matches_address


class Gate:
    """Decides for each assessment: protections first, then the table, then the allows."""

    def __init__(
        self, settings: Settings, plan: Plan, table: Table, today: date, configuration: Configuration | None = None
    ) -> None:
        self._removes = not all(change.keeps_object for change in plan.changes)
        if self._removes:
            settings = with_linked_protections(settings)
        self.table = table
        self.protections = Protections(settings, plan, configuration)
        self.one_offs = OneOffs(settings.allows, plan)
        self.to_spend: list[Allow] = []
        """The one-offs in use that nothing in their object will end."""
        self._allows = settings.allows
        self._standing = [allow for allow in settings.allows if not allow.pin]
        self._in_use: set[Allow] = set()
        self._today = today

    def decide(self, assessment: Assessment) -> Decision:
        if protects := self.protections.of(assessment):
            return self._lift(protects, assessment)
        if passed := self.table.passes(assessment):
            return passed
        change = assessment.change
        patterns = [allow for allow in self._standing if matches_address(allow.address, change.address)]
        allow, objection = self._first_valid([*self.one_offs.about(change), *patterns], assessment)
        return Decision(False, "allowed", allow.reason) if allow else Decision(True, "unjustified", objection)

    def recurs(self, assessment: Assessment) -> bool:
        """Whether the same replacement is likely to come again, and a standing allow could cover it."""
        return standing.is_rotation(assessment) and not self.protections.of(assessment)

    def passes_only_once(self, assessment: Assessment) -> bool:
        """Whether it is a one-off allow that lets the object pass."""
        return not self._in_use.isdisjoint(self.one_offs.about(assessment.change))

    def notices(self) -> list[str]:
        """What a run that removes something must say about protections that have no effect."""
        return self.protections.notices() if self._removes else []

    def unneeded(self) -> list[Allow]:
        """The allows that let nothing in this plan pass. Ask once every assessment is decided."""
        return [allow for allow in self._allows if allow not in self._in_use]

    def is_expired(self, allow: Allow) -> bool:
        return allow.expires is not None and allow.expires < self._today

    def _lift(self, protects: list[Protect], assessment: Assessment) -> Decision:
        """Whoever may edit a stack's file may not be who guards the root's, so each file lifts only its own."""
        one_offs = self.one_offs.about(assessment.change)
        reasons, held = [], []
        for protect in {protect.file: protect for protect in reversed(protects)}.values():
            own = [allow for allow in one_offs if allow.file == protect.file]
            allow, objection = self._first_valid(own, assessment)
            if allow:
                reasons.append(allow.reason)
            else:
                held.append(f"{protect.reason} ({objection})" if objection else protect.reason)
        return Decision(True, "protected", held[0]) if held else Decision(False, "allowed", reasons[0])

    def _first_valid(self, allows: list[Allow], assessment: Assessment) -> tuple[Allow | None, str | None]:
        """Or else why the first does not count."""
        objection = None
        for allow in allows:
            fault = self._fault(allow, assessment)
            if fault is None:
                self._in_use.add(allow)
                if allow.pin and not pin.is_distinct(assessment.change):
                    self.to_spend.append(allow)
                return allow, None
            objection = objection or f"the allow on line {allow.line} of {allow.file.name} {fault}"
        return None, objection

    def _fault(self, allow: Allow, assessment: Assessment) -> str | None:
        if self.is_expired(allow):
            return f"expired on {allow.expires}"
        if allow.reason in NO_REASONS:
            return "has a placeholder for its reason; say why"
        if allow.pin:
            return self.one_offs.fault(allow, assessment.change)
        return standing.fault(allow, assessment, loses_data=self.table.loss(assessment).kind is LossKind.DATA)

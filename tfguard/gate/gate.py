"""The gate: which assessments pass, by the verdict table and the user's settings."""

from collections import defaultdict
from datetime import date

from tfguard.gate import pin
from tfguard.gate.decision import Decision
from tfguard.gate.table import Table
from tfguard.hcl.modules import Configuration
from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Change, Plan
from tfguard.plan.values import AttributePath, Step, at, equal
from tfguard.providers.types import row_of
from tfguard.settings.model import NO_REASONS, Allow, Protect, Settings
from tfguard.settings.patterns import matches, matches_address, matches_path


class Gate:
    """Decides for each assessment: protections first, then the table, then the allows."""

    def __init__(
        self, settings: Settings, plan: Plan, table: Table, today: date, configuration: Configuration | None = None
    ) -> None:
        self._plan = plan
        self._configuration = configuration
        self._settings = settings
        self.table = table
        self._state = pin.state_version(plan)
        self._today = today
        self._used: set[Allow] = set()
        self.to_spend: list[Allow] = []
        """The one-offs in use that nothing in their object will end."""
        self._standing = [allow for allow in settings.allows if not allow.pin]
        self._one_offs: defaultdict[str, list[Allow]] = defaultdict(list)
        for allow in settings.allows:
            if allow.pin:
                self._one_offs[allow.address].append(allow)

    def decide(self, assessment: Assessment) -> Decision:
        change = assessment.change
        if protects := self.protecting(assessment):
            return self._lift(protects, change)
        if passed := self.table.passes(assessment):
            return passed
        standing = [allow for allow in self._standing if matches_address(allow.address, change.address)]
        allow, objection = self._first_valid([*self._one_offs[change.address], *standing], change)
        return Decision(False, "allowed", allow.reason) if allow else Decision(True, "unjustified", objection)

    def protecting(self, assessment: Assessment) -> list[Protect]:
        """The blocks that name the object where it was, where it is, or where it would be made again."""
        change, successor = assessment.change, assessment.successor
        addresses = [
            name for name in (change.address, change.previous_address, successor and successor.address) if name
        ]
        return [
            protect
            for protect in self._settings.protects
            if any(matches_address(protect.address, address) for address in addresses)
        ]

    def recurs(self, assessment: Assessment) -> bool:
        """Whether the same replacement is likely to come again, and a standing allow could cover it."""
        change, row = assessment.change, row_of(assessment.change.type)
        if not row or not change.forcing_paths or self.protecting(assessment):
            return False
        return all(path[:1] in row.paths_with("trigger") for path in change.forcing_paths)

    def notices(self) -> list[str]:
        """What a run that removes something must say about protections that have no effect."""
        if all(change.keeps_object for change in self._plan.changes):
            return []
        return [f"protect {protect.address} matches nothing" for protect in self.idle_protects(self._plan)]

    def stale(self) -> list[tuple[Allow, str]]:
        """Ask once every assessment is decided."""
        unused = (allow for allow in self._settings.allows if allow not in self._used)
        return [(allow, "expired" if self._expired(allow) else "unused") for allow in unused]

    def idle_protects(self, plan: Plan) -> list[Protect]:
        addresses = {name for change in plan.changes for name in (change.address, change.previous_address) if name}
        return [
            protect
            for protect in self._settings.protects
            if not any(matches_address(protect.address, address) for address in addresses)
        ]

    def _lift(self, protects: list[Protect], change: Change) -> Decision:
        """Whoever may edit a stack's file may not be who guards the root's, so each file lifts only its own."""
        reasons, held = [], []
        for protect in {protect.file: protect for protect in reversed(protects)}.values():
            own = [allow for allow in self._one_offs[change.address] if allow.file == protect.file]
            allow, objection = self._first_valid(own, change)
            if allow:
                reasons.append(allow.reason)
            else:
                held.append(f"{protect.reason} ({objection})" if objection else protect.reason)
        return Decision(True, "protected", held[0]) if held else Decision(False, "allowed", reasons[0])

    def _first_valid(self, allows: list[Allow], change: Change) -> tuple[Allow | None, str | None]:
        objection = None
        for allow in allows:
            fault = self._fault(allow, change)
            if fault is None:
                self._used.add(allow)
                if allow.pin and not pin.is_distinct(change):
                    self.to_spend.append(allow)
                return allow, None
            objection = objection or f"the allow on line {allow.line} of {allow.file.name} {fault}"
        return None, objection

    def _fault(self, allow: Allow, change: Change) -> str | None:
        if self._expired(allow):
            return f"expired on {allow.expires}"
        if allow.reason in NO_REASONS:
            return "has a placeholder for its reason; say why"
        if allow.spent:
            return "was used by an earlier apply"
        if allow.pin:
            if allow.state and self._state and allow.state != self._state:
                return "was made for another version of the state"
            return None if pin.fits(allow.pin, change) else "was made for another object or another change"
        if not matches(allow.address, change.address):
            return "names a whole resource or module; add [*] or .* to take in what it holds"
        if allow.attributes and not change.forcing_paths:
            return "lists attributes, and no attribute forces this"
        if allow.attributes and not all(_covered(allow.attributes, change, path) for path in change.forcing_paths):
            return "does not list every attribute that forces this"
        return None

    def _expired(self, allow: Allow) -> bool:
        return allow.expires is not None and allow.expires < self._today


def _covered(attributes: tuple[str, ...], change: Change, path: AttributePath) -> bool:
    """Whether the attributes name the path, something around it, or every part of it that differs."""
    if any(matches_path(name, path[:length]) for name in attributes for length in range(1, len(path) + 1)):
        return True
    stored, planned = at(change.before, path), at(change.after, path)
    steps: list[Step] = []
    if isinstance(stored, dict) and isinstance(planned, dict):
        steps = list(stored.keys() | planned.keys())
    elif isinstance(stored, list) and isinstance(planned, list):
        steps = list(range(max(len(stored), len(planned))))
    differing = [step for step in steps if not equal(at(stored, (step,)), at(planned, (step,)))]
    return bool(differing) and all(_covered(attributes, change, (*path, step)) for step in differing)

"""Finds a set of edits that a real plan confirms: all best options at once, then the next of whichever failed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tfguard.fixes.edit.operations import Operation, Operations, place_of
from tfguard.fixes.edit.patch import patch_of
from tfguard.fixes.edit.splicing import overlapping
from tfguard.fixes.remedies.candidates import Need, Needs, state_address
from tfguard.fixes.verify.baseline import summaries
from tfguard.fixes.verify.expectations import Expectations, identity
from tfguard.fixes.verify.scratch_plan import ScratchPlanner
from tfguard.fixes.verify.wanted_changes import spans_read, touches
from tfguard.hcl.syntax import Span
from tfguard.judge.assessment import Assessment
from tfguard.plan.address import parse_address
from tfguard.plan.model import Plan
from tfguard.plan.values import is_inside
from tfguard.policy import Verdict
from tfguard.review import Review, review
from tfguard.terraform.planning import PlanRun

_MOST_PLANS = 30


class Search:
    def __init__(self, baseline: Review, automatic: bool) -> None:
        self.baseline = baseline
        self.needs: dict[str, list[Need]] = {}
        """By the object's address in the state. An object that only follows another has none."""
        self.given_up: dict[str, str] = {}
        self.trial: Review | None = None
        """The last patched plan, if it had no fault."""
        self._automatic = automatic
        self._expectations = Expectations(baseline.plan)
        self.extras: list[Need] = []
        """Edits that cure nothing. They are tried once the cures are verified, and only they can then be at fault."""
        needs = Needs(baseline, automatic)
        roots = {finding.root for finding in baseline.report.findings if finding.blocked}
        for item in baseline.judged:
            assessment, finding = item.assessment, item.finding
            # A moved step may pass by itself, and still be why its followers are replaced.
            wanted = finding.blocked or (assessment.action == "move" and finding.address in roots)
            if wanted and not finding.deposed and assessment.verdict not in (Verdict.GENUINE, Verdict.REQUESTED):
                self.needs[state_address(assessment)] = needs.of(assessment)
        self._weed()

    @property
    def chosen(self) -> list[Need]:
        return [need for needs in self.needs.values() for need in needs] + self.extras

    @property
    def operations(self) -> list[Operation]:
        return _operations(self.chosen)

    def add_extras(self, extras: Iterable[Need]) -> None:
        self.extras = list(extras)

    def withdraw(self, needs: Iterable[Need], why: str) -> None:
        for need in needs:
            need.options, need.failure = [], why
        self._weed()

    def drop(self, addresses: Iterable[str], why: str) -> None:
        for address in addresses:
            del self.needs[address]
            self.given_up[address] = why

    def verify(self, planner: ScratchPlanner) -> None:
        self.trial = None
        if not self._skip_empty():
            return
        self._planner = planner
        limit = planner.plans + _MOST_PLANS
        while self._skip_empty():
            run = self._plan(self.chosen)
            unexplained = not any(error.address for error in run.errors)
            if unexplained and not self._expectations.controlled and self._faults(run, self.chosen):
                self._expectations = Expectations(planner.control(), self.baseline.plan)
            if planner.plans > limit:
                self.withdraw(self.chosen, f"no set of edits held after {_MOST_PLANS} plans")
            elif faults := self._faults(run, self.chosen):
                for need, fault in self._culprits(run, faults).items():
                    _advance(need, fault)
            elif run.plan and self._all_cured(run.plan):
                return
            self._weed()

    def _plan(self, needs: Sequence[Need]) -> PlanRun:
        patch = patch_of(self.baseline, _operations(needs))
        return self._planner.plan(patch.as_planned, "Checking the patch with a new plan")

    def _skip_empty(self) -> bool:
        """Waiting for another cure makes no sense when none is being tried."""
        while self.chosen and not self.operations:
            for need in self.chosen:
                _advance(need, "")
            self._weed()
        return bool(self.operations)

    def _weed(self) -> None:
        """Give up on objects with an unmet need, and move on from options that want the same bytes."""
        self.extras = [need for need in self.extras if need.options]
        while True:
            for address, needs in list(self.needs.items()):
                if spent := [need for need in needs if not need.options]:
                    self.drop([address], spent[0].failure)
            clashing = overlapping(self.operations)
            if not clashing:
                return
            for need in self.chosen:
                if not clashing.isdisjoint(need.options[0].operations):
                    _advance(need, "instances need different edits of the same text")

    def _faults(self, run: PlanRun, needs: Sequence[Need]) -> dict[str, str]:
        """By the address concerned, or by "" if there is none."""
        if run.errors or not run.plan:
            return {error.address or "": f"the patched plan fails: {summaries([error])}" for error in run.errors}
        causes = (need.cause for need in needs if need.cause)
        respellings = {
            it.planned: it.stored for it in causes if isinstance(it.planned, str) and isinstance(it.stored, str)
        }
        reordered = {need.address for need in self.extras}
        # An object that is still replaced is not cured, which is another matter than harm done to the rest.
        uncured = {c.address for c in run.plan.changes if not c.keeps_object and identity(c)[0] in self.needs}
        effects = self._expectations.side_effects(run.plan, respellings, reordered)
        return {
            address: f"the patch would also {what} {address}" for address, what in effects if address not in uncured
        }

    def _culprits(self, run: PlanRun, faults: dict[str, str]) -> dict[Need, str]:
        suspects: dict[Operations, list[Need]] = defaultdict(list)
        for need in self.extras or self.chosen:
            if need.options[0].operations:
                suspects[need.options[0].operations].append(need)
        blamed = self._blame_errors(run, suspects) if run.errors else self._blame_effects(run.plan, faults, suspects)
        if blamed:
            return blamed
        # Nothing points at an edit, so find the first that spoils the plan, by halves.
        groups = list(suspects.values())
        settled = [need for needs in self.needs.values() for need in needs] if self.extras else []
        low, high, fault = 0, len(groups) - 1, next(iter(faults.values()))
        while low < high:
            middle = (low + high) // 2
            tried = [*settled, *(need for group in groups[: middle + 1] for need in group)]
            if found := self._faults(self._plan(tried), tried):
                high, fault = middle, next(iter(found.values()))
            else:
                low = middle + 1
        return dict.fromkeys(groups[low], fault)

    def _blame_errors(self, run: PlanRun, suspects: dict[Operations, list[Need]]) -> dict[Need, str]:
        errors = {error.address: error for error in run.errors if error.address}
        blamed: dict[Need, str] = {}
        for group in suspects.values():
            for need in group:
                if error := errors.get(need.address) or errors.get(str(parse_address(need.address).block)):
                    blamed |= dict.fromkeys(group, f"the patched plan fails: {summaries([error])}")
                    break
        return blamed

    def _blame_effects(
        self, plan: Plan | None, faults: dict[str, str], suspects: dict[Operations, list[Need]]
    ) -> dict[Need, str]:
        """An edit is to blame if it lies in an expression that a disturbed object reads."""
        tracer, blamed = self.baseline.tracer, dict[Need, str]()
        read: dict[tuple[Span, bool], str] = {}
        for address, fault in list(faults.items())[:200]:
            if plan and address in plan.current:
                read |= dict.fromkeys(spans_read(tracer, tracer.arguments(plan.current[address].parsed)), fault)
        for operations, group in suspects.items():
            for edited in filter(None, map(place_of, operations)):
                if fault := next((fault for place, fault in read.items() if touches(edited, *place)), ""):
                    blamed |= dict.fromkeys(group, fault)
        # A disturbed object may read several edits, its own cure among them; only a lone suspect is sure.
        return blamed if len({need.options[0].operations for need in blamed}) <= len(faults) else {}

    def _all_cured(self, plan: Plan) -> bool:
        base = self.baseline
        trial = review(plan, base.stack, configuration=base.configuration)
        judged = {state_address(item): item for item in trial.assessments if not item.change.deposed}
        left = [identity(change)[0] for change in plan.changes if not change.keeps_object and not change.deposed]
        left = [address for address in left if address in self.needs]
        needs = Needs(trial, self._automatic)
        progress = [self._carry_on(address, judged.get(address), needs) for address in left]
        if any(progress):
            return False
        unpatched = not any(self.needs[address] for address in left)
        self.drop(left, "")
        self.trial = trial if unpatched else None
        return unpatched

    def _carry_on(self, address: str, assessment: Assessment | None, needs: Needs) -> bool:
        """Choose the next thing to try for an object that is still destroyed. False if that lies upstream."""
        own = self.needs[address]
        fresh = needs.of(assessment) if assessment and assessment.action == "replace" else []
        if assessment and assessment.action == "replace" and not fresh:
            return False
        revealed = all(need.options[0].reveals for need in own)
        waiting = any(not need.options[0].operations for need in own)
        if assessment and assessment.verdict is Verdict.GENUINE and revealed and not waiting:
            self.drop([address], "with the edit made, the plan shows a real change")
            return True
        failed, added = [] if fresh else own, []
        for need in fresh:
            same = [
                old for old in own if old.path and (is_inside(need.path, old.path) or is_inside(old.path, need.path))
            ]
            if (
                same
                and same[-1].options[0].reveals
                and need.cause
                and same[-1].cause
                and need.cause.policy != same[-1].cause.policy
            ):
                same = []
            failed += same[-1:]
            added += [] if same else [need]
        for need in dict.fromkeys(failed):
            _advance(need, "no edit that was tried stops the replacement")
        for need in added:
            need.failure = "curing one cause uncovers another, for which there is no patch"
        self.needs[address] = [*own, *added]
        return bool(failed or added)


def _operations(needs: Iterable[Need]) -> list[Operation]:
    bundles = {id(need.options[0].operations): need.options[0].operations for need in needs}
    return [operation for bundle in bundles.values() for operation in bundle]


def _advance(need: Need, failure: str) -> None:
    need.options.pop(0)
    need.failure = failure or need.failure

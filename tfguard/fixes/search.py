"""Finds a set of candidates that a real plan confirms.

Each round plans the first candidate of every choice at once. If that plan does harm, the candidates to blame give way
to the next. If it still removes an object, that object's candidates give way, or a cause that they uncovered gets a
choice of its own. The search ends with the first plan that does neither.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tfguard.errors import TfguardError
from tfguard.fixes.edit.operations import Operation, Operations
from tfguard.fixes.edit.patch import patch_of
from tfguard.fixes.edit.splicing import overlapping
from tfguard.fixes.remedies.candidate import Choice
from tfguard.fixes.remedies.candidates import Candidates
from tfguard.fixes.verify.baseline import summaries
from tfguard.fixes.verify.both_ways import BothWays, state_address
from tfguard.fixes.verify.intent import Intents
from tfguard.fixes.verify.other_stacks import OtherStacks
from tfguard.fixes.verify.scratch_plan import ScratchPlanner
from tfguard.fixes.verify.screening import Screening
from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Change, Plan
from tfguard.plan.values import is_inside
from tfguard.policy import Verdict
from tfguard.review import Review, review
from tfguard.terraform.planning import PlanRun

_MOST_PLANS = 30

Harm = dict[str, str]
"""What is wrong with a patched plan, by the address concerned, or by "" if there is none."""


class Search:
    """The choices for each object that a patch should keep. With no planner, their first candidates are the patch."""

    def __init__(
        self, baseline: Review, planner: ScratchPlanner | None, kept: Sequence[Assessment] | None, *, automatic: bool
    ) -> None:
        """`kept` are the objects that `--keep` names. With None, the patch is for what nobody asked for."""
        self.choices: dict[str, list[Choice]] = {}
        """By the object's address in the state. An object that only follows another has none."""
        self.hardening: list[Choice] = []
        """Edits that keep nothing. They are tried once the rest is verified, so only they can then be at fault."""
        self.given_up: dict[str, str] = {}
        """Why there is no patch for an object."""
        self.verified: Review | None = None
        """The patched plan, once one has passed."""
        self._baseline = baseline
        self._planner = planner
        self._kept = {state_address(item.change) for item in kept or ()}
        self._intents = Intents(baseline, kept or (), verifying=planner is not None)
        other_stacks = OtherStacks(baseline.stack, baseline.configuration, may_ask=planner is not None)
        self.screening = Screening(self._intents, other_stacks, automatic=automatic)
        self._comparison = BothWays(baseline.plan)
        self._has_control = False

        candidates = Candidates(baseline, self._kept)
        for assessment in _unasked(baseline, automatic) if kept is None else kept:
            found = self.choices.setdefault(state_address(assessment.change), [])
            found += map(self.screening.screen, candidates.choices(assessment))
        self._settle()

    @property
    def chosen(self) -> list[Choice]:
        return [choice for choices in self.choices.values() for choice in choices] + self.hardening

    @property
    def operations(self) -> list[Operation]:
        return _operations(self.chosen)

    def withdraw(self, choices: Iterable[Choice], why: str) -> None:
        for choice in choices:
            choice.candidates, choice.failure = [], why
        self._settle()

    def verify(self) -> None:
        """Afterwards the chosen candidates, if any are left, have passed a plan together."""
        self.verified = None
        if self._planner is None:
            return
        limit = self._planner.plans + _MOST_PLANS
        while self.operations and self.verified is None:
            if self._planner.plans >= limit:
                self.withdraw(self.chosen, f"no set of edits held after {_MOST_PLANS} plans")
                return
            run, harm = self._try(self.chosen)
            if harm:
                for choice, why in self._to_blame(run, harm).items():
                    choice.advance(why)
            elif run.plan:
                self._take_stock(run.plan)
            self._settle()

    def _settle(self) -> None:
        """Until the first candidates can stand in one patch: gives up what has none, and moves on from clashes."""
        while True:
            self.hardening = [choice for choice in self.hardening if choice.candidates]
            for address, choices in list(self.choices.items()):
                if spent := next((choice for choice in choices if not choice.candidates), None):
                    self._give_up(address, spent.failure)
            if clashing := overlapping(self.operations):
                for choice in self.chosen:
                    if not clashing.isdisjoint(choice.current.operations):
                        choice.advance("instances need different edits of the same text")
            elif self.chosen and not self.operations:
                for choice in self.chosen:
                    choice.advance("")  # Each waits for another's edit, and there is none.
            else:
                return

    def _give_up(self, address: str, why: str) -> None:
        del self.choices[address]
        self.given_up[address] = why

    def _try(self, choices: Sequence[Choice]) -> tuple[PlanRun, Harm]:
        assert self._planner
        patch = patch_of(self._baseline, _operations(choices))
        run = self._planner.plan(patch.as_planned, "Checking the patch with a new plan", patch.overrides)
        harm = self._harm(run, choices)
        if harm and not self._has_control and not any(error.address for error in run.errors):
            # It may be the copy's doing and not the patch's.
            self._compare_with(self._planner.control())
            harm = self._harm(run, choices)
        return run, harm

    def _compare_with(self, control: Plan) -> None:
        """An unpatched copy must remove the same objects, or any patch would seem to keep them."""
        removed = {state_address(change) for change in control.changes if not change.keeps_object}
        if address := next((address for address in self.choices if address not in removed), None):
            raise TfguardError(
                f"no patch can be verified, as an unpatched copy does not remove {address}. "
                "Plan again, or give the flags that the plan was made with after --."
            )
        self._comparison, self._has_control = BothWays(control, self._baseline.plan), True

    def _harm(self, run: PlanRun, choices: Sequence[Choice]) -> Harm:
        if run.errors or not run.plan:
            return {error.address or "": f"the patched plan fails: {summaries([error])}" for error in run.errors}
        faults = self._comparison.faults(run.plan, self._intents.of(choices))
        return {address: f"the patch would also {what} {address}" for address, what in faults}

    def _to_blame(self, run: PlanRun, harm: Harm) -> dict[Choice, str]:
        by_edit: dict[Operations, list[Choice]] = defaultdict(list)
        for choice in self.hardening or self.chosen:
            if choice.current.operations:
                by_edit[choice.current.operations].append(choice)
        groups = list(by_edit.values())
        return self._plainly_to_blame(run, groups, harm) or self._first_to_harm(groups, harm)

    def _plainly_to_blame(self, run: PlanRun, groups: list[list[Choice]], harm: Harm) -> dict[Choice, str]:
        """An edit for an object that fails to plan, or the only edit that a harmed block reads."""
        known = self._baseline.plan.current | (run.plan.current if run.plan else {})
        by_block = {str(known[name].parsed.block) if name in known else name: why for name, why in harm.items()}
        if run.errors:
            by_block |= harm
        suspects: dict[str, list[list[Choice]]] = defaultdict(list)
        for group in groups:
            blocks = {reader.block for choice in group for reader in self._intents.readers(choice)}
            if run.errors:
                blocks |= {choice.address for choice in group}
            for block in blocks & by_block.keys():
                suspects[block].append(group)
        return {choice: by_block[block] for block, found in suspects.items() if len(found) == 1 for choice in found[0]}

    def _first_to_harm(self, groups: list[list[Choice]], harm: Harm) -> dict[Choice, str]:
        """Found by halves."""
        settled = [choice for choices in self.choices.values() for choice in choices] if self.hardening else []
        low, high = 0, len(groups) - 1
        while low < high:
            middle = (low + high) // 2
            _, found = self._try([*settled, *(choice for group in groups[: middle + 1] for choice in group)])
            if found:
                high, harm = middle, found
            else:
                low = middle + 1
        return dict.fromkeys(groups[low], next(iter(harm.values())))

    def _take_stock(self, plan: Plan) -> None:
        """After a plan that does no harm: accepts it, or chooses what to try for the objects that it still removes."""
        trial = review(plan, self._baseline.stack, configuration=self._baseline.configuration)
        left = [state_address(change) for change in plan.current.values() if self._still_removes(change)]
        assessed = {state_address(item.change): item for item in trial.assessments if not item.change.deposed}
        candidates = Candidates(trial, self._kept)
        moved_on = [self._move_on(address, assessed.get(address), candidates) for address in left]
        if any(moved_on):
            return
        # What is left follows an object for which there is no patch. Without its own edits, the patch is a new one.
        if not any(self.choices[address] for address in left):
            self.verified = trial
        for address in left:
            self._give_up(address, "")

    def _still_removes(self, change: Change) -> bool:
        choices = self.choices.get(state_address(change))
        if choices is None or change.keeps_object:
            return False
        return not (change.actions == ("forget",) and any(choice.current.forgets for choice in choices))

    def _move_on(self, address: str, assessment: Assessment | None, candidates: Candidates) -> bool:
        """Chooses the next thing to try for an object that is still removed. False if its cause lies upstream."""
        tried = self.choices[address]
        if assessment is None or assessment.action != "replace" or any(choice.current.guessed for choice in tried):
            for choice in tried:
                choice.advance("no edit that was tried keeps it")
            return bool(tried)
        if not (fresh := candidates.choices(assessment)):
            return False
        only_revealed = all(choice.current.keeps_values and choice.current.operations for choice in tried)
        if assessment.verdict is Verdict.GENUINE and only_revealed and address not in self._kept:
            self._give_up(address, "with the edit made, the plan shows a real change")
            return True

        earlier = {choice: _earlier_attempt(choice, tried) for choice in fresh}
        for failed in dict.fromkeys(filter(None, earlier.values())):
            failed.advance("no edit that was tried stops the replacement")
        for uncovered in (choice for choice in fresh if earlier[choice] is None):
            uncovered.failure = uncovered.failure or "ending one cause uncovers another, for which there is no patch"
            if (
                not self.screening.screen(uncovered).candidates
                and tried
                and not tried[0].path
                and tried[0].candidates[1:]
            ):
                del tried[1:]  # The object may be kept in another way, in which that cause does not arise.
                tried[0].advance(uncovered.failure)
                break
            tried.append(uncovered)
        return True


def _unasked(baseline: Review, automatic: bool) -> Iterable[Assessment]:
    """What `tfguard fix` patches when it is told nothing more. Unasked, that is only what is proven the same."""
    verdicts = (Verdict.SPURIOUS,) if automatic else (Verdict.SPURIOUS, Verdict.AVOIDABLE, Verdict.UNPROVEN)
    roots = {finding.root for finding in baseline.report.findings if finding.blocked}
    for item in baseline.judged:
        # A moved step may pass by itself, and still be why its followers are replaced.
        in_the_way = item.finding.blocked or (item.assessment.action == "move" and item.finding.address in roots)
        if in_the_way and not item.finding.deposed and item.assessment.verdict in verdicts:
            yield item.assessment


def _earlier_attempt(fresh: Choice, tried: list[Choice]) -> Choice | None:
    """The choice that was meant to end this very cause. An edit that keeps values may uncover another on its path."""
    for old in reversed(tried):
        same_cause = bool(old.cause and fresh.cause and old.cause.policy == fresh.cause.policy)
        if not (old.path and fresh.path):
            if same_cause and old.path == fresh.path:
                return old
        elif is_inside(fresh.path, old.path) or is_inside(old.path, fresh.path):
            return old if same_cause or not old.current.keeps_values else None
    return None


def _operations(choices: Iterable[Choice]) -> list[Operation]:
    edits = {id(choice.current.operations): choice.current.operations for choice in choices}
    return [operation for edit in edits.values() for operation in edit]

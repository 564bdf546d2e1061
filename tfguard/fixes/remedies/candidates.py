"""Decides which causes of a removal need an edit, and puts the candidates for each in order."""

from collections.abc import Iterator, Set
from itertools import takewhile

from msgspec.structs import replace

from tfguard.fixes.edit.operations import IgnoreInSettings, IgnorePath, RemoveItem, editable
from tfguard.fixes.remedies.candidate import Candidate, Choice
from tfguard.fixes.remedies.keeping import as_unwanted, forcing_path
from tfguard.fixes.remedies.list_gaps import lost_its_item
from tfguard.fixes.remedies.past_text import PastText
from tfguard.fixes.remedies.remedy_edits import RemedyEdits
from tfguard.fixes.remedies.removals import OLD_ORDER, Removals
from tfguard.fixes.remedies.restating import reads_a_flag
from tfguard.fixes.remedies.restoring import Restorer
from tfguard.fixes.remedies.switches import switches
from tfguard.fixes.verify.both_ways import state_address
from tfguard.hcl.syntax import Call, constant, elements
from tfguard.judge.assessment import Assessment, Cause
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, at, is_inside
from tfguard.policy import (
    Remedy,
    SetValue,
    Verdict,
)
from tfguard.providers.resource_types import ONLY_IN_THE_STATE
from tfguard.review import Review

_NO_EDIT_HELPS = {
    "requested": "-replace asks for it; plan without that flag",
    "taint": "it is tainted, which no edit undoes",
    "deposed": "it is the old object of a replacement that stopped half-way, and no address names it",
}


class Candidates:
    """Finds the candidates for one judged plan. `kept` are the state addresses of the objects that `--keep` names."""

    def __init__(self, review: Review, kept: Set[str] = frozenset()) -> None:
        self._review = review
        self._tracer = review.tracer
        self._kept = kept
        past = PastText()
        self._restorer = Restorer(review, past)
        self._removals = Removals(review, self._restorer, past, kept)
        self._edits = RemedyEdits(review, self._removals, kept)

    def choices(self, assessment: Assessment) -> list[Choice]:
        """One for each cause that no edit upstream would end. One with no candidates means that there is no patch."""
        address = state_address(assessment.change)
        keeping = address in self._kept
        if assessment.change.deposed:
            return [Choice(address, (), [], failure=_NO_EDIT_HELPS["deposed"])]
        if assessment.action in ("move", "destroy") or (keeping and lost_its_item(assessment)):
            found, cause = list(self._removals.candidates(assessment, keeping)), next(iter(assessment.causes), None)
            return [Choice(address, (), found, cause, "" if found else self._removals.by_hand(assessment))]
        assessment = as_unwanted(assessment) if keeping else assessment
        by_path: dict[AttributePath, list[Cause]] = {}
        for cause in _whole_lists(assessment):
            if self._needs_own_edit(cause, keeping):
                by_path.setdefault(cause.path, []).append(cause)
        choices = [self._choice(assessment, causes, keeping) for causes in by_path.values()]
        for choice in choices:
            if len(choices) > 1 and choice.cause and self._is_derived(assessment, choice.cause):
                choice.candidates.insert(0, Candidate("ends with the argument that it is derived from", ()))
        return choices

    def _needs_own_edit(self, cause: Cause, keeping: bool) -> bool:
        if not keeping:
            return not cause.inherited
        root = self._review.plan.current.get(cause.root or "")
        return cause.policy != "move" and not (cause.inherited and root and state_address(root) in self._kept)

    def _choice(self, assessment: Assessment, causes: list[Cause], keeping: bool) -> Choice:
        last = causes[-1]
        choice = Choice(state_address(assessment.change), last.path, [], last)
        choice.forcing = forcing_path(assessment.change, last.path)
        if keeping and (obstacle := self._obstacle(causes)):
            choice.failure = obstacle
            return choice
        found = list(self._only_when_kept(assessment, last)) if keeping else []
        # Of two answers on one path, the later one deals with what the earlier left.
        found += [
            candidate for cause in reversed(causes) for candidate in self._edits.for_cause(assessment, cause, keeping)
        ]
        if keeping and last.path:
            stating = list(takewhile(lambda candidate: not _ignores(candidate), found))
            found = [*stating, *self._further_back(assessment.change, last.path), *found[len(stating) :]]
        first = {candidate.operations: candidate for candidate in reversed(found)}
        choice.candidates = [candidate for candidate in found if first[candidate.operations] is candidate]
        return choice

    def _obstacle(self, causes: list[Cause]) -> str | None:
        for cause in causes:
            root = self._review.plan.current.get(cause.root or "")
            if cause.path and root and not root.keeps_object and not root.type.startswith(ONLY_IN_THE_STATE):
                return f"it refers to {root.address}, which the plan removes; keep that too, with another --keep"
        return next((_NO_EDIT_HELPS[cause.policy] for cause in causes if cause.policy in _NO_EDIT_HELPS), None)

    def _only_when_kept(self, assessment: Assessment, cause: Cause) -> Iterator[Candidate]:
        if cause.path:
            yield from self._switches(assessment.change, cause.path, only_to_stored=True)
            for operations in self._removals.list_order.for_value(assessment.change, cause.path):
                yield Candidate(OLD_ORDER, operations, masking=True, from_state=True, reorders=True)
            return
        block = self._review.configuration.declaration(assessment.change.parsed)
        listed = block.lifecycle("replace_triggered_by") if block and cause.policy == "trigger" else None
        if listed and editable(listed):
            entries = tuple(RemoveItem(listed, entry) for entry in elements(listed.expr))
            summary = "take what fired out of replace_triggered_by; its later changes will not replace it either"
            yield from (Candidate(summary, chosen, masking=True) for chosen in (*zip(entries), entries))

    def _further_back(self, change: Change, path: AttributePath) -> Iterator[Candidate]:
        """Where the stored value cannot be stated: the text that made it, or the flag that chose it."""
        if not reads_a_flag(self._tracer, self._tracer.argument(change.parsed, path, change.after)):
            yield from self._restorer.arguments(change.parsed, path)
        yield from self._switches(change, path, only_to_stored=False)

    def _switches(self, change: Change, path: AttributePath, *, only_to_stored: bool) -> Iterator[Candidate]:
        """With `only_to_stored`, only if the stored value is written as a result of the condition."""
        block = self._review.configuration.declaration(change.parsed)
        written = block.expr(str(path[0])) if block else None
        if not (isinstance(written, Call) and written.name == "?"):
            return
        stored = at(change.before, path)
        if not only_to_stored or (stored is not None and stored in map(constant, written.arguments[1:])):
            for summary, operations in switches(self._tracer, change.parsed, written.arguments[0]):
                yield Candidate(summary, operations, masking=True, from_state=True)

    def _is_derived(self, assessment: Assessment, cause: Cause) -> bool:
        """An attribute that nobody set, and that is spelled otherwise or unknown, echoes one that somebody did."""
        echoes = bool(cause.patch) or cause.planned is UNKNOWN
        return echoes and self._tracer.is_omitted(
            self._tracer.argument(assessment.change.parsed, cause.path, cause.after)
        )


def _ignores(candidate: Candidate) -> bool:
    return any(isinstance(operation, IgnorePath | IgnoreInSettings) for operation in candidate.operations)


def _whole_lists(assessment: Assessment) -> Iterator[Cause]:
    """A list that is both reordered and respelled is rewritten once: two edits would want the same elements."""
    causes = list(assessment.causes)
    while causes:
        cause = causes.pop(0)
        first = cause.remedies[0] if cause.remedies and cause.patch else Remedy("")
        match first.edits:
            case (SetValue(path, list()),):
                inside = [other for other in causes if other.path != path and is_inside(other.path, path)]
                if inside and all(other.verdict is Verdict.SPURIOUS for other in inside):
                    causes = [other for other in causes if other not in inside]
                    whole = replace(first, edits=(SetValue(path, at(assessment.change.before, path)),))
                    cause = replace(cause, remedies=(whole, *cause.remedies[1:]))
        yield cause

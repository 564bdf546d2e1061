"""Drops and orders candidates before any is planned: by who else would get the edit, and who may write it."""

from pathlib import Path

from msgspec.structs import replace

from tfguard.fixes.edit.comments import loses_a_comment
from tfguard.fixes.edit.operations import AddBlock, IgnoreInSettings, Operations, place_of
from tfguard.fixes.remedies.candidate import Candidate, Choice
from tfguard.fixes.verify.intent import Intents
from tfguard.fixes.verify.other_stacks import OtherStacks
from tfguard.plan.address import parse_address

_MOST_NAMES = 5
_MOVE_BY_HAND = (
    "; put the moved blocks in a file that only this stack reads, such as a .tf file beside its terragrunt.hcl, "
    "or run `state mv`"
)


class Screening:
    """With `automatic`, it leaves only what may be written unasked."""

    def __init__(self, intents: Intents, other_stacks: OtherStacks, *, automatic: bool) -> None:
        self._intents = intents
        self._other_stacks = other_stacks
        self._automatic = automatic
        self._others: dict[Operations, tuple[str, ...]] = {}
        self._losing: dict[int, tuple[Operations, bool]] = {}

    def screen(self, choice: Choice) -> Choice:
        """Edits of the stack's own files come first."""
        self._put_off_old_order(choice)
        objections = [self._objection(choice, candidate) for candidate in choice.candidates]
        left = [candidate for candidate, why in zip(choice.candidates, objections, strict=True) if not why]
        shared = [candidate for candidate in left if self.others(candidate)]
        choice.candidates = [candidate for candidate in left if candidate not in shared] + shared
        choice.failure = next(filter(None, objections), choice.failure)
        return choice

    def others(self, candidate: Candidate) -> tuple[str, ...]:
        """The other stacks and workspaces that read a file which the candidate edits."""
        if candidate.operations not in self._others:
            names = [name for file in _files(candidate) for name in self._other_stacks.reading(file)]
            if any(isinstance(operation, IgnoreInSettings) for operation in candidate.operations):
                names += self._other_stacks.other_runs
            self._others[candidate.operations] = tuple(dict.fromkeys(names))
        return self._others[candidate.operations]

    def _put_off_old_order(self, choice: Choice) -> None:
        """A list's old order is also that of whatever lists its instances. With `for_each`, those keep the new one."""
        if not any(candidate.reorders for candidate in choice.candidates):
            return
        if readers := tuple(sorted({reader.block for reader in self._intents.readers_of_positions(choice)})):
            note = f"; that is then also the order of the instances for {listed(readers)}"
            choice.candidates = [
                replace(candidate, summary=candidate.summary + note, masking=True) if candidate.reorders else candidate
                for candidate in sorted(choice.candidates, key=lambda candidate: not candidate.keeps_values)
            ]

    def _objection(self, choice: Choice, candidate: Candidate) -> str | None:
        if self._automatic and self._needs_a_person(choice, candidate):
            return "its edit is never written unasked"
        if candidate.from_state and (others := self.others(candidate)):
            why = f"the edit would put a value of this stack into text that is also read by {listed(others)}"
            return why + _MOVE_BY_HAND if _only_adds_blocks(candidate) and candidate.keeps_values else why
        if candidate.forgets and (others := self.others(candidate)):
            return f"a removed block would also take the object of {listed(others)} out of its state; run `state rm`"
        return self._intents.objection(choice, candidate) or self._lost_comment(candidate.operations)

    def _needs_a_person(self, choice: Choice, candidate: Candidate) -> bool:
        if candidate.masking or candidate.unorders or self.others(candidate) or _rekeys_a_module(choice, candidate):
            return True
        return not _only_adds_blocks(candidate) and any(map(self._other_stacks.is_outside, _files(candidate)))

    def _lost_comment(self, operations: Operations) -> str | None:
        if id(operations) not in self._losing:  # Many objects may share one long edit.
            self._losing[id(operations)] = operations, loses_a_comment(operations)
        return "the edit would delete a comment" if self._losing[id(operations)][1] else None


def listed(names: tuple[str, ...]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more


def _files(candidate: Candidate) -> list[Path]:
    return sorted({span.file.home for span in map(place_of, candidate.operations) if span and span.file.home})


def _only_adds_blocks(candidate: Candidate) -> bool:
    return all(isinstance(operation, AddBlock) for operation in candidate.operations)


def _rekeys_a_module(choice: Choice, candidate: Candidate) -> bool:
    """Its callers in other repositories would have to move their instances too."""
    edits_code = not _only_adds_blocks(candidate)
    return candidate.keeps_values and candidate.from_state and edits_code and bool(parse_address(choice.address).module)

"""Candidates for an object that the plan destroys, or makes again under another address."""

import shlex
from collections.abc import Iterator, Set
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from tfguard.fixes.remedies.candidate import Candidate
from tfguard.fixes.remedies.count_to_for_each import Rekeyer, shift_of
from tfguard.fixes.remedies.guesses import Guesses
from tfguard.fixes.remedies.list_gaps import ListGaps, lost_its_item
from tfguard.fixes.remedies.list_order import ListOrder
from tfguard.fixes.remedies.moving import Mover
from tfguard.fixes.remedies.past_text import PastText
from tfguard.fixes.remedies.restoring import Restorer
from tfguard.fixes.remedies.undestroying import Destroys
from tfguard.fixes.verify.both_ways import state_address
from tfguard.judge.assessment import Assessment
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.policy import (
    Verdict,
)
from tfguard.review import Review

OLD_ORDER = "put the list back in its old order, with new items last"


class Removals:
    """Holds the moves that the judge has proven, and the ways to carry them out."""

    def __init__(self, review: Review, restorer: Restorer, past: PastText, kept: Set[str]) -> None:
        self._review = review
        self._tracer = review.tracer
        self._restorer = restorer
        self._past = past
        self._kept = kept

    def candidates(self, assessment: Assessment, keeping: bool) -> Iterator[Candidate]:
        old, successor = assessment.change, assessment.successor
        if keeping and (filled := self._with_items_back(old)):
            yield from filled
            return
        proven = old.parsed in self._moves and (
            keeping or assessment.verdict not in (Verdict.GENUINE, Verdict.REQUESTED)
        )
        if successor and proven:
            yield from self.for_move(assessment, successor.parsed)
        elif keeping:
            yield from self._destroys.candidates(assessment)

    def _with_items_back(self, change: Change) -> list[Candidate]:
        """If an object whose item left the list is to be kept, that one edit keeps those that shifted too."""
        own = [candidate for candidate in self._gaps.candidates(change) if candidate in self._filling]
        return own or [candidate for candidate in self._filling if change.address in candidate.takes_back]

    def for_move(self, assessment: Assessment, new: Address) -> Iterator[Candidate]:
        old = assessment.change
        if moves := list(self._mover.candidates(old, new)):
            yield from moves
            return
        for operations in self.list_order.for_move(old.parsed, new):
            yield Candidate(OLD_ORDER, operations, from_state=True, reorders=True)
        for operations in self._rekeyer.edits(old.parsed, new):
            summary = "key the instances with for_each, and add moved blocks"
            yield Candidate(summary, operations, keeps_values=True, from_state=True)

    def by_hand(self, assessment: Assessment) -> str:
        """What keeps an object whose move no edit can make. Empty if nothing does."""
        change = assessment.change
        if lost_its_item(assessment):
            return "its item is gone from the list; put that back at its old index"
        if change.parsed in self._moves:
            return self._state_moves if change.replaces else ""
        unsure = assessment.successor and state_address(change) in self._kept
        return "nothing shows which new object it became, so write its moved block yourself" if unsure else ""

    @cached_property
    def _state_moves(self) -> str:
        """Each address is left before another object takes it."""
        shifted = {old: new for old, new in self._moves.items() if shift_of(old, new)}
        try:
            order = list(TopologicalSorter({old: [new] for old, new in shifted.items()}).static_order())
        except CycleError:
            return ""
        moves = ([self._review.program, "state", "mv", str(old), str(shifted[old])] for old in order if old in shifted)
        commands = " && ".join(map(shlex.join, moves))
        return commands and f"no edit restores the old indexes, and a moved block cannot shift them; run {commands}"

    @cached_property
    def _moves(self) -> dict[Address, Address]:
        moved = (item for item in self._review.assessments if item.causes and item.causes[0].remedies)
        return {
            item.change.parsed: item.successor.parsed
            for item in moved
            if item.successor and item.causes[0].remedies[0].edits
        }

    @cached_property
    def _mover(self) -> Mover:
        return Mover(self._review, self._moves)

    @cached_property
    def list_order(self) -> ListOrder:
        return ListOrder(self._tracer, self._moves)

    @cached_property
    def _gaps(self) -> ListGaps:
        return ListGaps(self._review, self.list_order, self._past)

    @cached_property
    def _filling(self) -> list[Candidate]:
        changes = (item.change for item in self._review.judge.assessments() if lost_its_item(item))
        kept = (change for change in changes if state_address(change) in self._kept)
        return list(dict.fromkeys(candidate for change in kept for candidate in self._gaps.candidates(change)))

    @cached_property
    def _rekeyer(self) -> Rekeyer:
        return Rekeyer(self._tracer, self._review.secrets, self._mover, self._moves)

    @cached_property
    def _destroys(self) -> Destroys:
        return Destroys(self._review, self._mover, self._restorer, Guesses(self._review, self._past), self._kept)

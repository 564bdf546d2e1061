"""Puts the items that left the middle of a counted list back at their indexes, so that no instance shifts."""

from collections.abc import Iterator
from functools import cached_property

from tfguard.fixes.edit.literals import literal
from tfguard.fixes.edit.operations import Operations
from tfguard.fixes.edit.reordering import inserted
from tfguard.fixes.remedies.candidate import Candidate
from tfguard.fixes.remedies.count_to_for_each import Slot, slots_of
from tfguard.fixes.remedies.list_order import ListOrder
from tfguard.fixes.remedies.lost_items import text_of
from tfguard.fixes.remedies.past_text import PastText
from tfguard.fixes.remedies.written_arguments import written_arguments
from tfguard.hcl.syntax import Expr, Tuple, constant, elements
from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Change
from tfguard.plan.values import at
from tfguard.review import Review
from tfguard.workdir.git import stays_out


def lost_its_item(assessment: Assessment) -> bool:
    """Whether the object is replaced because the next item of a list moves into its place."""
    return assessment.action == "replace" and any(cause.policy == "move" for cause in assessment.causes)


class ListGaps:
    """For `fix --keep`. To give such an object its old values in any other way would push the next item out."""

    def __init__(self, review: Review, order: ListOrder, past: PastText) -> None:
        self._review = review
        self._order = order
        self._past = past
        self._found: dict[Slot, list[Candidate]] = {}

    def candidates(self, change: Change) -> Iterator[Candidate]:
        for slot, _ in slots_of(change.parsed):
            if slot not in self._found:
                self._found[slot] = list(self._filled(slot))
            yield from self._found[slot]

    def _filled(self, slot: Slot) -> Iterator[Candidate]:
        shifts, lists = self._order.shifts(slot), self._order.lists(slot)
        gaps = sorted({index for own, index, _ in self._displaced if own == slot})
        if not (gaps and lists) or any(old - sum(gap < old for gap in gaps) != new for old, new in shifts.items()):
            return
        operations: Operations = ()
        for written in lists:
            texts = self._from_history(slot, written, gaps) or self._from_state(written, gaps)
            if not texts or gaps[-1] - len(gaps) + 1 >= len(written.items) or self._review.secrets.within(texts):
                return
            operations += inserted(written, dict(zip(gaps, texts, strict=True)))
        length = len(lists[0].items)
        back = {change.address for own, index, change in self._displaced if own.module == slot.module and index in gaps}
        back |= {
            change.address
            for change in self._review.plan.current.values()
            for own, index in (slots_of(change.parsed) if change.actions == ("delete",) else ())
            if own.module == slot.module and length <= index < length + len(gaps)
        }
        summary = f"put the list's item back at index {' and '.join(map(str, gaps))}, for all that is counted over it"
        yield Candidate(summary, operations, masking=True, from_state=True, reorders=True, takes_back=frozenset(back))

    def _from_history(self, slot: Slot, written: Tuple, gaps: list[int]) -> list[str]:
        """Of the latest version that starts as today's list would, with its gaps filled."""
        configuration = self._review.configuration
        block = configuration.block(slot.calls, *slot.identity)
        arguments = written_arguments(configuration, slot.calls, block, block.body.attributes) if block else []
        for past in (past for it in arguments if it.expr is written for past in self._past.versions(it)):
            items = elements(past)
            others = [_words(item) for index, item in enumerate(items) if index not in gaps]
            if len(items) > gaps[-1] and others == list(map(_words, written.items))[: len(others)]:
                return [text_of(span) for gap in gaps if (span := items[gap].span)]
        return []

    def _from_state(self, written: Tuple, gaps: list[int]) -> list[str]:
        """Where an argument is the item itself, its stored value is the item that was there."""
        assert written.span and written.span.file.home
        if not stays_out(written.span.file.home):
            return []  # A repository whose history lacks the item never held it.
        texts = {}
        for _, index, change in self._displaced:
            item = constant(written.items[index]) if index < len(written.items) else None
            for path in change.forcing_paths if item is not None else ():
                if at(change.after, path) == item and not self._review.secrets.hides(change, path):
                    texts[index] = literal(at(change.before, path), written.span.file)
        return [texts[gap] for gap in gaps] if texts.keys() >= set(gaps) else []

    @cached_property
    def _displaced(self) -> list[tuple[Slot, int, Change]]:
        changes = (item.change for item in self._review.judge.assessments() if lost_its_item(item))
        return [(slot, index, change) for change in changes for slot, index in slots_of(change.parsed)]


def _words(expr: Expr) -> list[str]:
    return expr.span.text.split() if expr.span else []

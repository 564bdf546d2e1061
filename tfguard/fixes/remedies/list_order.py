"""Puts a list that instances are counted over back in its old order, with new items last, wherever it is written."""

from collections import defaultdict
from collections.abc import Iterator

from tfguard.fixes.edit.operations import Operations, editable
from tfguard.fixes.edit.reordering import reordered
from tfguard.fixes.remedies.count_to_for_each import Slot, indexing, shift_of, slots_of
from tfguard.fixes.remedies.defaulted_variables import written_as
from tfguard.hcl.syntax import Tuple, traversal
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath, at, value_text
from tfguard.trace.tracer import Tracer


class ListOrder:
    """Finds the lists behind shifted instances, and their old order."""

    def __init__(self, tracer: Tracer, moves: dict[Address, Address]) -> None:
        self._tracer = tracer
        self._shifts: dict[Slot, dict[int, int]] = defaultdict(dict)
        for old, new in moves.items():
            if shift := shift_of(old, new):
                self._shifts[shift[0]][shift[1]] = shift[2]
        self._edits: dict[object, list[Operations]] = {}

    def shifts(self, slot: Slot) -> dict[int, int]:
        """The new index of each instance that has another."""
        return self._shifts.get(slot, {})

    def for_move(self, old: Address, new: Address) -> list[Operations]:
        if not (shift := shift_of(old, new)):
            return []
        if shift[0] not in self._edits:
            self._edits[shift[0]] = list(self._restored(shift[0], self._shifts[shift[0]]))
        return self._edits[shift[0]]

    def for_value(self, change: Change, path: AttributePath) -> list[Operations]:
        """For an instance whose stored value another index gets now, although the two differ otherwise."""
        slot = next((slot for slot, _ in reversed(list(slots_of(change.parsed)))), None)
        if slot is None:
            return []
        if (slot, change.parsed.block, path) not in self._edits:
            family = [
                (index, other)
                for other in self._tracer.plan.current.values()
                if other.parsed.block == change.parsed.block
                for own, index in slots_of(other.parsed)
                if own == slot
            ]
            planned = {value_text(at(other.after, path)): index for index, other in family if other.after}
            stored = ((index, value_text(at(other.before, path))) for index, other in family if other.before)
            shifts = {index: planned[value] for index, value in stored if value in planned}
            self._edits[slot, change.parsed.block, path] = list(self._restored(slot, shifts))
        return self._edits[slot, change.parsed.block, path]

    def _restored(self, slot: Slot, shifts: dict[int, int]) -> Iterator[Operations]:
        """Parallel lists together, then each alone."""
        edits = []
        for written in self.lists(slot):
            if order := old_order(shifts, len(written.items)):
                edits.append(reordered(written, order) or ())
        yield from dict.fromkeys(filter(None, [tuple(splice for edit in edits for splice in edit), *edits]))

    def lists(self, slot: Slot) -> list[Tuple]:
        """The user's own lists of which the block takes the item at `count.index`."""
        block, found = self._tracer.configuration.block(slot.calls, *slot.identity), []
        if block is None:
            return []
        for node in (node for expr in block.expressions() for node in expr.walk()):
            target, key = indexing(node)
            if target and key and traversal(key) == ("count", "index"):
                source = written_as(self._tracer, self._tracer.scope(slot.module).term(target, {}))
                if isinstance(source, Tuple) and editable(source) and all(item.span for item in source.items):
                    found.append(source)
        return list(dict.fromkeys(found))


def old_order(shifts: dict[int, int], length: int) -> list[int] | None:
    """For each position, the present index of the item that belongs there. None if no order keeps them all in place."""
    if len(set(shifts.values())) < len(shifts) or any(max(pair) >= length for pair in shifts.items()):
        return None
    taken = set(shifts.values())
    placed = {index: index for index in range(length) if index not in taken} | shifts
    placed = {
        position: index for position, index in placed.items() if position in shifts or position < max(shifts, default=0)
    }
    used = set(placed.values())
    rest = (index for index in range(length) if index not in used)
    order = [placed[position] if position in placed else next(rest) for position in range(length)]
    return None if order == sorted(order) else order

"""The parts of two values that differ. Terraform's plan leaves out the rest, and so does every report."""

from collections import Counter
from itertools import zip_longest

from tfguard.plan.credentials import document_in
from tfguard.plan.values import UNKNOWN, Value, equal, is_empty, leaves, value_text

GAP = "…"
_ABSENT = object()


class Excerpt:
    """A stored and a planned value as text, with a gap wherever keys, elements or lines are the same in both."""

    def __init__(self, stored: Value, planned: Value) -> None:
        self.left_out: list[Value] = []
        # A provider leaves many attributes of a new block unknown or null. They would bury a real difference.
        self._with_slight = False
        self.stored, self.planned = self._pair(stored, planned, quoted=False)
        if self.stored == self.planned:
            self.left_out, self._with_slight = [], True
            self.stored, self.planned = self._pair(stored, planned, quoted=False)

    def left_out_texts(self) -> list[str]:
        return [leaf for _, leaf in leaves(self.left_out) if isinstance(leaf, str)]

    def _pair(self, stored: Value, planned: Value, *, quoted: bool = True) -> tuple[str, str]:
        if isinstance(stored, dict) and isinstance(planned, dict):
            return self._objects(stored, planned)
        if isinstance(stored, list) and isinstance(planned, list):
            return self._lists(stored, planned)
        if isinstance(stored, str) and isinstance(planned, str):
            documents = document_in(stored), document_in(planned)
            if None not in documents:
                return self._pair(*documents)
            stored, planned = self._lines(stored, planned)
        elif planned is UNKNOWN and isinstance(stored, str) and (document_in(stored) or "\n" in stored.strip()):
            # No part of it is known to differ.
            self.left_out.append(document_in(stored) or stored.splitlines())
            return GAP, value_text(planned)
        return _text(stored, quoted), _text(planned, quoted)

    def _objects(self, stored: dict[str, Value], planned: dict[str, Value]) -> tuple[str, str]:
        sides: tuple[list[str], list[str]] = ([], [])
        same = []
        for key in sorted(stored | planned):
            old, new = stored.get(key, _ABSENT), planned.get(key, _ABSENT)
            if equal(old, new) or (_is_slight(old, new) and not self._with_slight):
                same.append(old)
                continue
            for side, text in zip(sides, self._pair(old, new), strict=True):
                if text:
                    side.append(f"{value_text(key)}: {text}")
        self.left_out += same
        gap = [GAP] if same else []
        return "{" + ", ".join(sides[0] + gap) + "}", "{" + ", ".join(sides[1] + gap) + "}"

    def _lists(self, stored: list[Value], planned: list[Value]) -> tuple[str, str]:
        removed, added = self._differing(stored, planned)
        old_texts, new_texts = {}, {}
        # An element that was edited is one that went and one that came, and much of it may be the same.
        for old, new in zip_longest(removed, added):
            texts = self._pair(_ABSENT if old is None else stored[old], _ABSENT if new is None else planned[new])
            if texts[0] != texts[1]:
                old_texts[old], new_texts[new] = texts
        old_parts, new_parts = _with_gaps(old_texts, len(stored)), _with_gaps(new_texts, len(planned))
        return f"[{', '.join(old_parts)}]", f"[{', '.join(new_parts)}]"

    def _lines(self, stored: str, planned: str) -> tuple[str, str]:
        if "\n" not in stored.strip() and "\n" not in planned.strip():
            return stored, planned
        old, new = stored.splitlines(), planned.splitlines()
        if [line.strip() for line in old if line.strip()] == [line.strip() for line in new if line.strip()]:
            self.left_out += old
            return _first_spacing(stored, planned)
        removed, added = self._differing(old, new)
        old_parts = _with_gaps({index: old[index] for index in removed}, len(old))
        new_parts = _with_gaps({index: new[index] for index in added}, len(new))
        return "\n".join(old_parts), "\n".join(new_parts)

    def _differing(self, stored: list[Value], planned: list[Value]) -> tuple[list[int], list[int]]:
        """The positions of what only one side has; if only the order differs, of the first two that change places."""
        old, new = list(map(value_text, stored)), list(map(value_text, planned))
        removed, added = _lacking(old, new), _lacking(new, old)
        if not removed and not added and old != new:
            first = next(index for index, text in enumerate(old) if text != new[index])
            removed, added = [first, old.index(new[first], first)], [first, new.index(old[first], first)]
        shown = set(removed)
        self.left_out += [item for index, item in enumerate(stored) if index not in shown]
        return removed, added


def _is_slight(old: Value, new: Value) -> bool:
    return new is UNKNOWN or (is_empty(old) and is_empty(new))


def _lacking(items: list[str], others: list[str]) -> list[int]:
    """The positions of the items that the others lack."""
    spare, positions = Counter(others), []
    for index, item in enumerate(items):
        spare[item] -= 1
        if spare[item] < 0:
            positions.append(index)
    return positions


def _with_gaps(texts: dict[int | None, str], length: int) -> list[str]:
    starts = (index for index in range(length) if index in texts or index == 0 or index - 1 in texts)
    return [texts.get(index, GAP) for index in starts]


def _first_spacing(stored: str, planned: str) -> tuple[str, str]:
    """Two texts differ in white space alone. This is the first stretch of it that does."""
    shared = next((index for index, (old, new) in enumerate(zip_longest(stored, planned)) if old != new), 0)
    start = len(stored[:shared].rstrip())

    def spacing(text: str) -> str:
        rest = text[start:]
        words = rest.lstrip()
        return (GAP if start else "") + rest.removesuffix(words) + (GAP if words else "")

    return spacing(stored), spacing(planned)


def _text(value: Value, quoted: bool) -> str:
    if value is _ABSENT:
        return ""
    return value if isinstance(value, str) and not quoted else value_text(value)

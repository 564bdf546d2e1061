"""Keeps `=` signs and trailing comments lined up as `terraform fmt` does, where they were lined up before."""

import itertools
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from tfguard.hcl.native import tokens

_DEPTH = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


class _Gap(NamedTuple):
    """The space before an `=` or a trailing comment."""

    line: int
    start: int
    end: int


def realign(before: bytes, after: bytes) -> bytes:
    for column in ("=", "comment"):
        crooked = {
            before[gap.line : gap.end] for chain in _chains(before, column) if _repairs(before, chain) for gap in chain
        }
        pieces, position = [], 0
        for chain in _chains(after, column):
            if not any(after[gap.line : gap.end] in crooked for gap in chain):
                for gap, spaces in _repairs(after, chain):
                    pieces += [after[position : gap.start], spaces]
                    position = gap.end
        after = b"".join([*pieces, after[position:]])
    return after


def _repairs(data: bytes, chain: list[_Gap]) -> list[tuple[_Gap, bytes]]:
    texts = (data[gap.line : gap.start].decode("utf-8-sig", "replace") for gap in chain)
    widths = [sum(not unicodedata.combining(character) for character in text) for text in texts]
    column = max(widths) + 1
    wanted = ((gap, b" " * (column - width)) for gap, width in zip(chain, widths, strict=True))
    return [(gap, spaces) for gap, spaces in wanted if data[gap.start : gap.end] != spaces]


def _chains(data: bytes, column: str) -> Iterator[list[_Gap]]:
    """Runs of lines that each have this column. A blank line, or a value that spans lines, ends one."""
    gaps = (_gap(data, line, column) for line in _lines(data))
    for present, run in itertools.groupby(gaps, key=lambda gap: gap is not None):
        if present:
            yield [gap for gap in run if gap]


def _lines(data: bytes) -> Iterator[list[tuple[str, int, int]]]:
    line: list[tuple[str, int, int]] = []
    for token in tokens(data):
        breaks = data.count(b"\n", line[-1][2], token[1]) if line else 0
        if breaks:
            yield from [line, []][: min(breaks, 2)]
            line = []
        line.append(token)
    yield line


def _gap(data: bytes, line: list[tuple[str, int, int]], column: str) -> _Gap | None:
    kinds = [kind for kind, _, _ in line]
    if column not in kinds[1:]:
        return None
    position = kinds.index(column, 1) if column == "=" else len(line) - 1
    if column == "=" and sum(_DEPTH.get(kind, 0) for kind in kinds[position:]) != 0:
        return None
    if column == "comment" and (kinds[-1] != "comment" or data.startswith(b"/*", line[-1][1])):
        return None
    return _Gap(data.rfind(b"\n", 0, line[position - 1][2]) + 1, line[position - 1][2], line[position][1])

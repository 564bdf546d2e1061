"""The very line at which two readings of an argument part."""

from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from tfguard.hcl.syntax import Span
from tfguard.history.readings import Reading


class Line(Struct, frozen=True):
    file: Path
    number: int
    name: str = ""
    """The local, variable, output or data source that it defines. Empty for the argument itself."""
    removed: bool = False
    """The edit took the text out, so this is where it stood."""


Passage = tuple[str, Span]
"""An expression, and the name of what it is part of."""


def changed_line(before: Reading, after: Reading, today: Reading) -> Line | None:
    """Where it stands today, if it still does."""
    if added := _new_text(after, before):
        name, span, offset = added
        same = (other for owner, other in _passages(today) if (owner, _text_of(other)) == (name, _text_of(span)))
        return line_at(next(same, span), offset, name)
    if removed := _new_text(before, after):
        name, span, offset = removed
        return line_at(span, offset, name, removed=True)
    return None


def line_at(span: Span, offset: int = 0, name: str = "", removed: bool = False) -> Line:
    return Line(span.file.home or span.file.path, span.line + offset, name, removed)


def first_changed_line(old: bytes, new: bytes) -> int:
    pairs = zip(old.splitlines(), new.splitlines(), strict=False)
    return 1 + next((index for index, (left, right) in enumerate(pairs) if left != right), old.count(b"\n"))


def _passages(reading: Reading) -> list[Passage]:
    """What the value is made of, the narrowest first and data sources last; then whatever else has a say in it."""
    parts = sorted(reading.expressions, key=lambda item: (item[0].startswith("data."), item[1].end - item[1].start))
    return [*parts, *((item.name, expr.span) for item in reading.definitions for expr in item.expressions if expr.span)]


def _new_text(reading: Reading, other: Reading) -> tuple[str, Span, int] | None:
    """The first passage that the other reading lacks, and how many lines into it the new text starts."""
    others = _passages(other)
    known = {(name, _text_of(span)) for name, span in others}
    # A default or a map's entry may come into use with no edit to it, so its line must be new too.
    known_lines = [_lines_of(span) for span in (*other.spans, *(span for _, span in others))]
    for name, span in _passages(reading):
        if span.file.home and (name, _text_of(span)) not in known:
            for line, offset in _lines_of(span).items():
                if not any(line in lines for lines in known_lines):
                    return name, span, offset
    return None


@lru_cache(maxsize=1024)
def _lines_of(span: Span) -> dict[str, int]:
    """Each whole line without its spaces, and how far into the span it first stands."""
    data = span.file.data
    start, end = data.rfind(b"\n", 0, span.start) + 1, data.find(b"\n", max(span.end - 1, span.start))
    lines: dict[str, int] = {}
    for offset, line in enumerate(data[start : end if end >= 0 else len(data)].decode(errors="replace").split("\n")):
        lines.setdefault(_squeezed(line), offset)
    return lines


@lru_cache(maxsize=1024)
def _text_of(span: Span) -> str:
    return _squeezed(span.text)


def _squeezed(text: str) -> str:
    return "".join(text.split())

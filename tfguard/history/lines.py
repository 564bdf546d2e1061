"""The very line at which two readings of an argument part."""

from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from tfguard.hcl.syntax import File, Span, constant
from tfguard.history.readings import Reading
from tfguard.plan.values import value_text


class Line(Struct, frozen=True):
    file: Path
    number: int
    name: str = ""
    """The local, variable, output or data source that it defines. Empty for the argument itself."""
    removed: bool = False
    """The edit took the text out, so this is where it stood."""


def changed_line(before: Reading, after: Reading, today: Reading) -> Line | None:
    """Where it stands today, if it still does."""
    if added := _only_in(after, before):
        name, span, offset = added
        same = (other for other_name, _, other in today.expressions if (other_name, other.text) == (name, span.text))
        return line_at(next(same, span), offset, name)
    if removed := _only_in(before, after):
        name, span, offset = removed
        return line_at(span, offset, name, removed=True)
    return None


def line_at(span: Span, offset: int = 0, name: str = "", removed: bool = False) -> Line:
    return Line(span.file.home or span.file.path, span.line + offset, name, removed)


def first_changed_line(old: bytes, new: bytes) -> int:
    pairs = zip(old.splitlines(), new.splitlines(), strict=False)
    return 1 + next((index for index, (left, right) in enumerate(pairs) if left != right), old.count(b"\n"))


def _only_in(reading: Reading, other: Reading) -> tuple[str, Span, int] | None:
    """The narrowest expression that the other reading lacks, and how many lines into it the new text starts."""
    known = {(name, _squeezed(span.text)) for name, _, span in other.expressions}
    known_texts = {text for _, text in known}
    old_files = [_lines_of(file) for file in _files_of(other)]
    value = value_text(reading.value)
    found = []
    for name, expr, span in reading.expressions:
        if not span.file.home or (name, _squeezed(span.text)) in known:
            continue
        is_old = [any(_squeezed(line) in lines for lines in old_files) for line in _whole_lines(span)]
        offset = None if all(is_old) else is_old.index(False)
        # A default or a map's entry may come into use with no edit to it.
        if offset is None and not _replaces_a_namesake(name, other):
            continue
        literal = constant(expr)
        unrelated = literal is not None and value_text(literal).strip('"') not in value
        in_data_source = name.startswith("data.")
        rank = (offset is None, in_data_source, _squeezed(span.text) in known_texts, unrelated, span.end - span.start)
        found.append((rank, (name, span, offset or 0)))
    return min(found, key=lambda item: item[0])[1] if found else None


def _replaces_a_namesake(name: str, other: Reading) -> bool:
    """The argument's own line may be edited to read as another line of the file already does."""
    return not name and not other.omitted


def _files_of(reading: Reading) -> set[File]:
    files: set[File] = {span.file for _, _, span in reading.expressions}
    if reading.declared_at:
        files.add(reading.declared_at.file)
    for name in reading.variables:
        declaration = reading.tracer.configuration.block((), "variable", name)
        if declaration and declaration.span:
            files.add(declaration.span.file)
    return files


@lru_cache(maxsize=64)
def _lines_of(file: File) -> frozenset[str]:
    return frozenset(map(_squeezed, file.data.decode(errors="replace").splitlines()))


def _whole_lines(span: Span) -> list[str]:
    data = span.file.data
    start, end = data.rfind(b"\n", 0, span.start) + 1, data.find(b"\n", max(span.end - 1, span.start))
    return data[start : end if end >= 0 else len(data)].decode(errors="replace").split("\n")


def _squeezed(text: str) -> str:
    return "".join(text.split())

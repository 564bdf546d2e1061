"""Changes as little of a string's text as gives it another value."""

import difflib
import itertools
from collections.abc import Iterator

from tfguard.fixes.edit.literals import run_of_text
from tfguard.fixes.edit.operations import Operations, Splice, editable
from tfguard.hcl.syntax import Span, Template, Text


def retext(text: Text, wanted: str) -> Operations | None:
    span = editable(text)
    if not span:
        return None
    line_start = span.file.data.rfind(b"\n", 0, span.start) + 1
    starts_its_line = not span.file.data[line_start : span.start].strip()
    if text.style == "heredoc" and not wanted and starts_its_line and text.value.endswith("\n"):
        return (Splice(Span(span.file, line_start, span.end), ""),)  # Its margin goes with it.
    old, new = span.text, run_of_text(wanted, text, span.file)
    if run_of_text(text.value, text, span.file) != old or "\\" in old + new:
        return (Splice(span, new),)
    head, tail = _common_ends(old, new)
    start, end = span.start + len(old[:head].encode()), span.end - len(old[len(old) - tail :].encode())
    return (Splice(Span(span.file, start, end), new[head : len(new) - tail]),)


def _common_ends(old: str, new: str) -> tuple[int, int]:
    def shared(one: str, other: str) -> int:
        return len(list(itertools.takewhile(bool, map(str.__eq__, one, other))))

    head = shared(old, new)
    return head, shared(old[head:][::-1], new[head:][::-1])


def share_out(pieces: list[str], is_text: list[bool], wanted: str) -> list[str] | None:
    """The wanted string, cut into what each piece of the written one must become."""
    written, ends = "".join(pieces), list(itertools.accumulate(map(len, pieces)))
    starts = [0, *ends[:-1]]
    if len(written) == len(wanted) and written.casefold() == wanted.casefold():
        return [wanted[start:end] for start, end in zip(starts, ends, strict=True)]
    shares = list(pieces)
    for first, last, text in reversed(list(_hunks(written, wanted))):
        inside = [n for n in range(len(pieces)) if starts[n] <= first and last <= ends[n]]
        touched = [n for n in range(len(pieces)) if starts[n] < last and first < ends[n]]
        touched = [max(inside, key=lambda n: (is_text[n], n))] if inside else touched
        if not touched or (len(touched) > 1 and not all(is_text[n] for n in touched)):
            return None
        for n in touched:
            shares[n] = shares[n][: max(first - starts[n], 0)] + text + shares[n][last - starts[n] :]
            text = ""
    return shares


def _hunks(written: str, wanted: str) -> Iterator[tuple[int, int, str]]:
    """Each stretch of the written text that must change, with its new text. Whole lines come and go as lines."""
    old, new = written.splitlines(keepends=True), wanted.splitlines(keepends=True)
    starts = [0, *itertools.accumulate(map(len, old))]
    for kind, first, last, new_first, new_last in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        one_by_one = last - first == new_last - new_first
        steps = [(n, n + 1, new[new_first + n - first]) for n in range(first, last)] if one_by_one else []
        for start, end, text in steps or [(first, last, "".join(new[new_first:new_last]))]:
            head, tail = _common_ends(written[starts[start] : starts[end]], text)
            yield starts[start] + head, starts[end] - tail, text[head : len(text) - tail]


def margin_of(heredoc: Template) -> str:
    """What `<<-` strips from the start of each line."""
    first = heredoc.parts[0].span if heredoc.parts else None
    if not first:
        return ""
    line = first.file.data[first.file.data.rfind(b"\n", 0, first.start) + 1 : first.start]
    return line.decode(errors="replace") if line.isspace() else ""

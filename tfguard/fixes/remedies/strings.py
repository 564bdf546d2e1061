"""Changes as little of a string's text as gives it another value."""

import difflib
import itertools

from tfguard.fixes.edit.literals import run_of_text
from tfguard.fixes.edit.operations import Operations, Splice, editable
from tfguard.hcl.syntax import Span, Template, Text


def retext(text: Text, wanted: str) -> Operations | None:
    span = editable(text)
    if not span:
        return None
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
    head, tail = _common_ends(written, wanted)
    old, new = written[head : len(written) - tail], wanted[head : len(wanted) - tail]
    hunks = [(0, len(old), 0, len(new))]
    if "\n" in old and len(old) * len(new) < 25_000_000:
        opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        hunks = [(a, b, c, d) for kind, a, b, c, d in opcodes if kind != "equal"]
    shares = list(pieces)
    for first, last, new_first, new_last in reversed(hunks):
        first, last, text = first + head, last + head, new[new_first:new_last]
        inside = [n for n in range(len(pieces)) if starts[n] <= first and last <= ends[n]]
        touched = [n for n in range(len(pieces)) if starts[n] < last and first < ends[n]]
        touched = [max(inside, key=lambda n: (is_text[n], n))] if inside else touched
        if not touched or (len(touched) > 1 and not all(is_text[n] for n in touched)):
            return None
        for n in touched:
            shares[n] = shares[n][: max(first - starts[n], 0)] + text + shares[n][last - starts[n] :]
            text = ""
    return shares


def margin_of(heredoc: Template) -> str:
    """What `<<-` strips from the start of each line."""
    first = heredoc.parts[0].span if heredoc.parts else None
    if not first:
        return ""
    line = first.file.data[first.file.data.rfind(b"\n", 0, first.start) + 1 : first.start]
    return line.decode(errors="replace") if line.isspace() else ""

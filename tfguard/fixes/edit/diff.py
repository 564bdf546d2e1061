"""A patch in the form that `git apply` takes."""

import difflib
import io
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from msgspec import Struct

from tfguard.fixes.edit.context import context_lines
from tfguard.fixes.edit.patch import Patch
from tfguard.hcl.syntax import File
from tfguard.workdir.repository import relative

Secret = Callable[[File, int], bool]
"""Whether a line of a file, counted from 0, may show a secret."""

_CONTEXT = 3
_NOT_SHOWN = b"\n\\ The next line is not shown.\n"
"""Git takes a hunk with no context after it to be at the end of the file. This counts as context and matches anywhere:
an empty line whose line end the remark takes away, as `\\ No newline at end of file` does."""


class _Hunk(Struct):
    """Lines of a diff, and the positions at which they start in the old and the new file."""

    old: int
    new: int
    lines: list[bytes]


def patch_base(patch: Patch, base: Path) -> Path:
    """The folder to apply it in: the given one, unless a file lies outside it."""
    return Path(os.path.commonpath([base, *(file.home.parent for file in patch.edited if file.home)]))


def render_diff(patch: Patch, base: Path, shows_secret: Secret) -> bytes | None:
    """None if a line that is removed or added may show a secret."""
    parts = []
    for name, file in sorted((relative(file.home, base), file) for file in patch.edited if file.home):
        lines = _safe_hunks(file, patch.edited[file], shows_secret)
        if lines is None:
            return None
        old, new = _quoted(f"a/{name}"), _quoted(f"b/{name}")
        parts.append(b"diff --git %s %s\n" % (old, new))
        if file.home and file.home.exists():
            parts.append(b"--- %s\n+++ %s\n" % (old, new))
        else:
            parts.append(b"new file mode 100644\n--- /dev/null\n+++ %s\n" % new)
        parts += lines
    return b"".join(parts)


def _safe_hunks(file: File, edited: bytes, shows_secret: Secret) -> list[bytes] | None:
    old, new = io.BytesIO(file.data).readlines(), io.BytesIO(edited).readlines()
    allowed = context_lines(file)

    def context(positions: Iterable[int]) -> list[bytes]:
        shown = takewhile(lambda index: index in allowed and not shows_secret(file, index), positions)
        return [b" " + old[index] for index in shown]

    outermost = [index for index, line in enumerate(old) if line[:1].isalpha()]

    def heading(hunk: _Hunk) -> bytes:
        """The header of the block that the hunk starts in, which its context may not reach."""
        above = outermost[: bisect_right(outermost, hunk.old)][-1:]
        return b"".join(context(index for index in above if index < hunk.old)).rstrip()

    edits = [positions for tag, *positions in difflib.SequenceMatcher(None, old, new).get_opcodes() if tag != "equal"]
    patched = File(file.path, edited, file.home)
    for start, end, new_start, new_end in edits:
        removed = (shows_secret(file, index) for index in range(start, end))
        if any(removed) or any(shows_secret(patched, index) for index in range(new_start, new_end)):
            return None
    hunks = _hunks(old, new, edits, context)
    return [line for hunk in hunks for line in _written(hunk, heading(hunk), len(old))]


def _hunks(
    old: list[bytes], new: list[bytes], edits: list[list[int]], context: Callable[[Iterable[int]], list[bytes]]
) -> list[_Hunk]:
    """`context` gives the old lines at some positions, up to the first that must not be shown."""
    hunks: list[_Hunk] = []
    shown = 0
    for number, (start, end, new_start, new_end) in enumerate(edits):
        before = context(reversed(range(shown, start)[-_CONTEXT:]))[::-1]
        if not hunks or start - len(before) > shown:
            hunks.append(_Hunk(start - len(before), new_start - len(before), []))
        following = edits[number + 1][0] if number + 1 < len(edits) else len(old)
        after = context(range(end, following)[:_CONTEXT])
        removed, added = (b"-" + line for line in old[start:end]), (b"+" + line for line in new[new_start:new_end])
        hunks[-1].lines += [*before, *removed, *added, *after]
        shown = end + len(after)
    return hunks


def _written(hunk: _Hunk, heading: bytes, file_length: int) -> Iterator[bytes]:
    lines = [line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in hunk.lines]
    old_length = sum(not line.startswith(b"+") for line in lines)
    ends_the_file = hunk.old + old_length == file_length and (old_length or not file_length)
    if not lines[-1].startswith(b" ") and not ends_the_file:
        lines.append(_NOT_SHOWN)
        old_length += 1
    new_length = sum(not line.startswith(b"-") for line in lines)
    yield b"@@ -%s +%s @@%s\n" % (_range(hunk.old, old_length), _range(hunk.new, new_length), heading)
    yield from lines


def _range(start: int, length: int) -> bytes:
    """An empty range names the line before it."""
    return b"%d,%d" % (start + 1 if length else start, length)


def _quoted(name: str) -> bytes:
    raw = os.fsencode(name)
    if not re.search(rb'[^!-~]|["\\]', raw):
        return raw
    return b'"%s"' % re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], raw)

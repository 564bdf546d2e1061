"""A patch in the form that `git apply` takes."""

import difflib
import io
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tfguard.fixes.edit.patch import Patch
from tfguard.hcl.syntax import File
from tfguard.workdir.repository import relative

Secret = Callable[[File, bytes], bool]


def patch_base(patch: Patch, base: Path) -> Path:
    """The folder to apply it in: the given one, unless a file lies outside it."""
    return Path(os.path.commonpath([base, *(file.home.parent for file in patch.edited if file.home)]))


def render_diff(patch: Patch, base: Path, shows_secret: Secret) -> bytes | None:
    """None if a hunk would show a secret even with one line of context, the least that git accepts."""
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
        parts += [line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines]
    return b"".join(parts)


def _safe_hunks(file: File, edited: bytes, shows_secret: Secret) -> list[bytes] | None:
    for context in (3, 1):
        lines = list(_hunks(file.data, edited, context))
        if not any(shows_secret(file, line[1:]) for line in lines if not line.startswith(b"@@")):
            return lines
    return None


def _hunks(old: bytes, new: bytes, context: int) -> Iterator[bytes]:
    lines = difflib.diff_bytes(
        difflib.unified_diff, io.BytesIO(old).readlines(), io.BytesIO(new).readlines(), n=context
    )
    return (line for number, line in enumerate(lines) if number > 1)


def _quoted(name: str) -> bytes:
    raw = os.fsencode(name)
    if not re.search(rb'[^!-~]|["\\]', raw):
        return raw
    return b'"%s"' % re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], raw)

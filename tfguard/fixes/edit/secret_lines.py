"""Which lines of the user's files a diff may not show. Its lines are raw source, and may hold what no plan has."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tfguard.findings.printed import printed_texts, reported_texts, unordered_items
from tfguard.findings.public_text import PublicText, names_a_credential
from tfguard.fixes.edit.operations import Operations, Splice, Surround
from tfguard.fixes.edit.secret_sources import secret_sources
from tfguard.hcl.free_text import FreeText
from tfguard.hcl.syntax import File, Span
from tfguard.plan.credentials import credential_spans
from tfguard.plan.quoting import unescape
from tfguard.review import Review
from tfguard.settings.model import FILE_NAME
from tfguard.workdir.git import is_left_out

_GIVEN_A_NUMBER = re.compile(r'(?<![\w-])([\w-]+)"?\s*[=:]\s*"?\d{4}')
_DRAWN = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w-]{10,}|[0-9a-f]{20,}")
_PORT = re.compile(r"[1-6]?\d{1,4}")
"""Or a size or a count."""
_MODULE_SOURCE = re.compile(r"""\s*(source|version)\s*=\s*"[\w./~<>=, -]+"\s*""")


class Exposure:
    """A line is shown only if it holds no known secret, and all its free text is public."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._files: dict[File, tuple[list[str], FreeText, PublicText, set[int]]] = {}

    def may_show_secret(self, file: File, index: int) -> bool:
        """Of a line, counted from 0. The file may be an edited one."""
        if file not in self._files:
            text = FreeText(file)
            lines = file.data.decode(errors="replace").split("\n")
            self._files[file] = lines, text, PublicText(text.names(), self._printed), self._secret_lines(file)
        lines, text, public, secret_lines = self._files[file]
        line, values = lines[index], list(map(unescape, text.on_line(index, "string")))
        if index in secret_lines or self._review.secrets.within([line, unescape(line), *values]):
            return True
        if file.path.name == FILE_NAME or _MODULE_SOURCE.fullmatch(line):
            return False
        names = text.on_line(index, "name")
        if not all(map(self._printed.holds, filter(_DRAWN.fullmatch, names))):  # A map's key may be a credential.
            return True
        if any(map(names_a_credential, _GIVEN_A_NUMBER.findall(line))):
            return True
        values = [value for value in values if not _names_a_file(value, file)]
        values += [number for number in text.on_line(index, "number") if not _PORT.fullmatch(number)]
        comments = text.on_line(index, "comment")
        if comments and file.home and is_left_out(file.home):
            values += comments  # Whoever keeps a file out of the repository writes anything in it.
        return not all(map(public.holds, values)) or any(public.of_prose(comment) != comment for comment in comments)

    def rewrites_hidden_line(self, edit: Operations) -> bool:
        """Whether it replaces or wraps text that starts on a line which may not be shown."""
        spans = (item.span for item in edit if isinstance(item, Splice | Surround))
        return any(
            self.may_show_secret(span.file, span.line - 1) for span in spans if span.text.partition("\n")[0].strip()
        )

    @cached_property
    def _printed(self) -> PublicText:
        items = (item for assessment in self._review.assessments for item in unordered_items(assessment))
        return PublicText([*printed_texts(self._review.plan), *reported_texts(self._review.report), *items])

    def _secret_lines(self, file: File) -> set[int]:
        """Those that only the rest of the file gives away, such as the body of a private key."""
        return {index for first, last in self._secret_ranges(file) for index in range(first, last + 1)}

    def _secret_ranges(self, file: File) -> Iterator[tuple[int, int]]:
        text = file.data.decode(errors="replace")
        ends = [match.start() for match in re.finditer("\n", text)]
        yield from ((bisect_left(ends, start), bisect_left(ends, end - 1)) for start, end in credential_spans(text))
        for span in self._sources.get(file.path, ()):
            if span.file.data == file.data:
                yield span.line - 1, span.line - 1 + span.text.rstrip().count("\n")

    @cached_property
    def _sources(self) -> dict[Path, list[Span]]:
        found = defaultdict(list)
        for span in secret_sources(self._review):
            found[span.file.path].append(span)
        return found


def _names_a_file(text: str, beside: File) -> bool:
    """As in `file("${path.module}/start.sh")`."""
    return os.path.exists(beside.path.parent / text.lstrip("/"))

"""Which unchanged lines a diff may show around an edit.

Nothing tells a credential from other free text, so a line must be of a kind that holds none. Comments, scripts, maps,
locals and the values of variables never are.
"""

import re
from collections.abc import Iterator

from tfguard.findings.public_text import holds_anything
from tfguard.hcl.native import parse_native
from tfguard.hcl.syntax import Body, File, Span

_BRACKETS = re.compile(rb"[\s{}\[\](),]*")
_HEADER = re.compile(rb'\s*[\w-]+(?:[ \t]+"?[\w-]+"?)*[ \t]*\{\s*')
_WITHOUT_TEXT = re.compile(rb'\s*[\w-]+[ \t]*=(?!.*\b\d{4})[^"#/<]*')
_ONE_WORD = re.compile(rb'\s*[\w-]+[ \t]*=[ \t]*(?:"[\w./${}-]*"|\d+)\s*')


def context_lines(file: File) -> set[int]:
    """Their positions, from 0."""
    lines = file.data.split(b"\n")
    found = {index for index, line in enumerate(lines) if _BRACKETS.fullmatch(line)}
    body = None if file.is_json else parse_native(file)
    if body is None:
        return found
    for span, form in _forms(body, of_resource=False):
        if span and form.fullmatch(lines[span.line - 1]):
            found.add(span.line - 1)
    return found


def _forms(body: Body, of_resource: bool) -> Iterator[tuple[Span | None, re.Pattern[bytes]]]:
    """The start of each argument and block, with a form that its line may have."""
    for name, attribute in body.attributes.items():
        yield attribute.span, _WITHOUT_TEXT
        # A provider knows what its arguments are for and marks the secret ones. These lines tie a hunk to its place.
        if of_resource and not holds_anything(name):
            yield attribute.span, _ONE_WORD
    for block in body.blocks:
        yield block.span, _HEADER
        yield from _forms(block.body, of_resource=block.type == "resource")

"""Parts a file into what its author could fill with anything, and the names of its code."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from tfguard.hcl.native import leaves
from tfguard.hcl.syntax import File

Kind = Literal["string", "number", "comment", "name"]
"""A string is cut into the runs of text between its interpolations."""

_KINDS: dict[str, Kind] = {
    "template_literal": "string",
    "numeric_lit": "number",
    "ERROR": "string",
    "comment": "comment",
    "identifier": "name",
    "label": "name",
}
_JSON_TOKEN = re.compile(rb'"((?:[^"\\]|\\.)*)"(\s*:)?|(\d[\d.]*)')
_REFERENCE = re.compile(rb'\$\{[^{}"]*\}')


class FreeText:
    """The pieces of one file, by their kind and line."""

    def __init__(self, file: File) -> None:
        self._pieces: dict[Kind, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for kind, start, end in _json_pieces(file.data) if file.is_json else _native_pieces(file.data):
            lines = file.data[start:end].decode(errors="replace").split("\n")
            for index, text in enumerate(lines, bisect_left(file.line_ends, start)):
                self._pieces[kind][index].append(text)

    def on_line(self, index: int, kind: Kind) -> list[str]:
        """Lines are counted from 0."""
        return self._pieces[kind].get(index, [])

    def names(self) -> set[str]:
        return {name for line in self._pieces["name"].values() for name in line}


def _native_pieces(data: bytes) -> Iterator[tuple[Kind, int, int]]:
    return ((_KINDS[kind], start, end) for kind, start, end in leaves(data) if kind in _KINDS)


def _json_pieces(data: bytes) -> Iterator[tuple[Kind, int, int]]:
    for token in _JSON_TOKEN.finditer(data):
        start, end = token.span(3 if token[3] else 1)
        for reference in _REFERENCE.finditer(data, start, end):
            yield "string", start, reference.start()
            yield "name", *reference.span()
            start = reference.end()
        yield "name" if token[2] else "number" if token[3] else "string", start, end

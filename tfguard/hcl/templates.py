"""Reads a string's text, interpolations and directives, with HCL's rules for strip markers and indented heredocs."""

import itertools
import re
from collections.abc import Callable, Iterator

from msgspec import Struct
from tree_sitter import Node

from tfguard.hcl.syntax import WHITE_SPACE, Call, Expr, For, Literal, Span, Template, Text, Unread
from tfguard.plan.quoting import unescape

_NESTING = ("template_directive", "template_if", "template_for")
_MARKERS = (
    "template_interpolation",
    "template_if_intro",
    "template_else_intro",
    "template_if_end",
    "template_for_start",
    "template_for_end",
)
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")


class _Run(Struct):
    """Literal text between two markers. In a heredoc it never spans lines."""

    start: int
    end: int
    value: str
    in_place: bool = True
    """False once white space was taken from quoted text, where it may have been written as an escape."""

    def cut(self, front: int, back: int) -> None:
        kept = self.value[front : len(self.value) - back]
        self.start += len(self.value[:front].encode())
        self.end -= len(self.value[front + len(kept) :].encode())
        self.value = kept

    @property
    def indentation(self) -> int:
        return len(self.value) - len(self.value.lstrip(WHITE_SPACE))


class TemplateReader:
    """Turns one quoted string or heredoc into the parts of a Template."""

    def __init__(
        self, data: bytes, node: Node, expression: Callable[[Node], Expr], between: Callable[[int, int], Span | None]
    ) -> None:
        self._data = data
        self._node = node
        self._expression = expression
        self._between = between
        self._is_heredoc = node.type == "heredoc_template"

    def parts(self, without_last_line_end: bool = False) -> tuple[Expr, ...]:
        data, node = self._data, self._node
        if self._is_heredoc:
            start, end = data.index(b"\n", node.start_byte) + 1, data.rindex(b"\n", 0, node.end_byte) + 1
        else:
            start, end = data.index(b'"', node.start_byte) + 1, node.end_byte - 1
        pieces = list(self._pieces(start, end - 1 if without_last_line_end else end))
        self._strip(pieces)
        if self._is_heredoc and data[node.start_byte : start].lstrip().startswith(b"<<-"):
            _unindent(pieces)
        return self._until_end(iter(pieces or [_Run(start, start, "")]))[0]

    def _pieces(self, start: int, end: int) -> Iterator[_Run | Node]:
        """The grammar's literals drop white space, so text is whatever lies between the markers."""
        for marker in _markers(self._node):
            yield from self._runs(start, marker.children[0].end_byte - len("${"))
            yield marker
            start = marker.end_byte
        yield from self._runs(start, end)

    def _runs(self, start: int, end: int) -> Iterator[_Run]:
        if self._is_heredoc:
            for line in _LINE.finditer(self._data, start, end):
                yield _Run(*line.span(), line[0].decode(errors="replace").replace("$${", "${").replace("%%{", "%{"))
        elif start < end:
            yield _Run(start, end, unescape(self._data[start:end].decode(errors="replace")))

    def _strip(self, pieces: list[_Run | Node]) -> None:
        """A `~` takes the white space from the one run beside it."""
        for left, right in itertools.pairwise(pieces):
            if isinstance(left, _Run) and isinstance(right, Node) and right.children[1].type == "strip_marker":
                left.cut(0, len(left.value) - len(left.value.rstrip(WHITE_SPACE)))
                left.in_place &= self._is_heredoc
            elif isinstance(left, Node) and isinstance(right, _Run) and left.children[-2].type == "strip_marker":
                right.cut(right.indentation, 0)
                right.in_place &= self._is_heredoc

    def _until_end(self, pieces: Iterator[_Run | Node]) -> tuple[tuple[Expr, ...], str]:
        """The parts up to the marker that ends a directive's body, and that marker's type."""
        parts: list[Expr] = []
        for piece in pieces:
            if isinstance(piece, _Run):
                span = self._between(piece.start, piece.end) if piece.in_place else None
                parts.append(Text(span, piece.value, "heredoc" if self._is_heredoc else "quoted"))
            elif piece.type == "template_interpolation":
                parts.append(self._inner(piece))
            elif piece.type in ("template_if_intro", "template_for_start"):
                parts.append(self._directive(piece, pieces))
            else:
                return tuple(parts), piece.type
        return tuple(parts), ""

    def _directive(self, marker: Node, pieces: Iterator[_Run | Node]) -> Expr:
        """`if` is a conditional between two strings, and `for` joins the strings that a loop gives."""
        body, ending = self._until_end(pieces)
        if marker.type == "template_if_intro":
            otherwise = self._until_end(pieces)[0] if ending == "template_else_intro" else ()
            return Call(None, "?", (self._inner(marker), _string(body), _string(otherwise)))
        *key, value = (self._text(child) for child in marker.children if child.type == "identifier")
        loop = For(None, next(iter(key), None), value, self._inner(marker), None, _string(body), None, groups=False)
        return Call(None, "join", (Literal(None, ""), loop))

    def _inner(self, marker: Node) -> Expr:
        found = (self._expression(child) for child in marker.children if child.type == "expression")
        return next(found, None) or Unread(None, ())

    def _text(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")


def _markers(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.type in _NESTING:
            yield from _markers(child)
        elif child.type in _MARKERS:
            yield child


def _string(parts: tuple[Expr, ...]) -> Template:
    """The empty text keeps a lone interpolation from standing for its own value, which may be no string."""
    return Template(None, (*parts, Text(None, "", "quoted")))


def _unindent(pieces: list[_Run | Node]) -> None:
    """Takes from each line the indentation that all of them have. Blank lines stay as they are."""
    starts_line, first_runs = True, []
    for piece in pieces:
        if starts_line and isinstance(piece, Node):
            return
        ends_line = isinstance(piece, _Run) and piece.value.endswith("\n")
        if starts_line and isinstance(piece, _Run) and not (ends_line and piece.indentation == len(piece.value)):
            first_runs.append(piece)
        starts_line = ends_line
    margin = min((run.indentation for run in first_runs), default=0)
    for run in first_runs:
        run.cut(margin, 0)

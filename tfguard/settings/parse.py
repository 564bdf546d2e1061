"""A settings file as blocks of constants, each with its line."""

import re
import textwrap
from pathlib import Path
from typing import Any

import hcl2
from lark import Tree, UnexpectedInput
from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.plan.quoting import unescape

MAX_BYTES = 1 << 20

_BRACE = "\\u007b"

Node = Tree[Any]


class Block(Struct, frozen=True):
    kind: str
    labels: tuple[str, ...]
    line: int
    values: dict[str, object]
    lines: dict[str, int]
    """Where each argument stands."""


def mistake(file: Path, line: int, problem: str) -> TfguardError:
    return TfguardError(f"{file}:{line}: {problem}")


def read_blocks(file: Path) -> list[Block]:
    # python-hcl2 reads `$${` on to the next brace, even past the closing quote, so it gets the brace as an escape.
    text = re.sub(r"([$%])\1\{", lambda match: match[1] + _BRACE, _read(file))
    try:
        tree = hcl2.parses_to_tree(text)
    except UnexpectedInput as error:
        last = text.rstrip().count("\n") + 1
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        where = "a brace, bracket or quote is still open at the end" if ended else f"see column {error.column}"
        raise mistake(file, min(max(error.line, 1), last), f"this is not valid HCL: {where}") from None
    return [_block(file, node) for node in _parts(_parts(tree)[0])]


def _read(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise TfguardError(f"{file} is larger than the 1 MiB that tfguard reads")
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise TfguardError(f"{file} cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise mistake(file, line, "this is not UTF-8 text; save the file as UTF-8") from None


def _parts(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree) and child.data != "new_line_or_comment"]


def _block(file: Path, node: Node) -> Block:
    if node.data != "block":
        raise mistake(file, node.meta.line, f"{_name(file, _parts(node)[0])} stands outside any block")
    kind, *labels, body = _parts(node)
    values: dict[str, object] = {}
    lines: dict[str, int] = {}
    for item in _parts(body):
        name, line = _name(file, _parts(item)[0]), item.meta.line
        if item.data != "attribute":
            raise mistake(file, line, f"blocks do not nest: write `{name} = …`, or close the block above")
        if name in values:
            raise mistake(file, line, f"{name} is already set on line {lines[name]}")
        values[name], lines[name] = _value(file, _parts(item)[1]), line
    return Block(_name(file, kind), tuple(_name(file, label) for label in labels), node.meta.line, values, lines)


def _name(file: Path, node: Node) -> str:
    return _string(file, node) if node.data == "string" else str(node.children[0])


def _value(file: Path, node: Node, *, nested: bool = False) -> object:
    term = _parts(node)[0] if node.data == "expr_term" else node
    if term.data == "string":
        return _string(file, term)
    if term.data in ("heredoc_template", "heredoc_template_trim"):
        return textwrap.dedent("\n".join(str(term.children[0]).split("\n")[1:-2])).replace(_BRACE, "{")
    if term.data == "tuple" and not nested:
        return [_value(file, item, nested=True) for item in _parts(term)]
    raise mistake(file, node.meta.line, 'a value here is text in quotes, or a list of such: "a" or ["a", "b"]')


def _string(file: Path, node: Node) -> str:
    if any(map(_parts, _parts(node))):
        raise mistake(file, node.meta.line, "settings have no variables or templates; write $${ for a literal ${")
    return unescape("".join(str(part.children[0]) for part in _parts(node)))

"""A settings file as blocks of constants, each with its line and its bytes."""

import codecs
import re
import textwrap
from pathlib import Path

import tree_sitter_hcl
from msgspec import Struct
from tree_sitter import Language, Node, Parser

from tfguard.errors import TfguardError
from tfguard.plan.quoting import unescape

MAX_BYTES = 1 << 20

_ESCAPED_BRACE = b"\x01"
"""Stands for the brace of `$${` while parsing, since the grammar takes `$$${` for an interpolation."""
_WRAPPERS = ("expression", "literal_value", "template_expr", "collection_value")


class Block(Struct, frozen=True):
    """One block as it is written, before its arguments are checked."""

    kind: str
    labels: tuple[str, ...]
    line: int
    values: dict[str, str | list[str]]
    lines: dict[str, int]
    """Where each argument stands."""
    start: int
    end: int
    """Offsets in the file's bytes."""


def mistake(file: Path, line: int, problem: str) -> TfguardError:
    return TfguardError(f"{file}:{line}: {problem}")


def read_file(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise TfguardError(f"{file} cannot be read: {error.strerror}") from None


def parse_blocks(file: Path, data: bytes) -> list[Block]:
    if len(data) > MAX_BYTES:
        raise TfguardError(f"{file} is larger than the 1 MiB that tfguard reads")
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise mistake(file, line, "this is not UTF-8 text; save the file as UTF-8") from None
    # Each replacement keeps every byte at its offset.
    if data.startswith(codecs.BOM_UTF8):
        data = b" " * len(codecs.BOM_UTF8) + data.removeprefix(codecs.BOM_UTF8)
    data = re.sub(rb"\r(?!\n)", b"\n", data)
    data = re.sub(rb"(?<=\$\$|%%)\{", _ESCAPED_BRACE, data)
    root = Parser(Language(tree_sitter_hcl.language())).parse(data).root_node
    if root.has_error:
        raise _syntax_error(file, data, root)
    if objects := _children(root, "object"):
        raise mistake(file, _line(objects[0]), "this is not valid HCL: settings are blocks, and have no JSON form")
    return [_block(file, node) for node in _items(root)]


def _syntax_error(file: Path, data: bytes, node: Node) -> TfguardError:
    while not node.is_error and (faulty := [child for child in node.children if child.has_error]):
        node = faulty[0]
    if data.count(b"{") > data.count(b"}") and node.end_byte >= len(data.rstrip()):
        last = data.rstrip().count(b"\n") + 1
        return mistake(file, last, "this is not valid HCL: a brace, bracket or quote is still open at the end")
    # The parser takes the sound blocks before a fault into its error.
    sound = ("block", "body", "comment", "identifier")
    node = next((child for child in node.children if child.type not in sound or child.has_error), node)
    return mistake(file, _line(node), f"this is not valid HCL: see column {node.start_point[1] + 1} and what follows")


def _block(file: Path, node: Node) -> Block:
    kind, *labels = (_name(file, part) for part in _children(node, "identifier", "string_lit"))
    if node.type != "block":
        raise mistake(file, _line(node), f"{kind} stands outside any block")
    values: dict[str, str | list[str]] = {}
    lines: dict[str, int] = {}
    for item in _items(node):
        name, line = _text(item.children[0]), _line(item)
        if item.type != "attribute":
            raise mistake(file, line, f"blocks do not nest: write `{name} = …`, or close the block above")
        if name in values:
            raise mistake(file, line, f"{name} is already set on line {lines[name]}")
        values[name], lines[name] = _value(file, _children(item, "expression")[0]), line
    return Block(kind, tuple(labels), _line(node), values, lines, node.start_byte, node.end_byte)


def _name(file: Path, node: Node) -> str:
    return _text(node) if node.type == "identifier" else _string(file, node)


def _value(file: Path, expression: Node) -> str | list[str]:
    node = _unwrapped(expression)
    if node.type == "tuple":
        return [_string(file, _unwrapped(item)) for item in _children(node, "expression")]
    return _string(file, node)


def _string(file: Path, node: Node) -> str:
    text = _text(node)
    if node.type == "string_lit":
        return unescape(text[text.index('"') + 1 : -1])
    if node.type == "heredoc_template":
        lines = text.strip().replace("\r\n", "\n").split("\n")[1:-1]
        return textwrap.dedent("\n".join(lines)).replace("$${", "${").replace("%%{", "%{")
    if node.type == "quoted_template":
        raise mistake(file, _line(node), "settings have no variables or templates; write $${ for a literal ${")
    raise mistake(file, _line(node), 'a value here is text in quotes, or a list of such: "a" or ["a", "b"]')


def _unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS and node.child_count == 1:
        node = node.children[0]
    return node


def _items(node: Node) -> list[Node]:
    return [item for body in _children(node, "body") for item in _children(body, "attribute", "block")]


def _children(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types]


def _text(node: Node) -> str:
    return (node.text or b"").replace(_ESCAPED_BRACE, b"{").decode()


def _line(node: Node) -> int:
    return node.start_point[0] + 1

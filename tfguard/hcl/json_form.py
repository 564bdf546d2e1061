"""Reads `.tf.json` and `.tfvars.json`, keeping the byte span of each value."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial

import msgspec

from tfguard.hcl.native import parse_expression, parse_template
from tfguard.hcl.syntax import (
    Attribute,
    Block,
    Body,
    Expr,
    File,
    Literal,
    Object,
    Span,
    Template,
    Text,
    Tuple,
)
from tfguard.hcl.syntax import constant as constant_of
from tfguard.plan.model import decode

_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*"|[\[\]{}]|[^\s\[\]{},:]+')
_LABELS = {"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "variable": 1, "output": 1, "provider": 1}
_TOP = _LABELS | {"locals": 0, "moved": 0, "import": 0, "removed": 0, "terraform": 0, "check": 1}
_NESTED = {"lifecycle": 0, "dynamic": 1, "content": 0, "provisioner": 1, "connection": 0}
_NESTED_IN: dict[str, dict[str, int]] = {
    "locals": {},
    "terraform": {"backend": 1, "cloud": 0},
    "backend": {"workspaces": 0},
    "cloud": {"workspaces": 0},
}
_REFERENCE_LISTS = {"depends_on", "ignore_changes", "replace_triggered_by", "from", "to"}


def parse_json(file: File, templates: bool = True) -> Body | None:
    """None if the file is not a JSON object. Strings in a variables file are not templates."""
    try:
        msgspec.json.decode(file.data, type=dict[str, msgspec.Raw])
    except (msgspec.DecodeError, UnicodeError):
        return None
    root = scan_json(file)
    assert isinstance(root, Object)
    return _body(root, _TOP if templates else {}, templates)


def scan_json(file: File) -> Expr:
    """The value of a file that is known to be valid JSON."""
    tokens = _TOKEN.finditer(file.data)
    return _value(file, next(tokens), tokens)


def _value(file: File, token: re.Match[bytes], tokens: Iterator[re.Match[bytes]]) -> Expr:
    if token[0] in (b"[", b"{"):
        items = []
        while (last := next(tokens))[0] not in (b"]", b"}"):
            items.append(_value(file, last, tokens))
        span = Span(file, token.start(), last.end())
        if token[0] == b"[":
            return Tuple(span, tuple(items))
        return Object(span, tuple(zip(items[::2], items[1::2], strict=True)))
    span = Span(file, *token.span())
    if not token[0].startswith(b'"'):
        return Literal(span, decode(token[0]))
    return Template(span, (Text(Span(file, span.start + 1, span.end - 1), json.loads(token[0]), "json"),))


def _body(node: Object, block_types: dict[str, int], templates: bool = True, type: str = "") -> Body:
    attributes, blocks = {}, list[Block]()
    for key, value in node.items:
        name = constant_of(key)
        if name in block_types and isinstance(value, Object | Tuple):
            blocks += _blocks(name, (), block_types[name], key, value)
        elif name != "//" and key.span and value.span:
            read = partial(_reading(type, name) if templates else _same, value)
            attributes[name] = Attribute(name, Span(key.span.file, key.span.start, value.span.end), read)
    return Body(attributes, tuple(blocks))


def _blocks(type: str, labels: tuple[str, ...], missing: int, key: Expr, node: Expr) -> Iterator[Block]:
    if isinstance(node, Tuple):
        for item in node.items:
            yield from _blocks(type, labels, missing, key, item)
    elif isinstance(node, Object) and missing:
        for label, item in node.items:
            yield from _blocks(type, (*labels, constant_of(label)), missing - 1, label, item)
    elif isinstance(node, Object) and key.span and node.span:
        span = Span(key.span.file, key.span.start, node.span.end)
        yield Block(type, labels, span, node.span, partial(_body, node, _NESTED_IN.get(type, _NESTED), type=type))


def _reading(block_type: str, name: str) -> Callable[[Expr], Expr]:
    """How the strings in an argument are meant: as expressions, as they are, or as templates."""
    if name in _REFERENCE_LISTS or (name == "type" and block_type in ("variable", "output")):
        return _references
    return _same if block_type == "variable" else _interpolated


def _same(node: Expr) -> Expr:
    return node


def _references(node: Expr) -> Expr:
    """A reference is written as a string; it keeps the span of that whole string."""
    if isinstance(node, Tuple):
        return Tuple(node.span, tuple(map(_references, node.items)))
    text = constant_of(node)
    return msgspec.structs.replace(parse_expression(text), span=node.span) if isinstance(text, str) else node


def _interpolated(node: Expr) -> Expr:
    if isinstance(node, Tuple):
        return Tuple(node.span, tuple(map(_interpolated, node.items)))
    if isinstance(node, Object):
        return Object(node.span, tuple((_interpolated(key), _interpolated(value)) for key, value in node.items))
    text = constant_of(node)
    if not (node.span and isinstance(text, str) and re.search(r"[$%]\{", text)):
        return node
    if "\\" not in node.span.text:
        return parse_expression(node.span.text, node.span.file, node.span.start)
    return msgspec.structs.replace(parse_template(text), span=node.span)

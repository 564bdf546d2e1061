"""Reads HCL's native syntax with tree-sitter. Bodies and expressions are converted when first asked for."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, partial

import tree_sitter_hcl
from tree_sitter import Language, Node, Parser

from tfguard.hcl.syntax import (
    Access,
    Attribute,
    Block,
    Body,
    Call,
    Expr,
    File,
    For,
    Literal,
    Name,
    Object,
    Span,
    Splat,
    Template,
    Text,
    Tuple,
    Unread,
)
from tfguard.plan.quoting import unescape


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_hcl.language()))


def parse_native(file: File) -> Body | None:
    """None if the file has a syntax error."""
    root = _parser().parse(file.data).root_node
    return None if root.has_error else _Reader(file.data, file).body(root)


def tokens(data: bytes) -> Iterator[tuple[str, int, int]]:
    """Each token's kind, start and end. A whole string or heredoc is one token."""
    stack = [_parser().parse(data).root_node]
    while stack:
        node = stack.pop()
        if node.child_count and node.type not in ("string_lit", "quoted_template", "heredoc_template"):
            stack += reversed(node.children)
        else:
            yield node.type, node.start_byte, node.end_byte


def parse_expression(text: str, file: File | None = None, offset: int = 0) -> Expr:
    """With a file, the text stands in it at the offset, and spans point there."""
    data = f"x = {text}\n".encode(errors="replace")
    root = _parser().parse(data).root_node
    attributes = {} if root.has_error else _Reader(data, file, offset - len("x = ")).body(root).attributes
    return attributes["x"].expr if len(attributes) == 1 else Unread(None, ())


def parse_template(text: str) -> Expr:
    """Text with interpolations that stands between no quotes, with no spans."""
    heredoc = parse_expression(f"<<TFGUARD_END\n{text}\nTFGUARD_END")
    if not isinstance(heredoc, Template):
        return heredoc
    *parts, last = heredoc.parts
    assert isinstance(last, Text)
    return Template(None, (*parts, *([Text(None, last.value[:-1], last.style)] if last.value != "\n" else [])))


def _children(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if (child.type in types if types else child.type != "comment")]


class _Reader:
    def __init__(self, data: bytes, file: File | None, shift: int = 0) -> None:
        self._data = data
        self._file = file
        self._shift = shift

    def body(self, parent: Node) -> Body:
        attributes, blocks = {}, []
        for node in (node for body in _children(parent, "body") for node in _children(body, "attribute", "block")):
            name, *rest = _children(node)
            if node.type == "attribute":
                read = partial(self._expression, rest[-1])
                attributes[self._text(name)] = Attribute(self._text(name), self._span(node), read)
            else:
                labels = (self._text(label).strip('"') for label in rest if label.type in ("identifier", "string_lit"))
                braces = self._span(_children(node, "block_start")[0], node)
                blocks.append(
                    Block(self._text(name), tuple(labels), self._span(node), braces, partial(self.body, node))
                )
        return Body(attributes, tuple(blocks))

    def _text(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")

    def _span(self, first: Node, last: Node | None = None) -> Span | None:
        return self._between(first.start_byte, (last or first).end_byte)

    def _between(self, start: int, end: int) -> Span | None:
        return Span(self._file, start + self._shift, end + self._shift) if self._file else None

    def _expression(self, node: Node) -> Expr:
        return self._term(_children(node))

    def _expressions(self, node: Node) -> tuple[Expr, ...]:
        return tuple(map(self._expression, _children(node, "expression")))

    def _term(self, nodes: list[Node]) -> Expr:
        """The grammar leaves a term flat: its head, then each attribute, index and splat."""
        first = nodes[0]
        if first.type == "(":
            expr: Expr = Call(self._span(first, nodes[2]), "()", (self._expression(nodes[1]),))
            rest = nodes[3:]
        else:
            expr, rest = self._head(first), nodes[1:]
        for node in rest:
            if node.type == "splat":
                splat = node.children[0]
                steps = _children(splat, "get_attr", "index")
                # After `.*` only attributes apply to each element; an index applies to the result.
                inner = next((n for n, step in enumerate(steps) if step.children[0].type == "new_index"), len(steps))
                inner = inner if splat.type == "attr_splat" else len(steps)
                last = steps[inner - 1] if inner else splat.children[0]
                expr = Splat(self._span(first, last), expr, tuple(map(self._key, steps[:inner])))
                for step in steps[inner:]:
                    expr = Access(self._span(first, step), expr, self._key(step))
            else:
                expr = Access(self._span(first, node), expr, self._key(node))
        return expr

    def _key(self, step: Node) -> Expr:
        inner = _children(step)[-1]
        if inner.type == "new_index":
            return self._expressions(inner)[0]
        text = self._text(inner)
        return Literal(None, int(text.lstrip(". ")) if inner.type == "legacy_index" else text)

    def _head(self, node: Node) -> Expr:
        span, children = self._span(node), _children(node)
        match node.type:
            case "literal_value" | "template_expr" | "collection_value" | "for_expr" | "operation":
                return self._head(children[0])
            case "variable_expr":
                return Name(span, self._text(node))
            case "numeric_lit" if not self._text(node).startswith("0x"):
                text = self._text(node)
                return Literal(span, int(Decimal(text)) if text.isdigit() else Decimal(text))
            case "bool_lit" | "null_lit":
                return Literal(span, {"true": True, "false": False}.get(self._text(node)))
            case "string_lit" | "quoted_template" | "heredoc_template" if not self._has_logic(node):
                return self._heredoc(node) if node.type == "heredoc_template" else self._quoted(node)
            case "tuple":
                return Tuple(span, self._expressions(node))
            case "object":
                pairs = map(self._expressions, _children(node, "object_elem"))
                items = ((Literal(key.span, key.name) if isinstance(key, Name) else key, value) for key, value in pairs)
                return Object(span, tuple(items))
            case "function_call":
                lists = _children(node, "function_arguments")
                arguments = self._expressions(lists[0]) if lists else ()
                return Call(span, self._text(children[0]), arguments, bool(lists and _children(lists[0], "ellipsis")))
            case "conditional":
                return Call(span, "?", self._expressions(node))
            case "unary_operation":
                return Call(span, "negate" if children[0].type == "-" else "!", (self._term(children[1:]),))
            case "binary_operation":
                return self._binary(node, children)
            case "for_tuple_expr" | "for_object_expr":
                return self._for(node)
        return Unread(span, tuple(self._outermost(node)))

    def _binary(self, node: Node, children: list[Node]) -> Expr:
        sign = next(n for n, child in enumerate(children) if not child.is_named and child.type not in ("(", ")"))
        operands = (self._term(children[:sign]), self._term(children[sign + 1 :]))
        return Call(self._span(node), children[sign].type, operands)

    def _for(self, node: Node) -> Expr:
        intro = _children(node, "for_intro")[0]
        *key_name, value_name = map(self._text, _children(intro, "identifier"))
        *key, value = self._expressions(node)
        conditions = [self._expressions(condition)[0] for condition in _children(node, "for_cond")]
        return For(
            span=self._span(node),
            key_name=next(iter(key_name), None),
            value_name=value_name,
            collection=self._expressions(intro)[0],
            key=next(iter(key), None),
            value=value,
            condition=next(iter(conditions), None),
            groups=bool(_children(node, "ellipsis")),
        )

    def _outermost(self, node: Node) -> Iterator[Expr]:
        for child in node.children:
            yield from [self._expression(child)] if child.type == "expression" else self._outermost(child)

    def _has_logic(self, template: Node) -> bool:
        """Directives and strip markers: rare, and not worth a wrong guess at the text."""
        interpolations = _children(template, "template_interpolation")
        return bool(_children(template, "template_directive")) or any(
            _children(node, "strip_marker") or not _children(node, "expression") for node in interpolations
        )

    def _runs(self, template: Node, start: int, end: int) -> Iterator[Expr | tuple[int, int]]:
        """The grammar's literals drop white space, so text is whatever lies between the interpolations."""
        for node in _children(template, "template_interpolation"):
            opening = self._data.index(b"${", node.start_byte)
            yield start, opening
            yield self._expressions(node)[0]
            start = node.end_byte
        yield start, end

    def _quoted(self, node: Node) -> Expr:
        start, end = self._data.index(b'"', node.start_byte) + 1, node.end_byte - 1
        parts = (
            Text(self._between(*run), unescape(self._data[run[0] : run[1]].decode(errors="replace")), "quoted")
            if isinstance(run, tuple)
            else run
            for run in self._runs(node, start, end)
            if not isinstance(run, tuple) or run[0] < run[1] or start == end
        )
        return Template(self._span(node), tuple(parts))

    def _heredoc(self, node: Node) -> Expr:
        data = self._data
        start, end = data.index(b"\n", node.start_byte) + 1, data.rindex(b"\n", 0, node.end_byte) + 1
        indent = 0
        if data.startswith(b"<<-", node.start_byte):
            runs = [run for run in self._runs(node, start, end) if isinstance(run, tuple)]
            text = b"$".join(data[first:last] for first, last in runs)
            indent = min(map(len, re.findall(rb"(?m)^[ \t]*(?=\S)", text)), default=0)
        parts: list[Expr] = []
        for run in self._runs(node, start, end):
            if not isinstance(run, tuple):
                parts.append(run)
                continue
            for line in re.compile(rb"[^\n]*\n|[^\n]+").finditer(data, *run):
                blank = line[0].endswith(b"\n") and line[0].isspace()
                first = line.start() + (indent if data[line.start() - 1] == ord("\n") and not blank else 0)
                value = data[first : line.end()].decode(errors="replace").replace("$${", "${").replace("%%{", "%{")
                parts.append(Text(self._between(first, line.end()), value, "heredoc"))
        return Template(self._span(node), tuple(parts), heredoc=True)

"""Reads HCL's native syntax with tree-sitter. Bodies and expressions are converted when first asked for."""

import re
from collections import deque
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
    Each,
    Expr,
    File,
    For,
    Literal,
    Name,
    Object,
    Span,
    Splat,
    Template,
    Tuple,
    Unread,
)
from tfguard.hcl.templates import TemplateReader

_PRECEDENCE = {
    sign: level
    for level, signs in enumerate(("||", "&&", "== !=", "< <= > >=", "+ -", "* / %"), start=1)
    for sign in signs.split()
}
_OPERATIONS = ("operation", "unary_operation", "binary_operation", "conditional")
_POSTFIXES = ("get_attr", "index", "splat")
_WHOLE_WITH_EXPONENT = re.compile(rb"(?<![\w.])[0-9]+[eE][+-]?[0-9]+\b")


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_hcl.language()))


def _tree(data: bytes) -> Node:
    root = _parser().parse(data).root_node
    if root.has_error:
        # The grammar lacks numbers such as 1e3. Text is read from the real bytes, so any digits can stand in.
        return _parser().parse(_WHOLE_WITH_EXPONENT.sub(lambda match: b"1" * len(match[0]), data)).root_node
    return root


def parse_native(file: File) -> Body | None:
    """None if the file has a syntax error."""
    root = _tree(file.data)
    return None if root.has_error else _Reader(file.data, file).body(root)


def tokens(data: bytes) -> Iterator[tuple[str, int, int]]:
    """Each token's kind, start and end. A whole string or heredoc is one token."""
    stack = [_tree(data)]
    while stack:
        node = stack.pop()
        if node.child_count and node.type not in ("string_lit", "quoted_template", "heredoc_template"):
            stack += reversed(node.children)
        else:
            yield node.type, node.start_byte, node.end_byte


def leaves(data: bytes) -> Iterator[tuple[str, int, int]]:
    """As `tokens`, but also those inside strings. A block's quoted label is of the kind `label`."""
    stack = [_tree(data)]
    while stack:
        node = stack.pop()
        if node.type == "string_lit" and node.parent and node.parent.type == "block":
            yield "label", node.start_byte, node.end_byte
        elif node.child_count and node.type not in ("template_literal", "numeric_lit", "ERROR"):
            stack += reversed(node.children)
        else:
            yield node.type, node.start_byte, node.end_byte


def parse_expression(text: str, file: File | None = None, offset: int = 0) -> Expr:
    """With a file, the text stands in it at the offset, and spans point there."""
    data = f"x = {text}\n".encode(errors="replace")
    root = _tree(data)
    attributes = {} if root.has_error else _Reader(data, file, offset - len("x = ")).body(root).attributes
    return attributes["x"].expr if len(attributes) == 1 else Unread(None, ())


def parse_template(text: str) -> Expr:
    """Text with interpolations that stands between no quotes, with no spans."""
    data = f"x = <<TFGUARD_END\n{text}\nTFGUARD_END\n".encode(errors="replace")
    node = _tree(data)
    if node.has_error or "TFGUARD_END" in text:
        return Unread(None, ())
    while node.type != "heredoc_template":
        node = _children(node)[-1]
    return Template(None, _Reader(data, None).template(node).parts(without_last_line_end=True))


def _children(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if (child.type in types if types else child.type != "comment")]


def _operands_and_signs(node: Node) -> deque[Node]:
    """The grammar groups operators wrongly, so an expression is laid out flat, and grouped again."""
    flat: deque[Node] = deque()
    stack = _children(node)[::-1]
    while stack:
        current = stack.pop()
        if current.type == "conditional":
            for part in reversed(_children(current)):
                stack += _children(part)[::-1] if part.type == "expression" else [part]
        elif current.type in _OPERATIONS:
            stack += _children(current)[::-1]
        else:
            flat.append(current)
    return flat


class _Reader:
    """Converts the nodes of one file's tree."""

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

    def template(self, node: Node) -> TemplateReader:
        return TemplateReader(self._data, node, self._expression, self._between)

    def _expression(self, node: Node) -> Expr:
        return self._conditional(_operands_and_signs(node))

    def _expressions(self, node: Node) -> tuple[Expr, ...]:
        return tuple(map(self._expression, _children(node, "expression")))

    def _conditional(self, nodes: deque[Node]) -> Expr:
        condition = self._operation(nodes, 1)
        if not nodes or nodes[0].type != "?":
            return condition
        nodes.popleft()
        yes = self._conditional(nodes)
        nodes.popleft()
        no = self._conditional(nodes)
        return Call(_across(condition.span, no.span), "?", (condition, yes, no))

    def _operation(self, nodes: deque[Node], lowest: int) -> Expr:
        left = self._operand(nodes)
        while nodes and _PRECEDENCE.get(nodes[0].type, 0) >= lowest:
            sign = nodes.popleft().type
            right = self._operation(nodes, _PRECEDENCE[sign] + 1)
            left = Call(_across(left.span, right.span), sign, (left, right))
        return left

    def _operand(self, nodes: deque[Node]) -> Expr:
        first = nodes.popleft()
        if first.type in ("-", "!"):
            inner = self._operand(nodes)
            return Call(_across(self._span(first), inner.span), "negate" if first.type == "-" else "!", (inner,))
        if first.type == "(":
            inner = self._expression(nodes.popleft())
            expr: Expr = Call(self._span(first, nodes.popleft()), "()", (inner,))
        else:
            expr = self._head(first)
        steps: deque[Node] = deque()
        while nodes and nodes[0].type in _POSTFIXES:
            node = nodes.popleft()
            steps += _children(node.children[0]) if node.type == "splat" else [node]
        while steps:
            if steps[0].type in _POSTFIXES:
                step = steps.popleft()
                expr = Access(self._span(first, step), expr, self._key(step))
            else:
                keys, last = self._splat(steps)
                expr = Splat(self._span(first, last), expr, keys)
        return expr

    def _splat(self, steps: deque[Node]) -> tuple[tuple[Expr, ...], Node]:
        """The keys that apply to each element, and the last node of them. `[*]` takes all; `.*` stops at a bracket."""
        last = steps.popleft()
        takes_all, keys = last.type == "[*]", list[Expr]()
        while steps and (takes_all or self._text(steps[0]).startswith(".")):
            if steps[0].type in _POSTFIXES:
                last = steps.popleft()
                keys.append(self._key(last))
            else:
                inner, last = self._splat(steps)
                keys.append(Each(None, inner) if not steps else Unread(None, inner))
        return tuple(keys), last

    def _key(self, step: Node) -> Expr:
        inner = _children(step)[-1]
        if inner.type == "new_index":
            return self._expressions(inner)[0]
        text = self._text(inner)
        return Literal(None, int(text.lstrip(". ")) if inner.type == "legacy_index" else text)

    def _head(self, node: Node) -> Expr:
        span, children = self._span(node), _children(node)
        match node.type:
            case "literal_value" | "template_expr" | "collection_value" | "for_expr":
                return self._head(children[0])
            case "variable_expr":
                return Name(span, self._text(node))
            case "numeric_lit" if not self._text(node).startswith("0x"):
                text = self._text(node)
                return Literal(span, int(Decimal(text)) if text.isdigit() else Decimal(text))
            case "bool_lit" | "null_lit":
                return Literal(span, {"true": True, "false": False}.get(self._text(node)))
            case "string_lit" | "quoted_template" | "heredoc_template":
                return Template(span, self.template(node).parts(), heredoc=node.type == "heredoc_template")
            case "tuple":
                return Tuple(span, self._expressions(node))
            case "object":
                pairs = map(self._expressions, _children(node, "object_elem"))
                return Object(span, tuple((_object_key(key), value) for key, value in pairs))
            case "function_call":
                lists = _children(node, "function_arguments")
                arguments = self._expressions(lists[0]) if lists else ()
                return Call(span, self._text(children[0]), arguments, bool(lists and _children(lists[0], "ellipsis")))
            case "for_tuple_expr" | "for_object_expr":
                return self._for(node)
        return Unread(span, tuple(self._outermost(node)))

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


def _across(first: Span | None, last: Span | None) -> Span | None:
    return Span(first.file, first.start, last.end) if first and last else None


def _object_key(key: Expr) -> Expr:
    """A bare word stands for itself, `null` too."""
    if isinstance(key, Name):
        return Literal(key.span, key.name)
    return Literal(key.span, "null") if isinstance(key, Literal) and key.value is None else key

"""Where new text goes in a block or a list so that it looks written by hand, and how old text comes out."""

import re
from collections.abc import Iterator, Sequence

from tfguard.fixes.edit.operations import Splice
from tfguard.hcl.plan_summary import META_ARGUMENTS
from tfguard.hcl.syntax import Attribute, Block, Expr, Object, Span, elements

_REST_OF_LINE = re.compile(rb"[ \t]*(?:/\*(?s:.*?)\*/[ \t]*)*,?[ \t]*(?:(?:#|//)[^\r\n]*)?(?=\r?\n|\Z)")
_COMMA = re.compile(rb"[ \t]*(?:/\*(?s:.*?)\*/[ \t]*)*,")


def indent_at(span: Span) -> str:
    data = span.file.data
    line = data[data.rfind(b"\n", 0, span.start) + 1 : span.start]
    return line[: len(line) - len(line.lstrip(b" \t"))].decode()


def insert(span: Span, position: int, text: str) -> Splice:
    return Splice(Span(span.file, position, position), text)


def add_to_block(
    block: Block, arguments: Sequence[tuple[str, str]], lifecycle: Sequence[tuple[str, str]]
) -> Iterator[Splice]:
    """New arguments, and a new lifecycle block with those arguments if there are any."""
    assert block.span and block.braces
    braces, outer = block.braces, indent_at(block.span)
    spans = [*(item.span for item in block.body.attributes.values()), *(item.span for item in block.body.blocks)]
    members = sorted((span for span in spans if span and _inside(span, braces)), key=lambda span: span.start)
    if braces.file.is_json:
        added = [f'"{name}": {text}' for name, text in arguments]
        if lifecycle:
            added.append('"lifecycle": {' + ", ".join(f'"{name}": {text}' for name, text in lifecycle) + "}")
        # A "//" comment is no member, so the first place is the only one known to be next to none.
        yield from (
            _append(braces, members, added)
            if members or "//" not in braces.text
            else [insert(braces, braces.start + 1, ", ".join(added) + ",")]
        )
        return

    spread = "\n" in braces.text and not (members and _on_one_line(braces, braces.start, members[0].start))
    inner = indent_at(members[0]) if members and spread else outer + "  "
    step = inner.removeprefix(outer) or "  "
    new_arguments = "".join(f"\n{inner}{name} = {text}" for name, text in arguments)
    new_block = "".join(f"\n{inner}{step}{name} = {text}" for name, text in lifecycle)
    if new_block:
        blank_line = "\n" if members or arguments else ""
        new_block = f"{blank_line}\n{inner}lifecycle {{{new_block}\n{inner}}}"

    data = braces.file.data
    last = braces.start + len(data[braces.start : braces.end - 1].rstrip())
    if not spread:
        first = braces.end - len(data[braces.start + 1 : braces.end].lstrip())
        if first < last:
            yield Splice(Span(braces.file, braces.start + 1, first), f"\n{inner}")
        yield Splice(Span(braces.file, last, braces.end - 1), f"{new_arguments}{new_block}\n{outer}")
        return
    plain = [
        item.span
        for item in block.body.attributes.values()
        if item.span in members and item.span and item.name not in META_ARGUMENTS
    ]
    leading = [
        item.span for item in block.body.attributes.values() if item.span in members and item.name != "depends_on"
    ]
    anchor = max((span.end for span in plain or leading if span), default=braces.start + 1)
    yield insert(braces, _end_of_line(braces, anchor), new_arguments)
    yield insert(braces, _end_of_line(braces, last), new_block)


def add_items(container: Expr, texts: Sequence[str]) -> Iterator[Splice]:
    assert container.span
    pairs = container.items if isinstance(container, Object) else [(item, item) for item in elements(container)]
    spans = [
        Span(first.span.file, first.span.start, last.span.end) for first, last in pairs if first.span and last.span
    ]
    return _append(container.span, spans, texts)


def remove_items(attribute: Attribute, removed: Sequence[Expr]) -> Iterator[Splice]:
    items = [item.span for item in elements(attribute.expr) if item.span]
    gone = {item.span for item in removed}
    if attribute.span and not attribute.span.file.is_json and len(gone) == len(items):
        yield remove_line(attribute.span)
        return
    last_kept = max((number for number, item in enumerate(items) if item not in gone), default=-1)
    for number, item in enumerate(items):
        if item not in gone:
            continue
        if _starts_line(item) and _REST_OF_LINE.match(item.file.data, item.end) and not item.file.is_json:
            yield remove_line(item)
        elif number < last_kept:
            yield Splice(Span(item.file, item.start, items[number + 1].start), "")
        else:
            yield Splice(Span(item.file, items[number - 1].end if number else item.start, item.end), "")


def remove_line(span: Span) -> Splice:
    """With its trailing comment, and with a blank line that would be left next to a brace or another blank line."""
    data = span.file.data
    rest = _REST_OF_LINE.match(data, span.end)
    if not (rest and _starts_line(span)):
        return Splice(span, "")
    # The line break before it goes, not the one after it: an addition at the end of this line still stands on its own.
    start, end = _line_break_before(data, span.start), rest.end()
    above = _line_break_before(data, start)
    blank_below = re.compile(rb"\r?\n[ \t]*(?=\r?\n)").match(data, end)
    if not data[above:start].strip() and (blank_below or data[end:].lstrip().startswith(b"}")):
        start = above
    elif blank_below and data[:start].rstrip().endswith(b"{"):
        end = blank_below.end()
    return Splice(Span(span.file, start, end), "")


def _line_break_before(data: bytes, position: int) -> int:
    found = max(data.rfind(b"\n", 0, position), 0)
    return found - (data[found - 1 : found] == b"\r")


def _append(container: Span, items: Sequence[Span], texts: Sequence[str]) -> Iterator[Splice]:
    data, is_json = container.file.data, container.file.is_json
    is_object = data[container.start] == ord("{")
    comma = "," if is_json or not is_object else ""
    if not items:
        if "\n" in container.text and not is_json:
            lines = "".join(f"\n{indent_at(container)}  {text}{comma}" for text in texts)
            yield insert(
                container,
                _end_of_line(container, container.start + len(data[container.start : container.end - 1].rstrip())),
                lines,
            )
        else:
            pad = "" if comma else " "
            yield Splice(Span(container.file, container.start + 1, container.end - 1), pad + ", ".join(texts) + pad)
        return
    last = items[-1]
    rest = _REST_OF_LINE.match(data, last.end)
    if not (rest and _starts_line(last)):
        yield insert(container, last.end, "".join(f", {text}" for text in texts))
        return
    trailing = "," if _COMMA.match(data, last.end) else ""
    if comma and not trailing:
        yield insert(container, last.end, ",")
    separator = comma or trailing
    lines = separator.join(f"\n{indent_at(last)}{text}" for text in texts)
    yield insert(container, rest.end(), lines + trailing)


def _end_of_line(span: Span, position: int) -> int:
    rest = _REST_OF_LINE.match(span.file.data, position)
    return rest.end() if rest else position


def _starts_line(span: Span) -> bool:
    data = span.file.data
    return not data[data.rfind(b"\n", 0, span.start) + 1 : span.start].strip()


def _on_one_line(span: Span, start: int, end: int) -> bool:
    return b"\n" not in span.file.data[start:end]


def _inside(span: Span, braces: Span) -> bool:
    """A block with overrides also has members in other files."""
    return span.file is braces.file and braces.start < span.start < braces.end

"""Puts the items of a written list in another order, or new ones between them."""

import re

from tfguard.fixes.edit.comments import comments_in
from tfguard.fixes.edit.layout import indent_at
from tfguard.fixes.edit.operations import Operations, Splice
from tfguard.hcl.syntax import Span, Tuple

_LINE_END = re.compile(rb"([ \t]*,?)([ \t]*(?:(?:#|//)[^\r\n]*|/\*[^\r\n]*?\*/[ \t]*)?)(?=\r?\n)")


def reordered(written: Tuple, order: list[int]) -> Operations | None:
    """In a list with one item a line, the comments above and after an item go with it.

    None for any other list with comments, as nothing shows which item each is about.
    """
    assert written.span
    items = [item.span for item in written.items if item.span]
    file, moved = written.span.file, [(position, index) for position, index in enumerate(order) if position != index]
    if not (ends := _line_ends(written.span, items)):
        if comments_in(written.span):
            return None
        return tuple(Splice(items[position], items[index].text) for position, index in moved)
    return tuple(
        Splice(
            Span(file, ends[position].end(), ends[position + 1].end()),
            Span(file, ends[index].end(), items[index].end).text
            + (ends[position + 1][1] + ends[index + 1][2]).decode(errors="replace"),
        )
        for position, index in moved
    )


def inserted(written: Tuple, texts: dict[int, str]) -> Operations:
    """`texts` are by the index that each is to have. None is to be the last."""
    assert written.span
    items = [item.span for item in written.items if item.span]
    ends, splices = _line_ends(written.span, items), []
    for count, (index, text) in enumerate(sorted(texts.items())):
        following = items[index - count]
        position = ends[index - count].end() if ends else following.start
        added = f"\n{indent_at(following)}{text}," if ends else f"{text}, "
        splices.append(Splice(Span(following.file, position, position), added))
    return tuple(splices)


def _line_ends(whole: Span, items: list[Span]) -> list[re.Match[bytes]]:
    """After the opening bracket and after each item. Empty unless each ends its line."""
    found = [_LINE_END.match(whole.file.data, end) for end in (whole.start + 1, *(item.end for item in items))]
    return list(filter(None, found)) if all(found) else []

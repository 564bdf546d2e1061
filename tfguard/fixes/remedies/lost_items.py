"""Compares a list or a map with an earlier version of it, for the items that were taken out."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from tfguard.hcl.syntax import Call, Expr, Object, Span, Text, Tuple, constant


class LostItem(Struct, frozen=True):
    """An element or an entry that the earlier version has, and today's lacks."""

    container: Expr
    """Today's list or map."""
    text: str
    words: frozenset[str]
    """An entry's key, or the texts in an element: what an instance's key may be made of."""
    edited_into: Span | None = None
    """The new element that is this one, edited."""


def lost_items(today: Expr, past: Expr) -> Iterator[LostItem]:
    if isinstance(today, Object) and isinstance(past, Object):
        yield from _lost_entries(today, past)
    elif isinstance(today, Tuple) and isinstance(past, Tuple):
        yield from _lost_elements(today, past)
    elif isinstance(today, Call) and isinstance(past, Call) and today.name == past.name:
        for now, was in zip(today.arguments, past.arguments, strict=False):
            yield from lost_items(now, was)


def text_of(span: Span) -> str:
    """As an operation takes it, with one kind of line break."""
    return span.text.replace("\r\n", "\n")


def _lost_entries(today: Object, past: Object) -> Iterator[LostItem]:
    present = {_name(key): value for key, value in today.items}
    for key, value in past.items:
        if _name(key) in present:
            yield from lost_items(present[_name(key)], value)
        elif key.span and value.span:
            text = text_of(Span(key.span.file, key.span.start, value.span.end))
            yield LostItem(today, text, frozenset({_name(key)}))


def _lost_elements(today: Tuple, past: Tuple) -> Iterator[LostItem]:
    """An object was edited, and not replaced by another, if a new one has an entry that only it had."""
    now, was = ({_plain(item): item for item in side.items} for side in (today, past))
    counts = Counter(entry for item in past.items for entry in _entries(item))
    new = {entry: item for text, item in now.items() if text not in was for entry in _entries(item)}
    for text, item in was.items():
        if text in now or not item.span:
            continue
        edited = next((new[entry] for entry in _entries(item) if counts[entry] == 1 and entry in new), None)
        if edited:
            yield from lost_items(edited, item)
            yield LostItem(today, text_of(item.span), _texts(item) - _texts(edited), edited.span)
        else:
            yield LostItem(today, text_of(item.span), _texts(item))


def _texts(expr: Expr) -> frozenset[str]:
    return frozenset(node.value for node in expr.walk() if isinstance(node, Text))


def _entries(expr: Expr) -> list[tuple[str, str]]:
    return [(_name(key), _plain(value)) for key, value in expr.items] if isinstance(expr, Object) else []


def _name(key: Expr) -> str:
    return _plain(key) if constant(key) is None else str(constant(key))


def _plain(expr: Expr) -> str:
    return " ".join(expr.span.text.split()) if expr.span else ""

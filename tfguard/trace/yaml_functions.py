"""`yamldecode` and `yamlencode`. A library reads the structure; what a scalar means is Terraform's own rule."""

import re
from collections.abc import Iterator
from typing import Any

from tfguard.trace import numbers
from tfguard.trace.conversion import text
from tfguard.trace.typed_values import Container, Mapping, Null, Sequence, Typed, normal_text
from tfguard.trace.types import Inexact

_WORDS: dict[str, Typed] = {
    spelling: value
    for words, value in (("y yes on true", True), ("n no off false", False), ("null ~", Null()))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_OTHER_NUMBER_OR_DATE = re.compile(r"[-+]?(0[xob]\w+|[0-9_]*\.?[0-9_]*([eE][-+]?[0-9]+)?|\.(inf|nan))|\d{4}-\d.*", re.I)
_LINE_WIDTH = 80


def yamldecode(source: str) -> Typed:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        events = list(YAML(typ="base", pure=True).parse(source))
    except YAMLError:
        raise Inexact from None  # The two parsers do not refuse quite the same texts.
    if sum(_kind(event) == "DocumentStart" for event in events) != 1:
        raise Inexact
    rest = iter(events[2:])
    return _node(next(rest), rest, {})


def _kind(event: Any) -> str:
    return type(event).__name__.removesuffix("Event")


def _node(event: Any, rest: Iterator[Any], anchors: dict[str, Typed]) -> Typed:
    if _kind(event) == "Alias":
        return anchors[event.anchor]
    if event.tag:
        raise Inexact
    if _kind(event) == "Scalar":
        value = normal_text(event.value) if event.style else _scalar(event.value)
    else:
        items = []
        while not _kind(inner := next(rest)).endswith("End"):
            items.append(_node(inner, rest, anchors))
        value = Sequence(items) if _kind(event) == "SequenceStart" else _entries(items)
    anchors[event.anchor] = value
    return value


def _entries(items: list[Typed]) -> Mapping:
    entries: dict[str, Typed] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if isinstance(key, Container | Null) or (key == "<<" and not isinstance(value, Mapping)):
            raise Inexact
        entries |= value if key == "<<" else {text(key): value}
    return Mapping(entries)


def _scalar(word: str) -> Typed:
    if not word:
        return Null()
    if word in _WORDS:
        return _WORDS[word]
    if _DECIMAL.fullmatch(word):
        return numbers.parse(word)
    if _OTHER_NUMBER_OR_DATE.fullmatch(word):
        raise Inexact
    return normal_text(word)


def yamlencode(value: Typed) -> str:
    lines = list(_lines(value, 0, 0))
    ends_open = not isinstance(value, Container | str)
    return "\n".join([*lines, "..."] if ends_open else lines) + "\n"


def _lines(value: Typed, indent: int, column: int) -> Iterator[str]:
    """The first line goes on from `column`; the others have their own indentation."""
    if isinstance(value, Mapping) and value:
        for position, (key, item) in enumerate(value.items()):
            yield from _entry(" " * indent if position else "", key, item, indent)
    elif isinstance(value, Sequence) and value:
        for position, item in enumerate(value):
            first, *rest = _lines(item, indent + 2, indent + 2)
            yield from (f"{' ' * indent if position else ''}- {first}", *rest)
    elif isinstance(value, Container):
        yield "{}" if isinstance(value, Mapping) else "[]"
    elif isinstance(value, str):
        yield from _string(value, indent or 2, column)
    else:
        yield "null" if isinstance(value, Null) else text(value)


def _entry(margin: str, key: str, item: Typed, indent: int) -> Iterator[str]:
    if len(key.encode()) > 100 or "\n" in key:
        raise Inexact
    label = f"{_quoted(key)}:"
    if isinstance(item, Mapping | Sequence) and item:
        inner = indent + 2 if isinstance(item, Mapping) else indent
        first, *rest = _lines(item, inner, inner)
        yield from (margin + label, " " * inner + first, *rest)
    else:
        first, *rest = _lines(item, indent + 2, indent + len(label) + 1)
        yield from (f"{margin}{label} {first}", *rest)


def _string(string: str, indent: int, column: int) -> Iterator[str]:
    if "\n" not in string:
        yield from _folded(_quoted(string), indent, column)
        return
    _check_printable(string.replace("\n", ""))
    if string.startswith((" ", "\n")) or string.endswith((" ", "\n\n")) or " \n" in string:
        raise Inexact
    yield "|" if string.endswith("\n") else "|-"
    yield from (line and " " * indent + line for line in string.removesuffix("\n").split("\n"))


def _folded(quoted: str, indent: int, column: int) -> Iterator[str]:
    """A quoted string goes on in a new line at the first space past the width."""
    if column + len(quoted) > _LINE_WIDTH and ("  " in quoted or quoted.startswith('" ') or quoted.endswith(' "')):
        raise Inexact
    line, *words = quoted.split(" ")
    for word in words:
        if column + len(line) > _LINE_WIDTH:
            yield line
            line, column = " " * indent + word, 0
        else:
            line += f" {word}"
    yield line


def _quoted(string: str) -> str:
    _check_printable(string)
    return '"' + string.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _check_printable(string: str) -> None:
    if not string.isprintable() or max(string, default="") > "\uffff":
        raise Inexact

"""Regular expressions as Terraform runs them: RE2's syntax, with Go's rules for repeated matches."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tfguard.trace.typed_values import Mapping, Null, Sequence, Typed, normal_text, type_of
from tfguard.trace.types import STRING, Inexact, Invalid

_GROUP_REFERENCE = re.compile(r"\$(?:(\$)|(\w+)|\{(\w+)\})")


def matches(pattern: str, string: str) -> Iterator[Any]:
    """Over the string's UTF-8 bytes. An empty match right after another match does not count."""
    compiled, data = _compile(pattern), string.encode()
    position, last_end = 0, -1
    while position <= len(data) and (match := compiled.search(data, position)):
        inside_character = match.start() < len(data) and data[match.start()] & 0xC0 == 0x80
        if match.end() > last_end and not inside_character:
            yield match
        last_end = match.end()
        position = match.end() if match.end() > match.start() else match.end() + 1


def replace(pattern: str, string: str, substitute: str) -> str:
    data, pieces, position = string.encode(), [], 0
    for match in matches(pattern, string):
        pieces += [data[position : match.start()].decode(), _expand(match, substitute)]
        position = match.end()
    return "".join(pieces) + data[position:].decode()


def regex(pattern: str, string: str) -> Typed:
    match = next(matches(pattern, string), None)
    if match is None:
        raise Invalid
    return _result(pattern, [match[number] for number in range(match.re.groups + 1)])


def regexall(pattern: str, string: str) -> Sequence:
    numbers = range(_compile(pattern).groups + 1)
    element = type_of(_result(pattern, [b""] * len(numbers)))
    results = (_result(pattern, [match[number] for number in numbers]) for match in matches(pattern, string))
    return Sequence(results, "list", element)


def _result(pattern: str, groups: list[bytes | None]) -> Typed:
    texts = [Null(STRING) if group is None else normal_text(group.decode()) for group in groups]
    names = _compile(pattern).groupindex
    if not names:
        return Sequence(texts[1:]) if texts[1:] else texts[0]
    if len(names) != len(texts) - 1:
        raise Invalid
    return Mapping({name.decode(): texts[number] for name, number in names.items()})


def _expand(match: Any, substitute: str) -> str:
    def group(reference: re.Match[str]) -> str:
        if reference[1]:
            return "$"
        name = reference[2] or reference[3]
        number = int(name) if re.fullmatch("0|[1-9][0-9]*", name) else match.re.groupindex.get(name.encode())
        return "" if number is None or number > match.re.groups else (match[number] or b"").decode()

    return _GROUP_REFERENCE.sub(group, substitute)


@lru_cache(maxsize=256)
def _compile(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(), options)
    except re2.error:
        raise Inexact from None  # Go accepts a few patterns that RE2 does not.

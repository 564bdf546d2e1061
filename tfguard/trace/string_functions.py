"""Terraform's string and path functions, where they differ from Python's."""

import posixpath

from tfguard.hcl.syntax import WHITE_SPACE
from tfguard.trace import regular_expressions
from tfguard.trace.conversion import text
from tfguard.trace.numbers import Number, whole
from tfguard.trace.typed_values import Sequence, strings
from tfguard.trace.types import Inexact, Invalid


def characters(string: str) -> list[str]:
    """What Terraform counts as characters: grapheme clusters."""
    if string.isascii() and "\r\n" not in string:
        return list(string)
    import regex

    return list(regex.findall(r"\X", string))


def upper(string: str) -> str:
    """Go maps one letter to one letter, so `ß` stays."""
    if string.isascii():
        return string.upper()
    return "".join(letter.upper() if len(letter.upper()) == 1 else _title_letter(letter) for letter in string)


def lower(string: str) -> str:
    return string.lower() if string.isascii() else "".join(letter.lower()[0] for letter in string)


def title(string: str) -> str:
    return "".join(
        _title_letter(letter) if _separates_words(previous) else letter
        for previous, letter in zip(f" {string}", string, strict=False)
    )


def _title_letter(letter: str) -> str:
    return letter.title() if len(letter.title()) == 1 else letter


def _separates_words(character: str) -> bool:
    return not (character.isalnum() or character == "_") if character.isascii() else character in WHITE_SPACE


def substr(string: str, offset: Number, length: Number) -> str:
    start, count = whole(offset), whole(length)
    rest = characters(string)[start:]
    return "".join(rest if count < 0 or (count == 0 and start < 0) else rest[:count])


def indent(spaces: Number, string: str) -> str:
    if not 0 <= whole(spaces) < 10_000:
        raise Inexact
    return string.replace("\n", "\n" + " " * whole(spaces))


def split(separator: str, string: str) -> Sequence:
    return strings(string.split(separator) if separator else string)


def join(separator: str, *lists: Sequence) -> str:
    if not lists:
        raise Invalid
    return separator.join(text(item) for items in lists for item in items)


def is_pattern(search: str) -> bool:
    return len(search) > 1 and search[0] == search[-1] == "/"


def replace(string: str, search: str, substitute: str) -> str:
    if is_pattern(search):
        return regular_expressions.replace(search[1:-1], string, substitute)
    return string.replace(search, substitute)


def basename(path: str) -> str:
    return (posixpath.basename(path.rstrip("/")) or "/") if path else "."


def dirname(path: str) -> str:
    return clean_path(path[: path.rfind("/") + 1])


def clean_path(path: str) -> str:
    return posixpath.normpath(path).replace("//", "/")

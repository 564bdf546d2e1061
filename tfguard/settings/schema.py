"""What each block may say. A mistake is named with its file, its line and the nearest valid name."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from msgspec import Struct

from tfguard.plan.quoting import quote
from tfguard.settings.parse import Block, mistake

IGNORABLE = ("case", "whitespace", "order", "trailing_slash", "trailing_dot", "json_layout")

_NAME = r"[^\W\d][\w-]*"
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_LITERAL = r'"(?:[^"\\$%\x00-\x1f]|\\["\\]|[$%](?!\{))*"'
_KEY = rf"(?:\[(?:\d+|{_STRING})\])?"
_CALL = rf"module\.{_NAME}{_KEY}"
_EXACT_ADDRESS = rf"(?:{_CALL}\.)*(?:{_CALL}|{_NAME}\.{_NAME}{_KEY})"
# A wildcard may also stand for the end of a key, so a pattern's last quote can be open.
_WILD = rf'(?=.*\*)(?:[\w.*\[\]-]|{_STRING})+(?:"[^"]*\*)?'


def nearest(word: str, valid: Iterable[str]) -> str:
    names = sorted(valid)
    close = get_close_matches(word.lower(), names, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Valid names: {', '.join(names)}."


def _shaped(pattern: str, expected: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"{quote(text)} is not {expected}")
        return text

    return check


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be empty")
    return text.strip()


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError(f'{quote(text)} is not a date such as "2027-06-30"') from None


def _ignorable(word: str) -> str:
    if word not in IGNORABLE:
        raise ValueError(f"{quote(word)} is nothing that can be ignored. {nearest(word, IGNORABLE)}")
    return word


_address = _shaped(
    f"{_EXACT_ADDRESS}|{_WILD}", 'an address such as "module.db.aws_db_instance.main", with * as the only wildcard'
)
_type = _shaped(r"[\w*-]+", 'a resource type such as "acme_route", with * as the only wildcard')
_traversal = _shaped(rf"{_NAME}(?:\.{_NAME}|\.\d+|\[\d+\]|\[{_LITERAL}\])*", 'an attribute such as "disk[0].size"')
_path = _shaped(rf"[\w*][\w*-]*(?:\.[\w*-]+|\[(?:\d+|\*|{_STRING})\])*", 'an attribute such as "disk[*].size"')
_pin = _shaped(r"(?:sha256|scrypt):[0-9a-f]{32}", "a pin as `tfguard allow` writes it")
_object = _shaped(r"[0-9a-f]{16}(?: \S+)*", "an object's digest as `tfguard allow` writes it")


class Argument(Struct, frozen=True):
    """What one argument of a block may be."""

    read: Callable[[str], object]
    """Checks one text, and raises ValueError with what is wrong."""
    is_list: bool = False
    required: bool = False


_REASON = {"reason": Argument(_filled, required=True)}
_LIMITS = {"stacks": Argument(_filled, is_list=True), "workspaces": Argument(_filled, is_list=True)}
_ONE_OFF = {"object": Argument(_object), "state": Argument(_filled), "replaced_by": Argument(_address)}

_LABELS = {
    "protect": _address,
    "allow": _address,
    "disposable": _type,
    "equivalent": _type,
    "ignore_changes": _address,
}
_ARGUMENTS: dict[str, dict[str, Argument]] = {
    "protect": _REASON,
    "allow": {
        **_REASON,
        "attributes": Argument(_path, is_list=True),
        "expires": Argument(_day),
        "pin": Argument(_pin),
        **_ONE_OFF,
    },
    "disposable": _REASON,
    "equivalent": {
        "attribute": Argument(_path, required=True),
        "ignoring": Argument(_ignorable, is_list=True, required=True),
        "reason": Argument(_filled),
    },
    "ignore_changes": {"attributes": Argument(_traversal, is_list=True, required=True), **_REASON},
    "provider_warnings": {"types": Argument(_type, is_list=True, required=True)},
}


def validate(file: Path, block: Block) -> dict[str, Any]:
    """The values of the arguments that the block sets."""
    if block.kind not in _ARGUMENTS:
        raise mistake(file, block.line, f"unknown block {quote(block.kind)}. {nearest(block.kind, _ARGUMENTS)}")
    _check_label(file, block)
    arguments = _ARGUMENTS[block.kind] | _LIMITS
    values = {}
    # A misspelled name also leaves the right one missing, so names that are written come first.
    for name, value in block.values.items():
        if name not in arguments:
            problem = f"{block.kind} has no argument {quote(name)}. {nearest(name, arguments)}"
            raise mistake(file, block.lines[name], problem)
        try:
            values[name] = _read(arguments[name], value)
        except ValueError as error:
            raise mistake(file, block.lines[name], f"{name}: {error}") from None
    for name, argument in arguments.items():
        if argument.required and name not in values:
            raise mistake(file, block.line, f"{block.kind} needs the argument {quote(name)}")
        if name in _ONE_OFF and name in values and "pin" not in values:
            raise mistake(file, block.line, f"allow: {name} belongs to a one-off allow, and this one has no pin")
    if "pin" in values and "attributes" in values:
        raise mistake(file, block.line, "allow: a pin already names the change, so leave out attributes")
    return values


def _check_label(file: Path, block: Block) -> None:
    check = _LABELS.get(block.kind)
    if len(block.labels) != (1 if check else 0):
        wanted = r"one label; write a quote inside it as \"" if check else "no label"
        raise mistake(file, block.line, f"{block.kind} takes {wanted}")
    try:
        if check:
            check(block.labels[0])
    except ValueError as error:
        raise mistake(file, block.line, str(error)) from None


def _read(argument: Argument, value: str | list[str]) -> object:
    if isinstance(value, str):
        if argument.is_list:
            raise ValueError('it must be a list, such as ["a"]')
        return argument.read(value)
    if not argument.is_list:
        raise ValueError("it must be text in quotes, not a list")
    if not value:
        raise ValueError("it must list at least one entry")
    return tuple(map(argument.read, value))

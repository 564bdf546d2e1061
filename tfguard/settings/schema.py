"""What each block may say. A mistake is named with its file, its line and the nearest valid name."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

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


def _day(value: object) -> date:
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise ValueError(f'{quote(str(value))} is not a date such as "2027-06-30"') from None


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

Text = Annotated[str, AfterValidator(_filled)]
AttributePattern = Annotated[str, AfterValidator(_path)]
Patterns = Annotated[tuple[Text, ...], Field(min_length=1)]


class Scoped(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    label: ClassVar[Callable[[str], str] | None] = None
    stacks: Patterns = ()
    workspaces: Patterns = ()


class ProtectBlock(Scoped):
    label = _address
    reason: Text


class AllowBlock(Scoped):
    label = _address
    reason: Text
    attributes: Annotated[tuple[AttributePattern, ...], Field(min_length=1)] = ()
    expires: Annotated[date, BeforeValidator(_day)] | None = None
    pin: Annotated[str, AfterValidator(_pin)] | None = None
    state: Text | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.pin and self.attributes:
            raise ValueError("a pin already names the change, so leave out attributes")
        if self.state and not self.pin:
            raise ValueError("state belongs to a one-off allow, and this one has no pin")
        return self


class DisposableBlock(Scoped):
    label = _type
    reason: Text


class EquivalentBlock(Scoped):
    label = _type
    attribute: AttributePattern
    ignoring: Annotated[tuple[Annotated[str, AfterValidator(_ignorable)], ...], Field(min_length=1)]
    reason: Text | None = None


class IgnoreChangesBlock(Scoped):
    label = _address
    attributes: Annotated[tuple[Annotated[str, AfterValidator(_traversal)], ...], Field(min_length=1)]
    reason: Text


class ProviderWarningsBlock(Scoped):
    types: Annotated[tuple[Annotated[str, AfterValidator(_type)], ...], Field(min_length=1)]


SCHEMAS: dict[str, type[Scoped]] = {
    "protect": ProtectBlock,
    "allow": AllowBlock,
    "disposable": DisposableBlock,
    "equivalent": EquivalentBlock,
    "ignore_changes": IgnoreChangesBlock,
    "provider_warnings": ProviderWarningsBlock,
}

_PROBLEMS = {
    "tuple_type": 'it must be a list, such as ["a"]',
    "string_type": "it must be text in quotes, not a list",
    "too_short": "it must list at least one entry",
}


def validate(file: Path, block: Block) -> dict[str, Any]:
    """The block's arguments, with defaults for those left out."""
    if block.kind not in SCHEMAS:
        raise mistake(file, block.line, f"unknown block {quote(block.kind)}. {nearest(block.kind, SCHEMAS)}")
    schema = SCHEMAS[block.kind]
    if len(block.labels) != int(schema.label is not None):
        wanted = r"one label; write a quote inside it as \"" if schema.label else "no label"
        raise mistake(file, block.line, f"{block.kind} takes {wanted}")
    try:
        if schema.label:
            schema.label(block.labels[0])
        return dict(schema.model_validate(block.values))
    except ValidationError as invalid:
        # A misspelled name also leaves the right one missing: the misspelling is the news.
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        name = str(error["loc"][0]) if error["loc"] else block.kind
        if error["type"] == "extra_forbidden":
            problem = f"{block.kind} has no argument {quote(name)}. {nearest(name, schema.model_fields)}"
        elif error["type"] == "missing":
            problem = f"{block.kind} needs the argument {quote(name)}"
        else:
            problem = f"{name}: {_PROBLEMS.get(error['type'], error['msg'].removeprefix('Value error, '))}"
        raise mistake(file, block.lines.get(name, block.line), problem) from None
    except ValueError as error:
        raise mistake(file, block.line, str(error)) from None

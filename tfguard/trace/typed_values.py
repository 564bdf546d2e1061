"""Values with Terraform's types. They stay inside this package: `plain` gives the form that plan JSON has."""

import unicodedata
from collections.abc import Hashable, Iterable
from decimal import Decimal
from functools import cached_property
from typing import Any

from msgspec import Struct

from tfguard.plan.values import UNKNOWN, Value
from tfguard.trace import numbers
from tfguard.trace.types import ANY, BOOL, COLLECTIONS, IN_DOUBT, NUMBER, STRING, UNSURE, Inexact, Type

Typed = Any
"""A bool, a number, a str, a Null, a Sequence, a Mapping, UNKNOWN, or a Failure."""


class Null(Struct, frozen=True):
    type: Type = ANY


class Failure(Struct, frozen=True):
    """The result of an expression that has an error. In the branch that a conditional skips, its type still counts."""

    type: Type = ANY


class Container:
    """What sequences and mappings share. One never changes, so whatever is worked out about it is kept."""

    kind: str
    element: Type
    """Of a list, set or map."""

    def parts(self) -> Iterable[Typed]:
        raise NotImplementedError

    @cached_property
    def known(self) -> bool:
        return all(map(wholly_known, self.parts()))

    @cached_property
    def type(self) -> Type:
        if self.kind in COLLECTIONS:
            return Type(self.kind, (self.element,))
        names = tuple(self) if isinstance(self, dict) else ()
        return Type(self.kind, tuple(map(type_of, self.parts())), names)

    @cached_property
    def plain(self) -> Value:
        if isinstance(self, dict):
            return {key: plain(item) for key, item in self.items()}
        return [plain(item) for item in self.parts()]

    @cached_property
    def conversions(self) -> dict[Type, Typed]:
        return {}


class Sequence(Container, list[Typed]):
    """A tuple, a list or a set, or one of them that came from the plan."""

    def __init__(self, items: Iterable[Typed], kind: str = "tuple", element: Type = ANY) -> None:
        list.__init__(self, items)
        self.kind, self.element = kind, element

    def parts(self) -> Iterable[Typed]:
        return self

    @cached_property
    def positions(self) -> dict[Hashable, list[int]]:
        """Where each value stands, by its `content`."""
        found: dict[Hashable, list[int]] = {}
        for position, item in enumerate(self):
            found.setdefault(content(item), []).append(position)
        return found

    @cached_property
    def in_set_order(self) -> bool:
        """Whether a set could have these elements in this order."""
        if not self.known:
            return True
        return len(self.positions) == len(self) and (
            any(isinstance(item, Container | Null) for item in self) or self == sorted(self, key=_set_order)
        )


class Mapping(Container, dict[str, Typed]):
    """An object or a map, or one of them that came from the plan. Its keys are sorted."""

    def __init__(self, entries: dict[str, Typed], kind: str = "object", element: Type = ANY) -> None:
        dict.__init__(self, ((key, entries[key]) for key in sorted(entries)))
        self.kind, self.element = kind, element

    def parts(self) -> Iterable[Typed]:
        return self.values()


def strings(items: Iterable[str]) -> Sequence:
    return Sequence(map(normal_text, items), "list", STRING)


def make_set(items: Iterable[Typed], element: Type) -> Typed:
    """Unknown while it is not known which of the elements are the same, or in which order they come."""
    items = list(items)
    if len(items) < 2:
        return Sequence(items, "set", element)
    if not all(map(wholly_known, items)):
        return UNKNOWN
    distinct = {content(item): item for item in items}
    return Sequence(sorted(distinct.values(), key=_set_order), "set", element)


def normal_text(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def from_plan(value: Value) -> Typed:
    if isinstance(value, list):
        return Sequence(map(from_plan, value), "sequence")
    if isinstance(value, dict):
        return Mapping({key: from_plan(item) for key, item in value.items()}, "mapping")
    if isinstance(value, Decimal):
        return numbers.normal(value)
    return Null(UNSURE) if value is None else value


def plain(value: Typed) -> Value:
    if isinstance(value, Container):
        return value.plain
    if isinstance(value, Null | Failure):
        return None if isinstance(value, Null) else UNKNOWN
    if isinstance(value, numbers.Narrow):
        return Decimal(value)
    return int(value) if isinstance(value, numbers.Wide) else value


def type_of(value: Typed) -> Type:
    if isinstance(value, str):
        return STRING
    if isinstance(value, Container | Null | Failure):
        return value.type
    if value is UNKNOWN:
        return UNSURE
    return BOOL if isinstance(value, bool) else NUMBER


def wholly_known(value: Typed) -> bool:
    return value.known if isinstance(value, Container) else value is not UNKNOWN


def content(value: Typed) -> Hashable:
    """The same for two values that differ at most in the types of their containers and nulls."""
    if isinstance(value, Mapping):
        return frozenset((key, content(item)) for key, item in value.items())
    if isinstance(value, Sequence):
        return tuple(map(content, value))
    if isinstance(value, bool):
        return BOOL, value
    return None if isinstance(value, Null) else value


def equals(left: Typed, right: Typed) -> bool:
    """Terraform's `==`, which converts nothing: a list is never equal to a tuple."""
    if left is UNKNOWN or right is UNKNOWN:
        raise Inexact
    if not (isinstance(left, Container) and isinstance(right, Container)):
        return not isinstance(left, Container) and not isinstance(right, Container) and content(left) == content(right)
    if not (left.known and right.known):
        raise Inexact
    if len(plain(left)) != len(plain(right)) or content(left) != content(right):
        return False
    if left.type.holds(*IN_DOUBT) or right.type.holds(*IN_DOUBT):
        raise Inexact
    return left.type == right.type


def _set_order(value: Typed) -> tuple[int, Typed]:
    if isinstance(value, Null):
        return 3, 0
    if isinstance(value, Container):
        return 2, _sort_text(value)
    return int(isinstance(value, str)), value


def _sort_text(value: Typed) -> str:
    """The text by which Terraform orders the containers in a set."""
    if isinstance(value, Null | bool):
        return "~" if isinstance(value, Null) else "FT"[value]
    if isinstance(value, str):
        if not value.replace("\n", "").isprintable():
            raise Inexact
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    if not isinstance(value, Container):
        return format(float(value), ".10g")
    if value.kind in IN_DOUBT:
        raise Inexact
    if isinstance(value, Mapping) and value.kind == "map":
        return "{" + "".join(f"{_sort_text(key)}:{_sort_text(item)};" for key, item in value.items()) + "}"
    inside = "".join(f"{_sort_text(item)};" for item in value.parts())
    return f"[{inside}]" if value.kind in COLLECTIONS else f"<{inside}>"

"""Converts a value to a type, as Terraform does for a variable, a function's argument or a conditional's result."""

from tfguard.plan.values import UNKNOWN
from tfguard.trace import numbers
from tfguard.trace.typed_values import Container, Failure, Mapping, Null, Sequence, Typed, make_set, type_of
from tfguard.trace.types import (
    ANY,
    BOOL,
    COLLECTIONS,
    MAPPINGS,
    NUMBER,
    PRIMITIVES,
    SEQUENCES,
    STRING,
    UNSURE,
    Inexact,
    Invalid,
    Type,
    unify,
    without_optional,
)

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


def convert(value: Typed, type: Type) -> Typed:
    """The very same object if it has the type already."""
    if isinstance(value, Failure):
        raise Invalid
    if value is UNKNOWN or type.kind == "any" or type_of(value) == type:
        return value
    if isinstance(value, Null):
        return _null(value, type)
    if not isinstance(value, Container):
        return _primitive(value, type)
    if type not in value.conversions:
        value.conversions[type] = _container(value, type)
    return value.conversions[type]


def text(value: Typed) -> str:
    result: str = _required(value, STRING)
    return result


def truth(value: Typed) -> bool:
    result: bool = _required(value, BOOL)
    return result


def number(value: Typed) -> numbers.Number:
    result: numbers.Number = _required(value, NUMBER)
    return result


def _required(value: Typed, type: Type) -> Typed:
    if value is UNKNOWN:
        raise Inexact
    if isinstance(value, Null):
        raise Invalid
    return convert(value, type)


def _null(value: Null, type: Type) -> Null:
    own = value.type
    if own.kind in PRIMITIVES and type != UNSURE:
        if type.kind not in PRIMITIVES or STRING not in (own, type):
            raise Invalid
    elif own.members and type.kind in PRIMITIVES:
        raise Invalid
    elif own not in (ANY, UNSURE) and type.holds("any"):
        return Null(UNSURE)
    return Null(without_optional(type))


def _primitive(value: Typed, type: Type) -> Typed:
    if type == UNSURE:
        return value if isinstance(value, str) else UNKNOWN  # A number or a bool may have become a string.
    if type == STRING:
        return str(value).lower() if isinstance(value, bool) else numbers.numeral(value)
    if isinstance(value, str) and type == NUMBER:
        return numbers.parse(value)
    if isinstance(value, str) and type == BOOL and value in _TRUTHS:
        return _TRUTHS[value]
    raise Invalid


def _container(value: Container, type: Type) -> Typed:
    if type == UNSURE:
        return _in_doubt(value)
    if isinstance(value, Sequence) and type.kind in SEQUENCES:
        return _sequence(value, type)
    if isinstance(value, Mapping) and type.kind in MAPPINGS:
        return _mapping(value, type)
    raise Invalid


def _in_doubt(value: Container) -> Typed:
    """What is left of a value that was converted to a type that is not known."""
    if isinstance(value, Mapping):
        return Mapping({key: convert(item, UNSURE) for key, item in value.items()}, "mapping")
    assert isinstance(value, Sequence)
    if value.kind == "tuple" and value.known and not value.in_set_order:
        return UNKNOWN  # It may have become a set.
    return Sequence((convert(item, UNSURE) for item in value), "list" if value.kind == "list" else "sequence", UNSURE)


def _sequence(value: Sequence, type: Type) -> Typed:
    if type.kind in COLLECTIONS:
        items, element = _elements(value, type.element)
        return make_set(items, element) if type.kind == "set" else Sequence(items, "list", element)
    if type.kind == "sequence" and not value:
        return Sequence((), "sequence")
    if value.kind in COLLECTIONS or len(value) != len(type.members):
        raise Invalid if type.kind == "tuple" else Inexact
    return Sequence(map(convert, value, type.members), type.kind)


def _mapping(value: Mapping, type: Type) -> Typed:
    if type.kind == "map":
        items, element = _elements(value, type.element)
        return Mapping(dict(zip(value, items, strict=True)), "map", element)
    if type.kind == "mapping" and not value:
        return Mapping({}, "mapping")
    if not set(type.names) - type.optional <= value.keys():
        raise Invalid
    members = zip(type.names, type.members, strict=True)
    return Mapping({name: convert(value.get(name, Null()), member) for name, member in members}, type.kind)


def _elements(value: Container, wanted: Type) -> tuple[list[Typed], Type]:
    """The parts of a container as the elements of one collection, and their type."""
    items = list(value.parts())
    if value.kind in COLLECTIONS and wanted == ANY:
        return items, value.element
    if not items:
        if value.kind in COLLECTIONS:
            convert(Null(value.element), wanted)
        return [], UNSURE if value.kind in ("sequence", "mapping") and wanted == ANY else without_optional(wanted)
    items = [convert(item, wanted) for item in items]
    if not wanted.holds("any"):
        return items, without_optional(wanted)
    element = unify(map(type_of, items))
    items = [convert(item, element) for item in items]
    if element.holds("any") and len(set(map(type_of, items))) > 1:
        raise Inexact
    return items, element

"""Attribute values, the paths into them, and values that are not known until apply."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum
from typing import Any, Final

Value = Any
"""None, bool, int, Decimal, str, list or dict. A planned value may hold UNKNOWN at any depth."""

Step = str | int
AttributePath = tuple[Step, ...]


class Unknown(Enum):
    UNKNOWN = "(known after apply)"


UNKNOWN: Final = Unknown.UNKNOWN

IDENTIFIER = re.compile(r"[^\W\d][\w-]*")


def with_unknowns(value: Value, mask: Value) -> Value:
    """Merge `after` and `after_unknown`. Plan JSON leaves an unknown key out and writes an unknown element as null."""
    if mask is True:
        return UNKNOWN
    if isinstance(mask, dict) and isinstance(value, dict):
        merged = dict(value)
        for key, inner in mask.items():
            if inner is True or (inner and key in value):
                merged[key] = with_unknowns(value.get(key), inner)
        return merged
    if isinstance(mask, list) and isinstance(value, list) and len(mask) == len(value):
        return [with_unknowns(item, inner) for item, inner in zip(value, mask, strict=True)]
    return UNKNOWN if any_marked(mask) else value


def any_marked(mask: Value) -> bool:
    if isinstance(mask, dict):
        return any(map(any_marked, mask.values()))
    if isinstance(mask, list):
        return any(map(any_marked, mask))
    return mask is True


def at(value: Value, path: AttributePath) -> Value:
    """The value at a path: None where there is none, UNKNOWN anywhere inside an unknown value."""
    for step in path:
        if value is UNKNOWN:
            break
        if isinstance(value, dict):
            value = value.get(str(step))
        elif isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value):
            value = value[step]
        else:
            return None
    return value


def parse_dotted(text: str) -> AttributePath:
    """`metadata.0.name`, as tables write a path."""
    return tuple(int(step) if step.isdigit() else step for step in text.split("."))


def is_inside(path: AttributePath, outer: AttributePath) -> bool:
    """Whether the path is the outer one, or leads to a part of it."""
    return path[: len(outer)] == outer


def put(container: Value, path: AttributePath, value: Value) -> Value:
    """A copy of the container with the value at the path."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(step, str):
        return (container or {}) | {step: put((container or {}).get(step), rest, value)}
    items = list(container or [])
    items += [None] * (step + 1 - len(items))
    items[step] = put(items[step], rest, value)
    return items


def leaves(value: Value, path: AttributePath = ()) -> Iterator[tuple[AttributePath, Value]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, (*path, index))
    else:
        yield path, value


def is_known(value: Value) -> bool:
    if isinstance(value, dict):
        return all(map(is_known, value.values()))
    if isinstance(value, list):
        return all(map(is_known, value))
    return value is not UNKNOWN


def is_empty(value: Value) -> bool:
    """Null, or one of the empty values that providers store in its place."""
    return value is None or value in ("", [], {})


def equal(left: Value, right: Value) -> bool:
    """Strict equality: an unknown equals nothing, and true is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(equal(item, right[key]) for key, item in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    return left is not UNKNOWN and isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def is_reordering(left: Value, right: Value) -> bool:
    """Whether two lists hold the same elements, in another order."""
    if not (isinstance(left, list) and isinstance(right, list) and is_known(right)) or equal(left, right):
        return False
    return sorted(map(value_text, left)) == sorted(map(value_text, right))


def path_text(path: AttributePath) -> str:
    """A path as reports print it: `disk[0].source`."""
    return "".join(
        f".{step}" if isinstance(step, str) and IDENTIFIER.fullmatch(step) else f"[{value_text(step)}]" for step in path
    ).removeprefix(".")


def value_text(value: Value) -> str:
    """A value on one line, as JSON, with every digit of its numbers."""
    if value is UNKNOWN:
        return str(UNKNOWN.value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{value_text(key)}: {value_text(value[key])}" for key in sorted(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(value_text, value)) + "]"
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)

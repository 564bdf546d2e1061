"""Reads adjustments.tsv: how an object's own values change what its type's row says is lost."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from msgspec import Struct

from tfguard.plan.values import AttributePath, Value, at, parse_dotted, put, value_text
from tfguard.providers.loss import LossKind
from tfguard.providers.resource_types import row_of

FILE = Path(__file__).with_name("adjustments.tsv")
KEPT = "kept"
"""In place of a loss: Terraform only lets go of the object, which stays in its cloud."""
NOTE = "note"
"""In place of a loss: the loss stays as it is, and its line says more."""

_CONDITION = re.compile(r"(!?)([\w.*]+)(?:=(.+)|(\?))?")


class Condition(Struct, frozen=True):
    """`path` is set; `path=REGEX` matches as a whole; `path?` is in the schema. A leading `!` negates it."""

    negated: bool
    path: AttributePath
    """A `*` stands for any element of a list."""
    pattern: str | None
    exists: bool

    def holds(self, values: Value) -> bool:
        in_schema = isinstance(values, dict) and self.path[0] in values
        if self.exists or not (in_schema or self.pattern):
            found = in_schema
        elif self.pattern:
            texts = (value if isinstance(value, str) else value_text(value) for value in _reached(values, self.path))
            found = any(re.fullmatch(self.pattern, text) for text in texts)
        else:
            found = any(_reached(values, self.path))
        return found != self.negated


class Adjustment(Struct, frozen=True):
    """One line of the table."""

    types: tuple[str, ...]
    """Names or patterns. `unknown:*_disk` takes in only types whose row gives that loss, or that have none."""
    conditions: tuple[Condition, ...]
    loss: str
    """A kind of loss, KEPT or NOTE."""
    what: str
    """Completes "loses …". For `nothing` and KEPT it says why; for NOTE it is added to the line."""

    def fits(self, values: Value) -> bool:
        """Where a condition asks for an element of a list, the others on that list are about the same element."""
        path = next((item.path for item in self.conditions if "*" in item.path and not item.negated), None)
        views = [values]
        if path:
            outer = path[: path.index("*")]
            views = [put(values, outer, [element]) for element in _reached(values, (*outer, "*"))]
        return any(all(condition.holds(view) for condition in self.conditions) for view in views)

    def names(self, type: str) -> bool:
        row = row_of(type)
        with_loss = f"{row.loss if row else LossKind.UNKNOWN}:{type}"
        patterns = (name for name in self.types if "*" in name or ":" in name)
        return type in self.types or any(_is_like(with_loss if ":" in name else type, name) for name in patterns)


def adjustments_for(type: str, values: Value) -> list[Adjustment]:
    """Those whose conditions all hold for the stored object, in the table's order."""
    return [item for item in _of_type(type) if item.fits(values)]


@cache
def all_adjustments() -> list[Adjustment]:
    lines = (line.split("\t") for line in FILE.read_text(encoding="utf-8").splitlines()[1:])
    return [
        Adjustment(tuple(types.split()), tuple(map(_condition, when.split())), loss, what)
        for types, when, loss, what in lines
    ]


@cache
def _of_type(type: str) -> list[Adjustment]:
    return [adjustment for adjustment in all_adjustments() if adjustment.names(type)]


def _is_like(name: str, pattern: str) -> bool:
    """Most patterns are for other types, which their start shows. Compiling each would slow every run."""
    return name.startswith(pattern.partition("*")[0]) and fnmatchcase(name, pattern)


def _condition(text: str) -> Condition:
    parts = _CONDITION.fullmatch(text)
    if not parts:
        raise ValueError(f"{FILE.name}: {text!r} is not a condition")
    return Condition(bool(parts[1]), parse_dotted(parts[2]), parts[3], bool(parts[4]))


def _reached(value: Value, path: AttributePath) -> Iterator[Value]:
    if not path:
        yield value
    elif path[0] != "*":
        yield from _reached(at(value, path[:1]), path[1:])
    elif isinstance(value, list):
        for item in value:
            yield from _reached(item, path[1:])

"""The user's HCL as plain values that remember their bytes. Both the native and the JSON form become these."""

import bisect
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal as OneOf

from msgspec import Struct

from tfguard.plan.values import Value

WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
"""As Go has it."""


class File(Struct, frozen=True, eq=False, dict=True):
    path: Path
    """Where Terraform reads it."""
    data: bytes
    home: Path | None
    """Where the user edits it: the same file, except under Terragrunt. None for a downloaded module's."""

    @property
    def is_json(self) -> bool:
        return self.path.suffix == ".json"

    @cached_property
    def line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer(b"\n", self.data)]


class Span(Struct, frozen=True):
    file: File
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.file.data[self.start : self.end].decode(errors="replace")

    @property
    def line(self) -> int:
        return bisect.bisect_left(self.file.line_ends, self.start) + 1


class Expr(Struct, frozen=True, eq=False, dict=True):
    span: Span | None
    """None when the expression is known only from plan JSON, or sits in a JSON string with escapes."""

    def children(self) -> tuple["Expr", ...]:
        return ()

    def walk(self) -> Iterator["Expr"]:
        yield self
        for child in self.children():
            yield from child.walk()

    @cached_property
    def names(self) -> frozenset[str]:
        """The names that it reads from outside itself, such as `var` and `each`."""
        if isinstance(self, Name):
            return frozenset({self.name})
        if isinstance(self, For):
            return self.collection.names.union(*(child.names - self.variables for child in self.children()[1:]))
        return frozenset().union(*(child.names for child in self.children()))


class Literal(Expr, frozen=True):
    """A number, a bool, null, or a bare word such as a key."""

    value: Value


class Text(Expr, frozen=True):
    """A run of literal text inside a string. In a heredoc it never spans lines."""

    value: str
    style: OneOf["quoted", "heredoc", "json"]


class Template(Expr, frozen=True):
    """Every string."""

    parts: tuple[Expr, ...]
    heredoc: bool = False

    def children(self) -> tuple[Expr, ...]:
        return self.parts


class Tuple(Expr, frozen=True):
    items: tuple[Expr, ...]

    def children(self) -> tuple[Expr, ...]:
        return self.items


class Object(Expr, frozen=True):
    items: tuple[tuple[Expr, Expr], ...]

    def children(self) -> tuple[Expr, ...]:
        return tuple(part for item in self.items for part in item)


class Name(Expr, frozen=True):
    name: str


class Access(Expr, frozen=True):
    """`target.key` or `target[key]`."""

    target: Expr
    key: Expr

    def children(self) -> tuple[Expr, ...]:
        return self.target, self.key


class Splat(Expr, frozen=True):
    target: Expr
    keys: tuple[Expr, ...]

    def children(self) -> tuple[Expr, ...]:
        return self.target, *self.keys


class Each(Expr, frozen=True):
    """A further splat, as the last of a splat's keys."""

    keys: tuple[Expr, ...]

    def children(self) -> tuple[Expr, ...]:
        return self.keys


class Call(Expr, frozen=True):
    """A function; or an operator, by its sign; or `?` for a conditional; or `()` for parentheses."""

    name: str
    arguments: tuple[Expr, ...]
    expands: bool = False

    def children(self) -> tuple[Expr, ...]:
        return self.arguments


class For(Expr, frozen=True):
    key_name: str | None
    value_name: str
    collection: Expr
    key: Expr | None
    """None when it builds a list."""
    value: Expr
    condition: Expr | None
    groups: bool

    @property
    def variables(self) -> frozenset[str]:
        return frozenset({self.key_name or self.value_name, self.value_name})

    def children(self) -> tuple[Expr, ...]:
        return tuple(part for part in (self.collection, self.key, self.value, self.condition) if part)


class Unread(Expr, frozen=True):
    """An expression of which only the references are known."""

    inputs: tuple[Expr, ...]

    def children(self) -> tuple[Expr, ...]:
        return self.inputs


class Attribute(Struct, frozen=True, eq=False, dict=True):
    name: str
    span: Span | None
    read: Callable[[], Expr]

    @cached_property
    def expr(self) -> Expr:
        return self.read()


class Body(Struct, frozen=True):
    attributes: dict[str, Attribute]
    blocks: tuple["Block", ...]
    complete: bool = True
    """False for plan JSON's summary, which leaves out lifecycle and dynamic blocks."""


class Block(Struct, frozen=True, eq=False, dict=True):
    type: str
    labels: tuple[str, ...]
    span: Span | None
    braces: Span | None
    """From the opening brace to the closing one."""
    read: Callable[[], Body]

    @cached_property
    def body(self) -> Body:
        return self.read()

    @property
    def written_type(self) -> str:
        """Its own type; for a dynamic block, the type of the blocks that it makes."""
        return self.labels[0] if self.type == "dynamic" and self.labels else self.type

    def expr(self, name: str) -> Expr | None:
        attribute = self.body.attributes.get(name)
        return attribute.expr if attribute else None

    def nested(self, type: str) -> list["Block"]:
        return [block for block in self.body.blocks if block.type == type]

    def lifecycle(self, name: str) -> Attribute | None:
        return next((block.body.attributes.get(name) for block in self.nested("lifecycle")), None)

    def expressions(self) -> Iterator[Expr]:
        """Of its own attributes and those of every block inside it."""
        yield from (attribute.expr for attribute in self.body.attributes.values())
        for block in self.body.blocks:
            yield from block.expressions()


def constant(expr: Expr | None) -> Value:
    """The value of a literal or of a string with no interpolation; None for anything else."""
    if isinstance(expr, Template):
        texts = [part.value for part in expr.parts if isinstance(part, Text)]
        return "".join(texts) if len(texts) == len(expr.parts) else None
    return expr.value if isinstance(expr, Literal) else None


def traversal(expr: Expr) -> tuple[Value, ...]:
    """`a.b[0]` as ("a", "b", 0), with None for a key that is not constant. Empty for any other expression."""
    if isinstance(expr, Access):
        head = traversal(expr.target)
        return head and (*head, constant(expr.key))
    return (expr.name,) if isinstance(expr, Name) else ()


def elements(expr: Expr | None) -> tuple[Expr, ...]:
    return expr.items if isinstance(expr, Tuple) else ()

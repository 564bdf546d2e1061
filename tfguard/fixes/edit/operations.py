"""Edits to the user's files, as values. Equal ones count once, and those on one block are merged when applied."""

import re

from msgspec import Struct

from tfguard.hcl.syntax import Attribute, Block, Expr, File, Span


class Splice(Struct, frozen=True):
    span: Span
    text: str
    """Line breaks are written as `\\n`; each file gets its own kind."""


class Surround(Struct, frozen=True):
    span: Span
    before: str
    after: str


class AddArgument(Struct, frozen=True):
    block: Block
    name: str
    text: str


class AddItem(Struct, frozen=True):
    """A last element for a list, or a last `key = value` for an object."""

    container: Expr
    text: str


class RemoveItem(Struct, frozen=True):
    """From a list that is a whole argument; the argument goes with its last element."""

    attribute: Attribute
    item: Expr


class IgnorePath(Struct, frozen=True):
    block: Block
    entry: str


class SetLifecycle(Struct, frozen=True):
    """Sets the named lifecycle argument to true."""

    block: Block
    name: str


class AddBlock(Struct, frozen=True):
    file: File
    """It may not exist yet, and is then empty."""
    position: int
    text: str

    @classmethod
    def below(cls, block: Span, text: str) -> "AddBlock":
        """After any comment on the block's last line."""
        rest = re.compile(rb"[^\r\n]*").match(block.file.data, block.end)
        return cls(block.file, rest.end() if rest else block.end, text)

    @classmethod
    def at_end(cls, file: File, block: str) -> "AddBlock":
        gap = "\n" if file.data.endswith(b"\n") else "\n\n"
        return cls(file, len(file.data), f"{gap}{block}\n")


class IgnoreInSettings(Struct, frozen=True):
    """For a block in a downloaded module."""

    address: str
    entry: str


Operation = (
    Splice | Surround | AddArgument | AddItem | RemoveItem | IgnorePath | SetLifecycle | AddBlock | IgnoreInSettings
)
Operations = tuple[Operation, ...]


def place_of(operation: Operation) -> Span | None:
    match operation:
        case Splice() | Surround():
            return operation.span
        case AddArgument() | IgnorePath() | SetLifecycle():
            return operation.block.span
        case AddItem():
            return operation.container.span
        case RemoveItem():
            return operation.item.span
        case AddBlock():
            return Span(operation.file, operation.position, operation.position)
    return None


def editable(thing: Expr | Block | Attribute | None) -> Span | None:
    """Its span, if that lies in a file of the user's own."""
    return thing.span if thing and thing.span and thing.span.file.home else None

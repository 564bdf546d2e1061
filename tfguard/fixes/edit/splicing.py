"""Turns operations into new file contents. Every byte outside an edit stays, but for the alignment next to it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from tfguard.fixes.edit import layout
from tfguard.fixes.edit.alignment import realign
from tfguard.fixes.edit.operations import (
    AddArgument,
    AddBlock,
    AddItem,
    IgnorePath,
    Operation,
    RemoveItem,
    SetLifecycle,
    Splice,
    Surround,
)
from tfguard.hcl.syntax import Attribute, Block, Expr, File, Span

Kind = TypeVar("Kind", bound=Operation)

_TEXT_FOLLOWS = re.compile(rb"\r?\n[ \t]*\S")


def apply_operations(operations: Iterable[Operation], *, aligned: bool = True) -> dict[File, bytes]:
    """Operations that overlap must have been weeded out: see `overlapping`."""
    files: dict[Path, File] = {}
    splices: dict[Path, list[Splice]] = defaultdict(list)
    for splice in _splices(list(dict.fromkeys(operations))):
        key = splice.span.file.home or splice.span.file.path
        files.setdefault(key, splice.span.file)
        splices[key].append(splice)
    edited = {file: _splice(file, splices[key]) for key, file in files.items()}
    return {file: realign(file.data, data) if aligned and not file.is_json else data for file, data in edited.items()}


def overlapping(operations: Iterable[Operation]) -> set[Operation]:
    """Those that want different things of the same bytes."""
    clashing: set[Operation] = set()
    distinct = list(dict.fromkeys(operations))
    replaced = [item for item in distinct if isinstance(item, Splice) and item.span.start < item.span.end]
    replaced.sort(key=lambda item: (item.span.file.path, item.span.start))
    reach = None
    for item in replaced:
        if reach and reach.span.file is item.span.file and item.span.start < reach.span.end:
            clashing |= {reach, item}
        if not reach or reach.span.file is not item.span.file or item.span.end > reach.span.end:
            reach = item
    added: dict[object, list[Operation]] = defaultdict(list)
    for other in distinct:
        if isinstance(other, AddArgument):
            added[other.block, other.name].append(other)
    return clashing.union(*(group for group in added.values() if len(group) > 1))


def _splices(operations: list[Operation]) -> Iterator[Splice]:
    """Insertions at one position keep the order in which they come out of here."""
    surrounds = sorted(_only(operations, Surround), key=lambda item: item.span.end - item.span.start)
    yield from (layout.insert(item.span, item.span.end, item.after) for item in surrounds)
    yield from (layout.insert(item.span, item.span.start, item.before) for item in reversed(surrounds))
    yield from _only(operations, Splice)

    removed: dict[Attribute, list[Expr]] = defaultdict(list)
    for removal in _only(operations, RemoveItem):
        removed[removal.attribute].append(removal.item)
    for attribute, gone in removed.items():
        yield from layout.remove_items(attribute, gone)
    yield from _additions(operations)
    blocks = _only(operations, AddBlock)
    yield from (Splice(Span(it.file, it.position, it.position), it.text) for it in blocks)
    for file, position in dict.fromkeys((it.file, it.position) for it in blocks if it.text.startswith("\n\n")):
        if _TEXT_FOLLOWS.match(file.data, position):
            yield Splice(Span(file, position, position), "\n")


def _additions(operations: list[Operation]) -> Iterator[Splice]:
    """All that goes into one list or one block is laid out together."""
    arguments: dict[Block, list[tuple[str, str]]] = defaultdict(list)
    lifecycle: dict[Block, list[tuple[str, str]]] = defaultdict(list)
    items: dict[Expr, list[str]] = defaultdict(list)
    for argument in _only(operations, AddArgument):
        arguments[argument.block].append((argument.name, argument.text))
    for item in _only(operations, AddItem):
        items[item.container].append(item.text)
    for setting in _only(operations, SetLifecycle):
        lifecycle[setting.block].append((setting.name, "true"))
    for block, entries in _ignored(operations).items():
        if listed := block.lifecycle("ignore_changes"):
            items[listed.expr] += entries
        else:
            lifecycle[block].append(("ignore_changes", f"[{', '.join(entries)}]"))
    for block in list(lifecycle):
        if present := block.nested("lifecycle"):
            arguments[present[0]] += lifecycle.pop(block)

    for container, texts in items.items():
        yield from layout.add_items(container, texts)
    for block in sorted({*arguments, *lifecycle}, key=lambda block: block.span.end if block.span else 0):
        yield from layout.add_to_block(block, arguments.get(block, ()), lifecycle.get(block, ()))


def _ignored(operations: list[Operation]) -> dict[Block, list[str]]:
    found = defaultdict(list)
    for item in _only(operations, IgnorePath):
        is_json = item.block.span and item.block.span.file.is_json
        found[item.block].append(json.dumps(item.entry, ensure_ascii=False) if is_json else item.entry)
    return found


def _only(operations: list[Operation], kind: type[Kind]) -> list[Kind]:
    return [operation for operation in operations if isinstance(operation, kind)]


def _splice(file: File, splices: list[Splice]) -> bytes:
    data, pieces, position = file.data, list[bytes](), 0
    for splice in sorted(splices, key=lambda splice: (splice.span.start, splice.span.end)):
        start, text = splice.span.start, splice.text.encode()
        # A file may mix both kinds of line break, so the edited line decides.
        line_end = max(data.find(b"\n", start), data.rfind(b"\n", 0, start))
        if line_end > 0 and data[line_end - 1] == ord("\r"):
            text = text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
        pieces += [data[position:start], text]
        position = max(position, splice.span.end)
    edited = b"".join([*pieces, data[position:]])
    return edited if data else edited.lstrip()

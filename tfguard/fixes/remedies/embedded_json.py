"""Edits a JSON document that is written inside a string, keeping the user's layout."""

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from tfguard.fixes.edit.literals import entry, literal
from tfguard.fixes.edit.operations import AddItem, Operation, Splice
from tfguard.fixes.edit.splicing import apply_operations
from tfguard.hcl.json_form import scan_json
from tfguard.hcl.syntax import Expr, File, Object, Tuple, constant
from tfguard.plan.values import Value, equal

_AS_DATA = Path("document.tfvars.json")
"""The kind of JSON file whose strings are not templates."""


def documents(written: Value, planned: Value, wanted: Value) -> tuple[Value, Value] | None:
    """The written document, and what it must become: the same but for what differs between the other two."""
    try:
        old, was, new = (json.loads(text, parse_float=Decimal) for text in (written, planned, wanted))
    except (TypeError, ValueError):
        return None
    return None if equal(was, new) or not isinstance(old, dict | list) else (old, _carry_over(old, was, new))


def in_layout_of(written: str, planned: Value, wanted: str) -> str:
    """The wanted text itself, unless all three are JSON and it changes more than the layout."""
    if not (pair := documents(written, planned, wanted)):
        return wanted
    file = File(_AS_DATA, written.encode(), None)
    return apply_operations(_edits(scan_json(file), *pair, file)).get(file, file.data).decode()


def _carry_over(written: Value, planned: Value, wanted: Value) -> Value:
    """A provider may plan a tidied form of what is written: other key order, defaults dropped, lists sorted."""
    if equal(planned, wanted):
        return written
    if all(isinstance(side, dict) for side in (written, planned, wanted)):
        kept = {key: item for key, item in written.items() if key not in planned or key in wanted}
        changed = (key for key in wanted if key not in planned or not equal(planned[key], wanted[key]))
        return kept | {key: _carry_over(written.get(key), planned.get(key), wanted[key]) for key in changed}
    if all(isinstance(side, list) for side in (written, planned, wanted)) and len(written) == len(planned) == len(
        wanted
    ):
        names = [item.get("name") if isinstance(item, dict) else None for item in (*planned, *written)]
        by_name = names[: len(planned)]
        order = [
            by_name.index(name) if name and by_name.count(name) == 1 else n
            for n, name in enumerate(names[len(planned) :])
        ]
        return [_carry_over(item, planned[n], wanted[n]) for item, n in zip(written, order, strict=True)]
    return wanted


def _edits(node: Expr, old: Value, new: Value, file: File) -> Iterator[Operation]:
    if equal(old, new) or not node.span:
        return
    if isinstance(node, Object) and isinstance(new, dict) and old.keys() <= new.keys():
        for key, item in node.items:
            yield from _edits(item, old[constant(key)], new[constant(key)], file)
        yield from (AddItem(node, entry(key, new[key], file)) for key in new if key not in old)
    elif isinstance(node, Tuple) and isinstance(new, list) and len(old) == len(new):
        for item, before, after in zip(node.items, old, new, strict=True):
            yield from _edits(item, before, after, file)
    else:
        yield Splice(node.span, literal(new, file))

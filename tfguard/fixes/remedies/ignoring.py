"""`ignore_changes` entries, narrowest first. Several spellings are accepted and then do nothing, or too much."""

from collections.abc import Iterator

from tfguard.fixes.edit.operations import IgnoreInSettings, IgnorePath, Operations, editable
from tfguard.fixes.remedies.keeping import forcing_path
from tfguard.hcl.modules import Configuration
from tfguard.hcl.syntax import Tuple, elements
from tfguard.plan.credentials import suspects_in
from tfguard.plan.model import Change
from tfguard.plan.quoting import quote
from tfguard.plan.values import IDENTIFIER, UNKNOWN, AttributePath, Value, at, equal, is_empty, is_inside, leaves


def ignore_entries(
    configuration: Configuration, change: Change, path: AttributePath, explained: list[AttributePath]
) -> Iterator[tuple[str, Operations]]:
    """Each entry with its operations. `explained` are the paths whose differences it may hide."""
    block = configuration.declaration(change.parsed)
    if not (block and block.span):
        return
    listed = block.lifecycle("ignore_changes")
    if listed and not isinstance(listed.expr, Tuple):
        return
    present = {item.span.text for item in elements(listed.expr) if item.span} if listed else set()
    for narrowed in _paths(change, path):
        if len(narrowed) < len(path) and _hides_an_edit(change, narrowed, [*explained, path]):
            return
        if (entry := _entry(change, narrowed)) in present:
            continue
        if editable(block) and (not listed or editable(listed)):
            yield entry, (IgnorePath(block, entry),)
        elif not editable(block):
            yield entry, (IgnoreInSettings(str(change.parsed.block), entry),)


def _paths(change: Change, path: AttributePath) -> Iterator[AttributePath]:
    """A forcing path stops at a set, a map or a plain list; of those only a map can be indexed safely."""
    forcing = forcing_path(change, path)
    into_map = len(path) > len(forcing) and _is_map(change, forcing) and at(change.after, forcing) is not UNKNOWN
    into_map = into_map and not any(suspects_in(str(path[len(forcing)])))  # The key itself may be a credential.
    candidates = [path[: len(forcing) + 1]] if into_map else []
    yield from dict.fromkeys([*candidates, forcing, path[:1]])


def _entry(change: Change, path: AttributePath) -> str:
    text = str(path[0])
    for depth, step in enumerate(path[1:], 1):
        if isinstance(step, int):
            text += f"[{step}]"
        else:
            in_block = isinstance(path[depth - 1], int) or not _is_map(change, path[:depth])
            text += f".{step}" if in_block and IDENTIFIER.fullmatch(step) else f"[{quote(step)}]"
    return text


def _is_map(change: Change, path: AttributePath) -> bool:
    """`map.key` does nothing and `object["key"]` ignores the whole object. Only the values tell them apart."""
    sides: list[Value] = [side for side in (at(change.before, path), at(change.after, path)) if isinstance(side, dict)]
    if change.type == "terraform_data":
        return False  # Its arguments take any type, and a literal in braces is an object.
    return bool(sides) and all(isinstance(item, str) or item is UNKNOWN for side in sides for item in side.values())


def _hides_an_edit(change: Change, path: AttributePath, explained: list[AttributePath]) -> bool:
    planned = leaves(at(change.after, path), path)
    edits = (
        inner
        for inner, value in planned
        if value is not UNKNOWN and not is_empty(value) and not equal(value, at(change.before, inner))
    )
    return any(not any(is_inside(edit, known) for known in explained) for edit in edits)

"""Says in what ways one version of a repository's settings lets more through than another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from tfguard.plan.quoting import quote
from tfguard.settings.blocks import Written
from tfguard.settings.model import FILE_NAME, NO_REASONS
from tfguard.settings.patterns import matches
from tfguard.settings.repository_layout import Layout, former_folders
from tfguard.workdir.repository import relative

_LOOSENING = ("allow", "disposable", "equivalent", "ignore_changes")
_MOST_NAMES = 3


def loosened(before: Layout, after: Layout) -> tuple[str, ...]:
    formerly = former_folders(before, after)
    now: defaultdict[Path, list[Path]] = defaultdict(list)
    for stack, olds in formerly.items():
        for old in olds:
            now[old].append(stack)
    sentences = [
        f"{relative(folder / FILE_NAME, after.root)} cannot be read, so what it loosens is not known."
        for folder in sorted(after.faults)
    ]
    for block, stacks in _uncovered(before, after, now, ("protect",)):
        if block.file.parent not in after.faults:
            sentences.append(_lost(block, stacks, before, after))
    sentences += [_added(block, stacks, before) for block, stacks in _uncovered(after, before, formerly, _LOOSENING)]
    return tuple(dict.fromkeys(sentences))


def _uncovered(
    one: Layout, other: Layout, renamed: dict[Path, list[Path]], kinds: tuple[str, ...]
) -> Iterator[tuple[Written, list[Path]]]:
    """The blocks of one version that do something which no block of the other does, each with the stacks concerned."""
    reached: set[Written] = set()
    lacking: defaultdict[Written, list[Path]] = defaultdict(list)
    for stack in sorted(one.stacks):
        blocks = [block for block in one.reaching(stack) if block.kind in kinds]
        reached.update(blocks)
        if not blocks:
            continue
        counterparts = renamed.get(stack) or [stack]
        candidates = _by_pin(block for folder in counterparts for block in other.reaching(folder))
        for block in blocks:
            covering = [wide for wide in candidates[block.values.get("pin")] if _covers(wide, block)]
            if block.kind == "protect" and counterparts == [stack]:
                # In a file further down, other people may lift it.
                covering = [wide for wide in covering if block.file.is_relative_to(wide.file.parent)]
            if not covering:
                lacking[block].append(stack)
    for folder in sorted(one.blocks):
        neighbours = _by_pin(other.blocks.get(folder, ()))
        for block in one.blocks[folder]:
            if block in lacking:
                yield block, lacking[block]
            elif block.kind in kinds and block not in reached:
                same_pin = neighbours[block.values.get("pin")]
                if not any(_covers(wide, block) and _takes_in(wide.stacks, block.stacks) for wide in same_pin):
                    yield block, []


def _by_pin(blocks: Iterable[Written]) -> defaultdict[str | None, list[Written]]:
    """One-off allows can be very many, and each is covered only by itself."""
    found = defaultdict(list)
    for block in blocks:
        found[block.values.get("pin")].append(block)
    return found


def _covers(wide: Written, narrow: Written) -> bool:
    """Whether, in a stack that both reach, the first block does all that the second does."""
    if wide.kind != narrow.kind or not _takes_in(wide.workspaces, narrow.workspaces):
        return False
    if wide.kind == "protect":
        return matches(wide.label, narrow.label) or narrow.label.startswith((f"{wide.label}.", f"{wide.label}["))
    # A wildcard does not cover a name, which also takes in objects that hold data.
    if wide.label != narrow.label:
        return False
    if "pin" in narrow.values:
        return wide.values == narrow.values
    return (
        wide.values.get("attribute") == narrow.values.get("attribute")
        and _takes_in(wide.values.get("attributes", ()), narrow.values.get("attributes", ()))
        and _takes_in(wide.values.get("ignoring", ()), narrow.values.get("ignoring", ()))
        and wide.values.get("expires", date.max) >= narrow.values.get("expires", date.max)
        and (wide.values.get("reason") not in NO_REASONS or narrow.values.get("reason") in NO_REASONS)
    )


def _takes_in(wide: tuple[str, ...], narrow: tuple[str, ...]) -> bool:
    """No patterns stand for no limit."""
    if not wide:
        return True
    return all(any(matches(pattern, name) for pattern in wide) for name in narrow or ("*",))


def _lost(block: Written, stacks: list[Path], before: Layout, after: Layout) -> str:
    subject, file = f"protect {quote(block.label)}", relative(block.file, after.root)
    why = f"It guarded: {block.values['reason']}"
    if kept := _namesake(block, after.blocks.get(block.file.parent, ())):
        if not _takes_in(kept.workspaces, block.workspaces):
            return f"{subject} in {file} is narrowed to the workspaces {', '.join(kept.workspaces)}. {why}"
        where = f"no longer applies to {_listed(stacks, after.root)}" if stacks else "is narrowed to fewer stacks"
        return f"{subject} in {file} {where}. {why}"
    heirs = [_namesake(block, after.reaching(stack)) for stack in stacks]
    if heirs and all(heirs):
        files = list(dict.fromkeys(heir.file for heir in heirs if heir))
        return f"{subject} is removed from {file}, and is left to {_listed(files, after.root)}. {why}"
    old, new = (_protected(layout, block.file.parent) for layout in (before, after))
    instead = f", which now protects {', '.join(map(quote, sorted(new - old)))}" if new - old else ""
    return f"{subject} is removed from {file}{instead}. {why}"


def _protected(layout: Layout, folder: Path) -> set[str]:
    return {block.label for block in layout.blocks.get(folder, ()) if block.kind == "protect"}


def _added(block: Written, stacks: list[Path], before: Layout) -> str:
    subject = f"{block.kind} {quote(block.label)}"
    place = f"{relative(block.file, before.root)}:{block.line}"
    why = f" Its reason: {block.values['reason']}" if "reason" in block.values else ""
    if "pin" in block.values:
        return f"{subject} is added at {place}, for one change.{why}"
    extent = _extent(block)
    old = _namesake(block, before.blocks.get(block.file.parent, ()))
    if old is None:
        return f"{subject} is added at {place}, {extent}.{why}"
    if stacks and _covers(old, block):
        return f"{subject} at {place} now also applies to {_listed(stacks, before.root)}.{why}"
    return f"{subject} at {place} is widened: it is now {extent}.{why}"


def _extent(block: Written) -> str:
    values = block.values
    if block.kind == "equivalent":
        parts = [f"for {values['attribute']}, ignoring {', '.join(values['ignoring'])}"]
    elif block.kind == "disposable":
        parts = ["for every object of the type"]
    else:
        parts = [f"for {', '.join(values.get('attributes', ['any cause']))}"]
    if block.workspaces:
        parts.append(f"in the workspaces {', '.join(block.workspaces)}")
    if block.kind == "allow":
        parts.append(f"until {values['expires']}" if "expires" in values else "with no end")
    return ", ".join(parts)


def _namesake(block: Written, others: Iterable[Written]) -> Written | None:
    same = (other for other in others if (other.kind, other.label) == (block.kind, block.label))
    return next((other for other in same if "pin" not in other.values), None)


def _listed(paths: list[Path], root: Path) -> str:
    names = ", ".join(relative(path, root) for path in paths[:_MOST_NAMES])
    return f"{names} and {len(paths) - _MOST_NAMES} more" if len(paths) > _MOST_NAMES else names

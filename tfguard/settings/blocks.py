"""The checked blocks of one settings file, and the stacks and workspaces that each is limited to."""

import posixpath
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from tfguard.settings.parse import parse_blocks
from tfguard.settings.patterns import matches
from tfguard.settings.schema import validate


class Written(Struct, frozen=True, eq=False):
    """One valid block, whichever stacks it applies to."""

    kind: str
    label: str
    values: dict[str, Any]
    """Without the limits."""
    stacks: tuple[str, ...]
    workspaces: tuple[str, ...]
    file: Path
    line: int

    def reaches_stack(self, paths: Collection[Path], root: Path) -> bool:
        """`paths` are those that lead to one stack."""
        if not self.stacks:
            return True
        # Paths written from the repository's root are an easy slip, which must not lift a protection.
        starts = (self.file.parent, root) if self.kind == "protect" else (self.file.parent,)
        names = [path.relative_to(start).as_posix() for path in paths for start in starts if path.is_relative_to(start)]
        return any(matches(pattern, name) for pattern in self.stacks for name in names)

    def reaches_workspace(self, workspace: str | None) -> bool:
        """Where the workspace is not known, only a protection applies."""
        if not self.workspaces:
            return True
        if workspace is None:
            return self.kind == "protect"
        return any(matches(pattern, workspace) for pattern in self.workspaces)


@lru_cache(maxsize=64)
def blocks_in(file: Path, data: bytes) -> tuple[Written, ...]:
    found = []
    for block in parse_blocks(file, data):
        values = validate(file, block)
        stacks = tuple(map(posixpath.normpath, values.pop("stacks", ())))
        workspaces = values.pop("workspaces", ())
        found.append(Written(block.kind, "".join(block.labels), values, stacks, workspaces, file, block.line))
    return tuple(found)

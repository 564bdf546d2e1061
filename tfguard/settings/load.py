"""Finds the settings files above a stack, and keeps the blocks that apply to it."""

import os
import posixpath
from collections import defaultdict
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tfguard.settings.model import FILE_NAME, Allow, Disposable, Equivalent, IgnoreChanges, Protect, Settings
from tfguard.settings.patterns import matches
from tfguard.workdir.repository import base_folder, relative, repository_root, unit_folder

_KINDS: dict[str, Any] = {
    "protect": Protect,
    "allow": Allow,
    "disposable": Disposable,
    "equivalent": Equivalent,
    "ignore_changes": IgnoreChanges,
}
_STACK_FILES = (".tf", ".tf.json", ".tofu", ".tofu.json", "terragrunt.hcl")


def load_settings(directory: Path, workspace: str | None) -> Settings:
    """`workspace` is None where it is not known."""
    unit = unit_folder(directory.resolve())
    files = _files(unit)
    if not files:
        return Settings()

    # The parser and the validator take longer to import than a whole run takes without them.
    from tfguard.settings.parse import read_blocks
    from tfguard.settings.schema import validate
    from tfguard.settings.spent import is_spent

    found: defaultdict[str, list[Any]] = defaultdict(list)
    for file in files:
        stack = _stack(unit, file)
        for block in read_blocks(file):
            values = validate(file, block)
            stacks = tuple(map(posixpath.normpath, values.pop("stacks")))
            limits = [_within(stacks, stack), _within(values.pop("workspaces"), workspace)]
            if block.kind == "protect":
                # Paths written from the repository's root are an easy slip, which must not lift a protection.
                limits[0] = _within(stacks, relative(unit, base_folder(unit))) or limits[0]
            if False in limits or (None in limits and block.kind != "protect"):
                continue
            if block.kind in _KINDS:
                found[block.kind].append(_KINDS[block.kind](block.labels[0], file=file, line=block.line, **values))
            else:
                found[block.kind] += values["types"]
    return Settings(
        protects=tuple(found["protect"]),
        allows=tuple(replace(allow, spent=is_spent(directory, allow)) for allow in found["allow"]),
        disposables=tuple(found["disposable"]),
        equivalents=tuple(found["equivalent"]),
        ignore_changes=tuple(found["ignore_changes"]),
        provider_warning_types=tuple(found["provider_warnings"]),
    )


def may_ignore_changes(directory: Path) -> bool:
    """Without parsing: False only if there is certainly no `ignore_changes` block."""
    files = _files(unit_folder(directory.resolve()))
    return any(not file.is_file() or b"ignore_changes" in file.read_bytes() for file in files)


def holds_configuration(folder: Path) -> bool:
    return folder.is_dir() and any(name.endswith(_STACK_FILES) for name in os.listdir(folder))


def _files(unit: Path) -> list[Path]:
    folders = [unit, *unit.parents]
    if root := repository_root(unit):
        folders = folders[: folders.index(root) + 1]
    # A broken link counts: it must stop the run, not pass for a folder with no protections.
    return [folder / FILE_NAME for folder in folders if os.path.lexists(folder / FILE_NAME)]


def _stack(unit: Path, file: Path) -> str | None:
    """The stack's path from the file. None beside a shared file with no configuration: the plan may be any stack's."""
    if unit == file.parent and not holds_configuration(unit):
        return None
    return relative(unit, file.parent)


def _within(patterns: tuple[str, ...], name: str | None) -> bool | None:
    if not patterns:
        return True
    return None if name is None else any(matches(pattern, name) for pattern in patterns)

"""Finds settings that were meant for a stack and are not read: misnamed files, and files in the wrong folder."""

import os
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path

from tfguard.settings.model import FILE_NAME, Scope
from tfguard.settings.patterns import matches
from tfguard.settings.places import has_settings, holds_configuration, searched_folders
from tfguard.workdir.repository import NOT_SEARCHED, base_folder, folders_below, outermost_root, relative

_BLOCK = re.compile(rb'(?m)^\W*(protect|allow|disposable|equivalent|ignore_changes)\s+"')
_PROTECT = re.compile(rb'(?m)^\W*protect\s+"')
_EDITORS_COPIES = ("~", "#", ".swp", ".swo", ".bak", ".orig")
_MOST_BYTES = 1 << 20


def stray_files(scope: Scope, module_folders: Iterable[Path]) -> list[str]:
    """One sentence for each file."""
    searched, base = searched_folders(scope.routes), base_folder(scope.unit)
    root = outermost_root(scope.unit)
    # Outside a repository, the folders above a stack hold much that has nothing to do with it.
    own = searched if root else [scope.unit]
    sentences = [
        f"{relative(file, base)} is not read: a settings file must be named {FILE_NAME}"
        for folder in own
        for file in _misnamed(folder)
    ]
    unread = [*module_folders, *(side for folder in own for side in _side_folders(folder)), *(root or base).parents]
    read = {folder.resolve() for folder in searched}
    for folder in dict.fromkeys(unread):
        if has_settings(folder) and folder.resolve() not in read:
            sentences.append(
                f"{relative(folder / FILE_NAME, base)} is not read: "
                "settings belong in the stack's folder, or above it in its repository"
            )
    return sentences


def names_a_stack(pattern: str, start: Path) -> bool:
    """Whether a pattern in `stacks` matches any folder with configuration."""
    if "*" not in pattern:
        return holds_configuration(start / pattern)
    folders = folders_below(start / os.path.dirname(pattern.partition("*")[0]))
    return any(matches(pattern, relative(folder, start)) and holds_configuration(folder) for folder in folders)


def _misnamed(folder: Path) -> Iterator[Path]:
    for name in _names(folder):
        lowered = name.lower()
        if name == FILE_NAME or (name.endswith(_EDITORS_COPIES) and has_settings(folder)):
            continue
        if "guard" in lowered or get_close_matches(lowered, [FILE_NAME], cutoff=0.8):
            # A saved report holds `allow` blocks too.
            wanted = _BLOCK if "hcl" in lowered else _PROTECT
            if wanted.search(_content(folder / name)):
                yield folder / name


def _content(file: Path) -> bytes:
    readable = file.is_file() and os.access(file, os.R_OK) and file.stat().st_size <= _MOST_BYTES
    return file.read_bytes() if readable else b""


def _side_folders(folder: Path) -> Iterator[Path]:
    """Those directly inside with a settings file and no stack that would read it, such as .github."""
    for name in _names(folder):
        side = folder / name
        if name not in NOT_SEARCHED and has_settings(side) and not any(map(holds_configuration, folders_below(side))):
            yield side


def _names(folder: Path) -> list[str]:
    return sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else []

"""Where settings files are looked for: in every folder above a stack, by every path that leads to it."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tfguard.settings.model import FILE_NAME
from tfguard.workdir.repository import CONFIGURATION_SUFFIXES, UNIT_FILE, folders_below, outermost_root, unit_folder

STACK_FILES = (*CONFIGURATION_SUFFIXES, UNIT_FILE)


def configuration_names(folder: Path) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if name.endswith(STACK_FILES)]
    except OSError:
        return []


def holds_configuration(folder: Path) -> bool:
    return bool(configuration_names(folder))


def has_settings(folder: Path) -> bool:
    """A broken link counts: it must stop the run, not pass for a folder with no protections."""
    return os.path.lexists(folder / FILE_NAME)


def routes_taken(directory: Path) -> tuple[Path, ...]:
    """The stack's real path, then those through symbolic links by which the user came to it."""
    unit = unit_folder(directory.resolve())
    typed = [Path(os.path.abspath(directory))]
    shell = os.environ.get("PWD", "")
    if os.path.isabs(shell):
        typed.append(Path(os.path.normpath(os.path.join(shell, os.path.relpath(unit, os.path.realpath(shell))))))
    routes = {tuple(map(Path.resolve, folders_above(unit))): unit}
    for path in typed:
        if path != unit and path.resolve() == unit:
            # A link above the repository, such as a linked home folder, leads through the same folders.
            folders = folders_above(path)
            top = folders[-1]
            routes.setdefault(tuple(map(Path.resolve, folders)), top.resolve() / path.relative_to(top))
    return tuple(routes.values())


def other_routes(unit: Path) -> list[Path]:
    """The paths to the stack through each symbolic link in its repository. This searches the whole repository."""
    root = outermost_root(unit)
    if root is None:
        return []
    links = _links_in(root)
    return [link / unit.relative_to(folder) for folder in folders_above(unit) for link in links.get(folder, ())]


def folders_above(path: Path) -> list[Path]:
    """From the path up to its repository's root, or for a submodule to that of the repository that holds it."""
    folders = [path, *path.parents]
    root = outermost_root(path)
    return folders[: folders.index(root) + 1] if root else folders


def searched_folders(routes: Iterable[Path]) -> list[Path]:
    """Nearest first, and each once, though links give a folder many paths."""
    folders: dict[Path, Path] = {}
    for route in routes:
        for folder in folders_above(route):
            folders.setdefault(folder.resolve(), folder)
    return list(folders.values())


@cache
def _links_in(root: Path) -> dict[Path, list[Path]]:
    """By the folder that they lead to."""
    links = defaultdict(list)
    for folder in folders_below(root):
        # A link that leads back up would make every stack a part of the one that holds the link.
        if folder.is_symlink() and not folder.is_relative_to(folder.resolve()):
            links[folder.resolve()].append(folder)
    return links

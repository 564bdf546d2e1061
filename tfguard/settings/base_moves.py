"""The `moved` blocks of a base revision: those that a stack had, and those whose deletion frees a protected object."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tfguard.hcl.modules import Module
from tfguard.hcl.syntax import File, constant
from tfguard.plan.quoting import quote
from tfguard.settings.blocks import Written
from tfguard.settings.moves import moves_in
from tfguard.settings.patterns import matches
from tfguard.settings.repository_layout import Layout, former_folders
from tfguard.workdir.git import Git, GitError
from tfguard.workdir.repository import UNIT_FILE, relative

Move = tuple[str, str]
"""`from` and `to`."""

_CALL = re.compile(r"module\.[^.\[]+(?:\[[^\]]*\])?\.")
_MOST_NAMES = 200
"""A block from `module.a` to `module.a.module.b` can be followed for ever."""


class CommittedModules:
    """The modules of a repository as one commit has them, each read when it is first needed."""

    def __init__(self, git: Git, commit: str, layout: Layout) -> None:
        self.layout = layout
        self._git = git
        self._commit = commit
        self._modules: dict[Path, Module] = {}

    def read(self, folders: list[Path]) -> None:
        """Through one git process. Raises GitError."""
        unread = [folder for folder in folders if folder not in self._modules]
        paths = [path for folder in unread for path in _sources(self.layout, folder)]
        names = [relative(path, self.layout.root) for path in paths]
        contents = dict(zip(paths, self._git.read_all(self._commit, names), strict=True)) if paths else {}
        for folder in unread:
            files = [File(path, data, None) for path in _sources(self.layout, folder) if (data := contents[path])]
            self._modules[folder] = Module(folder, files)

    def moves_below(self, folder: Path, above: tuple[Path, ...] = ()) -> Iterator[tuple[tuple[str, ...], str, str]]:
        """Those of a module and of every local module that it calls, each with the calls that lead to it."""
        self.read([folder])
        module = self._modules[folder]
        yield from (((), source, target) for source, target in moves_in(module))
        for (kind, name, *_), block in module.named.items():
            source = constant(block.expr("source")) if kind == "module" else None
            if isinstance(source, str) and source.startswith(("./", "../")):
                inner = Path(os.path.normpath(folder / source))
                if inner not in above:
                    below = self.moves_below(inner, (*above, folder))
                    yield from (((name, *calls), source, target) for calls, source, target in below)

    @cached_property
    def moves(self) -> dict[Path, list[Move]]:
        """Those of the whole repository, by folder. A partial clone may have only some of the folders."""
        with suppress(GitError):
            self.read(list(self.layout.stacks))
        return {folder: moves for folder, module in self._modules.items() if (moves := moves_in(module))}


def deleted_moves(before: CommittedModules, after: Layout) -> Iterator[str]:
    """One sentence for each protection that followed a `moved` block which the working tree no longer has."""
    protects = [block for blocks in after.blocks.values() for block in blocks if block.kind == "protect"]
    if not protects or not (deleted := list(_deleted(before, after))):
        return
    every_move = [move for moves in before.moves.values() for move in moves]
    # Which module is a unit's root is for Terragrunt to work out, so it may be any.
    units = [stack for stack, files in after.files.items() if stack / UNIT_FILE in files]
    for protect in protects:
        names = _later_names(protect.label, every_move)
        guards_unit = any(protect in after.reaching(unit) for unit in units)
        for folder, (source, target) in deleted:
            as_root = guards_unit or protect in after.reaching(folder)
            reached = {name for name, is_inner in names if is_inner or as_root}
            if any(_overlap(name, source) for name in reached) and not _guards(after, protect, target):
                yield (
                    f"protect {quote(protect.label)} in {relative(protect.file, after.root)} no longer follows "
                    f"{source} to {target}, since that moved block is removed from {relative(folder, after.root)}. "
                    f"Give it the new address. It guarded: {protect.values['reason']}"
                )


def _deleted(before: CommittedModules, after: Layout) -> Iterator[tuple[Path, Move]]:
    formerly = former_folders(before.layout, after)
    for folder in sorted(after.stacks):
        olds = formerly.get(folder, [folder])
        if moves := [move for old in olds for move in before.moves.get(old, ())]:
            files = [File(path, path.read_bytes(), None) for path in _sources(after, folder) if path.is_file()]
            kept = set(moves_in(Module(folder, files)))
            yield from ((folder, move) for move in moves if move not in kept)


def _sources(layout: Layout, folder: Path) -> list[Path]:
    return [path for path in layout.files.get(folder, ()) if path.name != UNIT_FILE]


def _later_names(label: str, moves: list[Move]) -> set[tuple[str, bool]]:
    """What a protected address has become, also as each module on its way spells it; with True for those."""
    found: set[tuple[str, bool]] = set()
    waiting = [(label, False)]
    while waiting and len(found) < _MOST_NAMES:
        name, is_inner = item = waiting.pop()
        if item not in found:
            found.add(item)
            waiting += [(target + name[len(source) :], is_inner) for source, target in moves if _overlap(name, source)]
            if call := _CALL.match(name):
                waiting.append((name[call.end() :], True))
    return found


def _guards(layout: Layout, protect: Written, address: str) -> bool:
    """Whether a block of the same file names the address, as seen from the root or from a module."""
    labels = [block.label for block in layout.blocks[protect.file.parent] if block.kind == "protect"]
    return any(_takes_in(name, address) for label in labels for name, _ in _later_names(label, []))


def _overlap(name: str, address: str) -> bool:
    return _takes_in(name, address) or _takes_in(address, name)


def _takes_in(pattern: str, address: str) -> bool:
    bare = pattern.removesuffix("[*]")
    return any(matches(bare + rest, address) for rest in ("", ".*", "[*"))

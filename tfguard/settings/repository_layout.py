"""The stacks and settings files of a whole repository: in the working tree, or as a commit has them."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from pathlib import Path

from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.settings.blocks import Written, blocks_in
from tfguard.settings.model import FILE_NAME
from tfguard.settings.parse import read_file
from tfguard.settings.places import STACK_FILES, configuration_names, has_settings, holds_configuration
from tfguard.workdir.git import Git
from tfguard.workdir.repository import NOT_SEARCHED, folders_below, repository_root, shared_ending


class Layout(Struct, frozen=True):
    """One version of a repository. Its paths are absolute, as if that version were checked out."""

    root: Path
    files: dict[Path, list[Path]]
    """The configuration files of each stack. Modules count as stacks, since nothing tells them apart."""
    blocks: dict[Path, tuple[Written, ...]]
    """By the folder of their file."""
    faults: dict[Path, str]
    """By folder, why its file cannot be read."""

    @property
    def stacks(self) -> Set[Path]:
        return self.files.keys()

    def above(self, stack: Path) -> list[Written]:
        return [block for folder in (stack, *stack.parents) for block in self.blocks.get(folder, ())]

    def reaching(self, stack: Path) -> list[Written]:
        return [block for block in self.above(stack) if block.reaches_stack([stack], self.root)]


def working_layout(root: Path) -> Layout:
    folders = [
        folder
        for folder in folders_below(root)
        if not folder.is_symlink() and (has_settings(folder) or holds_configuration(folder))
    ]
    folders = [folder for folder in folders if repository_root(folder) == root]
    files = dict.fromkeys(folder / FILE_NAME for folder in folders if has_settings(folder))
    sources = (folder / name for folder in folders for name in configuration_names(folder))
    return _layout(root, sources, files)


def committed_layout(git: Git, commit: str, left_out: Collection[Path]) -> Layout:
    """`left_out` are folders that are not read."""
    paths = [path for path in committed_paths(git, commit) if (git.root / path).parent not in left_out]
    names = [path for path in paths if os.path.basename(path) == FILE_NAME]
    contents = zip(names, git.read_all(commit, names), strict=True)
    sources = (git.root / path for path in paths if path.endswith(STACK_FILES))
    return _layout(git.root, sources, {git.root / name: data for name, data in contents if data is not None})


def committed_paths(git: Git, commit: str) -> list[str]:
    """Of configuration and settings files."""
    names = os.fsdecode(git.run("ls-tree", "-r", "-z", "--name-only", commit)).split("\0")
    wanted = (name for name in names if name.endswith((*STACK_FILES, FILE_NAME)))
    return [name for name in wanted if NOT_SEARCHED.isdisjoint(name.split("/"))]


def former_folders(before: Layout, after: Layout) -> dict[Path, list[Path]]:
    """For each new stack, the stacks that it may have been: those that are gone, unless another fits them better."""
    new = after.stacks - before.stacks
    found: dict[Path, list[Path]] = {stack: [] for stack in new}
    for old in sorted(before.stacks - after.stacks):
        likeness = {stack: shared_ending(old, stack) for stack in new}
        best = max(likeness.values(), default=0)
        for stack in new:
            if likeness[stack] == best:
                found[stack].append(old)
    # A stack that nothing fits may still be any of them.
    return {stack: olds or sorted(before.stacks - after.stacks) for stack, olds in found.items()}


def _layout(root: Path, sources: Iterable[Path], files: dict[Path, bytes] | dict[Path, None]) -> Layout:
    """A file with no bytes given is read from the disk."""
    blocks, faults = {}, {}
    for file, data in files.items():
        try:
            blocks[file.parent] = blocks_in(file, read_file(file) if data is None else data)
        except TfguardError as error:
            faults[file.parent] = str(error)
    by_stack = defaultdict(list)
    for source in sources:
        by_stack[source.parent].append(source)
    return Layout(root, dict(by_stack), blocks, faults)

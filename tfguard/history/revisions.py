"""A stack's files as a commit has them."""

import os
import re
from functools import cached_property, partial
from pathlib import Path

from tfguard.hcl.modules import Configuration, Module
from tfguard.hcl.reader import Reader
from tfguard.hcl.syntax import Attribute, Body, File, Object, constant
from tfguard.workdir.git import Git, GitError, Objects
from tfguard.workdir.repository import UNIT_FILE, terragrunt_copy, unit_folder

_LINK = b"120000"
_FILE = b"100"


class Store:
    """What all revisions share: a file that did not change is read and parsed once."""

    def __init__(self, git: Git, head: str) -> None:
        self.root = git.root
        self.parsed: dict[tuple[Path, bytes], Body | None] = {}
        self.parsed_bytes = 0
        self._objects = Objects(git)
        self._entry = re.compile(rb"(\d+) ([^\0]*)\0(.{%d})" % (len(head) // 2), re.DOTALL)
        self._folders: dict[tuple[str, str], dict[str, tuple[bytes, bytes]]] = {}
        self._blobs: dict[bytes, bytes] = {}

    def close(self) -> None:
        self._objects.close()

    def name_of(self, path: Path) -> str | None:
        """As git names it. None outside the repository."""
        text, root = os.path.normpath(path) + os.sep, os.path.join(self.root, "")
        return text[len(root) : -1] if text.startswith(root) else None

    def entries(self, commit: str, folder: str) -> dict[str, tuple[bytes, bytes]]:
        """The mode and object ID of each name in a folder."""
        if (commit, folder) not in self._folders:
            tree = self._objects.read(f"{commit}:{folder}" if folder else f"{commit}^{{tree}}", "tree") or b""
            found = self._entry.findall(tree)
            self._folders[commit, folder] = {os.fsdecode(name): (mode, blob) for mode, name, blob in found}
        return self._folders[commit, folder]

    def read(self, commit: str, name: str) -> bytes | None:
        folder, _, own = name.rpartition("/")
        mode, blob = self.entries(commit, folder).get(own, (b"", b""))
        if mode == _LINK:
            return self._objects.read(f"{commit}:{name}", "blob")
        if not mode.startswith(_FILE):
            return None
        if blob not in self._blobs:
            if (content := self._objects.read(blob.hex(), "blob")) is None:
                raise GitError("this partial clone lacks a file")
            self._blobs[blob] = content
        return self._blobs[blob]


class Revision(Reader):
    """Reads one commit in place of the disk. It has nothing that is untracked or outside the repository."""

    def __init__(self, store: Store, commit: str) -> None:
        self._store = store
        self._commit = commit
        self.data_files: set[Path] = set()
        """Those that functions such as file() and templatefile() have asked for."""

    def names(self, folder: Path) -> list[str]:
        name = self._store.name_of(folder)
        return [] if name is None else sorted(self._store.entries(self._commit, name))

    def read(self, path: Path) -> bytes | None:
        if not path.name.removesuffix(".json").endswith((".tf", ".tofu", ".tfvars")):
            self.data_files.add(Path(os.path.normpath(path)))
        name = self._store.name_of(path)
        return self._store.read(self._commit, name) if name else None

    def changed_at(self, path: Path) -> float | None:
        return None

    def parse(self, file: File, blocks: bool = True) -> Body | None:
        key = (file.path, file.data)
        if key not in self._store.parsed:
            self._store.parsed[key] = super().parse(file, blocks)
            self._store.parsed_bytes += len(file.data)
        return self._store.parsed[key]


class PastConfiguration(Configuration):
    """The user's own modules as a commit has them. No repository holds the downloaded ones, so those are today's."""

    def __init__(
        self, today: Configuration, program: str, reader: Reader, directory: Path, var_files: tuple[Path, ...]
    ) -> None:
        super().__init__(None, directory, today.data_dir, program, var_files, workspace=today.workspace, reader=reader)
        self._today = today

    def module(self, calls: tuple[str, ...]) -> Module | None:
        present = self._today.module(calls)
        if present and present.folder.is_relative_to(self.data_dir):
            return present
        return super().module(calls)

    @cached_property
    def variable_files(self) -> list[Body]:
        """Terragrunt hands a unit's `inputs` over as TF_VAR_ variables, so every file has a later word."""
        files = super().variable_files
        if not terragrunt_copy(self._today.directory):
            return files
        units = map(self.reader.parse, self._read([unit_folder(self._today.directory) / UNIT_FILE]))
        return [*files, *(_inputs(unit) for unit in units if unit)]


def _inputs(unit: Body) -> Body:
    """Those that the unit itself writes out. What it merges or includes has no history here."""
    inputs = unit.attributes.get("inputs")
    items = inputs.expr.items if inputs and isinstance(inputs.expr, Object) else ()
    values = {name: value for key, value in items if isinstance(name := constant(key), str)}
    return Body(
        {name: Attribute(name, value.span, partial(values.__getitem__, name)) for name, value in values.items()}, ()
    )

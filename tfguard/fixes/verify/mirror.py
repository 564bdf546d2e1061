"""A scratch copy of the file tree to plan patches in.

It mirrors the whole path from `/`, so that every relative path leads where it does in the original. Folders that hold
configuration are real, with copies of their files, so that a data source that writes a file writes it here.
Everything else, providers included, is a symlink.
"""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

_LARGEST_COPY = 4 << 20
_MOST_COPIES = 2000


class Mirror:
    """The copy, and the files in which it differs from the original."""

    def __init__(self, root: Path, folders: Iterable[Path]) -> None:
        self._root = root
        self._real: set[Path] = set()
        self._patched: set[Path] = set()
        self._copies_left = _MOST_COPIES
        self._copied: set[Path] = set()
        for folder in folders:
            self._copy(folder)

    def path(self, original: Path) -> Path:
        return self._root / original.relative_to(original.anchor)

    def patch(self, files: Mapping[Path, bytes | None]) -> None:
        """Make these the only files that differ from the original. None takes a file away."""
        for original in self._patched - files.keys():
            self.path(original).unlink(missing_ok=True)
            if original.exists():
                shutil.copy(original, self.path(original))
        for original, data in files.items():
            self._make_real(original.parent)
            self.path(original).unlink(missing_ok=True)  # Writing through a symlink would reach the user's file.
            if data is not None:
                self.path(original).write_bytes(data)
        self._patched = set(files)

    def _make_real(self, folder: Path) -> None:
        if folder in self._real:
            return
        if folder.parent != folder:
            self._make_real(folder.parent)
        self._real.add(folder)
        self.path(folder).unlink(missing_ok=True)
        self.path(folder).mkdir()
        if os.access(folder, os.R_OK):
            for name in os.listdir(folder):
                self.path(folder / name).symlink_to(folder / name)

    def _copy(self, folder: Path) -> None:
        if folder in self._copied or not folder.is_dir():
            return
        self._copied.add(folder)
        self._make_real(folder)
        for item in sorted(folder.iterdir(), key=Path.is_dir):
            if (
                self._copies_left <= 0
                or item.name.startswith(".")
                or "tfstate" in item.name
                or item == self._root.parent
            ):
                continue
            self._copies_left -= 1
            if item.is_dir() and not item.is_symlink():
                self._copy(item)
            elif item.is_file() and item.stat().st_size <= _LARGEST_COPY and os.access(item, os.R_OK):
                self.path(item).unlink()
                shutil.copy2(item, self.path(item))

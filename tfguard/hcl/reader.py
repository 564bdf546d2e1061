"""Where a configuration's files come from."""

import os
from pathlib import Path

from tfguard.hcl.json_form import parse_json
from tfguard.hcl.native import parse_native
from tfguard.hcl.syntax import Body, File


class Reader:
    """Reads the disk. A subclass may give the files of another time, such as a past revision."""

    def names(self, folder: Path) -> list[str]:
        """The files and folders in a folder, sorted. Empty if there is no such folder."""
        try:
            return sorted(os.listdir(folder))
        except (OSError, ValueError):
            return []

    def read(self, path: Path) -> bytes | None:
        """None for anything but a readable file."""
        try:
            return path.read_bytes() if path.is_file() else None
        except (OSError, ValueError):
            return None

    def changed_at(self, path: Path) -> float | None:
        """When a file or folder last changed, in seconds since 1970. None if there is none, or it has no time."""
        try:
            return max(path.stat().st_ctime, path.lstat().st_ctime)
        except (OSError, ValueError):
            return None

    def is_link(self, path: Path) -> bool:
        return os.path.islink(path)

    def parse(self, file: File, blocks: bool = True) -> Body | None:
        """None if it has a syntax error. A variable file has no blocks."""
        return parse_json(file, blocks) if file.is_json else parse_native(file)

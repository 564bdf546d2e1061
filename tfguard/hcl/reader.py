"""Where a configuration's files come from."""

import os
from pathlib import Path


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
            return path.stat().st_ctime
        except (OSError, ValueError):
            return None

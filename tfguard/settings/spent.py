"""The one-off allows that an apply in this working copy has used.

The state's serial cannot end an entry where a replacement leaves the state exactly as it was: it may not be raised.
"""

import hashlib
from collections.abc import Collection
from pathlib import Path

from tfguard.settings.model import Allow
from tfguard.workdir.repository import data_folder


def spend(directory: Path, allows: Collection[Allow]) -> None:
    for allow in allows:
        marker = _marker(directory, allow)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()


def is_spent(directory: Path, allow: Allow) -> bool:
    return allow.pin is not None and _marker(directory, allow).exists()


def renew(directory: Path, allows: Collection[Allow]) -> None:
    for allow in allows:
        _marker(directory, allow).unlink(missing_ok=True)


def _marker(directory: Path, allow: Allow) -> Path:
    """A new reason is a new decision."""
    name = hashlib.sha256(repr((allow.pin, allow.state, allow.reason)).encode()).hexdigest()[:32]
    return data_folder(directory) / "tfguard-spent" / name

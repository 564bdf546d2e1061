"""Terraform's list of installed modules, and the override files that a killed run may have left in their folders."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from tfguard.errors import TfguardError
from tfguard.plan.module_copies import OVERRIDE_FILE

MANIFEST = Path("modules", "modules.json")


def installed_modules(data_dir: Path) -> list[dict[str, Any]]:
    """A record for each module call, with its `Key` and `Dir`. Terraform itself reports a list that is damaged."""
    try:
        return msgspec.json.decode((data_dir / MANIFEST).read_bytes(), type=dict[str, list[dict[str, Any]]])["Modules"]
    except (OSError, msgspec.DecodeError, KeyError):
        return []


def remove_leftovers(directory: Path, data_dir: Path) -> None:
    """Such a file would hide changes for good. Version 0.1.0 wrote them into download folders too."""
    for folder in {directory, *(directory / record.get("Dir", "") for record in installed_modules(data_dir))}:
        file = folder / OVERRIDE_FILE
        if os.path.lexists(file):
            try:
                with locked(folder):
                    file.unlink(missing_ok=True)
            except OSError as error:
                raise TfguardError(f"cannot remove {file}, which an earlier run left: {error.strerror}") from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Held by the run whose override file lies in the folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)

"""The backend that `init` recorded in the data folder."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct


class Backend(Struct, frozen=True):
    type: str = "local"
    config: dict[str, Any] | None = None
    """It may hold a token."""


class _Record(Struct):
    backend: Backend | None = None


def backend_in(data_dir: Path) -> Backend:
    """Terraform itself reports a record that is damaged."""
    try:
        return msgspec.json.decode((data_dir / "terraform.tfstate").read_bytes(), type=_Record).backend or Backend()
    except (OSError, msgspec.DecodeError):
        return Backend()

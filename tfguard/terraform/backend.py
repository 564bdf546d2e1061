"""The backend that `init` recorded in the data folder."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

LOCATING = (
    "bucket", "key", "prefix", "workspace_key_prefix", "path", "storage_account_name", "container_name",
    "schema_name", "namespace", "secret_suffix", "hostname", "organization", "workspaces",
)  # fmt: skip
"""The settings of the built-in backends that say where a state lies. None is a credential or may hold one."""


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


def state_location(backend: Backend) -> dict[str, Any]:
    """Empty for a local state in its usual place."""
    return {name: value for name in LOCATING if (value := (backend.config or {}).get(name))}

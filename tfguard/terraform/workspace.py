"""The workspace that Terraform works in."""

import os
from pathlib import Path


def current_workspace(data_dir: Path) -> str | None:
    """None if it cannot be read."""
    if name := os.environ.get("TF_WORKSPACE"):
        return name
    try:
        return (data_dir / "environment").read_text(encoding="utf-8").strip() or "default"
    except FileNotFoundError:
        return "default"
    except (OSError, UnicodeError):
        return None


def local_workspaces(directory: Path) -> list[str]:
    """Those that are known to exist without asking a backend."""
    return ["default", *(folder.name for folder in directory.glob("terraform.tfstate.d/*"))]

"""How the action starts tfguard, and reads its own inputs."""

import os
import sys

# -P keeps the checked repository off the import path: its files are a pull request's, and not to be run.
TFGUARD = [sys.executable, "-P", "-m", "tfguard"]


def given(name: str) -> str:
    return os.environ[f"INPUT_{name}"].strip()


def enabled(name: str) -> bool:
    """Only a plain `false` turns a step off, so that a slip cannot open the gate."""
    return given(name).lower() != "false"

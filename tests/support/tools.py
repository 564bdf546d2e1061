"""The programs that tests start, and the environment they get."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TFGUARD = str(Path(sys.executable).with_name("tfguard"))
UNDER_CI = bool(os.environ.get("CI"))
QUICK = bool(os.environ.get("QUICK_TESTS"))
RECORDING = bool(os.environ.get("RECORD_PLANS"))

_KEPT = ("TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR", "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE")
_FOREIGN = ("TF_", "TFGUARD_", "TG_", "TERRAFORM_", "TOFU_", "AWS_", "ARM_", "GOOGLE_", "GITHUB_", "GITLAB_", "CI_")


def require(name):
    """The path of a program on PATH. Without it the test is skipped, or fails under CI."""
    if QUICK:
        pytest.skip("`make quick` starts no binary")
    if path := shutil.which(name):
        return path
    message = f"{name} is not on PATH; `make test` installs it with micromamba"
    return pytest.fail(message) if UNDER_CI else pytest.skip(message)


def isolate_environment():
    """Keep the developer's credentials and settings, and the CI system's variables, away from every test."""
    for name in list(os.environ):
        if name in ("CI", "NO_COLOR", "FORCE_COLOR") or (name.startswith(_FOREIGN) and name not in _KEPT):
            del os.environ[name]
    lines = (ROOT / "scripts/offline.env").read_text().splitlines()
    os.environ.update(line.split("=", 1) for line in lines if not line.startswith("#"))
    os.environ["PATH"] = os.pathsep.join([str(Path(TFGUARD).parent), os.environ["PATH"]])

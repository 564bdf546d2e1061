"""The token and the services of a host, found where Terraform and OpenTofu look for them."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from tfguard.errors import TfguardError
from tfguard.terraform import hcl1

_HELPER_SECONDS = 120
"""A helper may wait for a person to unlock a key ring."""


class CliConfig:
    """The binary's own settings: `.terraformrc`, and what `terraform login` saved."""

    def __init__(self, program: str) -> None:
        self._program = program
        self._documents = [_read(file) for file in _files(program) if file.is_file()]

    def token(self, host: str) -> str | None:
        for name, value in os.environ.items():
            spelled = name.removeprefix("TF_TOKEN_").replace("__", "-").replace("_", ".")
            if name.startswith("TF_TOKEN_") and _same_host(spelled, host):
                return value
        if block := self._for_host("credentials", host):
            return str(block.get("token") or "")
        return self._from_helper(host)

    def services(self, host: str) -> dict[str, Any] | None:
        """Those of a `host` block, which stands in for the host's discovery document."""
        block = self._for_host("host", host)
        return next(_objects(block.get("services")), {}) if block else None

    def _for_host(self, kind: str, host: str) -> dict[str, Any] | None:
        found = [body for label, body in self._blocks(kind) if _same_host(label, host)]
        return found[-1] if found else None

    def _blocks(self, kind: str) -> Iterator[tuple[str, dict[str, Any]]]:
        for document in self._documents:
            for labelled in _objects(document.get(kind)):
                for label, bodies in labelled.items():
                    yield from ((label, body) for body in _objects(bodies))

    def _from_helper(self, host: str) -> str | None:
        for name, block in self._blocks("credentials_helper"):
            if programs := _helper_programs(name, self._program):
                command = [str(programs[-1]), *block.get("args", []), "get", host]
                try:
                    answer = subprocess.run(command, capture_output=True, check=True, timeout=_HELPER_SECONDS)
                    return msgspec.json.decode(answer.stdout, type=_Credentials).token
                except (OSError, subprocess.SubprocessError, msgspec.DecodeError):
                    raise TfguardError(f"the credentials helper {name!r} gave no token for {host}") from None
        return None


class _Credentials(msgspec.Struct):
    token: str | None = None


def _files(program: str) -> list[Path]:
    """The one that has the last word comes last."""
    if named := os.environ.get("TF_CLI_CONFIG_FILE") or os.environ.get("TERRAFORM_CONFIG"):
        return [Path(named)]
    candidates = [Path.home() / ".terraformrc"]
    if program == "tofu":
        candidates = [Path.home() / ".tofurc", *candidates, *(path / "tofurc" for path in _xdg("XDG_CONFIG_HOME"))]
    main = [file for file in candidates if file.exists()][:1]
    folder = _config_folder(program)
    return [*main, *sorted([*folder.glob("*.tfrc"), *folder.glob("*.tfrc.json")])]


def _config_folder(program: str) -> Path:
    folder = Path.home() / ".terraform.d"
    return next(iter(_xdg("XDG_CONFIG_HOME")), folder) if program == "tofu" and not folder.exists() else folder


def _xdg(variable: str) -> list[Path]:
    return [Path(os.environ[variable], "opentofu")] if os.environ.get(variable) else []


def _helper_programs(name: str, program: str) -> list[Path]:
    """The newest version comes last."""
    folders = [Path.home() / ".terraform.d", *(_xdg("XDG_DATA_HOME") if program == "tofu" else [])]
    places = [f"plugins/{platform}terraform-credentials-{name}" for platform in ("", "*_*/")]
    patterns = [place + version for place in places for version in ("", "_v*")]
    files = [file for folder in folders for pattern in patterns for file in folder.glob(pattern)]
    return sorted(files, key=lambda file: [int(part) for part in re.findall(r"\d+", file.name.partition("_v")[2])])


def _read(file: Path) -> dict[str, Any]:
    """A file that cannot be read counts as empty: the binary warns of it, and goes on as well."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        if text.lstrip().startswith("{"):
            return msgspec.json.decode(text, type=dict[str, Any])
        return hcl1.parse(text)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return {}


def _objects(value: object) -> Iterator[dict[str, Any]]:
    """A block may be one object, or a list of them."""
    items = value if isinstance(value, list) else [value]
    return (item for item in items if isinstance(item, dict))


def _same_host(one: str, other: str) -> bool:
    return _comparable(one) == _comparable(other)


def _comparable(host: str) -> bytes:
    try:
        return host.lower().removesuffix(":443").encode("idna")
    except UnicodeError:
        return os.fsencode(host)

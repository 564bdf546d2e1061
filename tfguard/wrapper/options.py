"""The wrapper has no flags of its own, since every flag is Terraform's. These variables stand for them."""

import os

from msgspec import Struct

from tfguard.errors import TfguardError


class Options(Struct, frozen=True):
    mode: str
    autofix: bool
    provider_warnings: str


def read_options() -> Options:
    return Options(
        read_mode(),
        _choice("TFGUARD_AUTOFIX", "0", "1", "false", "true") in ("1", "true"),
        _choice("TFGUARD_PROVIDER_WARNINGS", "default", "all", "error", "off"),
    )


def read_mode() -> str:
    return _choice("TFGUARD_MODE", "enforce", "strict", "warn", "off")


def _choice(variable: str, *choices: str) -> str:
    """The first is the default. A mistyped value is refused, since it was meant to change something."""
    value = os.environ.get(variable, "").strip().lower() or choices[0]
    if value not in choices:
        raise TfguardError(f"{variable} is {value!r}; it must be one of {', '.join(choices)}")
    return value

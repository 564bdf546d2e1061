"""One guarded command, and what all of its steps share."""

import os
from pathlib import Path

from msgspec import Struct

from tfguard.terraform.flags import Flags
from tfguard.terraform.release import Release
from tfguard.terraform.stack import Stack
from tfguard.wrapper.console import Console
from tfguard.wrapper.options import Options


class Run(Struct, frozen=True):
    """One `plan`, `apply` or `destroy`, as the user gave it."""

    command: str
    flags: Flags
    stack: Stack
    release: Release
    options: Options
    console: Console
    folder: Path
    """Private."""

    @property
    def enforcing(self) -> bool:
        """Whether the gate can stop this command."""
        return self.options.mode == "strict" or (self.options.mode == "enforce" and self.command != "plan")

    @property
    def destroying(self) -> bool:
        return self.command == "destroy" or self.flags.on("destroy")

    @property
    def takes_input(self) -> bool:
        disabled = os.environ.get("TF_INPUT", "").lower() in ("0", "f", "false")
        return self.flags.on("input", default=True) and not disabled and not self.console.json

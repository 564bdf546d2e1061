"""Command lines for the user to paste. They carry the run's flags, so that they act on the same plan, and no secret."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from tfguard.plan.model import Plan
from tfguard.plan.secrets import SECRET_NAME, Secrets, secrets_of
from tfguard.terraform.flags import MODES, SELECTING, VARIABLES, Flag, parse_flags
from tfguard.workdir.repository import callers_folders, terragrunt_copy, unit_folder

if TYPE_CHECKING:
    from tfguard.findings.finding import Finding, ShownRemedy
    from tfguard.terraform.stack import Stack

_NOT_REPEATED = SELECTING | MODES | {"state", "state-out"}
_NO_PART_OF_A_PLAN = {"no-color", "compact-warnings", "concise", "input", "lock", "lock-timeout", "state-out", "backup"}


class OwnCommands(Struct, frozen=True):
    """How tfguard's own commands are called for one plan."""

    start: tuple[str, ...] = ("tfguard",)
    end: tuple[str, ...] = ()

    @property
    def under_terragrunt(self) -> bool:
        return self.start[0] == "terragrunt"

    def fix(self, *options: str) -> str:
        return shlex.join([*self.start, "fix", *options, *self.end])

    def allow(self, address: str) -> str:
        # Terragrunt moves the flags in front of the other words, and so parts an option from its value.
        reason = '--reason="…"' if self.under_terragrunt else '--reason "…"'
        return f"{shlex.join([*self.start, 'allow', address])} {reason} {shlex.join(self.end)}".rstrip()


class Commands:
    def __init__(self, stack: "Stack", plan: Plan | None, secrets: Secrets | None = None) -> None:
        self._stack = stack
        self._flags = parse_flags(stack.flags).items
        self._variables = plan.variables if plan else {}
        self._secrets = secrets if secrets is not None else secrets_of(plan) if plan else Secrets()

    def apply(self, *flags: str) -> str:
        kept = [flag for flag in self._flags if flag.name not in _NOT_REPEATED]
        return self._line("apply", kept, flags)

    def untaint(self, address: str) -> str:
        from tfguard.terraform.release import release_in

        # OpenTofu evaluates its backend and encryption blocks for every command, and those may use variables.
        takes_variables = self._stack.program == "tofu" and release_in(self._stack.directory).shows_with_variables
        return self._line("untaint", self._variable_flags if takes_variables else [], [address])

    def import_(self, address: str) -> str:
        return self._line("import", self._variable_flags, [address, "ID"])

    def own(self, saved_plan: str | None = None) -> OwnCommands:
        """With `saved_plan`, they read that file: the flags that made it are not known."""
        flags = self._words([flag for flag in self._flags if flag.name not in _NO_PART_OF_A_PLAN])
        if saved_plan:
            flags = [f"--plan={saved_plan}"]
        elif flags and not terragrunt_copy(self._stack.directory):
            flags = ["--", *flags]
        return OwnCommands(start_in(self._stack.directory, "tfguard"), tuple(flags))

    def completing(self, finding: "Finding") -> "Finding":
        """The finding, with the run's flags in the Terraform commands that it advises."""
        if not any(advice.command for advice in finding.remedies):
            return finding
        return replace(finding, remedies=tuple(map(self._completed, finding.remedies)))

    def _completed(self, advice: "ShownRemedy") -> "ShownRemedy":
        match shlex.split(advice.command or ""):
            case ["terraform" | "tofu", "apply", *flags]:
                return replace(advice, command=self.apply(*flags))
            case ["terraform" | "tofu", "untaint", address]:
                return replace(advice, command=self.untaint(address))
        return advice

    @property
    def _variable_flags(self) -> list[Flag]:
        return [flag for flag in self._flags if flag.name in VARIABLES]

    def _words(self, flags: Sequence[Flag]) -> list[str]:
        """One word each, which Terragrunt cannot pull apart."""
        values = [self._assignment(flag.value or "") if flag.name == "var" else flag.value for flag in flags]
        return [f"-{flag.name}" + f"={value}" * (value is not None) for flag, value in zip(flags, values, strict=True)]

    def _assignment(self, text: str) -> str:
        """An ephemeral variable is not in the plan, and is as secret as a sensitive one."""
        name, _, value = text.partition("=")
        public = name in self._variables and not SECRET_NAME.search(name)
        return text if public and not self._secrets.within([value, self._variables[name]]) else f"{name}=…"

    def _line(self, command: str, flags: Sequence[Flag], words: Sequence[str]) -> str:
        from tfguard.terraform.state import state_file

        state = [f"-state={name}"] if (name := state_file(self._stack)) else []
        start = start_in(self._stack.directory, self._stack.program)
        return shlex.join([*start, command, *self._words(flags), *state, *words])


def start_in(directory: Path, program: str) -> tuple[str, ...]:
    """The words before the command that run the program in that stack."""
    if not terragrunt_copy(directory):
        folder = as_typed(directory)
        return (program, *[f"-chdir={folder}"] * (folder != "."))
    unit, callers = unit_folder(directory), callers_folders()
    folder = os.path.relpath(unit, callers[0].resolve()) if callers else str(unit)
    # Terragrunt may know tfguard as `terraform`, and under that name it has no commands of its own.
    options = [*["--tf-path=tfguard"] * (program == "tfguard"), *[f"--working-dir={folder}"] * (folder != ".")]
    return ("terragrunt", "run", *options, "--")


def as_typed(folder: Path) -> str:
    """The way to a folder from the user's shell, which `tfguard -chdir=DIR fix` has left."""
    way = os.path.relpath(folder)
    match sys.argv[1:3]:
        case [option, "fix" | "check"] if option.startswith("-chdir="):
            return str(Path(option.removeprefix("-chdir="), way))
    return way

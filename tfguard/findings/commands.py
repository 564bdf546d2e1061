"""Command lines for the user to paste. They carry the run's flags, so that they act on the same plan, and no secret."""

import os
import shlex
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tfguard.findings.printed import IDENTIFYING
from tfguard.findings.public_text import LONGEST_LABEL, STAGES
from tfguard.plan.credentials import document_in, is_suspect_name, looks_generated
from tfguard.plan.model import Change, Plan
from tfguard.plan.secrets import Secrets, secrets_of
from tfguard.plan.values import AttributePath, at, equal, leaves, value_text
from tfguard.terraform.flags import MODES, SELECTING, VARIABLES, Flag, parse_flags
from tfguard.terraform.release import release_in
from tfguard.terraform.stack import Stack
from tfguard.terraform.state import state_file
from tfguard.workdir.repository import callers_folders, terragrunt_copy, unit_folder

if TYPE_CHECKING:
    from tfguard.findings.finding import Finding, ShownRemedy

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

    def keep(self, *addresses: str) -> str:
        return self.fix(*(word for address in addresses for word in self._option("--keep", address)))

    def allow(self, *words: str) -> str:
        reason = " ".join(self._option("--reason", '"…"'))
        return f"{shlex.join([*self.start, 'allow', *words])} {reason} {shlex.join(self.end)}".rstrip()

    def _option(self, name: str, value: str) -> list[str]:
        # Terragrunt moves the flags in front of the other words, and so parts an option from its value.
        return [f"{name}={value}"] if self.under_terragrunt else [name, value]


class Commands:
    """Makes Terraform's commands and tfguard's own for one stack, with the flags of its run."""

    def __init__(self, stack: Stack, plan: Plan | None, secrets: Secrets | None = None) -> None:
        self._stack = stack
        self._plan = plan
        self._flags = parse_flags(stack.flags).items
        if secrets is None:
            secrets = secrets_of(plan) if plan else Secrets()
        self._secrets = secrets

    def apply(self, *flags: str) -> str:
        return shlex.join(self._apply(flags))

    def untaint(self, address: str) -> str:
        return shlex.join(self._untaint(address))

    def import_(self, address: str) -> str:
        return shlex.join(self._terraform("import", self._variable_flags, [address, "ID"]))

    def own(self, saved_plan: str | None = None) -> OwnCommands:
        """With `saved_plan`, they read that file: the flags that made it are not known."""
        flags = [self._word(flag) for flag in self._flags if flag.name not in _NO_PART_OF_A_PLAN]
        if saved_plan:
            flags = [f"--plan={saved_plan}"]
        elif flags and not terragrunt_copy(self._stack.directory):
            flags = ["--", *flags]
        return OwnCommands(start_in(self._stack.directory, "tfguard"), tuple(flags))

    def completing(self, finding: "Finding") -> "Finding":
        """The finding, with the run's flags in the Terraform commands that it advises."""
        if not any(remedy.words for remedy in finding.remedies):
            return finding
        return replace(finding, remedies=tuple(map(self._completed, finding.remedies)))

    def _completed(self, remedy: "ShownRemedy") -> "ShownRemedy":
        match remedy.words:
            case ["terraform" | "tofu", "apply", *flags]:
                return replace(remedy, words=self._apply(flags))
            case ["terraform" | "tofu", "untaint", address]:
                return replace(remedy, words=self._untaint(address))
        return remedy

    def _apply(self, more: Sequence[str]) -> tuple[str, ...]:
        return self._terraform("apply", [flag for flag in self._flags if flag.name not in _NOT_REPEATED], more)

    def _untaint(self, address: str) -> tuple[str, ...]:
        # OpenTofu evaluates its backend and encryption blocks for every command, and those may use variables.
        takes_variables = self._stack.program == "tofu" and release_in(self._stack.directory).shows_with_variables
        return self._terraform("untaint", self._variable_flags if takes_variables else [], [address])

    def _terraform(self, command: str, flags: Sequence[Flag], more: Sequence[str]) -> tuple[str, ...]:
        state = [f"-state={name}"] if (name := state_file(self._stack)) else []
        return (*start_in(self._stack.directory, self._stack.program), command, *map(self._word, flags), *state, *more)

    @property
    def _variable_flags(self) -> list[Flag]:
        return [flag for flag in self._flags if flag.name in VARIABLES]

    def _word(self, flag: Flag) -> str:
        """One word for each flag, which Terragrunt cannot pull apart."""
        if flag.value is None:
            return f"-{flag.name}"
        if flag.name == "var" and flag.value not in self._public_assignments:
            return f"-var={flag.value.partition('=')[0]}=…"
        return f"-{flag.name}={flag.value}"

    @cached_property
    def _public_assignments(self) -> set[str]:
        return {flag.value for flag in self._flags if flag.name == "var" and flag.value and self._is_public(flag.value)}

    def _is_public(self, assignment: str) -> bool:
        """Terraform never prints a variable as such. An ephemeral one is not even in the plan."""
        name, _, text = assignment.partition("=")
        if not self._plan or name not in self._plan.variables:
            return False
        # A later flag may override this one, and then the plan does not hold its value.
        values = [text, self._plan.variables[name]]
        if self._secrets.within({name: values}) and text not in ("true", "false"):
            return False
        if is_suspect_name(name):
            return False
        whole = values[1] if text.startswith(("[", "{")) else text
        parts = (leaf if isinstance(leaf, str) else value_text(leaf) for _, leaf in leaves(whole))
        return all(self._is_plain(self._plan, part) for part in parts)

    def _is_plain(self, plan: Plan, text: str) -> bool:
        """Whether it is a label such as `prod`, or Terraform's plan prints it, in a name or the like."""
        if len(text) <= LONGEST_LABEL or text in STAGES or text in ("true", "false"):
            return True
        if looks_generated(text):
            return False
        encoded = msgspec.json.encode(text)[1:-1]
        holders = {(it.parsed.block, it.actions): it for it in plan.changes if encoded in bytes(it.change.after)}
        places = [
            (change, path, str(leaf))
            for change in holders.values()
            for path, leaf in leaves(change.after)
            if isinstance(leaf, str | int) and text in str(leaf)
        ]
        # Of a document or a script, a report shows only a part.
        printed = (held for change, path, held in places if _is_printed(change, path))
        in_a_name = any("\n" not in held and "=" not in held and not document_in(held) for held in printed)
        return in_a_name and not any(self._secrets.hides(change, path) for change, path, _ in places)


def _is_printed(change: Change, path: AttributePath) -> bool:
    """Of an object that changes, Terraform prints what differs, and its name, ID and tags."""
    differs = not equal(at(change.before, path), at(change.after, path))
    return differs or (change.actions != ("no-op",) and path[0] in IDENTIFYING)


def start_in(directory: Path, program: str) -> tuple[str, ...]:
    """The words before the command that run the program in that stack."""
    if not terragrunt_copy(directory):
        folder = as_typed(directory)
        return (program,) if folder == "." else (program, f"-chdir={folder}")
    unit, callers = unit_folder(directory), callers_folders()
    folder = os.path.relpath(unit, callers[0].resolve()) if callers else str(unit)
    return through_terragrunt(program, folder)


def through_terragrunt(program: str, folder: str = ".") -> tuple[str, ...]:
    # Terragrunt may know tfguard as `terraform`, and under that name it has no commands of its own.
    options = ["--tf-path=tfguard"] if program == "tfguard" else []
    if folder != ".":
        options.append(f"--working-dir={folder}")
    return ("terragrunt", "run", *options, "--")


def as_typed(folder: Path) -> str:
    """The way to a folder from the user's shell, which `tfguard -chdir=DIR fix` has left."""
    way = os.path.relpath(folder)
    match sys.argv[1:3]:
        case [option, "fix" | "check"] if option.startswith("-chdir="):
            return str(Path(option.removeprefix("-chdir="), way))
    return way

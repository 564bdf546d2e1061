"""What renderers are given for one plan."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.json import encode

from tfguard.findings.commands import OwnCommands
from tfguard.findings.finding import Report
from tfguard.terraform.backend import backend_in, state_location
from tfguard.terraform.flags import parse_flags
from tfguard.terraform.stack import Stack
from tfguard.workdir.repository import UNIT_FILE, relative, repository_root, unit_folder

Ending = Literal["passed", "blocked", "warned", "unjudged"]


class Entry(Struct, frozen=True):
    """An `allow` block, ready to paste."""

    file: str
    text: str


class StackName(Struct, frozen=True):
    """What tells a stack from every other, in whichever checkout it was planned."""

    path: Annotated[str, Meta(description="From the repository's root. Outside a repository it is absolute.")]
    workspace: str | None = None
    var_files: Annotated[tuple[str, ...], Meta(description="Those given with -var-file.")] = ()
    terragrunt: bool = False
    backend: Annotated[str | None, Meta(description="A digest of where the backend, or -state, keeps the state.")] = (
        None
    )
    lineage: Annotated[str | None, Meta(description="The start of the state's lineage, if the plan names it.")] = None


class Run(Struct, frozen=True):
    """One run of tfguard on one stack, as a report folder records it."""

    time: Annotated[datetime, Meta(tz=True)]
    commit: str | None
    command: Annotated[str, Meta(description="plan, apply, destroy or check.")]
    mode: Annotated[str | None, Meta(description="TFGUARD_MODE. It does not apply to check.")]
    outcome: Annotated[
        Ending,
        Meta(description="warned: the plan does not pass, but the run was not one that the gate stops."),
    ]
    flags: Annotated[tuple[str, ...], Meta(description="What `fix` and `allow` need to get the same plan.")] = ()


class Outcome(Struct, frozen=True):
    """One plan's report, with what a reader needs to act on it."""

    report: Report
    folder: str = "."
    """The stack, from the folder that tfguard was started in."""
    entries: dict[int, tuple[Entry, ...]] = {}
    """One-off allows, by the index of a blocked finding."""
    own: OwnCommands | None = None
    """For a plan of this run. They need no change of folder."""
    standing: dict[int, tuple[Entry, ...]] = {}
    """Standing allows, by the index of a blocked finding."""
    stack: StackName | None = None
    run: Run | None = None
    """For a plan that a report folder records."""
    protected_in: str | None = None
    """The base revision, if a blocked object has a protection that only it has. `allow` must be told of it."""

    @property
    def base(self) -> str:
        """The folder that the report's paths start from, if that is not the root of a repository."""
        return self.folder if self.stack and Path(self.stack.path).is_absolute() else "."

    @property
    def went_ahead(self) -> bool:
        """It is an apply that the gate only warned of, so it is too late to keep or allow anything."""
        return self.run is not None and self.run.outcome == "warned" and self.run.command != "plan"

    @property
    def unjudged(self) -> bool:
        return self.run is not None and self.run.outcome == "unjudged"


def outcome_in(stack: Stack, report: Report, lineage: str = "") -> Outcome:
    directory = stack.directory.resolve()
    unit, root = unit_folder(directory), repository_root(directory)
    # Terragrunt's copy of a unit has another path on each machine.
    files = (file.resolve() for file in stack.var_files)
    var_files = tuple(relative(file, directory if file.is_relative_to(directory) else unit) for file in files)
    terragrunt = unit != directory or (unit / UNIT_FILE).exists()
    path = relative(unit, root) if root else str(unit)
    name = StackName(path, stack.workspace, var_files, terragrunt, _backend_digest(stack, unit), lineage[:8] or None)
    return Outcome(report, relative(unit, unit_folder(Path.cwd())), stack=name)


def _backend_digest(stack: Stack, unit: Path) -> str | None:
    location = state_location(backend_in(stack.data_dir))
    if file := parse_flags(stack.flags).last("state"):
        location["path"] = file
    # Terragrunt gives a local state an absolute path, which is another in each checkout.
    path = Path(location.get("path", ""))
    if path.is_absolute() and path.is_relative_to(repository_root(unit) or unit):
        location["path"] = relative(path, unit)
    return hashlib.sha256(encode(location, order="sorted")).hexdigest()[:8] if location else None


def is_blocked(outcomes: Sequence[Outcome]) -> bool:
    return any(outcome.report.blocked for outcome in outcomes)

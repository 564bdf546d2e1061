"""Reviews a plan that the user saved: JSON, a plan file, or either on standard input."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from tfguard.cli.finding_stacks import Stacks, has_sources, is_from, likely_folders
from tfguard.errors import TfguardError
from tfguard.plan.model import Plan
from tfguard.plan.read import PlanBytes, is_saved_plan, map_if_large, parse_plan, read_limited
from tfguard.review import Review, review
from tfguard.settings.load import load_settings, with_protections
from tfguard.settings.model import Settings
from tfguard.settings.places import holds_configuration
from tfguard.terraform.stack import Stack, stack_for, stack_of_json
from tfguard.workdir.repository import UNIT_FILE, base_folder, data_folder, relative, terragrunt_copy

STDIN = "-"


def review_saved(
    argument: str,
    directory: Path,
    workspace: str | None,
    stack: Stack | None = None,
    *,
    base: str | None = None,
    briefly: bool = False,
) -> Review:
    """For a plan whose stack is known. With `stack`, the plan was made with its flags."""
    name, data = _read(argument, briefly)
    if is_saved_plan(data):
        with _private_copy(data, name) as copy:
            plan, stack = _shown(copy, name, stack or stack_for([], directory), workspace)
    else:
        plan, stack = parse_plan(data, name), stack or stack_of_json(directory, workspace)
    return review(plan, stack, name, settings=load_settings(_settings_folder(directory, stack), workspace, base))


def given_folders(plans: Sequence[str], given: Sequence[Path]) -> Sequence[Path | None]:
    """Each plan's stack, as --dir names it."""
    for folder in given:
        if not folder.is_dir():
            raise TfguardError(f"--dir {folder} is not a folder")
    if len(given) not in (0, 1, len(plans)):
        raise TfguardError("Give --dir once for all plans, or once for each in their order.")
    if not given:
        return [None] * len(plans)
    return [folder.absolute() for folder in given] * (len(plans) // len(given))


class Finder:
    """Reviews plans whose stacks are not known, and looks for each one's stack."""

    def __init__(self, workspace: str | None, base: str | None) -> None:
        self._workspace = workspace
        self._base = base
        self._stacks: dict[Path, Stacks] = {}

    def review(self, argument: str) -> Review:
        name, data = _read(argument, briefly=True)
        likely, second = likely_folders(argument)
        top = base_folder(likely)
        stacks = self._stacks.setdefault(top, Stacks(top))
        if is_saved_plan(data):
            with _private_copy(data, name) as copy:
                candidates = _candidates_for_file(copy, likely, stacks)
                folder = candidates[0] if len(candidates) == 1 else likely
                plan, stack = _shown(copy, name, stack_for([], folder), self._workspace)
        else:
            plan = parse_plan(data, name)
            settled = _removes_nothing(plan) or is_from(plan, likely)
            candidates = [likely] if settled else stacks.candidates_for_json(plan, Path(argument), likely)
            folder = candidates[0] if len(candidates) == 1 else likely
            stack = stack_of_json(folder, self._workspace)

        settings = load_settings(_settings_folder(folder, stack), self._workspace, self._base)
        if len(candidates) != 1 and not _removes_nothing(plan):
            stacks.require_no_doubt(plan, name, candidates, settings)
        for other in (likely, second):
            if other and other != folder and (other is second or holds_configuration(other)):
                settings = self._with_protections_of(other, settings)
        return review(plan, stack, name, settings=settings)

    def _with_protections_of(self, other: Path, settings: Settings) -> Settings:
        doubt = f"(if the plan is from {relative(other, base_folder(other))}; say with --dir which stack it is from)"
        return with_protections(settings, load_settings(other, self._workspace, self._base), doubt)


def _removes_nothing(plan: Plan) -> bool:
    return all(change.keeps_object for change in plan.changes)


def _candidates_for_file(file: Path, likely: Path, stacks: Stacks) -> list[Path]:
    from tfguard.plan.archive import read_snapshot

    snapshot = read_snapshot(file)
    # A unit's plan also has the very sources of the module that the unit names.
    if snapshot and (has_sources(likely, snapshot) or _copy_that_planned(file, likely)):
        return [likely]
    found = stacks.candidates_for_file(snapshot) if snapshot else []
    # Its sources may have been edited since the plan was made.
    return found or ([likely] if holds_configuration(likely) else [])


@contextmanager
def _private_copy(data: PlanBytes, name: str) -> Iterator[Path]:
    """What is judged is what was read, even from a pipe."""
    from tfguard.terraform.planning import private_folder

    with private_folder() as folder:
        copy = folder / Path(name).name
        copy.write_bytes(data)
        yield copy


def _shown(file: Path, name: str, stack: Stack, workspace: str | None) -> tuple[Plan, Stack]:
    """The workspace that is selected now need not be the one that the plan was made in."""
    from tfguard.terraform.planning import read_saved_plan

    is_unit = _is_unit(stack.directory) and not stack.data_dir.is_dir()
    if is_unit and (copy := _copy_that_planned(file, stack.directory)):
        stack, is_unit = replace(stack, directory=copy, data_dir=data_folder(copy)), False
    try:
        return read_saved_plan(stack, file), replace(stack, workspace=workspace)
    except TfguardError as error:
        hint = ""
        if is_unit:
            hint = f"\nIn a Terragrunt unit, run: terragrunt run --tf-path=tfguard -- check {Path(name).absolute()}"
        elif not holds_configuration(stack.directory):
            hint = "\nName the folder of the plan's stack with --dir."
        elif stack.program == "terraform" and shutil.which("tofu"):
            hint = "\nIf OpenTofu made this plan, set TFGUARD_TERRAFORM=tofu."
        raise TfguardError(f"{name}: {error}{hint}") from None


def _is_unit(folder: Path) -> bool:
    return (folder / UNIT_FILE).is_file()


def _copy_that_planned(file: Path, unit: Path) -> Path | None:
    """Terragrunt runs `init` in a copy of the unit, and only there can the binary read a plan file."""
    from tfguard.plan.archive import read_snapshot

    snapshot = read_snapshot(file)
    copies = (folder.parent for folder in unit.glob(".terragrunt-cache/*/*/**/.terraform"))
    return next((copy for copy in copies if snapshot and has_sources(copy, snapshot)), None)


def _settings_folder(given: Path, stack: Stack) -> Path:
    """Terragrunt's copy leads to the unit's settings, and also to its source. The given path may hold a link."""
    return stack.directory if terragrunt_copy(stack.directory) else given


def _read(argument: str, briefly: bool) -> tuple[str, PlanBytes]:
    """With the plan's name in reports. Unless it is used only `briefly`, the user may save another plan over it."""
    name = "stdin" if argument == STDIN else argument
    try:
        if argument == STDIN:
            return name, read_limited(sys.stdin.buffer, name)
        with open(argument, "rb") as stream:
            return name, map_if_large(stream, name) if briefly else read_limited(stream, name)
    except OSError as error:
        raise TfguardError(f"{name} cannot be read: {error.strerror}") from None

"""Reviews a plan that the user saved: JSON, a plan file, or either on standard input."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.plan.model import Plan
from tfguard.plan.read import is_saved_plan, parse_plan, read_limited
from tfguard.review import Review, review
from tfguard.settings.load import load_settings
from tfguard.settings.places import holds_configuration
from tfguard.settings.model import FILE_NAME, Settings
from tfguard.terraform.stack import Stack, stack_for, stack_of_json
from tfguard.workdir.repository import base_folder, relative

STDIN = "-"


def review_saved(
    argument: str, directory: Path, workspace: str | None, stack: Stack | None = None, *, other: Path | None = None
) -> Review:
    """With a stack, the plan was made with its flags. `other` is a second stack that the plan may be from."""
    name = "stdin" if argument == STDIN else argument
    data = _read(argument, name)
    settings = _with_protections_of(other, directory, workspace) if other else None
    if not is_saved_plan(data):
        return review(parse_plan(data, name), stack or stack_of_json(directory, workspace), name, settings=settings)

    stack = stack or stack_for([], directory)
    # The workspace that is selected now need not be the one that the plan was made in.
    return review(_shown(data, name, stack), replace(stack, workspace=workspace), name, settings=settings)


def folders_for(plans: Sequence[str], given: Sequence[Path]) -> list[tuple[Path, Path | None]]:
    """Each plan's stack, and a second one where there is doubt."""
    for folder in given:
        if not folder.is_dir():
            raise TfguardError(f"--dir {folder} is not a folder")
    if len(given) not in (0, 1, len(plans)):
        raise TfguardError("Give --dir once for all plans, or once for each in their order.")
    if given:
        return [(folder.resolve(), None) for folder in list(given) * (len(plans) // len(given))]
    return [_folders_of(plan) for plan in plans]


def _folders_of(plan: str) -> tuple[Path, Path | None]:
    """A plan is from the stack that it lies in, or was made here and saved there: its path cannot show which."""
    here, beside = Path.cwd(), Path(plan).parent.resolve()
    around = [beside, *(folder for folder in beside.parents if not here.is_relative_to(folder))]
    home = next(filter(_is_stack, around), here)
    if home == here or not holds_configuration(here):
        return home, None
    if here.is_relative_to(home):  # As after `plan -out=../tfplan`.
        return here, home if holds_configuration(home) else None
    return home, here


def _is_stack(folder: Path) -> bool:
    return os.path.lexists(folder / FILE_NAME) or (os.access(folder, os.R_OK) and holds_configuration(folder))


def _with_protections_of(other: Path, directory: Path, workspace: str | None) -> Settings:
    """The one-off allows come along, since nothing else lifts a protection."""
    own, added = load_settings(directory, workspace), load_settings(other, workspace)
    doubt = f"(if the plan is from {relative(other, base_folder(other))}; say with --dir which stack it is from)"
    protects = tuple(
        replace(protect, reason=f"{protect.reason} {doubt}")
        for protect in added.protects
        if protect not in own.protects
    )
    files = {protect.file for protect in protects}
    allows = tuple(allow for allow in added.allows if allow.pin and allow.file in files and allow not in own.allows)
    return replace(own, protects=own.protects + protects, allows=own.allows + allows)


def _shown(data: bytes, name: str, stack: Stack) -> Plan:
    import shutil

    from tfguard.terraform.planning import private_folder, read_saved_plan

    with private_folder() as folder:
        # What is judged is what was read, even from a pipe.
        copy = folder / Path(name).name
        copy.write_bytes(data)
        try:
            return read_saved_plan(stack, copy)
        except TfguardError as error:
            other_program = stack.program == "terraform" and shutil.which("tofu")
            hint = "\nIf OpenTofu made this plan, set TFGUARD_TERRAFORM=tofu." if other_program else ""
            raise TfguardError(f"{name}: {error}{hint}") from None


def _read(argument: str, name: str) -> bytes:
    try:
        if argument == STDIN:
            return read_limited(sys.stdin.buffer, name)
        with open(argument, "rb") as stream:
            return read_limited(stream, name)
    except OSError as error:
        raise TfguardError(f"{name} cannot be read: {error.strerror}") from None

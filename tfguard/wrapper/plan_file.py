"""A plan file, read only if something needs more than the short cut can tell."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tfguard.errors import TfguardError
from tfguard.terraform.stack import Stack
from tfguard.wrapper.run import Run

if TYPE_CHECKING:
    from tfguard.plan.model import Plan


class SavedPlan:
    """A plan file, and its JSON once something has asked for that."""

    def __init__(self, stack: Stack, file: Path) -> None:
        self.stack = stack
        self.file = file

    @cached_property
    def plan(self) -> "Plan":
        from tfguard.terraform.planning import read_saved_plan

        return read_saved_plan(self.stack, self.file)

    def is_readable(self) -> bool:
        try:
            return self.plan is not None
        except TfguardError:
            return False

    def read_as_failed(self) -> bool:
        """False if there is nothing to read."""
        from tfguard.terraform.planning import read_failed_plan

        if plan := read_failed_plan(self.stack, self.file):
            self.plan = plan
        return plan is not None


def private_copy(run: Run, name: str) -> SavedPlan:
    """The copy is judged and the copy is applied, whatever happens to the user's file in between."""
    source = run.stack.directory / name
    copy = run.folder / "given" / source.name
    try:
        copy.parent.mkdir()
        with source.open("rb") as given, copy.open("wb") as kept:
            shutil.copyfileobj(given, kept)
    except OSError as error:
        raise TfguardError(f"cannot load {name!r} as a plan file: {error.strerror}") from None
    return SavedPlan(run.stack, copy)

"""Judging a saved plan, and what follows when it cannot be judged."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from tfguard.errors import TfguardError, describe
from tfguard.faults.record import failed_creates
from tfguard.plan.shortcut import plan_type, removes_nothing
from tfguard.report.publish import publish_empty
from tfguard.settings.load import load_settings, may_ignore_changes
from tfguard.settings.model import Settings
from tfguard.wrapper.plan_file import SavedPlan
from tfguard.wrapper.run import Run

if TYPE_CHECKING:
    from tfguard.review import Review


class Unjudged(TfguardError):
    """The gate is closed because it has no answer."""


@contextmanager
def failing_closed(run: Run) -> Iterator[None]:
    """Any error inside stops a run that the gate can stop. Another run is told, and goes on after the block."""
    try:
        yield
    except Exception as error:
        give_up(run, describe(error))


def give_up(run: Run, cause: str) -> None:
    """Stops a run that the gate can stop, and tells any other that its plan is not judged."""
    if run.enforcing:
        way_on = "Remove the cause, or set TFGUARD_MODE=warn to go ahead unchecked."
        outcome = "The plan was not judged" + ("" if run.command == "plan" else ", so nothing was applied")
        raise Unjudged(f"{cause}\n{outcome}. {way_on}") from None
    warn = run.options.mode == "warn"
    outcome = "TFGUARD_MODE=warn lets it go ahead unchecked" if warn else "an apply would be refused"
    run.console.say(f"tfguard: {cause}", f"The plan is not judged; {outcome}.")


def read_settings(run: Run) -> Settings | None:
    """None if they are bad and the run goes on."""
    with failing_closed(run):
        # A run that goes on is told when the reports are written.
        if run.enforcing and os.environ.get("TFGUARD_REPORT"):
            from tfguard.report.destinations import requested_files

            requested_files(run.stack.directory)
        return load_settings(run.stack.directory, run.stack.workspace)
    return None


def settings_can_wait(run: Run) -> bool:
    """Whether they have no say in the plan. Otherwise they are read first, so that a mistake costs no wait."""
    with suppress(OSError, TfguardError):
        return run.command == "plan" and not run.enforcing and not may_ignore_changes(run.stack.directory)
    return False


def warm_up(run: Run) -> None:
    """Loads the libraries that judging needs, while Terraform plans."""
    plan_type()
    load_settings(run.stack.directory, run.stack.workspace)


def judge(run: Run, saved: SavedPlan, settings: Settings | None) -> "Review | None":
    """None if there is provably nothing to report; or if the plan cannot be judged, and the run goes on."""
    if not settings:
        return None
    with failing_closed(run):
        harmless = removes_nothing(saved.file, run.release.program, run.release.version)
        if not harmless or settings.loosened or failed_creates(run.stack.data_dir):
            from tfguard.review import review

            return review(saved.plan, run.stack, settings=settings)
        publish_empty(run.stack, command=run.command, mode=run.options.mode, plan_file=saved.file)
    return None

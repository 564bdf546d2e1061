"""Judging a saved plan, and what follows when it cannot be judged."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tfguard.errors import TfguardError, describe
from tfguard.faults.record import failed_creates
from tfguard.settings.load import load_settings, may_ignore_changes
from tfguard.settings.model import Settings
from tfguard.workdir.repository import unit_folder
from tfguard.wrapper.menu import has_menu
from tfguard.wrapper.plan_file import SavedPlan
from tfguard.wrapper.run import Run

if TYPE_CHECKING:
    from tfguard.findings.commands import OwnCommands
    from tfguard.review import Review


class Unjudged(TfguardError):
    """The gate is closed because it has no answer."""


@contextmanager
def failing_closed(run: Run) -> Iterator[None]:
    """Any error inside stops a run that the gate can stop. Another run is told, and goes on after the block."""
    try:
        yield
    except Exception as error:
        cause = describe(error)
        if run.enforcing:
            way_on = "Remove the cause, or set TFGUARD_MODE=warn to go ahead unchecked."
            outcome = "The plan was not judged" + ("" if run.command == "plan" else ", so nothing was applied")
            raise Unjudged(f"{cause}\n{outcome}. {way_on}") from None
        warn = run.options.mode == "warn"
        outcome = "TFGUARD_MODE=warn lets it go ahead unchecked" if warn else "an apply would be refused"
        run.console.say(f"tfguard: {cause}", f"The plan is not judged; {outcome}.")


def discard_old_reports(directory: Path) -> None:
    if os.environ.get("TFGUARD_REPORT"):
        from tfguard.report.destinations import discard_files

        # A unit that cannot be found is reported with the settings, in the modes that read them.
        with suppress(TfguardError):
            discard_files(unit_folder(directory))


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
    import_module("tfguard.plan.shortcut")
    load_settings(run.stack.directory, run.stack.workspace)


def judge(run: Run, saved: SavedPlan) -> "Review | None":
    """None if the plan provably removes nothing; or if it cannot be judged, and the run goes on."""
    with failing_closed(run):
        from tfguard.plan.shortcut import removes_nothing

        remembered = failed_creates(run.stack.data_dir)
        if remembered or not removes_nothing(saved.file, run.release.program, run.release.version):
            from tfguard.review import review

            return review(saved.plan, run.stack)
        if os.environ.get("TFGUARD_REPORT"):
            from tfguard.report.publish import publish_empty

            publish_empty(run.stack.directory)
    return None


def announce(run: Run, review: "Review") -> None:
    from tfguard.report.publish import publish

    report = review.report
    # Terraform has said all there is to say about a failed plan that replaces nothing.
    if report.errored and not report.findings and not os.environ.get("TFGUARD_REPORT"):
        return
    stopped: Literal["menu", "apply"] = "menu" if has_menu(run) else "apply"
    with failing_closed(run):
        publish(
            review,
            stream=sys.stderr,
            color=None if run.console.color else False,
            blocking=None if not run.enforcing else "plan" if run.command == "plan" else stopped,
            own=_own_commands(run, review) if report.blocked else None,
        )
    if report.blocked and not report.errored and run.options.mode == "warn":
        run.console.say("tfguard: TFGUARD_MODE=warn, so this is not blocked.")


def _own_commands(run: Run, review: "Review") -> "OwnCommands":
    from tfguard.findings.commands import Commands

    return Commands(run.stack, review.plan, review.secrets).own(*run.flags.operands)


def report_block(run: Run, review: "Review") -> None:
    from tfguard.report.formats.text import plain

    run.console.fail(f"{run.command.capitalize()} blocked by tfguard", plain(review.report).strip())

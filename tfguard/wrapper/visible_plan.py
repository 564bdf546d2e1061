"""The visible plan: Terraform's own, with the user's flags, saved where tfguard can judge it."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from msgspec import Struct

from tfguard.settings.model import Settings
from tfguard.terraform.diagnostics import Diagnostic, read_event
from tfguard.terraform.flags import APPLY_ONLY
from tfguard.wrapper import terraform_text
from tfguard.wrapper.judging import failing_closed, warm_up
from tfguard.wrapper.plan_file import SavedPlan
from tfguard.wrapper.run import Run
from tfguard.wrapper.step import Step, take_step

_CANNOT_SAVE = re.compile(r"Saving a generated plan is currently not supported|Saved plans not allowed")
"""The `remote` backend, and a cloud workspace that is connected to a repository."""


class Planned(Struct, frozen=True):
    step: Step
    saved: SavedPlan | None
    """A failed plan may have been saved too."""

    @property
    def failed(self) -> bool:
        return self.step.status not in (0, 2)

    @property
    def unsavable(self) -> bool:
        return any(map(_cannot_save, self.step.errors))


def make_plan(run: Run, settings: Settings | None) -> Planned:
    out = run.flags.last("out")
    # A plan that the user throws away is saved privately, like one that is not saved at all.
    own_out = None if out == os.devnull else out
    file = run.stack.directory / own_out if own_out else run.folder / f"{uuid.uuid4().hex}.tfplan"
    arguments = ["plan", *run.flags.without(APPLY_ONLY), "-detailed-exitcode"]
    arguments += ["-destroy"] if run.command == "destroy" else []
    before = _written(file)
    with overlay(run, settings):
        step = take_step(
            run,
            arguments if own_out else [*arguments, f"-out={file}"],
            edit=_without_save_error if run.console.json and not out else None,
            logged=run.options.provider_warnings in ("all", "error"),
            # Otherwise Terraform ends by suggesting that the private file be applied.
            environment={} if own_out else {"TF_IN_AUTOMATION": "1"},
            meanwhile=partial(warm_up, run),
        )
    footer = run.command == "plan" and not (own_out or run.console.json or os.environ.get("TF_IN_AUTOMATION"))
    if footer and step.status == 2:
        run.console.as_terraform(terraform_text.plan_footer(run))
    # After a failure, the user's file may be an earlier run's.
    fresh = step.status in (0, 2) or _written(file) not in (None, before)
    return Planned(step, SavedPlan(run.stack, file) if fresh else None)


@contextmanager
def overlay(run: Run, settings: Settings | None, *, quiet: bool = False) -> Iterator[None]:
    """The `ignore_changes` blocks of the settings, in force for one plan."""
    with ExitStack() as held:
        if settings and settings.ignore_changes:
            from tfguard.overrides.overlay import laid_over

            with failing_closed(run):
                notices = held.enter_context(laid_over(settings, run.stack.directory, run.stack.data_dir))
                run.console.say(*(f"tfguard: {notice}" for notice in notices if not quiet))
        yield


def _written(file: Path) -> int | None:
    return file.stat().st_mtime_ns if os.path.exists(file) else None


def _cannot_save(error: Diagnostic | None) -> bool:
    return bool(error and _CANNOT_SAVE.match(error.summary))


def _without_save_error(line: bytes) -> bytes:
    """The user did not ask for a saved plan, and what tfguard does about it follows in the stream."""
    return b"" if _cannot_save(read_event(line).error) else line

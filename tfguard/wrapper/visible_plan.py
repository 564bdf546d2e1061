"""The visible plan: Terraform's own, with the user's flags, saved where tfguard can judge it."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from msgspec import Struct

from tfguard.overrides.manifest import remove_leftovers
from tfguard.settings.model import Settings
from tfguard.terraform.diagnostics import Diagnostic, read_event
from tfguard.terraform.flags import APPLY_ONLY
from tfguard.terraform.remote_runs import plans_remotely, uses_cloud
from tfguard.wrapper import terraform_text
from tfguard.wrapper.judging import failing_closed, warm_up
from tfguard.wrapper.plan_file import SavedPlan
from tfguard.wrapper.run import Run
from tfguard.wrapper.started_run import StartedRun
from tfguard.wrapper.step import Step, take_step

_CANNOT_SAVE = re.compile(r"Saving a generated plan is currently not supported|Saved plans not allowed")
"""The `remote` backend, and a cloud workspace that is connected to a repository."""
_NO_RUN = "the plan started no remote run, and tfguard could not ask the host whether the workspace executes locally"
_NO_OVERRIDES = (
    "the ignore_changes blocks of the settings do not reach a plan that runs in HCP Terraform. "
    "Remove them, or use the workspace's local execution mode."
)


class Planned(Struct, frozen=True):
    """What came of the visible plan."""

    step: Step
    saved: SavedPlan | None
    """A failed plan may have been saved too."""
    remote: bool = False
    """It ran in HCP Terraform."""
    obstacle: str = ""
    """Why it cannot be judged."""

    @property
    def ended_remotely(self) -> bool:
        """A remote run with no changes ends with its plan, and applying it is an error."""
        return self.remote and self.step.status == 0

    @property
    def failed(self) -> bool:
        return self.step.status not in (0, 2)

    @property
    def unsavable(self) -> bool:
        return any(map(_cannot_save, self.step.errors))


def make_plan(run: Run, settings: Settings | None, started: StartedRun) -> Planned:
    out = run.flags.last("out")
    # A plan that the user throws away is saved privately, like one that is not saved at all.
    own_out = None if out == os.devnull else out
    file = run.stack.directory / own_out if own_out else run.folder / f"{uuid.uuid4().hex}.tfplan"
    speculative = run.command == "plan" and not own_out and plans_remotely(run.stack)
    private = not (own_out or speculative)
    before = _written(file)
    with _with_overrides(run, settings) as environment:
        step = take_step(
            run,
            _arguments(run, file if private else None, speculative=speculative),
            edit=_without_save_error if run.console.json and not out else None,
            watch=started.watcher.take if uses_cloud(run.stack) else None,
            logged=run.options.provider_warnings in ("all", "error"),
            # Otherwise Terraform ends by suggesting that the private file be applied.
            environment={**environment, "TF_IN_AUTOMATION": "1"} if private else environment,
            meanwhile=partial(warm_up, run),
        )
    # A plan that lost its connection, or was interrupted, goes on remotely.
    started.plan_status = step.status if step.status in (0, 2) else None
    if private and step.status == 2 and _shows_footer(run):
        run.console.as_terraform(terraform_text.plan_footer(run))
    if speculative:
        started.watcher.save_bookmark(file)

    remote = started.watcher.run is not None
    if speculative and not remote:
        return Planned(step, None, obstacle=_NO_RUN)
    # After a failure, the user's file may be an earlier run's.
    fresh = step.status in (0, 2) or _written(file) not in (None, before)
    obstacle = _NO_OVERRIDES if remote and environment else ""
    return Planned(step, SavedPlan(run.stack, file) if fresh else None, remote, obstacle)


def _arguments(run: Run, private_file: Path | None, *, speculative: bool) -> list[str]:
    arguments = ["plan", *run.flags.without(APPLY_ONLY | {"out"} if speculative else APPLY_ONLY), "-detailed-exitcode"]
    if run.command == "destroy":
        arguments.append("-destroy")
    if private_file:
        arguments.append(f"-out={private_file}")
    return arguments


def _shows_footer(run: Run) -> bool:
    return run.command == "plan" and not (run.console.json or os.environ.get("TF_IN_AUTOMATION"))


@contextmanager
def _with_overrides(run: Run, settings: Settings | None) -> Iterator[dict[str, str]]:
    """Puts the `ignore_changes` blocks of the settings in force, and yields the variables that the plan needs."""
    data_dir = None
    with ExitStack() as held:
        with failing_closed(run):
            remove_leftovers(run.stack.directory, run.stack.data_dir)
            if settings and settings.ignore_changes:
                from tfguard.overrides.overlay import overrides_of_settings
                from tfguard.overrides.private_modules import in_force

                overrides = overrides_of_settings(settings, run.stack)
                data_dir = held.enter_context(in_force(overrides, run.stack.directory, run.stack.data_dir))
                run.console.say(*(f"tfguard: {notice}" for notice in overrides.notices))
        yield {"TF_DATA_DIR": str(data_dir)} if data_dir else {}


def _written(file: Path) -> int | None:
    return file.stat().st_mtime_ns if os.path.exists(file) else None


def _cannot_save(error: Diagnostic | None) -> bool:
    return bool(error and _CANNOT_SAVE.match(error.summary))


def _without_save_error(line: bytes) -> bytes:
    """The user did not ask for a saved plan, and what tfguard does about it follows in the stream."""
    return b"" if _cannot_save(read_event(line).error) else line

"""The run that a plan may start in HCP Terraform, and its end if it is not applied."""

from typing import Self

from tfguard.errors import describe
from tfguard.terraform.remote_runs import RunWatcher, end_run
from tfguard.wrapper.run import Run


class StartedRun:
    """On leaving its `with` block, discards a run that tfguard saved. Anyone with apply rights could confirm it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.watcher = RunWatcher()
        self.plan_status: int | None = None
        """None while the run may still be planning."""
        self.applied = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        remote = self.watcher.run
        # The run of a `plan` is speculative, or is one that the user asked to save.
        if not remote or self._run.command == "plan" or self.applied:
            return
        try:
            if end_run(self._run.stack, remote, still_planning=self.plan_status is None):
                self._run.console.say(f"tfguard: {remote.id} was not applied, and is discarded.")
        except Exception as error:
            if self.plan_status != 0:  # With no changes, the run has ended by itself.
                self._run.console.say(
                    f"tfguard: {remote.id} cannot be discarded: {describe(error)}.",
                    f"Anyone with apply rights may still be able to confirm it. Discard it at {remote.link}",
                )

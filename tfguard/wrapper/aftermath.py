"""What is said about provider faults once a plan or an apply has ended. None of it can change what was done."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from tfguard.errors import TfguardError, describe
from tfguard.faults.record import failed_creates, update_record
from tfguard.faults.tolerated import Tolerated, read_tolerated
from tfguard.plan.address import parse_address
from tfguard.settings.model import Settings
from tfguard.settings.patterns import matches
from tfguard.terraform.flags import SELECTING
from tfguard.terraform.signals import Interrupted
from tfguard.wrapper.plan_file import SavedPlan
from tfguard.wrapper.run import Run
from tfguard.wrapper.step import Step

if TYPE_CHECKING:
    from tfguard.review import Review
    from tfguard.wrapper.fault_notes import FaultNotes


class Aftermath:
    """Looks for signs of a provider's fault after each step, and keeps what is to be remembered of an apply."""

    def __init__(self, run: Run, settings: Settings | None) -> None:
        self._run = run
        self._settings = settings
        self._listed: set[Tolerated] = set()

    def of_plan(self, step: Step, failed_plan: SavedPlan | None) -> None:
        with self._as_advice():
            self._list(read_tolerated(step.log) if step.log else [])
            if step.errors:
                self._notes.blame_provider(step, failed_plan, applying=False)

    def before_apply(self, saved: SavedPlan) -> None:
        with self._as_advice():
            if remembered := failed_creates(self._run.stack.data_dir):
                self._notes.remind(remembered, saved)

    def of_apply(self, step: Step, saved: SavedPlan, review: "Review | None") -> None:
        if review and step.status == 0:
            from tfguard.settings.spent import spend

            with suppress(OSError):  # The entry still ends with the state's next change, or when it expires.
                spend(review.directory, review.gate.to_spend)
        if step.interrupted:
            return
        with self._as_advice():
            if step.errors:
                self._notes.blame_provider(step, saved, applying=True)
                self._notes.explain_failed_creates(step, saved)
            elif step.status == 0:
                self._forget_failures(saved)
        # The apply is over, so its status stands even if the user does not wait for this.
        with self._as_advice(), suppress(Interrupted):
            tolerated = read_tolerated(step.log) if step.log else []
            self._list(tolerated)
            failed = {error.address for error in step.errors}
            if suspects := [entry for entry in tolerated if entry.respelled and entry.address not in failed]:
                self._notes.warn_of_respelling(suspects, saved, self._settings)

    def exit_status(self, status: int) -> int:
        if self._listed and self._run.options.provider_warnings == "error":
            detail = "TFGUARD_PROVIDER_WARNINGS=error fails this run for the provider warnings on stderr."
            self._run.console.say(f"tfguard: {detail}")
            self._run.console.fail("Provider warnings", detail)
            return 1
        return status

    @property
    def _notes(self) -> "FaultNotes":
        from tfguard.wrapper.fault_notes import FaultNotes

        return FaultNotes(self._run)

    def _forget_failures(self, saved: SavedPlan) -> None:
        partial = self._run.flags.only(SELECTING - {"replace"}) or self._run.flags.on("refresh-only")
        addresses = [failure.address for failure in failed_creates(self._run.stack.data_dir)]
        settled = [address for address in addresses if not partial or address in saved.plan.current]
        update_record(self._run.stack.data_dir, failed=(), settled=settled)

    def _list(self, tolerated: list[Tolerated]) -> None:
        if self._run.options.provider_warnings not in ("all", "error"):
            return
        patterns = (self._settings and self._settings.provider_warning_types) or ("*",)
        for entry in tolerated:
            if entry not in self._listed and any(matches(text, parse_address(entry.address).type) for text in patterns):
                self._listed.add(entry)
                self._run.console.say(f"provider warning: {entry.address}: {entry.attribute} {entry.kind}")

    @contextmanager
    def _as_advice(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            message = f"cannot look for provider faults: {describe(error)}"
            if self._run.options.provider_warnings == "error":
                raise TfguardError(message) from None
            self._run.console.say(f"tfguard: {message}")

"""The notes on provider faults for each step of a run. A run with no sign of a fault never loads this."""

from collections.abc import Iterable, Sequence

from tfguard.faults.crashes import crash_note, is_crash
from tfguard.faults.failed_creates import failed_create_note, failed_creates_in, may_leave_object, reminders
from tfguard.faults.note import Note
from tfguard.faults.record import FailedCreate, update_record
from tfguard.faults.refusals import is_refusal, refusal_note
from tfguard.faults.respelled import respelled_notes, stack_for_next_plan
from tfguard.faults.tolerated import Tolerated
from tfguard.overrides.overlay import Overrides, overrides_of_settings
from tfguard.overrides.private_modules import in_force
from tfguard.settings.model import Settings
from tfguard.terraform.planning import quiet_plan
from tfguard.wrapper.plan_file import SavedPlan
from tfguard.wrapper.run import Run
from tfguard.wrapper.step import Step


class FaultNotes:
    """Prints each kind of note on stderr."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def blame_provider(self, step: Step, saved: SavedPlan | None, *, applying: bool) -> None:
        self._show(refusal_note(error, applying=applying) for error in step.errors if is_refusal(error))
        if crashes := list(filter(is_crash, step.errors)):
            self._show([crash_note(crashes, self._run.stack, saved.plan if saved else None, applying=applying)])

    def explain_failed_creates(self, step: Step, saved: SavedPlan) -> None:
        stack = self._run.stack
        if any(map(may_leave_object, step.errors)):
            failures = failed_creates_in(step.errors, stack, saved.plan)
            self._show(failed_create_note(failure, stack, saved.plan, step.seconds) for failure in failures)
            update_record(stack.data_dir, failed=failures, settled=())

    def remind(self, failures: Sequence[FailedCreate], saved: SavedPlan) -> None:
        self._show(reminders(failures, self._run.stack, saved.plan))

    def warn_of_respelling(self, suspects: Sequence[Tolerated], saved: SavedPlan, settings: Settings | None) -> None:
        stack = self._run.stack
        overrides = overrides_of_settings(settings, stack) if settings else Overrides()
        narrow = stack_for_next_plan(suspects, stack, saved.plan, self._run.folder)
        with in_force(overrides, stack.directory, stack.data_dir) as data_dir:
            following = quiet_plan(narrow, self._run.folder, data_dir=data_dir).plan
        self._show(respelled_notes(suspects, stack, saved.plan, following))

    def _show(self, notes: Iterable[Note]) -> None:
        for note in dict.fromkeys(notes):
            self._run.console.say("", f"! {note.headline}", *(f"    {line}" for line in note.lines))

"""plan, apply and destroy: plan, judge, ask, and apply that same file."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.settings.model import Settings
from tfguard.terraform.flags import MODES, SELECTING, VARIABLES
from tfguard.terraform.workspace import current_workspace
from tfguard.wrapper import judging, menu, terraform_text
from tfguard.wrapper.aftermath import Aftermath
from tfguard.wrapper.plan_file import SavedPlan, private_copy
from tfguard.wrapper.prompts import approved
from tfguard.wrapper.run import Run
from tfguard.wrapper.step import take_step
from tfguard.wrapper.variables import ask_for_variables, environment_for_apply
from tfguard.wrapper.visible_plan import Planned, make_plan, overlay

if TYPE_CHECKING:
    from tfguard.review import Review


def apply_given_plan(run: Run) -> int:
    from tfguard.plan.shortcut import is_destroy_plan

    settings = judging.read_settings(run)
    saved = private_copy(run, run.flags.operands[0])
    if is_destroy_plan(saved.file):
        run = replace(run, stack=replace(run.stack, flags=(*run.stack.flags, "-destroy")))
    aftermath = Aftermath(run, settings)
    if review := judging.judge(run, saved) if settings else None:
        judging.announce(run, review)
        if review.report.blocked and run.enforcing:
            judging.report_block(run, review)
            if review.report.errored:
                raise TfguardError("that plan failed when it was made, so it cannot be applied")
            return 1
    aftermath.before_apply(saved)
    step = take_step(run, ["apply", *run.flags.without(), str(saved.file)], logged=_logs_apply(run))
    aftermath.of_apply(step, saved, review)
    return aftermath.exit_status(step.status)


def plan_and_go_on(run: Run, *, autofix: bool) -> int:
    later = judging.settings_can_wait(run)
    settings = None if later else judging.read_settings(run)
    ask_for_variables(run)
    planned = make_plan(run, settings)
    settings = judging.read_settings(run) if later else settings
    aftermath = Aftermath(run, settings)
    if planned.step.interrupted:
        return planned.step.status if planned.failed else 1
    if planned.unsavable and not run.flags.last("out"):
        return _without_saving(run, settings)

    review = _review(run, planned, aftermath, settings)
    # A failed plan with no finding is for Terraform alone to report.
    blocked = bool(review and review.report.blocked and (review.report.findings or not planned.failed))
    if review and blocked and autofix and menu.write_fix(run, review, automatic=True):
        return plan_and_go_on(run, autofix=False)
    if review:
        judging.announce(run, review)
    if review and blocked and run.enforcing:
        choice = menu.resolve(run, review)
        if choice == "replan":
            return plan_and_go_on(run, autofix=False)
        if choice != "allow":
            judging.report_block(run, review)
            return 1
    if planned.failed or not planned.saved:
        return planned.step.status

    aftermath.before_apply(planned.saved)
    if run.command == "plan":
        return aftermath.exit_status(planned.step.status if run.flags.on("detailed-exitcode") else 0)
    # A script around the binary can lose status 2, so status 0 alone does not show that there is nothing to ask.
    unasked = run.flags.on("auto-approve") or (planned.step.status == 0 and _changes_nothing(run, planned.saved))
    if not unasked and not approved(run):
        return 1
    return _apply(run, planned.saved, aftermath, review)


def _changes_nothing(run: Run, saved: SavedPlan) -> bool:
    from tfguard.plan.shortcut import changes_nothing

    refresh_only = run.flags.on("refresh-only")
    if changes_nothing(saved.file, run.release.program, run.release.version, refresh_only=refresh_only):
        return True
    try:
        return saved.plan.changes_nothing(refresh_only=refresh_only)
    except TfguardError:  # The gate has named the cause, and has let the run go on.
        return False


def _review(run: Run, planned: Planned, aftermath: Aftermath, settings: Settings | None) -> "Review | None":
    saved, partial_plan = planned.saved, None
    if planned.failed and saved:
        from tfguard.terraform.planning import read_failed_plan

        if partial_plan := read_failed_plan(run.stack, saved.file):
            saved.plan = partial_plan
        else:
            saved = None
    aftermath.of_plan(planned.step, partial_plan)
    return judging.judge(run, saved) if saved and settings else None


def _apply(run: Run, saved: SavedPlan, aftermath: Aftermath, review: "Review | None") -> int:
    # OpenTofu applies a plan to whichever workspace is selected by then.
    if current_workspace(run.stack.data_dir) != run.stack.workspace:
        raise TfguardError("another workspace was selected after the plan was made, so nothing was applied")
    planning_only = SELECTING | MODES | (frozenset() if run.release.applies_with_variables else VARIABLES)
    step = take_step(
        run,
        ["apply", *run.flags.without(planning_only), str(saved.file)],
        edit=terraform_text.AsOneRun(run) if run.console.json or run.command == "destroy" else None,
        logged=_logs_apply(run),
        environment=environment_for_apply(run, saved),
    )
    aftermath.of_apply(step, saved, review)
    return aftermath.exit_status(step.status)


def _logs_apply(run: Run) -> bool:
    return run.options.provider_warnings != "off"


def _without_saving(run: Run, settings: Settings | None) -> int:
    with judging.failing_closed(run):
        raise TfguardError(
            "this backend runs plans remotely and cannot save them. Use a `cloud` block on a workspace with no "
            "VCS connection, or the workspace's local execution mode."
        )
    with overlay(run, settings, quiet=True):
        return take_step(run, [run.command, *run.flags.without()]).status

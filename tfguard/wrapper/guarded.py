"""plan, apply and destroy: plan, judge, ask, and apply that same file."""

from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.plan.shortcut import changes_nothing, is_destroy_plan
from tfguard.settings.model import Settings
from tfguard.terraform.flags import MODES, SELECTING, VARIABLES
from tfguard.terraform.remote_runs import require_right_to_apply
from tfguard.terraform.workspace import current_workspace
from tfguard.wrapper import judging, menu, terraform_text
from tfguard.wrapper.aftermath import Aftermath
from tfguard.wrapper.plan_file import SavedPlan, private_copy
from tfguard.wrapper.prompts import approved
from tfguard.wrapper.run import Run
from tfguard.wrapper.started_run import StartedRun
from tfguard.wrapper.step import Step, take_step
from tfguard.wrapper.variables import ask_for_variables, environment_for_apply
from tfguard.wrapper.visible_plan import Planned, make_plan

if TYPE_CHECKING:
    from tfguard.review import Review


def apply_given_plan(run: Run) -> int:
    """`apply PLAN`."""
    settings = judging.read_settings(run)
    saved = private_copy(run, run.flags.operands[0])
    if is_destroy_plan(saved.file):
        run = replace(run, stack=replace(run.stack, flags=(*run.stack.flags, "-destroy")))
    review = judging.judge(run, saved, settings)
    if review and _pass_gate(run, review, blocked=review.report.blocked, autofix=False) == "stop":
        if review.report.errored:
            raise TfguardError("that plan failed when it was made, so it cannot be applied")
        return 1
    aftermath = Aftermath(run, settings)
    aftermath.before_apply(saved)
    step = take_step(run, ["apply", *run.flags.without(), str(saved.file)], logged=_logs_apply(run))
    aftermath.of_apply(step, saved, review)
    return aftermath.exit_status(step.status)


def plan_and_go_on(run: Run) -> int:
    """`plan`, `destroy`, and `apply` with no plan file. After a patch is written, it all starts again."""
    autofix = run.options.autofix and not run.destroying
    while True:
        with StartedRun(run) as started:
            status = _plan_judge_apply(run, started, autofix=autofix)
        if status != "replan":
            return status
        autofix = False


def _plan_judge_apply(run: Run, started: StartedRun, *, autofix: bool) -> int | Literal["replan"]:
    planned, settings = _plan(run, started)
    if planned.step.interrupted:
        return planned.step.status if planned.failed else 1
    if planned.unsavable and not run.flags.last("out"):
        return _run_unjudged(run)

    aftermath = Aftermath(run, settings)
    review = _judge(run, planned, aftermath, settings)
    if review:
        # A failed plan with no finding is for Terraform alone to report.
        blocked = review.report.blocked and bool(review.report.findings or not planned.failed)
        choice = _pass_gate(run, review, blocked=blocked, autofix=autofix)
        if choice != "go":
            return "replan" if choice == "replan" else 1
    if planned.failed:
        return planned.step.status

    if planned.saved:
        aftermath.before_apply(planned.saved)
    if run.command == "plan":
        return aftermath.exit_status(planned.step.status if run.flags.on("detailed-exitcode") else 0)
    return _ask_and_apply(run, planned, started, aftermath, review)


def _plan(run: Run, started: StartedRun) -> tuple[Planned, Settings | None]:
    later = judging.settings_can_wait(run)
    settings = None if later else judging.read_settings(run)
    if run.command != "plan":
        require_right_to_apply(run.stack)
    ask_for_variables(run)
    planned = make_plan(run, settings, started)
    return planned, judging.read_settings(run) if later else settings


def _judge(run: Run, planned: Planned, aftermath: Aftermath, settings: Settings | None) -> "Review | None":
    """A failed plan is judged as far as it got."""
    saved = planned.saved
    if saved and planned.failed and not saved.read_as_failed():
        saved = None
    aftermath.of_plan(planned.step, saved if planned.failed else None)
    if planned.obstacle and not planned.failed:
        judging.give_up(run, planned.obstacle)
        return None
    if saved and planned.ended_remotely and not saved.is_readable():
        return None  # It changes nothing, and Terraform would ask for no permission to read it.
    return judging.judge(run, saved, settings) if saved else None


def _pass_gate(run: Run, review: "Review", *, blocked: bool, autofix: bool) -> Literal["go", "replan", "stop"]:
    from tfguard.wrapper.announcing import announce, report_block

    if blocked and autofix and menu.write_fix(run, review, automatic=True):
        return "replan"
    announce(run, review)
    choice = menu.resolve(run, review) if blocked and run.enforcing else "allow"
    if choice == "stop":
        report_block(run, review)
    return "go" if choice == "allow" else choice


def _ask_and_apply(
    run: Run, planned: Planned, started: StartedRun, aftermath: Aftermath, review: "Review | None"
) -> int:
    saved = planned.saved
    assert saved  # Only `plan` can succeed without one.
    if planned.ended_remotely and (not saved.is_readable() or _changes_nothing(run, saved)):
        return aftermath.exit_status(0)
    # A script around the binary can lose status 2, so status 0 alone does not show that there is nothing to ask.
    unasked = run.flags.on("auto-approve") or (planned.step.status == 0 and _changes_nothing(run, saved))
    if not unasked and not approved(run):
        return 1
    step = _apply(run, saved)
    started.applied = step.status == 0
    aftermath.of_apply(step, saved, review)
    return aftermath.exit_status(step.status)


def _changes_nothing(run: Run, saved: SavedPlan) -> bool:
    refresh_only = run.flags.on("refresh-only")
    if changes_nothing(saved.file, run.release.program, run.release.version, refresh_only=refresh_only):
        return True
    # If it is not readable, the gate has named the cause and has let the run go on.
    return saved.is_readable() and saved.plan.changes_nothing(refresh_only=refresh_only)


def _apply(run: Run, saved: SavedPlan) -> Step:
    # OpenTofu applies a plan to whichever workspace is selected by then.
    if current_workspace(run.stack.data_dir) != run.stack.workspace:
        raise TfguardError("another workspace was selected after the plan was made, so nothing was applied")
    planning_only = SELECTING | MODES | (frozenset() if run.release.applies_with_variables else VARIABLES)
    return take_step(
        run,
        ["apply", *run.flags.without(planning_only), str(saved.file)],
        edit=terraform_text.AsOneRun(run) if run.console.json or run.command == "destroy" else None,
        logged=_logs_apply(run),
        environment=environment_for_apply(run, saved),
    )


def _logs_apply(run: Run) -> bool:
    return run.options.provider_warnings != "off"


def _run_unjudged(run: Run) -> int:
    judging.give_up(
        run,
        "this backend runs plans remotely and cannot save them. Use a `cloud` block on a workspace with no "
        "VCS connection, or the workspace's local execution mode.",
    )
    return take_step(run, [run.command, *run.flags.without()]).status

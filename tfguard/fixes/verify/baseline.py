"""The plan of the user's own configuration, which every patched plan is held against."""

from pathlib import Path

from tfguard.errors import TfguardError
from tfguard.overrides.overlay import Overrides, overrides_of_settings
from tfguard.overrides.private_modules import in_force
from tfguard.review import Review, review
from tfguard.settings.load import load_settings
from tfguard.terraform.planning import Diagnostic, PlanRun, quiet_plan
from tfguard.terraform.stack import Stack

PREVENTED = ("Instance cannot be destroyed", "Resource instance cannot be destroyed")
"""How a plan fails on `prevent_destroy`."""


def plan_and_review(stack: Stack, folder: Path) -> Review:
    """A plan that fails only on `prevent_destroy` is judged as far as it got."""
    return reviewed(stack, plan_with(own_overrides(stack), stack, folder))


def own_overrides(stack: Stack) -> Overrides:
    return overrides_of_settings(load_settings(stack.directory, stack.workspace), stack)


def plan_with(overrides: Overrides, stack: Stack, folder: Path) -> PlanRun:
    with in_force(overrides, stack.directory, stack.data_dir) as data_dir:
        return quiet_plan(stack, folder, data_dir=data_dir)


def reviewed(stack: Stack, run: PlanRun) -> Review:
    errors = [error for error in run.errors if not (run.plan and error.summary.startswith(PREVENTED))]
    if errors or not run.plan:
        raise TfguardError(f"the plan fails: {summaries(errors)}. Run `{stack.program} plan` to see why.")
    return review(run.plan, stack)


def summaries(errors: list[Diagnostic] | tuple[Diagnostic, ...]) -> str:
    """Only the first words of each: a provider's summary goes on to quote values, which may be secret."""
    openings = (error.summary.partition(":")[0].partition('"')[0].partition("(")[0].strip()[:80] for error in errors)
    return "; ".join(list(dict.fromkeys(openings))[:3])

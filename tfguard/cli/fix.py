"""`tfguard fix`."""

import shlex
import sys
from pathlib import Path

import click

from tfguard.cli.saved_plans import review_saved
from tfguard.errors import TfguardError
from tfguard.findings.commands import Commands, OwnCommands, as_typed, start_in
from tfguard.fixes.fix import PatchReport, find_patch
from tfguard.report.escaping import printable
from tfguard.terraform.stack import stack_for
from tfguard.wrapper.fixing import cautions, planner_for, say, show_diff, summary


@click.command()
@click.argument("flags", nargs=-1, metavar="[-- PLAN-FLAGS]")
@click.option("--write", is_flag=True, help="Edit the files instead of printing a patch.")
@click.option(
    "--keep",
    metavar="ADDRESS",
    multiple=True,
    help="Keep this object, whatever the verdict. Repeatable; takes patterns.",
)
@click.option("--harden", is_flag=True, help="Also add create_before_destroy and prevent_destroy where they help.")
@click.option("--plan", metavar="FILE", help="Start from this saved plan or its JSON instead of planning.")
@click.option("--no-verify", is_flag=True, help="Run no plan of the patch. With --plan JSON, needs no credentials.")
def fix(
    flags: tuple[str, ...], write: bool, keep: tuple[str, ...], harden: bool, plan: str | None, no_verify: bool
) -> None:
    """Patch the configuration so that needless replacements stop.

    Prints a patch for `git apply`, after a real plan of a patched copy has shown that it works and does nothing else.
    Flags after -- go to every plan. Exits 0 if nothing stays blocked, 1 if something does, 2 on an error.

    \b
    Examples:
      tfguard fix | git -C "$(git rev-parse --show-toplevel)" apply
      tfguard fix --write -- -var-file=prod.tfvars
      tfguard fix --write --keep aws_db_instance.orders
      tfguard fix --plan plan.json --no-verify > fix.patch
    """
    if plan and no_verify:
        if flags:
            raise TfguardError("--plan with --no-verify runs no plan, so it takes no plan flags.")
        result = find_patch(review_saved(plan, Path.cwd(), None), None, writing=write, keep=keep, harden=harden)
        own = OwnCommands(start_in(Path.cwd(), "tfguard"))
    else:
        stack = stack_for(flags)
        with planner_for(stack) as planner:
            baseline = planner.baseline(review_saved(plan, stack.directory, stack.workspace, stack) if plan else None)
            result = find_patch(baseline, None if no_verify else planner, writing=write, keep=keep, harden=harden)
        own = Commands(stack, baseline.plan, baseline.secrets).own()

    _deliver(result, write)
    say(*summary(result, written=write))
    given = {f"--plan={plan}": bool(plan), "--harden": harden, "--no-verify": no_verify}
    options = [*(f"--keep={address}" for address in keep), *(option for option, used in given.items() if used)]
    if result.edits and not write:
        say(printable(_how_to_apply(result, own, options)))
    if address := next((item.address for item in result.unpatched if item.can_try_keep), None):
        say(printable(f"If you did not mean it, `{own.keep(address)}` keeps the object whatever the verdict."))
    sys.exit(int(bool(result.unpatched)))


def _deliver(result: PatchReport, write: bool) -> None:
    if write and result.edits:
        result.patch.write()
        show_diff(result)
    elif result.diff and sys.stdout.isatty():
        show_diff(result)
    elif result.diff:
        # The patch may reach its reviewer without the summary. `git apply` skips these lines.
        notes = [] if result.verified else ["Unverified: no plan has checked this patch."]
        label = "".join(f"# {printable(note)}\n" for note in (*notes, *cautions(result)))
        sys.stdout.buffer.write(label.encode() + result.diff)
        sys.stdout.flush()


def _how_to_apply(result: PatchReport, own: OwnCommands, options: list[str]) -> str:
    if own.under_terragrunt:  # It puts a prefix on each line of the patch.
        return f"Apply it with `{own.fix('--write', *options)}`."
    # From a subfolder, git apply silently skips every file outside it.
    base = as_typed(result.base)
    git = "git apply" if base == "." else shlex.join(["git", "-C", base, "apply"])
    return f"Apply it with `{own.fix(*options)} | {git}`, or add --write."

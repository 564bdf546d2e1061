"""`tfguard check`."""

import gc
import sys
from pathlib import Path

import click

from tfguard.cli.saved_plans import folders_for, review_saved
from tfguard.report import destinations
from tfguard.report.formats import by_name, json_patch, text
from tfguard.report.outcome import Outcome, is_blocked
from tfguard.report.prepare import outcome_of, unattended
from tfguard.report.terminal import terminal_of


@click.command()
@click.argument("plans", nargs=-1, required=True, metavar="PLAN...")
@click.option(
    "--dir",
    "directories",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="The stack's sources and settings: once for all plans, or once for each. "
    "Default: the stack that a plan lies in, or else the current folder.",
)
@click.option(
    "--format",
    default="text",
    metavar="FORMAT",
    help="text (the default), json, json-patch, markdown, sarif, github, gitlab or azure-devops.",
)
@click.option("--workspace", metavar="NAME", help="The plans' workspace, for settings limited by `workspaces`.")
@click.option("--no-color", "-no-color", is_flag=True, help="Print no colour.")
def check(
    plans: tuple[str, ...], directories: tuple[Path, ...], format: str, workspace: str | None, no_color: bool
) -> None:
    """Judge saved plans.

    Each PLAN is a plan file, its `show -json`, or - for standard input.

    Exits 0 when they pass, 1 when one is blocked, and 2 when one cannot be judged. Plan JSON needs no Terraform, no
    init and no network.

    \b
    Examples:
      tfguard check tfplan
      terraform show -json tfplan | tfguard check -
      tfguard check stacks/*/plan.json --format markdown
    """
    destinations.discard_files(Path.cwd())
    # A pipeline's unset variable gives an empty name, which no workspace has.
    workspace = (workspace or "").strip() or None
    by_name.require_format(format, len(plans))
    files = destinations.requested_files(Path.cwd(), len(plans))
    at_terminal = format == "text" and not unattended(sys.stdout)
    wanted = [*([] if at_terminal else [format]), *destinations.formats_for(files)]
    outcomes: list[Outcome] = []
    for plan, (folder, other) in zip(plans, folders_for(plans, directories), strict=True):
        if outcomes:
            gc.collect()  # Lets go of the last plan, which may be huge, before the next is read.
        outcomes.append(outcome_of(review_saved(plan, folder, workspace, other=other), wanted))

    if format == "text":
        shown = [Outcome(outcome.report, outcome.folder) for outcome in outcomes] if at_terminal else outcomes
        sys.stdout.write(text.render(shown, terminal_of(sys.stdout, False if no_color else None)))
    else:
        sys.stdout.write(by_name.render(format, outcomes))
    sys.stdout.flush()
    if format == "json-patch":
        sys.stderr.write(json_patch.omissions(outcomes))
    destinations.tell_ci(outcomes, sys.stderr, enforced=True, annotate=format != destinations.ci_system())
    destinations.write_files(files, outcomes, sys.stderr)
    sys.exit(int(is_blocked(outcomes)))

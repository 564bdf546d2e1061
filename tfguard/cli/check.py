"""`tfguard check`."""

import gc
import sys
from pathlib import Path

import click
from msgspec.structs import replace

from tfguard.cli.saved_plans import Finder, given_folders, review_saved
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
    "Default: the stack that a plan lies in, the current folder, or the one that fits the plan.",
)
@click.option(
    "--format",
    default="text",
    metavar="FORMAT",
    help="text (the default), json, json-patch, markdown, sarif, github, gitlab or azure-devops.",
)
@click.option("--workspace", metavar="NAME", help="The plans' workspace, for settings limited by `workspaces`.")
@click.option(
    "--base",
    metavar="REF",
    help="The revision that this change would be merged into: its protections hold, and the report opens with "
    "what the change loosens. Default: TFGUARD_BASE.",
)
@click.option("--no-color", "-no-color", is_flag=True, help="Print no colour.")
def check(
    plans: tuple[str, ...],
    directories: tuple[Path, ...],
    format: str,
    workspace: str | None,
    base: str | None,
    no_color: bool,
) -> None:
    """Judge saved plans.

    Each PLAN is a plan file, its `show -json`, or - for standard input.

    Exits 0 when they pass, 1 when one is blocked, and 2 when one cannot be judged. Plan JSON needs no Terraform, no
    init and no network.

    \b
    Examples:
      tfguard check tfplan
      terraform show -json tfplan | tfguard check -
      tfguard check stacks/*/plan.json --format markdown --base origin/main
    """
    destinations.discard_files(Path.cwd())
    # A pipeline's unset variable gives an empty name, which no workspace has.
    workspace = (workspace or "").strip() or None
    by_name.require_format(format, len(plans))
    files = destinations.requested_files(Path.cwd(), len(plans))
    at_terminal = format == "text" and not unattended(sys.stdout)
    wanted = [*([] if at_terminal else [format]), *destinations.formats_for(files)]
    outcomes: list[Outcome] = []
    finder = Finder(workspace, base)
    for plan, folder in zip(plans, given_folders(plans, directories), strict=True):
        if outcomes:
            gc.collect()  # Lets go of the last plan, which may be huge, before the next is read.
        review = review_saved(plan, folder, workspace, base=base, briefly=True) if folder else finder.review(plan)
        outcomes.append(outcome_of(review, wanted))
        del review

    if format == "text":
        shown = [replace(outcome, entries={}) for outcome in outcomes] if at_terminal else outcomes
        sys.stdout.write(text.render(shown, terminal_of(sys.stdout, False if no_color else None)))
    else:
        sys.stdout.write(by_name.render(format, outcomes))
    sys.stdout.flush()
    if format == "json-patch":
        sys.stderr.write(json_patch.omissions(outcomes))
    destinations.tell_ci(outcomes, sys.stderr, enforced=True, annotate=format != destinations.ci_system())
    destinations.write_files(files, outcomes, sys.stderr)
    sys.exit(int(is_blocked(outcomes)))

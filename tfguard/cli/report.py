"""`tfguard report`."""

import sys
from pathlib import Path

import click

from tfguard.errors import TfguardError
from tfguard.report import destinations
from tfguard.report.formats import by_name, text
from tfguard.report.outcome import is_blocked
from tfguard.report.recorded import read_outcomes
from tfguard.report.rollout import rollout_of
from tfguard.report.stacks import latest
from tfguard.report.terminal import terminal_of


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH...")
@click.option(
    "--format",
    default="text",
    metavar="FORMAT",
    help="text (the default), json, markdown, sarif, github, gitlab or azure-devops.",
)
def report(paths: tuple[Path, ...], format: str) -> None:
    """Join the JSON reports of many stacks and runs into one.

    Each PATH is a JSON report, or a folder of them as TFGUARD_REPORT=json:FOLDER/ fills it. The latest run of each
    stack counts. If there are earlier ones, the report also says what was blocked how often.

    Exits 0 when all stacks pass, 1 when one is blocked, and 2 when one was not judged or a file cannot be read.

    \b
    Examples:
      TFGUARD_REPORT=json:$PWD/reports/ terragrunt run --all plan
      tfguard report reports --format markdown
    """
    destinations.discard_files(Path.cwd(), keeping=paths)
    by_name.require_format(format)
    if format == "json-patch":
        raise TfguardError("A JSON patch applies to one plan. `tfguard check PLAN --format json-patch` prints it.")
    # The variable that filled a folder may still be set, and this command is no run to record there.
    files = [file for file in destinations.requested_files(Path.cwd(), plans=2) if not file.is_folder]
    runs = read_outcomes(paths)
    outcomes = latest(runs)
    rollout = rollout_of(runs, len(outcomes))
    if format == "text":
        sys.stdout.write(text.render(outcomes, terminal_of(sys.stdout), rollout=rollout))
    else:
        sys.stdout.write(by_name.render(format, outcomes, rollout))
    sys.stdout.flush()
    destinations.tell_ci(outcomes, sys.stderr, enforced=True, annotate=format != destinations.ci_system())
    destinations.write_files(files, outcomes, sys.stderr, rollout=rollout)
    sys.exit(2 if any(outcome.unjudged for outcome in outcomes) else int(is_blocked(outcomes)))

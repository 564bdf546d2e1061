"""Reporting in wrapper mode, where stdout is Terraform's alone.

This is on the path of every harmless plan, so each function imports the renderers only when it needs them.
"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TextIO

from tfguard.terraform.stack import Stack
from tfguard.workdir.repository import unit_folder

if TYPE_CHECKING:
    from tfguard.findings.commands import OwnCommands
    from tfguard.review import Review


def begin(directory: Path, *, command: str, mode: str, flags: tuple[str, ...] = ()) -> None:
    """Until this run is judged, no report says that it passed."""
    if os.environ.get("TFGUARD_REPORT"):
        from tfguard.report.destinations import discard_files, record_start
        from tfguard.report.folder import Occasion

        discard_files(unit_folder(directory))
        record_start(directory, flags, Occasion(command, mode))


def publish(
    review: "Review",
    *,
    stream: TextIO,
    color: bool | None,
    blocking: Literal["apply", "menu", "plan", None],
    command: str,
    mode: str,
    own: "OwnCommands | None" = None,
) -> None:
    """`blocking` is what a blocked finding stops: `menu` is an apply that may yet go ahead. None only reports."""
    from msgspec.structs import replace

    from tfguard.report import destinations
    from tfguard.report.folder import Occasion
    from tfguard.report.formats import text
    from tfguard.report.prepare import outcome_of, unattended
    from tfguard.report.terminal import terminal_of

    files = destinations.requested_files(unit_folder(review.stack.directory))
    outcome = outcome_of(review, [*(["text"] if unattended(stream) else []), *destinations.formats_for(files)])
    outcome = replace(outcome, own=own)
    shown = outcome if unattended(stream) else replace(outcome, entries={})
    if findings := text.render([shown], terminal_of(stream, color), blocking):
        stream.write(f"\n{findings}")
    destinations.tell_ci([outcome], stream, enforced=blocking is not None)
    destinations.write_files(files, [outcome], stream, Occasion(command, mode, enforced=blocking is not None))
    stream.flush()


def publish_empty(stack: Stack, *, command: str, mode: str, plan_file: Path | None = None) -> None:
    """A report that was asked for is always written, so that an old one never stands for this run."""
    if os.environ.get("TFGUARD_REPORT"):
        from tfguard.findings.finding import Report
        from tfguard.plan.archive import read_lineage
        from tfguard.report import destinations
        from tfguard.report.folder import Occasion
        from tfguard.report.outcome import outcome_in

        files = destinations.requested_files(unit_folder(stack.directory))
        outcome = outcome_in(stack, Report("plan"), read_lineage(plan_file) if plan_file else "")
        destinations.write_files(files, [outcome], sys.stderr, Occasion(command, mode))

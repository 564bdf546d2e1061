"""Telling the user what the gate decided. A plan that removes nothing never loads this."""

import os
import sys
from typing import Literal

from tfguard.findings.commands import Commands
from tfguard.report.formats.text import plain
from tfguard.report.publish import publish
from tfguard.review import Review
from tfguard.wrapper.judging import failing_closed
from tfguard.wrapper.menu import has_menu
from tfguard.wrapper.run import Run


def announce(run: Run, review: Review) -> None:
    report = review.report
    # Terraform has said all there is to say about a failed plan that replaces nothing.
    if report.errored and not report.findings and not os.environ.get("TFGUARD_REPORT"):
        return
    with failing_closed(run):
        publish(
            review,
            stream=sys.stderr,
            color=None if run.console.color else False,
            blocking=_what_is_blocked(run),
            own=Commands(run.stack, review.plan, review.secrets).own(*run.flags.operands) if report.blocked else None,
            command=run.command,
            mode=run.options.mode,
        )
    if report.blocked and not report.errored and run.options.mode == "warn":
        run.console.say("tfguard: TFGUARD_MODE=warn, so this is not blocked.")


def report_block(run: Run, review: Review) -> None:
    run.console.fail(f"{run.command.capitalize()} blocked by tfguard", plain(review.report).strip())


def _what_is_blocked(run: Run) -> Literal["plan", "menu", "apply"] | None:
    if not run.enforcing:
        return None
    if run.command == "plan":
        return "plan"
    return "menu" if has_menu(run) else "apply"

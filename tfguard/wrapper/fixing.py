"""Runs a fix and tells the user about it. For `tfguard fix`, TFGUARD_AUTOFIX and the prompt of a blocked apply."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from tfguard.fixes.fix import Cure, cure
from tfguard.fixes.verify.scratch_plan import Progress, ScratchPlanner
from tfguard.overrides.overlay import laid_over
from tfguard.report.escaping import printable
from tfguard.report.terminal import Terminal, terminal_of
from tfguard.review import Review
from tfguard.settings.load import load_settings
from tfguard.terraform.planning import private_folder
from tfguard.terraform.stack import Stack
from tfguard.workdir.repository import relative

_MOST_LINES = 20


@contextmanager
def planner_for(stack: Stack) -> Iterator[ScratchPlanner]:
    settings = load_settings(stack.directory, stack.workspace)
    with private_folder() as folder, laid_over(settings, stack.directory, stack.data_dir) as notices:
        say(*(printable(f"tfguard: {notice}") for notice in notices))
        with _progress() as progress:
            yield ScratchPlanner(stack, folder, progress)


def fix_and_write(stack: Stack, review: Review, *, automatic: bool) -> bool:
    """True if anything was written."""
    with planner_for(stack) as planner:
        result = cure(planner.baseline(review), planner, writing=True, automatic=automatic)
    if result.fixes:
        result.patch.write()
        show_diff(result)
    if result.fixes or not automatic:
        say(*account(result, written=True))
    return bool(result.fixes)


def show_diff(result: Cure) -> None:
    terminal = terminal_of(sys.stderr)
    if result.diff is None:
        say("The diff is not shown: a secret stands next to the edit.")
        return
    styles = {"+": "green", "-": "red", "@": "cyan"}
    lines = result.diff.decode(errors="replace").replace("\r\n", "\n").replace("\t", "    ").split("\n")
    say(*(terminal.paint(line, styles.get(line[:1])) for line in lines))


def account(result: Cure, written: bool) -> Iterator[str]:
    terminal = terminal_of(sys.stderr)
    for fix in result.fixes[:_MOST_LINES]:
        yield f"{terminal.paint('✓', 'green')} {_names(terminal, fix.addresses)}  {terminal.paint(fix.place, 'dim')}"
        yield from terminal.wrap(fix.summary, 4, "yellow" if fix.masking else None)
        yield from terminal.wrap(f"the edit {fix.reach}", 4, "yellow") if fix.reach else ()
    if rest := result.fixes[_MOST_LINES:]:
        yield f"  and {len(rest)} more edits, {sum(fix.masking for fix in rest)} of which may hide a later change"
    for (verdict, why), run in groupby(result.left, key=lambda left: (left.finding.verdict, left.why)):
        findings = [left.finding for left in run]
        yield f"{terminal.paint('✗', 'red')} {_names(terminal, tuple(it.address for it in findings))}: {verdict}"
        yield from terminal.wrap(f"no patch: {why}", 4)
        for advice in (item for item in findings[0].remedies if not item.patchable):
            yield from terminal.wrap(advice.summary + ":" * bool(advice.command), 4)
            yield from [f"      {terminal.paint(advice.command, 'cyan')}"] if advice.command else ()
    yield from [""] * bool(result.fixes or result.left)
    yield from terminal.wrap(_conclusion(result, written), 0, "bold", hanging=0)


def say(*lines: str) -> None:
    sys.stderr.write("".join(f"{line}\n" for line in lines))


def _conclusion(result: Cure, written: bool) -> str:
    left = f"{len(result.left)} stay{'s' * (len(result.left) == 1)} blocked." if result.left else ""
    if not result.fixes:
        return f"No patch. {left}" if left else "Nothing is blocked, so there is nothing to fix."
    ends = f"ends {result.cured} replacement{'s' * (result.cured != 1)}"
    proof = (
        f"Verified by a new plan: the patch {ends}."
        if result.verified
        else f"UNVERIFIED: no plan has shown that the patch {ends}."
    )
    names = sorted(relative(file.home, result.base) for file in result.patch.edited if file.home)
    return " ".join(filter(None, (proof, left, f"Wrote {', '.join(names)}." * written)))


def _names(terminal: Terminal, addresses: tuple[str, ...]) -> str:
    return terminal.paint(addresses[0], "bold") + (f" and {len(addresses) - 1} more" if len(addresses) > 1 else "")


@contextmanager
def _progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda step: say(f"tfguard: {step}…")
        return
    from rich.console import Console
    from rich.progress import Progress as Display
    from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}…"), TimeElapsedColumn())
    with Display(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Starting")
        yield lambda step: display.update(task, description=step)

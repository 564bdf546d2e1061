"""Runs a fix and tells the user about it. For `tfguard fix`, TFGUARD_AUTOFIX and the prompt of a blocked apply."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from tfguard.fixes.fix import PatchReport, Unpatched, counted, find_patch
from tfguard.fixes.verify.scratch_plan import Progress, ScratchPlanner
from tfguard.fixes.verify.screening import listed
from tfguard.report.escaping import printable
from tfguard.report.terminal import Terminal, terminal_of
from tfguard.review import Review
from tfguard.terraform.planning import private_folder
from tfguard.terraform.stack import Stack
from tfguard.workdir.repository import relative

_MOST_LINES = 20


@contextmanager
def planner_for(stack: Stack) -> Iterator[ScratchPlanner]:
    with private_folder() as folder, _progress() as progress:
        planner = ScratchPlanner(stack, folder, progress)
        say(*(printable(f"tfguard: {notice}") for notice in planner.overrides.notices))
        yield planner


def fix_and_write(stack: Stack, review: Review, *, automatic: bool, keep: Sequence[str] = ()) -> bool:
    """True if anything was written."""
    with planner_for(stack) as planner:
        result = find_patch(planner.baseline(review), planner, writing=True, keep=keep, automatic=automatic)
    if result.edits:
        result.patch.write()
        show_diff(result)
    if result.edits or not automatic:
        say(*summary(result, written=True))
    return bool(result.edits)


def show_diff(result: PatchReport) -> None:
    terminal = terminal_of(sys.stderr)
    if result.diff is None:
        say("The diff is not shown: it has text that Terraform's plan does not print, which may be a secret.")
        return
    styles = {"+": "green", "-": "red", "@": "cyan"}
    lines = result.diff.decode(errors="replace").replace("\r\n", "\n").replace("\t", "    ").split("\n")
    say(*(terminal.paint(line, styles.get(line[:1])) for line in lines))


def summary(result: PatchReport, written: bool) -> Iterator[str]:
    terminal = terminal_of(sys.stderr)
    # A long list is cut short, so what a reviewer must know comes first.
    edits = sorted(result.edits, key=lambda edit: (not edit.unmanages, not edit.others, not edit.masking))
    for edit in edits[:_MOST_LINES]:
        yield f"{terminal.paint('✓', 'green')} {_names(terminal, edit.addresses)}  {terminal.paint(edit.place, 'dim')}"
        yield from terminal.wrap(edit.summary, 4, "yellow" if edit.masking else None)
        if edit.reach:
            yield from terminal.wrap(f"the edit {edit.reach}", 4, "yellow")
    if rest := edits[_MOST_LINES:]:
        yield f"  and {len(rest)} more edits, {sum(edit.masking for edit in rest)} of which may hide a later change"
    for _, alike in groupby(result.unpatched, key=lambda item: (item.verdict, item.why)):
        yield from _unpatched_lines(terminal, list(alike))
    if result.edits or result.unpatched:
        yield ""
    yield from terminal.wrap(_conclusion(result, written), 0, "bold", hanging=0)


def _unpatched_lines(terminal: Terminal, alike: list[Unpatched]) -> Iterator[str]:
    first = alike[0]
    yield f"{terminal.paint('✗', 'red')} {_names(terminal, tuple(item.address for item in alike))}: {first.verdict}"
    yield from terminal.wrap(f"no patch: {first.why}", 4)
    remedies = first.finding.remedies if first.finding else ()
    for advice in (remedy for remedy in remedies if not remedy.patchable):
        if advice.command:
            yield from terminal.wrap(f"{advice.summary}:", 4)
            yield f"      {terminal.paint(advice.command, 'cyan')}"
        else:
            yield from terminal.wrap(advice.summary, 4)


def say(*lines: str) -> None:
    sys.stderr.write("".join(f"{line}\n" for line in lines))


def _conclusion(result: PatchReport, written: bool) -> str:
    left = len(result.unpatched)
    blocked = ["1 stays blocked." if left == 1 else f"{left} stay blocked."] if left else []
    if not result.edits:
        return " ".join(["No patch.", *blocked]) if left else "Nothing is blocked, so there is nothing to fix."
    keeps = f"the patch keeps {counted(result.kept, 'object')}." if result.kept else "the patch changes nothing else."
    proof = f"Verified by a new plan: {keeps}" if result.verified else f"UNVERIFIED: no plan has shown that {keeps}"
    names = sorted(relative(file.home, result.base) for file in result.patch.edited if file.home)
    wrote = [f"Wrote {', '.join(names)}."] if written else []
    crooked = [] if result.aligned else ["Run `fmt` after you apply it, to align the lines next to the edit."]
    return " ".join([proof, *cautions(result), *crooked, *blocked, *wrote])


def cautions(result: PatchReport) -> Iterator[str]:
    """What the patch does that its plan does not vouch for."""
    if unmanaged := sum(len(edit.addresses) for edit in result.edits if edit.unmanages):
        yield f"Terraform will no longer manage {counted(unmanaged, 'object')}."
    if masking := sum(edit.masking and not edit.unmanages for edit in result.edits):
        yield f"{counted(masking, 'edit')} may hide or undo a real change."
    if result.undone:
        yield f"What is kept also undoes the change to {listed(result.undone)}."
    if updates := tuple(address for edit in result.edits for address in edit.updates):
        yield f"The text that comes back differs from the object, so the plan now updates {listed(updates)} in place."
    if any(edit.unorders for edit in result.edits):
        yield "It ends a wait, and no plan shows whether an apply from an empty state needs that."
    if others := tuple(dict.fromkeys(name for edit in result.edits for name in edit.others)):
        yield f"No plan has checked it for {listed(others)}."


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

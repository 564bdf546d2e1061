"""`tfguard audit`."""

import sys
from pathlib import Path

import click

from tfguard.audit import ignored_changes
from tfguard.audit.allows import Standing, prune, unneeded_allows
from tfguard.report.terminal import terminal_of
from tfguard.review import Review
from tfguard.settings.model import Allow
from tfguard.terraform.stack import stack_for
from tfguard.workdir.repository import base_folder, relative
from tfguard.wrapper.fixing import planner_for

_MOST_INSTANCES = 3


@click.command()
@click.argument("flags", nargs=-1, metavar="[-- PLAN-FLAGS]")
@click.option("--prune", "pruning", is_flag=True, help="Remove the allows that are used or expired.")
def audit(flags: tuple[str, ...], pruning: bool) -> None:
    """Show what each ignore_changes entry hides today, dead allows, and protections that match nothing.

    Plans a copy of the configuration without the entries. Exits 1 if one hides a real change, or if an allow that is
    used or expired is left; 0 if not; 2 on an error.

    Flags after -- go to both plans.

    \b
    Examples:
      tfguard audit -- -var-file=prod.tfvars
      tfguard audit --prune
    """
    with planner_for(stack_for(flags)) as planner:
        baseline = planner.baseline()
        found = ignored_changes.audit(baseline, planner)
    allows = unneeded_allows(baseline)
    dead = [allow for allow, standing in allows if standing in ("used", "expired")]
    if pruning:
        prune(dead)

    for entry in sorted(found, key=lambda entry: ("change", "spelling", "nothing").index(entry.hides)):
        _show_ignored(entry)
    for allow, standing in allows:
        _show_allow(baseline, allow, standing, pruned=pruning)
    _show_protections(baseline)
    if not found and not allows:
        print("There are no ignore_changes entries, and no allows that this plan does not need.")
    hides_change = any(entry.hides == "change" for entry in found)
    sys.exit(1 if hides_change or (dead and not pruning) else 0)


def _show_ignored(entry: ignored_changes.Entry) -> None:
    subject = f"{entry.block}: ignore_changes {entry.text}"
    where = ", ".join(entry.instances[:_MOST_INSTANCES])
    if more := entry.instances[_MOST_INSTANCES:]:
        where += f" and {len(more)} more"
    effect = f"which would {'replace' if entry.replaces else 'update'} {where}"
    if entry.hides == "change":
        _show("!", "red", subject, f"hides a real change, {effect}", entry.place)
    elif entry.hides == "spelling":
        _show("✓", "green", subject, f"hides only another spelling, {effect}", entry.place)
    else:
        _show("·", "dim", subject, "hides nothing now", entry.place)


def _show_allow(review: Review, allow: Allow, standing: Standing, *, pruned: bool) -> None:
    subject, place = f"allow {allow.address}", _place(review, allow.file, allow.line)
    dead = f"expired on {allow.expires}" if standing == "expired" else "has been used"
    if standing == "idle":
        _show("·", "dim", subject, "is unused: it covers nothing in this plan", place)
    elif standing == "waiting":
        _show("·", "dim", subject, "is unused: it waits for a change that is not in this plan", place)
    elif pruned:
        _show("✓", "green", subject, f"{dead}, and is now removed", place)
    else:
        _show("!", "yellow", subject, f"{dead}; tfguard audit --prune removes it", place)


def _show_protections(review: Review) -> None:
    """None of this is a fault: a file that stacks share may protect an object of another one."""
    protections = review.gate.protections
    for protects, text in (
        (protections.idle(), "matches no object in this stack's plan"),
        (protections.held_by_moves(), "holds only as long as a moved block stays: give it the object's new address"),
    ):
        for protect in protects:
            _show("·", "dim", f"protect {protect.address}", text, _place(review, protect.file, protect.line))
    for sentence in protections.stray_files():
        _show("!", "yellow", "settings", sentence, "")


def _place(review: Review, file: Path, line: int) -> str:
    return f"{relative(file, base_folder(review.directory))}:{line}"


def _show(mark: str, style: str, subject: str, text: str, place: str) -> None:
    terminal = terminal_of(sys.stdout)
    print(f"{terminal.paint(mark, style)} {terminal.paint(subject, 'bold')}  {terminal.paint(place, 'dim')}".rstrip())
    print("\n".join(terminal.wrap(text, 4)))

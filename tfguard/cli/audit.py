"""`tfguard audit`."""

import sys

import click

from tfguard.audit import ignored_changes
from tfguard.report.terminal import terminal_of
from tfguard.terraform.stack import stack_for
from tfguard.workdir.repository import base_folder, relative
from tfguard.wrapper.fixing import planner_for


@click.command()
@click.argument("flags", nargs=-1, metavar="[-- PLAN-FLAGS]")
def audit(flags: tuple[str, ...]) -> None:
    """Show what each ignore_changes entry hides today, stale waivers, and protections that match nothing.

    Plans a copy of the configuration without the entries. Exits 1 if one hides a real change, if an allow has
    expired, or if a one-off allow is unused; 0 if not; 2 on an error.

    Flags after -- go to both plans.

    \b
    Example:
      tfguard audit -- -var-file=prod.tfvars
    """
    with planner_for(stack_for(flags)) as planner:
        baseline = planner.baseline()
        found = ignored_changes.audit(baseline, planner)
    stale, terminal = baseline.gate.stale(), terminal_of(sys.stdout)

    def show(mark: str, style: str, subject: str, text: str, place: str) -> None:
        print(f"{terminal.paint(mark, style)} {terminal.paint(subject, 'bold')}  {terminal.paint(place, 'dim')}")
        print("\n".join(terminal.wrap(text, 4)))

    for entry in sorted(found, key=lambda entry: ("change", "spelling", "nothing").index(entry.hides)):
        subject = f"{entry.block}: ignore_changes {entry.text}"
        where = ", ".join(entry.instances[:3]) + (
            f" and {len(entry.instances) - 3} more" if entry.instances[3:] else ""
        )
        effect = f"which would {'replace' if entry.replaces else 'update'} {where}"
        if entry.hides == "change":
            show("!", "red", subject, f"hides a real change, {effect}", entry.place)
        elif entry.hides == "spelling":
            show("✓", "green", subject, f"hides only another spelling, {effect}", entry.place)
        else:
            show("·", "dim", subject, "hides nothing now", entry.place)
    for allow, why in stale:
        place = f"{relative(allow.file, base_folder(baseline.directory))}:{allow.line}"
        show(
            "!",
            "yellow",
            f"allow {allow.address}",
            f"expired on {allow.expires}" if why == "expired" else "is unused: it covers nothing in this plan",
            place,
        )
    # No fault: a file that stacks share may protect an object of another one.
    for protect in baseline.gate.idle_protects(baseline.plan):
        place = f"{relative(protect.file, base_folder(baseline.directory))}:{protect.line}"
        show("·", "dim", f"protect {protect.address}", "matches no object in this stack's plan", place)
    if not found and not stale:
        print("There are no ignore_changes entries and no stale waivers.")
    # A standing allow is meant to wait for the next time, so one that this plan does not need is no fault.
    dead = any(why == "expired" or allow.pin for allow, why in stale)
    sys.exit(int(dead or any(entry.hides == "change" for entry in found)))

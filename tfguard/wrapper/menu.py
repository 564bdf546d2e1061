"""What a person at a terminal may do about a blocked apply."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from tfguard.errors import TfguardError
from tfguard.settings.patterns import matches_address
from tfguard.wrapper.prompts import read_answer
from tfguard.wrapper.run import Run
from tfguard.wrapper.variables import keep_typed_values

if TYPE_CHECKING:
    from tfguard.findings.finding import Finding, Report
    from tfguard.review import Review

_CHOICES = {
    "keep": "I did not mean that: write a patch that keeps the object, checked by a new plan",
    "fix": "write a patch for what nobody asked for, checked by a new plan",
    "allow": "go ahead this once, by typing each address",
    "stop": "change nothing (the default)",
}


def has_menu(run: Run) -> bool:
    """Input from a pipe justifies nothing, and a run that would never have asked must not start to wait."""
    asks = run.command != "plan" and not run.flags.on("auto-approve") and not run.flags.operands
    return asks and run.takes_input and os.isatty(0) and os.isatty(2)


def resolve(run: Run, review: "Review") -> Literal["replan", "allow", "stop"]:
    """What becomes of a blocked run."""
    if not has_menu(run):
        return "stop"
    blocked = [finding for finding in review.report.findings if finding.blocked]
    offered = _offers(review.report, blocked)
    while (choice := _choose(run, offered)) in ("keep", "fix"):
        keep = _to_keep(run, blocked) if choice == "keep" else []
        if choice == "keep" and not keep:
            continue
        if write_fix(run, review, automatic=False, keep=keep):
            return "replan"
        if choice == "fix" or len(_roots(blocked)) == 1:
            offered.remove(choice)
    return "allow" if choice == "allow" and _confirmed(run, blocked) else _stop(run)


def write_fix(run: Run, review: "Review", *, automatic: bool, keep: Sequence[str] = ()) -> bool:
    from tfguard.wrapper.fixing import fix_and_write  # Only a blocked run pays for loading the editor.

    keep_typed_values(run, review.plan)
    try:
        return fix_and_write(run.stack, review, automatic=automatic, keep=keep)
    except TfguardError as error:
        run.console.say(f"tfguard: no patch: {error}")
        return False


def _offers(report: "Report", blocked: "list[Finding]") -> list[str]:
    # Only an entry in the file that protects an object lifts its protection.
    possible = {
        "keep": any(finding.verdict != "requested" and not finding.deposed for finding in blocked),
        "fix": any(remedy.patchable for finding in blocked for remedy in finding.remedies),
        "allow": not report.errored and all(finding.decision.basis != "protected" for finding in blocked),
    }
    return [name for name, offered in possible.items() if offered]


def _choose(run: Run, offered: list[str]) -> str:
    if not offered:
        return "stop"
    names = [*offered, "stop"]
    run.console.say("", "What now?", *(f"  {name:7} {_CHOICES[name]}" for name in names))
    while answer := _ask(run, "Choice: ").lower():
        if chosen := next((name for name in names if answer in (name, name[0])), None):
            return chosen
        run.console.say(f"Type {', '.join(offered)} or stop.")
    return "stop"


def _to_keep(run: Run, blocked: "list[Finding]") -> list[str]:
    """The addresses to keep. With only one to choose from, there is no question."""
    roots = _roots(blocked)
    if len(roots) == 1:
        return roots
    run.console.say("", "Type the address to keep, or all:", *(f"  {address}" for address in roots))
    while answer := _ask(run, "Keep: "):
        if answer == "all":
            return roots
        if any(matches_address(answer, finding.address) for finding in blocked):
            return [answer]
        run.console.say("That names nothing that is blocked. Type it again, or nothing to go back.")
    return []


def _stop(run: Run) -> Literal["stop"]:
    run.console.say("Nothing was changed.")
    return "stop"


def _roots(blocked: "list[Finding]") -> list[str]:
    """The blocked addresses that follow no other blocked one."""
    root_of = {finding.address: finding.root for finding in blocked}
    return [address for address, root in root_of.items() if root == address or root_of.get(root) != root]


def _confirmed(run: Run, blocked: "list[Finding]") -> bool:
    for root in _roots(blocked):
        followers = dict.fromkeys(it.address for it in blocked if it.root == root and it.address != root)
        run.console.say("", f"Type {root} to let it be destroyed.")
        if followers:
            run.console.say("These go with it:", *(f"  {address}" for address in followers))
        while (answer := _ask(run, "Address: ")) != root:
            if not answer:
                return False
            run.console.say("That is not the address. Type it again, or nothing to stop.")
    return True


def _ask(run: Run, question: str) -> str:
    """Empty at the end of the input."""
    run.console.write(question)
    return (read_answer() or "").strip()

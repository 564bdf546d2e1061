"""What a person at a terminal may do about a blocked apply."""

import os
from typing import TYPE_CHECKING, Literal

from tfguard.errors import TfguardError
from tfguard.wrapper.prompts import read_answer
from tfguard.wrapper.run import Run
from tfguard.wrapper.variables import keep_typed_values

if TYPE_CHECKING:
    from tfguard.findings.finding import Finding, Report
    from tfguard.review import Review


def has_menu(run: Run) -> bool:
    """Input from a pipe justifies nothing, and a run that would never have asked must not start to wait."""
    asks = run.command != "plan" and not run.flags.on("auto-approve") and not run.flags.operands
    return asks and run.takes_input and os.isatty(0) and os.isatty(2)


def resolve(run: Run, review: "Review") -> Literal["replan", "allow", "stop"]:
    """What becomes of a blocked run."""
    choice = _choose(run, review.report, fixable=True) if has_menu(run) else "stop"
    if choice == "fix" and write_fix(run, review, automatic=False):
        return "replan"
    if choice == "fix":
        choice = _choose(run, review.report, fixable=False)
    return "allow" if choice == "allow" else "stop"


def write_fix(run: Run, review: "Review", *, automatic: bool) -> bool:
    from tfguard.wrapper.fixing import fix_and_write

    keep_typed_values(run, review.plan)
    try:
        return fix_and_write(run.stack, review, automatic=automatic)
    except TfguardError as error:
        run.console.say(f"tfguard: no patch: {error}")
        return False


def _choose(run: Run, report: "Report", *, fixable: bool) -> Literal["fix", "allow", "stop"]:
    blocked = [finding for finding in report.findings if finding.blocked]
    fixable = fixable and any(remedy.patchable for finding in blocked for remedy in finding.remedies)
    # Only an entry in the file that protects an object lifts its protection.
    allowable = not report.errored and all(finding.decision.basis != "protected" for finding in blocked)
    if not (fixable or allowable):
        return _stop(run)
    run.console.say(
        "",
        "What now?",
        *(["  fix     write a patch, checked by a new plan, and plan again"] if fixable else []),
        *(["  allow   go ahead this once, by typing each address"] if allowable else []),
        "  stop    change nothing (the default)",
    )
    answer = _ask(run, "Choice: ").strip().lower()
    if fixable and answer in ("f", "fix"):
        return "fix"
    return "allow" if allowable and answer in ("a", "allow") and _confirmed(run, blocked) else _stop(run)


def _stop(run: Run) -> Literal["stop"]:
    run.console.say("Nothing was changed.")
    return "stop"


def _confirmed(run: Run, blocked: "list[Finding]") -> bool:
    addresses = {finding.address: finding.root for finding in blocked}
    roots = [address for address, root in addresses.items() if root == address or addresses.get(root) != root]
    for root in roots:
        followers = [address for address in addresses if address not in roots and addresses[address] == root]
        run.console.say("", f"Type {root} to let it be destroyed.")
        if followers:
            run.console.say("These go with it:", *(f"  {address}" for address in followers))
        if _ask(run, "Address: ").strip() != root:
            run.console.say("That is not the address.")
            return False
    return True


def _ask(run: Run, question: str) -> str:
    run.console.write(question)
    return read_answer() or ""

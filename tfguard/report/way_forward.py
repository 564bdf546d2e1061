"""The commands and entries that get a blocked plan moving again."""

import shlex
from collections import defaultdict
from collections.abc import Sequence

from tfguard.findings.commands import OwnCommands
from tfguard.report import wording
from tfguard.report.outcome import Outcome

MOST_ENTRIES = 25


def commands(outcomes: Sequence[Outcome]) -> list[tuple[str, str]]:
    """Each with what it does. One blocked stack or object is named outright."""
    blocked = [(outcome, finding) for outcome in outcomes for finding in outcome.report.findings if finding.blocked]
    own = next((outcome.own for outcome, _ in blocked if outcome.own), None)
    calls, found = own or OwnCommands(), []
    if any(remedy.patchable for _, finding in blocked for remedy in finding.remedies):
        found.append((calls.fix(), "show a patch, checked by a new plan"))
    # Nothing lets a plan that failed through.
    if not all(outcome.report.errored for outcome, _ in blocked):
        verb = "go ahead" if any(finding.action != "replace" for _, finding in blocked) else "replace it"
        address = blocked[0][1].address if len(blocked) == 1 else "ADDRESS"
        found.append((calls.allow(address), f"{verb} anyway, this once"))
    folders = {outcome.folder for outcome, _ in blocked}
    if own or not found or folders == {"."}:
        return found
    if len(folders) > 1:
        return [("cd STACK", "the folder of the blocked plan"), *found]
    folder = folders.pop()
    return [(f"cd {shlex.quote(f'./{folder}' if folder.startswith('-') else folder)}", ""), *found]


def entries_to_paste(outcomes: Sequence[Outcome]) -> tuple[dict[str, list[str]], str | None]:
    """The blocks by file, and a sentence on those left out."""
    by_file: defaultdict[str, list[str]] = defaultdict(list)
    shown = [entries for outcome in outcomes for entries in outcome.entries.values()][:MOST_ENTRIES]
    for entries in shown:
        for entry in entries:
            by_file[entry.file].append(entry.text)
    missing = sum(finding.blocked for outcome in outcomes for finding in outcome.report.findings) - len(shown)
    if not shown or not missing:
        return by_file, None
    return by_file, f"For {wording.count(missing, 'more object')}, run tfguard allow; its --plan takes a saved plan."

"""The commands and entries that get a blocked plan moving again: first those that keep the objects."""

import posixpath
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tfguard.findings.commands import OwnCommands, through_terragrunt
from tfguard.findings.finding import Finding, Report
from tfguard.judge.assessment import UNASKED
from tfguard.policy import Verdict
from tfguard.report import wording
from tfguard.report.grouping import groups_of, like_instances
from tfguard.report.outcome import Entry, Outcome

MOST_ENTRIES = 25
_MOST_ADDRESSES = 3
_LONGEST_ADDRESSES = 100

Step = tuple[str, str]
"""A command, and what it does."""


def commands(outcomes: Sequence[Outcome], *, from_root: bool = False) -> list[Step]:
    """With several blocked stacks, those of the first stand for all.

    `from_root` is for a reader who is not in the folder where tfguard ran, as that of a comment.
    """
    blocked = [outcome for outcome in outcomes if any(finding.blocked for finding in outcome.report.findings)]
    blocked = [outcome for outcome in blocked if not outcome.went_ahead]
    if not blocked:
        return []
    first = min(blocked, key=_is_unit)
    reports = [outcome.report for outcome in blocked if outcome.folder == first.folder]
    calls = first.own or _own_commands(first)
    steps = [*_keeping(reports, calls), *_going_ahead(reports, calls, first.protected_in)]
    others = len({outcome.folder for outcome in blocked}) - 1
    in_repository = first.stack and not posixpath.isabs(first.stack.path)
    path = first.stack.path if from_root and first.stack and in_repository else first.folder
    if first.own or not steps or (path == "." and not others):
        return steps
    folder = shlex.quote(f"./{path}" if path.startswith("-") else path)
    likewise = f"and likewise in {wording.count(others, 'other stack')}" if others else ""
    if len(set(map(_is_unit, blocked))) > 1:
        likewise += f"; in a Terragrunt unit, start with {shlex.join(through_terragrunt('tfguard'))}"
    return [(f"cd {folder}", likewise), *steps]


def _is_unit(outcome: Outcome) -> bool:
    return bool(outcome.stack and outcome.stack.terragrunt)


def _own_commands(outcome: Outcome) -> OwnCommands:
    start = through_terragrunt("tfguard") if _is_unit(outcome) else ("tfguard",)
    return OwnCommands(start, outcome.run.flags if outcome.run else ())


def _keeping(reports: list[Report], calls: OwnCommands) -> Iterator[Step]:
    patched, kept, untaints = [], [], []
    for finding in (finding for report in reports for finding in _first_to_keep(report)):
        if untaint := next((remedy.command for remedy in finding.remedies if "untaint" in remedy.words), None):
            untaints.append(untaint)
        elif finding.verdict in UNASKED and any(remedy.patchable for remedy in finding.remedies):
            patched.append(finding)
        else:
            kept.append(finding)
    if patched:
        what = "what nobody asked to replace" if kept else _it(patched)
        yield calls.fix(), f"keep {what}: a patch, checked by a new plan"
    if kept:
        yield calls.keep(*_addresses(kept)), f"keep {_it(kept)}: a patch, checked by a new plan"
    for command in untaints[:_MOST_ADDRESSES]:
        yield command, "keep it, if it is healthy"


def _first_to_keep(report: Report) -> list[Finding]:
    """To keep a root cause is to keep its cascade. No patch keeps what a flag asked to lose, or a deposed object."""
    current = {finding.address: finding for finding in report.findings if not finding.deposed}
    found = {}
    for finding in current.values():
        root = current.get(finding.root, finding)
        first = root if root.verdict is finding.verdict and root.verdict is not Verdict.REQUESTED else finding
        asked_for = finding.verdict is Verdict.REQUESTED and root is finding
        if finding.blocked and not asked_for and first.action != "unknown":
            found[first.address] = first
    return list(found.values())


def _going_ahead(reports: list[Report], calls: OwnCommands, base: str | None) -> Iterator[Step]:
    blocked: list[Finding] = []
    leaders: list[Finding] = []
    # Nothing lets a plan that failed through.
    for report in (report for report in reports if not report.errored):
        found = [finding for finding in report.findings if finding.blocked]
        addresses = {finding.address for finding in found}
        blocked += found
        leaders += [
            item for item in found if item.root == item.address or item.root not in addresses or _is_protected(item)
        ]
    if not blocked:
        return
    actions = {finding.action for finding in blocked}
    verb = "go ahead" if len(actions) > 1 or "unknown" in actions else f"{_verb(blocked[0])} {_it(blocked)}"
    options = ["--cascade"] if len(leaders) < len(blocked) else []
    if base:
        options.append(f"--base={base}")
    yield calls.allow(*_addresses(leaders), *options), f"{verb}, this once"
    if recurring := [finding for finding in leaders if finding.recurs]:
        yield calls.allow(*_addresses(recurring), "--always"), f"replace {_it(recurring)} whenever this comes again"


def _is_protected(finding: Finding) -> bool:
    """Whether only its own address allows it: no pattern or cascade takes in a protected object."""
    return finding.decision.basis == "protected"


def _addresses(findings: list[Finding]) -> list[str]:
    """Few enough to read: the addresses, or else patterns, or else a placeholder."""
    addresses = list(dict.fromkeys(finding.address for finding in findings))
    if not _are_few(addresses) and not any(map(_is_protected, findings)):
        addresses = list(dict.fromkeys(group.label for group in like_instances(findings)))
    return addresses if _are_few(addresses) else ["ADDRESS"]


def _are_few(addresses: list[str]) -> bool:
    return len(addresses) == 1 or (len(addresses) <= _MOST_ADDRESSES and len("".join(addresses)) <= _LONGEST_ADDRESSES)


def _it(findings: list[Finding]) -> str:
    return "it" if len(findings) == 1 else "them"


def _verb(finding: Finding) -> str:
    return "destroy" if finding.action == "destroy" else "replace"


def worth_an_entry(report: Report) -> list[int]:
    """The indexes of the blocked findings whose one-off allow is printed. A mistake is mended, not allowed."""
    mistaken = {id(finding) for group in groups_of(report) if group.kind == "mistake" for finding in group.findings()}
    indexes = [index for index, item in enumerate(report.findings) if item.blocked and id(item) not in mistaken]
    return indexes[:MOST_ENTRIES]


def entries_to_paste(outcomes: Sequence[Outcome]) -> tuple[dict[str, list[str]], str | None]:
    """The blocks by file, and a sentence on those left out."""
    by_file: defaultdict[str, list[str]] = defaultdict(list)
    outcomes = [outcome for outcome in outcomes if not outcome.went_ahead]
    shown = 0
    for outcome in (outcome for outcome in outcomes if outcome.entries):
        for index in worth_an_entry(outcome.report):
            if shown < MOST_ENTRIES and index in outcome.entries:
                shown += 1
                for entry in outcome.entries[index]:
                    by_file[file_of(entry, outcome)].append(entry.text)
    missing = sum(finding.blocked for outcome in outcomes for finding in outcome.report.findings) - shown
    if not shown or not missing:
        return by_file, None
    return by_file, f"For {wording.count(missing, 'more object')}, run tfguard allow; its --plan takes a saved plan."


def file_of(entry: Entry, outcome: Outcome) -> str:
    return posixpath.normpath(posixpath.join(outcome.base, entry.file))

"""The report for people: findings, then the conclusion, then the way forward."""

from collections.abc import Iterator, Sequence
from typing import Literal

from tfguard.findings.finding import Report
from tfguard.report import wording
from tfguard.report.escaping import printable
from tfguard.report.formats.text_findings import finding_lines
from tfguard.report.outcome import Outcome, is_blocked
from tfguard.report.terminal import Terminal
from tfguard.report.way_forward import commands, entries_to_paste

Blocking = Literal["apply", "menu", "plan", "check", None]

_LOG = Terminal()
_CONCLUSIONS = {
    "apply": "Apply blocked: {} Nothing was changed.",
    "menu": "Apply blocked: {}",
    "plan": "Plan blocked: {}",
    "check": "Blocked: {}",
    None: "tfguard: {}",
}


def plain(report: Report) -> str:
    """The findings alone, with no colour."""
    return "\n".join(finding_lines(report, _LOG))


def render(outcomes: Sequence[Outcome], terminal: Terminal = _LOG, blocking: Blocking = "check") -> str:
    """Only `check` speaks when nothing is blocked: some CI systems take an empty report for a broken one."""
    lines: list[str] = []
    for outcome in outcomes:
        found = finding_lines(outcome.report, terminal)
        if found and len(outcomes) > 1:
            lines += [terminal.paint(f"── {outcome.report.name}", "bold"), ""]
        lines += found
    conclusion = wording.conclusion(outcomes)
    if is_blocked(outcomes):
        lines += terminal.wrap(_CONCLUSIONS[blocking].format(conclusion), 0, "red" if blocking else "yellow", hanging=0)
        lines += [*_commands(outcomes, terminal), *_entries(outcomes, terminal), ""]
    elif blocking == "check":
        lines += [terminal.paint(f"Passed: {conclusion[0].lower()}{conclusion[1:]}", "green"), ""]
    return "\n".join(lines)


def _commands(outcomes: Sequence[Outcome], terminal: Terminal) -> Iterator[str]:
    rows = [(printable(command), purpose) for command, purpose in commands(outcomes)]
    column = max((len(command) for command, _ in rows), default=0)
    beside = 2 + column + 4 + max((len(purpose) for _, purpose in rows), default=0) <= (terminal.width or 100)
    for command, purpose in rows:
        line = "  " + terminal.paint(command, "cyan")
        if beside:
            yield (line + " " * (column - len(command) + 4) + terminal.paint(purpose, "dim")).rstrip()
        else:
            yield from (line, *terminal.wrap(purpose, 6, "dim")) if purpose else (line,)


def _entries(outcomes: Sequence[Outcome], terminal: Terminal) -> Iterator[str]:
    by_file, remark = entries_to_paste(outcomes)
    for file, blocks in by_file.items():
        yield from ("", *terminal.wrap(f"To allow it without planning again, add to {file}:", hanging=0))
        for block in blocks:
            yield from ("", *map(printable, block.splitlines()))
    if remark:
        yield from ("", *terminal.wrap(remark, hanging=0))

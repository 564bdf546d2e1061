"""The report for people: findings, then the conclusion, then the way forward."""

from collections.abc import Iterator, Sequence
from typing import Literal

from tfguard.findings.finding import Report
from tfguard.report import wording
from tfguard.report.escaping import printable
from tfguard.report.formats.text_findings import entry_lines
from tfguard.report.grouping import sections_of
from tfguard.report.outcome import Outcome, is_blocked
from tfguard.report.rollout import Rollout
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
    return "\n".join(_sections([Outcome(report)], _LOG))


def render(
    outcomes: Sequence[Outcome], terminal: Terminal = _LOG, blocking: Blocking = "check", rollout: Rollout | None = None
) -> str:
    """Only `check` speaks when nothing is blocked: some CI systems take an empty report for a broken one."""
    lines = [*_loosened(outcomes, terminal), *_sections(outcomes, terminal)]
    conclusion = wording.conclusion(outcomes)
    if is_blocked(outcomes):
        went_ahead = all(outcome.went_ahead for outcome in outcomes if outcome.report.blocked)
        form = "Would have been blocked: {}" if went_ahead else _CONCLUSIONS[blocking]
        lines += terminal.wrap(form.format(conclusion), 0, "red" if blocking else "yellow", hanging=0)
        lines += [*_commands(outcomes, terminal), *_entries(outcomes, terminal), ""]
    elif blocking == "check":
        lines += [terminal.paint(f"Passed: {conclusion[0].lower()}{conclusion[1:]}", "green"), ""]
    if rollout:
        lines += [*_rollout(rollout, terminal), ""]
    return "\n".join(lines)


def _loosened(outcomes: Sequence[Outcome], terminal: Terminal) -> Iterator[str]:
    if sentences := wording.loosened(outcomes):
        yield from terminal.wrap(f"! {wording.LOOSENED}", 0, "yellow")
        yield from (line for sentence in sentences for line in terminal.wrap(sentence, 4))
        yield ""


def _sections(outcomes: Sequence[Outcome], terminal: Terminal) -> Iterator[str]:
    for section in sections_of(outcomes):
        lines = entry_lines(section.groups, terminal)
        if section.outcome and (notices := wording.notices(section.outcome)):
            lines += [*(line for notice in notices for line in terminal.wrap(f"! {notice}", 0, "yellow")), ""]
        if lines and len(outcomes) > 1:
            yield from terminal.wrap(f"── {', '.join(section.plans)}", 0, "bold", hanging=3)
            if not section.outcome:
                yield from terminal.wrap(wording.shared(section), 3, "dim", hanging=0)
            yield ""
        yield from lines


def _commands(outcomes: Sequence[Outcome], terminal: Terminal) -> Iterator[str]:
    rows = [(printable(command), purpose) for command, purpose in commands(outcomes)]
    column = max((len(command) for command, _ in rows), default=0)
    beside = 2 + column + 4 + max((len(purpose) for _, purpose in rows), default=0) <= (terminal.width or 120)
    for command, purpose in rows:
        line = "  " + terminal.paint(command, "cyan")
        if not purpose:
            yield line
        elif beside:
            yield line + " " * (column - len(command) + 4) + terminal.paint(purpose, "dim")
        else:
            yield from (line, *terminal.wrap(purpose, 6, "dim"))


def _entries(outcomes: Sequence[Outcome], terminal: Terminal) -> Iterator[str]:
    by_file, remark = entries_to_paste(outcomes)
    yield from _blocks("To allow it without planning again", by_file, terminal)
    if remark:
        yield from ("", *terminal.wrap(remark, hanging=0))


def _rollout(rollout: Rollout, terminal: Terminal) -> Iterator[str]:
    yield from terminal.wrap(rollout.summary, 0, "bold", hanging=0)
    for runs, stacks, block in rollout.alike:
        line = f"{wording.count(runs, 'run')}, {block.address} in {wording.listed(stacks)}: {block.what}"
        yield from terminal.wrap(line, 2, hanging=4)
    yield from _blocks("To let it pass from now on", rollout.allows_by_file, terminal)


def _blocks(purpose: str, by_file: dict[str, list[str]], terminal: Terminal) -> Iterator[str]:
    for file, blocks in by_file.items():
        yield from ("", *terminal.wrap(f"{purpose}, add to {file}:", hanging=0))
        for block in blocks:
            yield from ("", *map(printable, block.splitlines()))

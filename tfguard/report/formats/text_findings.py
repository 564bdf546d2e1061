"""The findings of one plan, for a terminal or a log."""

from collections.abc import Iterator
from itertools import groupby

from tfguard.findings.finding import Finding, Report, ShownCause
from tfguard.report import wording
from tfguard.report.contrast import contrast
from tfguard.report.escaping import printable
from tfguard.report.grouping import Group, groups_of
from tfguard.report.terminal import Terminal

MOST_IN_FULL = 20
"""Further groups get one line each."""
MOST_LISTED = 8
"""Of a group's instances, its causes and its cascade."""
_MOST_REMEDIES = 3
_LOG_WIDTH = 120


def finding_lines(report: Report, terminal: Terminal) -> list[str]:
    """Paragraphs, each followed by an empty line."""
    lines: list[str] = []
    groups = groups_of(report)
    blocked = [group for group in groups if group.blocked]
    for group in blocked[:MOST_IN_FULL]:
        lines += [*(_in_full if group.first.blocked else _passed)(group, terminal), ""]
    if rest := blocked[MOST_IN_FULL:]:
        lines += [*(line for group in rest for line in _in_brief(group, terminal)), ""]
    if passed := groups[len(blocked) :]:
        lines += [*_all_passed(passed, terminal), ""]
    if notices := [*report.notices, *([wording.ERRORED] if report.errored else [])]:
        lines += [*(line for notice in notices for line in terminal.wrap(f"! {notice}", 0, "yellow")), ""]
    return lines


def _in_full(group: Group, terminal: Terminal) -> Iterator[str]:
    finding = group.first
    yield from _headline(group, terminal)
    if finding.decision.reason:
        yield from terminal.wrap(wording.standing(finding), 4, "yellow")
    if len(group.members) > 1:
        yield from terminal.wrap(f"for {wording.name(finding)}:", 4, "dim")
    for _, alike in groupby(finding.causes[:MOST_LISTED], lambda cause: (cause.path, cause.stored, cause.planned)):
        causes = list(alike)
        yield from (line for cause in causes for line in terminal.wrap(wording.cause_sentence(cause), 4))
        yield from _values(causes[0], terminal)
    yield from _more(len(finding.causes), "cause", 4, terminal)
    if finding.root != finding.address:
        yield from terminal.wrap(f"root cause: {finding.root}", 4)
    for number, remedy in enumerate(finding.remedies[:_MOST_REMEDIES]):
        yield from terminal.wrap(f"{'or' if number else 'remedy'}: {remedy.summary}", 4, "dim" if number else None)
        if remedy.command:
            yield " " * 6 + terminal.paint(remedy.command, "cyan")
    if others := group.members[1:]:
        yield from terminal.wrap("likewise:", 4, "dim")
        yield from (" " * 6 + terminal.paint(member.address) for member in others[:MOST_LISTED])
        yield from _more(len(others), "instance", 6, terminal)
    yield from _cascade(group, terminal)


def _in_brief(group: Group, terminal: Terminal) -> Iterator[str]:
    following = group.size - len(group.members)
    yield from _headline(group, terminal, f", with {following} more in its cascade" if following else "")


def _all_passed(groups: list[Group], terminal: Terminal) -> Iterator[str]:
    """Routine work must not push what is blocked off the screen. What someone allowed is always shown."""
    routine = hidden = 0
    for group in groups:
        allowed = any(part.first.decision.reason for part in (group, *group.followers))
        routine += not allowed
        if allowed or routine <= MOST_LISTED:
            yield from _passed(group, terminal)
        else:
            hidden += group.size
    if hidden:
        yield from terminal.wrap(f"… and {hidden} more that may pass", 0, "dim")


def _passed(group: Group, terminal: Terminal) -> Iterator[str]:
    if group.first.decision.reason:
        yield from _headline(group, terminal)
        yield from terminal.wrap(wording.standing(group.first), 4)
    else:
        yield from _headline(group, terminal, f" ({wording.standing(group.first)})")
    yield from _cascade(group, terminal)


def _headline(group: Group, terminal: Terminal, suffix: str = "") -> Iterator[str]:
    finding, subject = group.first, printable(_subject(group))
    fate = wording.fate(finding) + suffix
    location = printable(wording.where(finding.location)) if finding.location else ""
    line, length = f"{_mark(finding, terminal)} {terminal.paint(subject, 'bold')}", 2 + len(subject)
    if terminal.fits(length + 1 + len(fate)):
        line, length = f"{line} {fate}", length + 1 + len(fate)
    else:
        yield line
        *earlier, line = terminal.wrap(fate, 4)
        yield from earlier
        length = len(line)
    if not location:
        yield line
    elif terminal.fits(length + 2 + len(location)):
        gap = min(terminal.width or 0, _LOG_WIDTH) - length - len(location)
        yield line + " " * max(gap, 2) + terminal.paint(location, "dim")
    else:
        yield from (line, " " * 4 + terminal.paint(location, "dim"))


def _values(cause: ShownCause, terminal: Terminal) -> Iterator[str]:
    if cause.stored is not None and cause.planned is not None:
        pieces = contrast(cause.stored, cause.planned, max((terminal.width or _LOG_WIDTH) - 14, 24))
        # Where the values have little in common, marking nearly all of both says nothing.
        shared = sum(len(piece.stored) for piece in pieces if not piece.differs)
        subtle = shared * 2 >= sum(max(map(len, piece)) for piece in pieces if piece.differs)
        for side, label in enumerate(("state   ", "config  ")):
            parts = (terminal.paint(piece[side], "mark" if subtle and piece.differs else None) for piece in pieces)
            yield " " * 6 + terminal.paint(label, "dim") + "".join(parts)
        carets = "".join(("^" if piece.differs else " ") * len(piece.planned) for piece in pieces).rstrip()
        if subtle and carets and not terminal.color:
            yield " " * 14 + carets
    if cause.origin:
        place = f" ({wording.where(cause.origin_location)})" if cause.origin_location else ""
        yield from terminal.wrap(f"from {cause.origin}{place}", 4, "dim")


def _cascade(group: Group, terminal: Terminal) -> Iterator[str]:
    if not group.followers:
        return
    yield from terminal.wrap(f"replaced with it ({group.size - len(group.members)}):", 4, "dim")
    for follower in group.followers[:MOST_LISTED]:
        finding, subject = follower.first, printable(_subject(follower))
        paths = ", ".join(cause.path for cause in finding.causes if cause.path)
        plain = finding.blocked and not finding.decision.reason
        remark = (f"by {paths}" if paths else "") if plain else wording.standing(finding)
        line = f"      {_mark(finding, terminal)} {subject}"
        if terminal.fits(10 + len(subject) + len(printable(remark))):
            yield f"{line}  {terminal.paint(remark, 'dim')}".rstrip()
        else:
            yield from (line, *terminal.wrap(remark, 10, "dim")) if remark else (line,)
    if hidden := sum(follower.size for follower in group.followers[MOST_LISTED:]):
        yield from terminal.wrap(f"… and {hidden} more", 6, "dim")


def _subject(group: Group) -> str:
    return wording.name(group.first) if len(group.members) == 1 else f"{group.label} ({len(group.members)} instances)"


def _mark(finding: Finding, terminal: Terminal) -> str:
    return terminal.paint("✗", "red") if finding.blocked else terminal.paint("✓", "green")


def _more(total: int, noun: str, indent: int, terminal: Terminal) -> list[str]:
    hidden = total - MOST_LISTED
    return terminal.wrap(f"… and {wording.count(hidden, f'more {noun}')}", indent, "dim") if hidden > 0 else []

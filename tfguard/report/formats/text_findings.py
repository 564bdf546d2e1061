"""The entries of a report, for a terminal or a log."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tfguard.findings.finding import Finding, ShownAsked, ShownCause
from tfguard.providers.loss import LossKind
from tfguard.report import wording
from tfguard.report.contrast import contrast
from tfguard.report.escaping import printable
from tfguard.report.grouping import Group
from tfguard.report.terminal import Terminal

MOST_IN_FULL = 20
"""Further entries get one line each."""
MOST_LISTED = 8
"""Of an entry's objects, its causes and its cascade."""
_MOST_REMEDIES = 3
_LOG_WIDTH = 120


def entry_lines(groups: Sequence[Group], terminal: Terminal) -> list[str]:
    """Paragraphs, each followed by an empty line."""
    lines: list[str] = []
    blocked = [group for group in groups if group.blocked]
    for group in blocked[:MOST_IN_FULL]:
        lines += [*(_in_full if group.first.blocked else _passed)(group, terminal), ""]
    if rest := blocked[MOST_IN_FULL:]:
        lines += [*(line for group in rest for line in _in_brief(group, terminal)), ""]
    if passed := [group for group in groups if not group.blocked]:
        lines += [*_all_passed(passed, terminal), ""]
    return lines


def _in_full(group: Group, terminal: Terminal) -> Iterator[str]:
    finding = group.first
    yield from _headline(group, terminal)
    for label, plans in group.other_labels:
        yield from terminal.wrap(f"it is {label} in {wording.listed(plans)}", 4, "dim")
    if finding.decision.reason:
        yield from terminal.wrap(wording.standing(finding), 4, "yellow")
    yield from _mistake(group, terminal) if group.kind == "mistake" else _instances(group, terminal)
    yield from _cascade(group, terminal)


def _mistake(group: Group, terminal: Terminal) -> Iterator[str]:
    yield from terminal.wrap(group.first.mistake or "", 4)
    for asked in wording.askers(group.first):
        yield from _asked(asked, terminal)
    yield from _remedies(group.first, terminal)
    yield from _objects(group.parts(), terminal)


def _instances(group: Group, terminal: Terminal) -> Iterator[str]:
    finding, others = group.first, group.members[1:]
    yield from _loss(finding, terminal)
    if others:
        yield from terminal.wrap(f"for {wording.name(finding)}:", 4, "dim")
    yield from _causes(finding.deciding, terminal)
    for asked in wording.askers(finding):
        yield from _asked(asked, terminal)
    if finding.mistake:
        yield from terminal.wrap(finding.mistake, 4)
    if finding.root != finding.address:
        yield from terminal.wrap(f"root cause: {finding.root}", 4)
    yield from _remedies(finding, terminal)
    if others:
        yield from terminal.wrap("likewise:", 4, "dim")
        yield from (" " * 6 + terminal.paint(member.address) for member in others[:MOST_LISTED])
        yield from _more(len(others), "instance", 6, terminal)


def _loss(finding: Finding, terminal: Terminal) -> list[str]:
    return terminal.wrap(finding.loss.text, 4, "red" if finding.loss.kind is LossKind.DATA else None)


def _causes(causes: Sequence[ShownCause], terminal: Terminal) -> Iterator[str]:
    for _, alike in groupby(causes[:MOST_LISTED], lambda cause: (cause.path, cause.stored, cause.planned)):
        first, *others = alike
        short = wording.short_values(first)
        if short != "" and not others and wording.is_self_evident(first):
            yield from terminal.wrap(f"{first.path}   {short}" if short else first.path, 4)
        else:
            yield from (line for cause in (first, *others) for line in terminal.wrap(wording.cause_sentence(cause), 4))
            if short:
                yield from terminal.wrap(short, 6)
        if short is None:
            yield from _values(first.stored or "", first.planned or "", terminal)
        if first.origin and not (first.asked and first.asked.location):
            place = f" ({wording.where(first.origin_location)})" if first.origin_location else ""
            yield from terminal.wrap(f"from {first.origin}{place}", 4, "dim")
    yield from _more(len(causes), "cause", 4, terminal)


def _asked(asked: ShownAsked, terminal: Terminal) -> Iterator[str]:
    yield from terminal.wrap(f"because {asked.because}", 4)
    if source := wording.source(asked):
        yield from terminal.wrap(source, 6, "dim")


def _remedies(finding: Finding, terminal: Terminal) -> Iterator[str]:
    for number, remedy in enumerate(finding.remedies[:_MOST_REMEDIES]):
        yield from terminal.wrap(f"{'or' if number else 'remedy'}: {remedy.summary}", 4, "dim" if number else None)
        if remedy.command:
            yield " " * 6 + terminal.paint(remedy.command, "cyan")


def _in_brief(group: Group, terminal: Terminal) -> Iterator[str]:
    suffix = f"; {group.first.loss.text}" if group.first.loss.kind is LossKind.DATA else ""
    yield from _headline(group, terminal, suffix + _with_cascade(group))


def _with_cascade(group: Group) -> str:
    following = group.size - len(group.members)
    return f", with {following} more in its cascade" if following else ""


def _is_routine(finding: Finding) -> bool:
    return finding.loss.kind is LossKind.NOTHING and not finding.blocked and not finding.decision.reason


def _all_passed(groups: list[Group], terminal: Terminal) -> Iterator[str]:
    """Routine work must not push what is blocked off the screen. What someone allowed, and lost data, always show."""
    routine = hidden = 0
    for group in groups:
        notable = any(item.decision.reason or item.loss.kind is LossKind.DATA for item in group.findings())
        routine += not notable
        if notable or routine <= MOST_LISTED:
            yield from _passed(group, terminal)
        else:
            hidden += group.size
    if hidden:
        yield from terminal.wrap(f"… and {hidden} more that may pass", 0, "dim")


def _passed(group: Group, terminal: Terminal) -> Iterator[str]:
    finding = group.first
    if all(map(_is_routine, group.findings())):
        yield from _headline(group, terminal, f" ({wording.standing(finding)}){_with_cascade(group)}")
        return
    if group.kind == "requested":
        yield from _headline(group, terminal)
    elif finding.decision.reason:
        yield from _headline(group, terminal)
        yield from terminal.wrap(wording.standing(finding), 4)
    else:
        yield from _headline(group, terminal, f" ({wording.standing(finding)})")
    if group.kind == "mistake":
        yield from _mistake(group, terminal)
    elif group.kind == "instances" and finding.loss.kind is not LossKind.NOTHING:
        yield from _loss(finding, terminal)
    yield from _cascade(group, terminal)


def _headline(group: Group, terminal: Terminal, suffix: str = "") -> Iterator[str]:
    finding, subject = group.first, printable(wording.subject(group))
    fate = wording.group_fate(group) + suffix
    location = printable(wording.where(finding.location)) if finding.location and group.kind != "requested" else ""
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


def _values(stored: str, planned: str, terminal: Terminal) -> Iterator[str]:
    pieces = contrast(stored, planned, max((terminal.width or _LOG_WIDTH) - 14, 24))
    # Where the values have little in common, marking nearly all of both says nothing.
    shared = sum(len(piece.stored) for piece in pieces if not piece.differs)
    subtle = shared * 2 >= sum(max(map(len, piece)) for piece in pieces if piece.differs)
    for side, label in enumerate(("state   ", "config  ")):
        parts = (terminal.paint(piece[side], "mark" if subtle and piece.differs else None) for piece in pieces)
        yield " " * 6 + terminal.paint(label, "dim") + "".join(parts)
    carets = "".join(("^" if piece.differs else " ") * len(piece.planned) for piece in pieces).rstrip()
    if subtle and carets and not terminal.color:
        yield " " * 14 + carets


def _cascade(group: Group, terminal: Terminal) -> Iterator[str]:
    if group.followers:
        pronoun = "it" if len(group.members) == 1 else "them"
        yield from terminal.wrap(f"replaced with {pronoun} ({group.size - len(group.members)}):", 4, "dim")
        yield from _objects(group.followers, terminal)


def _objects(groups: Sequence[Group], terminal: Terminal) -> Iterator[str]:
    """One line each, with what it loses."""
    for group in groups[:MOST_LISTED]:
        finding, subject = group.first, printable(wording.subject(group))
        remark = wording.in_a_list(finding)
        line = f"      {_mark(finding, terminal)} {subject}"
        if terminal.fits(10 + len(subject) + len(printable(remark))):
            yield f"{line}  {terminal.paint(remark, 'dim')}"
        else:
            yield from (line, *terminal.wrap(remark, 10, "dim"))
    if hidden := sum(group.size for group in groups[MOST_LISTED:]):
        yield from terminal.wrap(f"… and {hidden} more", 6, "dim")


def _mark(finding: Finding, terminal: Terminal) -> str:
    return terminal.paint("✗", "red") if finding.blocked else terminal.paint("✓", "green")


def _more(total: int, noun: str, indent: int, terminal: Terminal) -> list[str]:
    hidden = total - MOST_LISTED
    return terminal.wrap(f"… and {wording.count(hidden, f'more {noun}')}", indent, "dim") if hidden > 0 else []

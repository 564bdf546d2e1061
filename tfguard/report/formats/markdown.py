"""The report for a pull request comment or a job summary."""

from collections.abc import Iterator, Sequence

from tfguard.findings.finding import Finding, ShownAsked, ShownCause
from tfguard.providers.loss import LossKind
from tfguard.report import wording
from tfguard.report.contrast import contrast
from tfguard.report.escaping import markdown_code as code
from tfguard.report.escaping import markdown_text as text
from tfguard.report.escaping import printable
from tfguard.report.grouping import Group, sections_of
from tfguard.report.outcome import Outcome, is_blocked
from tfguard.report.rollout import Rollout
from tfguard.report.way_forward import commands, entries_to_paste

# A GitHub comment holds 65,535 characters. Each part has its share, in bytes, so that none crowds out another.
_LOOSENED, _TABLE, _DETAILS, _NOTICES, _COMMANDS, _ENTRIES, _ROLLOUT = 6_000, 14_000, 22_000, 3_000, 2_000, 8_000, 4_000
_MOST_LISTED = 50

Plans = tuple[str, ...]
"""Those that have an entry. Empty in the report of one plan."""


def render(outcomes: Sequence[Outcome], rollout: Rollout | None = None) -> str:
    many = len(outcomes) > 1
    entries = [(section.plans if many else (), group) for section in sections_of(outcomes) for group in section.groups]
    entries.sort(key=lambda entry: not entry[1].blocked)
    details = ["\n".join(_details(plans, group)) for plans, group in entries if _needs_review(group)]
    parts = [*_opening(outcomes), wording.conclusion(outcomes)]
    # A table of one row would only repeat the details below it.
    if len(entries) > 1 or (entries and not details):
        rows = _within(_TABLE, [_row(plans, group) for plans, group in entries], "\n… and {} more.")
        parts.append("\n".join(["| Verdict | Object | Loss | Gate | Where |", "|---|---|---|---|---|", *rows]))
    notices = [
        f"> {f'{code(outcome.report.name)}: ' if many else ''}{text(notice)}"
        for outcome in outcomes
        for notice in wording.notices(outcome)
    ]
    parts += _within(_NOTICES, notices, "> … and {} more notices.")
    parts += _within(_DETAILS, details, "… and {} more. The JSON report has them all.")
    if steps := [f"- {code(command)} {purpose}".rstrip() for command, purpose in commands(outcomes, from_root=True)]:
        parts += ["### The way forward", "\n".join(_within(_COMMANDS, steps, "- … and {} more"))]
    by_file, remark = entries_to_paste(outcomes)
    parts += _pasteable("Entries that allow it, ready to paste", by_file, _ENTRIES, remark)
    if rollout:
        parts += _rollout(rollout)
    return "\n\n".join(parts) + "\n"


def _opening(outcomes: Sequence[Outcome]) -> list[str]:
    title = f"## tfguard: {'blocked' if is_blocked(outcomes) else 'passed'}"
    items = [f"- {text(sentence)}" for sentence in wording.loosened(outcomes)]
    if not items:
        return [title]
    listed = _within(_LOOSENED, items, "- … and {} more. The JSON report has them all.")
    return [f"{title}, with looser settings", f"**{wording.LOOSENED}**", "\n".join(listed)]


def _needs_review(group: Group) -> bool:
    """Whoever approves an allow must see what it lets through."""
    return group.blocked or group.first.decision.basis == "allowed"


def _within(budget: int, parts: list[str], rest: str) -> list[str]:
    kept = []
    for part in parts:
        if (size := len(part.encode()) + 2) <= budget:
            kept.append(part)
            budget -= size
    return kept if len(kept) == len(parts) else [*kept, rest.format(len(parts) - len(kept))]


def _row(plans: Plans, group: Group) -> str:
    finding, following = group.first, group.size - len(group.members)
    subject = _subject(group) + (f" and {following} in its cascade" if following else "")
    loss = text(finding.loss.text)
    if group.kind == "requested":
        subject, loss = f"{subject} {text(wording.group_fate(group))}", str(finding.loss.kind)
    elif group.kind == "mistake":
        subject += f": {text(finding.mistake or '')}"
    gate = text(wording.standing(finding))
    if finding.blocked:
        gate = f"**blocked**, {gate}"
    elif group.blocked:
        gate += "; **its cascade is blocked**"
    places = [wording.listed([code(plan) for plan in plans])]
    if finding.location and group.kind != "requested":
        places.append(code(wording.where(finding.location)))
    verdict = "destroy" if finding.action == "destroy" else finding.verdict
    return f"| {verdict} | {subject} | {loss} | {gate} | {' '.join(places).strip()} |"


def _details(plans: Plans, group: Group) -> Iterator[str]:
    finding = group.first
    yield f"### {_subject(group)} {wording.group_fate(group)}\n"
    if plans:
        first = f"; the values are those of {code(plans[0])}" if len(plans) > 1 else ""
        yield f"- in {wording.listed([code(plan) for plan in plans], _MOST_LISTED)}{first}"
    for label, others in group.other_labels:
        yield f"- it is {code(label)} in {wording.listed(list(map(code, others)), _MOST_LISTED)}"
    if finding.decision.reason:
        yield f"- {text(wording.standing(finding))}"
    yield from _explanation(group)
    if finding.location:
        yield f"- at {code(wording.where(finding.location))}"
    for number, remedy in enumerate(finding.remedies if group.blocked else ()):
        command = f": {code(remedy.command)}" if remedy.command else ""
        yield f"- **{'Or' if number else 'Remedy'}:** {text(remedy.summary)}{command}"
    if group.kind == "mistake":
        yield from _folded(wording.subject(group), list(map(_listed, group.parts())))
    elif len(group.members) > 1:
        yield from _folded(f"{len(group.members)} instances", [code(member.address) for member in group.members])
    if group.followers:
        yield from _folded(f"{group.size - len(group.members)} replaced with it", list(map(_listed, group.followers)))


def _explanation(group: Group) -> Iterator[str]:
    finding = group.first
    if group.kind == "instances":
        yield f"- {_loss(finding)}"
        yield from (line for cause in finding.deciding[:_MOST_LISTED] for line in _cause(cause))
    if finding.mistake:
        yield f"- {text(finding.mistake)}"
    yield from (line for asked in wording.askers(finding) for line in _asked(asked))
    if finding.root != finding.address:
        yield f"- root cause: {code(finding.root)}"
    # Data that goes must not be folded away.
    unseen = group.followers if group.kind == "instances" else (*group.parts(), *group.followers)
    losing = [part for part in unseen if part.first.loss.kind is LossKind.DATA]
    yield from (f"- {_subject(part)} {_loss(part.first)}" for part in losing[:_MOST_LISTED])


def _loss(finding: Finding) -> str:
    return f"**{text(finding.loss.text)}**" if finding.loss.kind is LossKind.DATA else text(finding.loss.text)


def _cause(cause: ShownCause) -> Iterator[str]:
    short = wording.short_values(cause)
    words = [code(cause.path) if cause.path else "", text(cause.explanation)]
    if short != "" and wording.is_self_evident(cause):
        words.pop()
    yield f"- {' '.join(words).strip()}" + (f": {code(short)}" if short else "")
    if short is None:
        pieces = contrast(cause.stored or "", cause.planned or "", 120)
        yield f"  - state: {code(''.join(piece.stored for piece in pieces))}"
        yield f"  - config: {code(''.join(piece.planned for piece in pieces))}"
    if cause.origin and not (cause.asked and cause.asked.location):
        yield f"  - from {code(cause.origin)}"


def _asked(asked: ShownAsked) -> Iterator[str]:
    yield f"- because {text(asked.because)}"
    if source := wording.source(asked):
        yield f"  - {text(source)}"


def _subject(group: Group) -> str:
    if len(group.members) == 1:
        return code(wording.name(group.first))
    if group.kind == "instances":
        return f"{code(group.label)} ({len(group.members)} instances)"
    return wording.subject(group)


def _listed(group: Group) -> str:
    blocked = "**blocked**, " if group.first.blocked else ""
    return f"{_subject(group)}: {blocked}{text(wording.in_a_list(group.first))}"


def _folded(summary: str, items: list[str]) -> Iterator[str]:
    yield f"\n<details><summary>{summary}</summary>\n"
    yield from (f"- {item}" for item in items[:_MOST_LISTED])
    if len(items) > _MOST_LISTED:
        yield f"- … and {len(items) - _MOST_LISTED} more"
    yield "\n</details>"


def _rollout(rollout: Rollout) -> list[str]:
    parts = ["### Over all runs", rollout.summary]
    rows = [
        f"| {runs} | {wording.listed(list(map(code, stacks)))} | {code(block.address)} | {text(block.what)} |"
        for runs, stacks, block in rollout.alike
    ]
    if rows:
        rows = _within(_ROLLOUT, rows, "\n… and {} more.")
        parts.append("\n".join(["| Runs | Stack | Object | Why |", "|---|---|---|---|", *rows]))
    return parts + _pasteable("Standing allows that would let it pass", rollout.allows_by_file, _ROLLOUT)


def _pasteable(title: str, by_file: dict[str, list[str]], budget: int, remark: str | None = None) -> list[str]:
    if not by_file:
        return []
    parts = [f"Add to {code(file)}:\n\n```hcl\n{_fenced(blocks)}\n```" for file, blocks in by_file.items()]
    return [
        f"<details><summary>{title}</summary>",
        *_within(budget, parts, "The entries for {} more files are in the JSON report."),
        *([remark] if remark else []),
        "</details>",
    ]


def _fenced(blocks: list[str]) -> str:
    # These characters can stand only inside the blocks' strings, where HCL reads the escapes back.
    source = "\n".join(map(printable, "\n".join(blocks).splitlines()))
    return source.replace("`", "\\u0060").replace("<", "\\u003c").replace("](", "]\\u0028")

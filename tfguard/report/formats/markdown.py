"""The report for a pull request comment or a job summary."""

from collections.abc import Iterator, Sequence

from tfguard.findings.finding import ShownCause
from tfguard.report import wording
from tfguard.report.contrast import contrast
from tfguard.report.escaping import markdown_code as code
from tfguard.report.escaping import markdown_text as text
from tfguard.report.escaping import printable
from tfguard.report.grouping import Group, groups_of
from tfguard.report.outcome import Outcome, is_blocked
from tfguard.report.way_forward import commands, entries_to_paste

# A GitHub comment holds 65,535 characters. Each part has its share, in bytes, so that none crowds out another.
_TABLE, _DETAILS, _NOTICES, _COMMANDS, _ENTRIES = 18_000, 26_000, 4_000, 2_000, 12_000
_MOST_LISTED = 50


def render(outcomes: Sequence[Outcome]) -> str:
    many = len(outcomes) > 1
    groups = [
        (outcome.report.name if many else "", group) for outcome in outcomes for group in groups_of(outcome.report)
    ]
    groups.sort(key=lambda item: not item[1].blocked)
    parts = [f"## tfguard: {'blocked' if is_blocked(outcomes) else 'passed'}", wording.conclusion(outcomes)]
    if groups:
        rows = _within(_TABLE, [_row(plan, group) for plan, group in groups], "\n… and {} more.")
        parts.append("\n".join(["| Verdict | Object | Gate | Where |", "|---|---|---|---|", *rows]))
    notices = [
        f"> {f'{code(outcome.report.name)}: ' if many else ''}{text(notice)}"
        for outcome in outcomes
        for notice in (*([wording.ERRORED] if outcome.report.errored else []), *outcome.report.notices)
    ]
    parts += _within(_NOTICES, notices, "> … and {} more notices.")
    details = ["\n".join(_details(plan, group)) for plan, group in groups if group.blocked]
    parts += _within(_DETAILS, details, "… and {} more. The JSON report has them all.")
    if steps := [f"- {code(command)} {purpose}".rstrip() for command, purpose in commands(outcomes)]:
        parts += ["### The way forward", "\n".join(_within(_COMMANDS, steps, "- … and {} more"))]
    return "\n\n".join([*parts, *_entries(outcomes)]) + "\n"


def _within(budget: int, parts: list[str], rest: str) -> list[str]:
    kept = []
    for part in parts:
        if (size := len(part.encode()) + 2) <= budget:
            kept.append(part)
            budget -= size
    return kept if len(kept) == len(parts) else [*kept, rest.format(len(parts) - len(kept))]


def _row(plan: str, group: Group) -> str:
    finding, following = group.first, group.size - len(group.members)
    subject = _subject(group) + (f" and {following} in its cascade" if following else "")
    gate = text(wording.standing(finding))
    gate = f"**blocked**, {gate}" if finding.blocked else gate + ("; **its cascade is blocked**" * group.blocked)
    places = [plan, wording.where(finding.location) if finding.location else ""]
    verdict = "destroy" if finding.action == "destroy" else finding.verdict
    return f"| {verdict} | {subject} | {gate} | {' '.join(code(place) for place in places if place)} |"


def _details(plan: str, group: Group) -> Iterator[str]:
    finding = group.first
    yield f"### {_subject(group)} {wording.fate(finding)}{f' ({code(plan)})' if plan else ''}\n"
    if finding.decision.reason:
        yield f"- {text(wording.standing(finding))}"
    for cause in finding.causes[:_MOST_LISTED]:
        yield from _cause(cause)
    if finding.root != finding.address:
        yield f"- root cause: {code(finding.root)}"
    for number, remedy in enumerate(finding.remedies):
        command = f": {code(remedy.command)}" if remedy.command else ""
        yield f"- **{'Or' if number else 'Remedy'}:** {text(remedy.summary)}{command}"
    if len(group.members) > 1:
        yield from _folded(f"{len(group.members)} instances", [code(member.address) for member in group.members])
    if group.followers:
        items = [f"{_subject(item)}: {text(wording.standing(item.first))}" for item in group.followers]
        yield from _folded(f"{group.size - len(group.members)} replaced with it", items)


def _cause(cause: ShownCause) -> Iterator[str]:
    yield f"- {f'{code(cause.path)} ' if cause.path else ''}{text(cause.explanation)}"
    if cause.stored is not None and cause.planned is not None:
        pieces = contrast(cause.stored, cause.planned, 120)
        yield f"  - state: {code(''.join(piece.stored for piece in pieces))}"
        yield f"  - config: {code(''.join(piece.planned for piece in pieces))}"
    if cause.origin:
        yield f"  - from {code(cause.origin)}"


def _subject(group: Group) -> str:
    if len(group.members) == 1:
        return code(wording.name(group.first))
    return f"{code(group.label)} ({len(group.members)} instances)"


def _folded(summary: str, items: list[str]) -> Iterator[str]:
    yield f"\n<details><summary>{summary}</summary>\n"
    yield from (f"- {item}" for item in items[:_MOST_LISTED])
    if len(items) > _MOST_LISTED:
        yield f"- … and {len(items) - _MOST_LISTED} more"
    yield "\n</details>"


def _entries(outcomes: Sequence[Outcome]) -> list[str]:
    by_file, remark = entries_to_paste(outcomes)
    if not by_file:
        return []
    parts = [f"Add to {code(file)}:\n\n```hcl\n{_fenced(blocks)}\n```" for file, blocks in by_file.items()]
    return [
        "<details><summary>Entries that allow it, ready to paste</summary>",
        *_within(_ENTRIES, parts, "The entries for {} more files are in the JSON report."),
        *([remark] if remark else []),
        "</details>",
    ]


def _fenced(blocks: list[str]) -> str:
    # These characters can stand only inside the blocks' strings, where HCL reads the escapes back.
    source = "\n".join(map(printable, "\n".join(blocks).splitlines()))
    return source.replace("`", "\\u0060").replace("<", "\\u003c").replace("](", "]\\u0028")

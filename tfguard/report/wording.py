"""The sentences that several formats share. They hold the user's text unescaped."""

from collections import Counter
from collections.abc import Sequence

from tfguard.findings.finding import Finding, Location, ShownAsked, ShownCause, ShownRemedy
from tfguard.plan.secrets import HIDDEN
from tfguard.policy import Verdict
from tfguard.providers.loss import LossKind
from tfguard.report.contrast import at_a_glance
from tfguard.report.grouping import Group, Section
from tfguard.report.outcome import Outcome

ERRORED = "The plan ended in an error, so it is incomplete and cannot pass."
UNJUDGED = "The latest run ended before its plan was judged."
LOOSENED = "This change loosens the settings:"

MEANINGS = {
    Verdict.SPURIOUS: "Proven the same: another spelling of the stored value, or only the address moved",
    Verdict.AVOIDABLE: "A value differs or is unknown, but nobody asked for a new object",
    Verdict.REQUESTED: "-replace, a destroy plan or a removed block asked for it",
    Verdict.UNPROVEN: "The plan cannot show whether anything really changes",
    Verdict.GENUINE: "The configuration asks for what only a new object can give, or no longer has the object",
}

_STANDING = {
    "unjustified": "not justified",
    "protected": "protected",
    "allowed": "allowed",
    "disposable": "passes as disposable",
    "rerun": "passes as a re-run type",
    "requested": "passes by -replace",
    "destroy": "passes",
}
_MOST_NAMED = 3


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def name(finding: Finding) -> str:
    return f"{finding.address} (deposed {finding.deposed})" if finding.deposed else finding.address


def subject(group: Group) -> str:
    if len(group.members) == 1:
        return name(group.first)
    if group.kind == "instances":
        return f"{group.label} ({len(group.members)} instances)"
    return count(len(group.members), "object")


def where(location: Location) -> str:
    return f"{location.file}:{location.line}"


def fate(finding: Finding) -> str:
    """Follows the address."""
    if finding.action == "destroy":
        # One that loses nothing is a finding only under `protect`, which also holds for an object that is forgotten.
        what = "destroyed or dropped from the state" if finding.loss.kind is LossKind.NOTHING else "destroyed"
        return f"would be {what}" + ("" if finding.verdict is Verdict.GENUINE else f": {finding.verdict}")
    if finding.action == "unknown":
        return f"has an action that tfguard does not know: {finding.verdict}"
    if finding.action == "move":
        return f"would be destroyed and created again: {finding.verdict}"
    return f"would be replaced: {finding.verdict}"


def group_fate(group: Group) -> str:
    """Follows the subject."""
    if group.kind == "requested":
        return "would be destroyed, as requested" + _data_lost(group)
    fates = {fate(member) for member in group.members}
    if len(fates) == 1:
        return fates.pop()
    actions = "destroyed or replaced" if any(item.action != "replace" for item in group.members) else "replaced"
    return f"would be {actions}: {', '.join(dict.fromkeys(member.verdict for member in group.members))}"


def _data_lost(group: Group) -> str:
    if len(group.members) == 1:
        return f"; it {group.first.loss.text}" if group.first.loss.kind is not LossKind.UNKNOWN else ""
    names = [name(member) for member in group.members if member.loss.kind is LossKind.DATA]
    return f"; the data in {listed(names)} goes with them" if names else ""


def standing(finding: Finding) -> str:
    """What the gate made of it."""
    decision = finding.decision
    if decision.basis == "requested" and finding.action == "destroy":
        return "passes"
    if decision.basis == "disposable" and finding.loss.kind is LossKind.DOWNTIME:
        return "passes"
    return _STANDING[decision.basis] + (f": {decision.reason}" if decision.reason else "")


def in_a_list(finding: Finding) -> str:
    """What is said of an object that is only listed under an entry."""
    return f"{standing(finding)}; {finding.loss.text}" if finding.decision.reason else finding.loss.text


def cause_sentence(cause: ShownCause) -> str:
    return f"{cause.path} {cause.explanation}".strip()


def is_self_evident(cause: ShownCause) -> bool:
    """Whether the explanation says only that the value changes, which the values and who asked say better."""
    return cause.policy == "changed" and cause.asked is not None and ";" not in cause.explanation


def short_values(cause: ShownCause) -> str | None:
    """The two values in one line; empty if there is nothing to show; None if they must stand one above the other."""
    if cause.stored is None or cause.planned is None:
        return ""
    if cause.stored == cause.planned:
        return HIDDEN if cause.sensitive else ""
    return at_a_glance(cause.stored, cause.planned)


def source(asked: ShownAsked) -> str:
    """The commit and the line, as far as they are known."""
    commit = " ".join(filter(None, (asked.commit, asked.subject and f'"{asked.subject}"')))
    if not asked.location:
        return commit
    return f"{commit} ({where(asked.location)})" if commit else where(asked.location)


def remedy_sentence(remedy: ShownRemedy) -> str:
    return remedy.summary + (f": {remedy.command}" if remedy.command else "")


def message(finding: Finding) -> str:
    """The whole finding in one paragraph."""
    lines = [f"{name(finding)} {fate(finding)} ({standing(finding)})", loss_sentence(finding)]
    for cause in finding.deciding:
        lines.append(cause_sentence(cause) if cause.path else _capitalised(cause.explanation))
    lines += _who_asked(finding)
    if finding.mistake:
        lines.append(finding.mistake)
    if finding.root != finding.address:
        lines.append(f"Root cause: {finding.root}")
    return _paragraph(lines, finding)


def group_message(group: Group) -> str:
    """A mistake, or the destroys that were asked for, in one paragraph."""
    first = group.first
    if group.kind == "requested":
        return f"{subject(group)} {group_fate(group)}."
    objects = listed([f"{name(member)} ({member.loss.text})" for member in group.members])
    headline = f"{subject(group)} {group_fate(group)} ({standing(first)})"
    return _paragraph([headline, first.mistake or "", *_who_asked(first), f"The objects are {objects}"], first)


def loss_sentence(finding: Finding) -> str:
    return f"It {finding.loss.text}" if finding.loss.text.startswith("loses") else finding.loss.text


def askers(finding: Finding) -> list[ShownAsked]:
    """Each once, though one edit may change several paths. With no commit or line to add, a mistake says it all."""
    found = dict.fromkeys(cause.asked for cause in finding.deciding if cause.asked)
    return [asked for asked in found if source(asked) or not finding.mistake]


def _who_asked(finding: Finding) -> list[str]:
    return [": ".join(filter(None, (f"Because {asked.because}", source(asked)))) for asked in askers(finding)]


def _paragraph(lines: list[str], finding: Finding) -> str:
    if finding.blocked and finding.remedies:
        lines = [*lines, f"Remedy: {remedy_sentence(finding.remedies[0])}"]
    return " ".join(line.removesuffix(".") + "." for line in lines)


def _capitalised(text: str) -> str:
    """An address keeps its letters."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


def rule(finding: Finding) -> str:
    return "protected" if finding.decision.basis == "protected" else str(finding.verdict)


def loosened(outcomes: Sequence[Outcome]) -> list[str]:
    """Each once, though one settings file may hold for many stacks."""
    return list(dict.fromkeys(sentence for outcome in outcomes for sentence in outcome.report.loosened))


def shared(section: Section) -> str:
    return f"These {len(section.plans)} stacks have the same cause. The values are those of {section.plans[0]}."


def notices(outcome: Outcome) -> list[str]:
    return [*filter(None, [failure(outcome)]), *outcome.report.notices]


def failure(outcome: Outcome) -> str | None:
    if outcome.unjudged:
        return UNJUDGED
    return ERRORED if outcome.report.errored else None


def conclusion(outcomes: Sequence[Outcome]) -> str:
    findings = [finding for outcome in outcomes for finding in outcome.report.findings]
    unjustified = Counter(
        "destroy" if finding.action == "destroy" else "replacement"
        for finding in findings
        if finding.decision.basis == "unjustified"
    )
    problems = []
    if unjustified:
        what = " and ".join(count(number, noun) for noun, number in sorted(unjustified.items(), reverse=True))
        problems.append(f"{what} {'is' if unjustified.total() == 1 else 'are'} not justified")
    if protected := sum(finding.decision.basis == "protected" for finding in findings):
        problems.append(f"{count(protected, 'protected object')} would be lost")
    if errored := sum(failure(outcome) == ERRORED for outcome in outcomes):
        problems.append(f"{count(errored, 'plan')} ended in an error")
    if unjudged := sum(outcome.unjudged for outcome in outcomes):
        problems.append(f"{count(unjudged, 'plan')} could not be judged")
    if problems:
        return ", and ".join(problems) + "."
    return f"{count(len(findings), 'finding')}, none blocked." if findings else "No replacements."

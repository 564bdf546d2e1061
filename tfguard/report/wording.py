"""The sentences that several formats share. They hold the user's text unescaped."""

from collections.abc import Iterable, Sequence

from tfguard.findings.finding import Finding, Location, ShownCause, ShownRemedy
from tfguard.policy import Verdict
from tfguard.report.outcome import Outcome

ERRORED = "The plan ended in an error, so it is incomplete and cannot pass."

MEANINGS = {
    Verdict.SPURIOUS: "Proven the same: another spelling of the stored value, or only the address moved",
    Verdict.AVOIDABLE: "A value differs or is unknown, but nobody asked for a new object",
    Verdict.REQUESTED: "-replace asked for it",
    Verdict.UNPROVEN: "The plan cannot show whether anything really changes",
    Verdict.GENUINE: "The configuration asks for what only a new object can give",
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


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def name(finding: Finding) -> str:
    return f"{finding.address} (deposed {finding.deposed})" if finding.deposed else finding.address


def where(location: Location) -> str:
    return f"{location.file}:{location.line}"


def fate(finding: Finding) -> str:
    """Follows the address."""
    if finding.action == "destroy":
        return "would be destroyed or dropped from the state"
    if finding.action == "unknown":
        return f"has an action that tfguard does not know: {finding.verdict}"
    if finding.action == "move":
        return f"would be destroyed and created again: {finding.verdict}"
    return f"would be replaced: {finding.verdict}"


def standing(finding: Finding) -> str:
    """What the gate made of it."""
    decision = finding.decision
    return _STANDING[decision.basis] + (f": {decision.reason}" if decision.reason else "")


def cause_sentence(cause: ShownCause) -> str:
    return f"{cause.path} {cause.explanation}".strip()


def remedy_sentence(advice: ShownRemedy) -> str:
    return advice.summary + (f": {advice.command}" if advice.command else "")


def message(finding: Finding) -> str:
    """The whole finding, a sentence a line."""
    lines = [f"{name(finding)} {fate(finding)} ({standing(finding)})", *map(cause_sentence, finding.causes)]
    if finding.root != finding.address:
        lines.append(f"Root cause: {finding.root}")
    if finding.blocked and finding.remedies:
        lines.append(f"Remedy: {remedy_sentence(finding.remedies[0])}")
    return " ".join(line.removesuffix(".") + "." for line in lines)


def rule(finding: Finding) -> str:
    return "protected" if finding.decision.basis == "protected" else str(finding.verdict)


def conclusion(outcomes: Sequence[Outcome]) -> str:
    findings = [finding for outcome in outcomes for finding in outcome.report.findings]
    unjustified, protected = (_having(findings, basis) for basis in ("unjustified", "protected"))
    errored = sum(outcome.report.errored for outcome in outcomes)
    parts = [
        (unjustified, f"{count(unjustified, 'replacement')} {'is' if unjustified == 1 else 'are'} not justified"),
        (protected, f"{count(protected, 'protected object')} would be lost"),
        (errored, f"{count(errored, 'plan')} ended in an error"),
    ]
    if problems := [text for number, text in parts if number]:
        return ", and ".join(problems) + "."
    return f"{count(len(findings), 'finding')}, none blocked." if findings else "No replacements."


def _having(findings: Iterable[Finding], basis: str) -> int:
    return sum(finding.decision.basis == basis for finding in findings)

"""The report for programs. Its types are also its published schema."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from tfguard.findings.finding import Finding as ShownFinding
from tfguard.findings.finding import Location, ShownCause
from tfguard.gate.decision import Decision
from tfguard.judge.assessment import Action
from tfguard.policy import Verdict
from tfguard.report.escaping import json_text
from tfguard.report.outcome import Entry, Outcome, is_blocked


class Remedy(Struct):
    """One way to keep the object, or to go on safely."""

    summary: str
    masking: Annotated[bool, Meta(description="It may hide or undo a real change.")]
    patchable: Annotated[bool, Meta(description="`tfguard fix` can try it.")]
    command: Annotated[str | None, Meta(description="Quoted for a POSIX shell.")]


class Finding(Struct):
    """One object that a plan replaces, or a protected one that it destroys."""

    address: str
    verdict: Verdict
    blocked: bool
    root: Annotated[str, Meta(description="The change furthest upstream that reaches it, or its own address.")]
    location: Location | None
    causes: tuple[ShownCause, ...]
    remedies: Annotated[tuple[Remedy, ...], Meta(description="Best first.")]
    plan: Annotated[str, Meta(description="The name of its entry in `plans`.")]
    type: str
    action: Action
    new_address: Annotated[str | None, Meta(description="Where a move creates the object again.")]
    deposed: str | None
    decision: Decision
    allow_entries: tuple[Entry, ...]


class Plan(Struct):
    """One plan that was judged."""

    name: str
    folder: Annotated[str, Meta(description="Its stack, from the folder that tfguard was started in.")]
    blocked: bool
    errored: Annotated[bool, Meta(description="Planning ended in an error, so the plan never passes.")]
    notices: tuple[str, ...]


class Report(Struct):
    """tfguard's JSON report. Keys may be added within one format version."""

    format_version: Literal["1"]
    blocked: bool
    findings: list[Finding]
    plans: list[Plan]


def render(outcomes: Sequence[Outcome]) -> str:
    found = [
        _finding(finding, outcome.report.name, outcome.entries.get(index, ()))
        for outcome in outcomes
        for index, finding in enumerate(outcome.report.findings)
    ]
    return json_text(Report("1", is_blocked(outcomes), found, list(map(_plan, outcomes))))


def schema() -> str:
    return json_text({"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Report)})


def _plan(outcome: Outcome) -> Plan:
    report = outcome.report
    return Plan(report.name, outcome.folder, report.blocked, report.errored, report.notices)


def _finding(finding: ShownFinding, plan: str, entries: tuple[Entry, ...]) -> Finding:
    return Finding(
        address=finding.address,
        verdict=finding.verdict,
        blocked=finding.blocked,
        root=finding.root,
        location=finding.location,
        causes=finding.causes,
        remedies=tuple(Remedy(it.summary, it.masking, it.patchable, it.command) for it in finding.remedies),
        plan=plan,
        type=finding.type,
        action=finding.action,
        new_address=finding.new_address,
        deposed=finding.deposed,
        decision=finding.decision,
        allow_entries=entries,
    )

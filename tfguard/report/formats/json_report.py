"""The report for programs. Its types are also its published schema."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from tfguard.findings.finding import Location, ShownCause
from tfguard.gate.decision import Decision
from tfguard.judge.assessment import Action
from tfguard.policy import Verdict
from tfguard.providers.loss import UNKNOWN_LOSS, LossKind
from tfguard.report import wording
from tfguard.report.escaping import json_text
from tfguard.report.outcome import Entry, Outcome, Run, StackName, is_blocked
from tfguard.report.rollout import Rollout


class Remedy(Struct):
    """One way to keep the object, or to go on safely."""

    summary: str
    masking: Annotated[bool, Meta(description="It may hide or undo a real change.")]
    patchable: Annotated[bool, Meta(description="`tfguard fix` can try it.")]
    command: Annotated[str | None, Meta(description="Quoted for a POSIX shell.")]


class Finding(Struct):
    """One object that a plan replaces, or destroys with a loss."""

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
    allow_entries: Annotated[tuple[Entry, ...], Meta(description="One-off allows that let it pass.")]
    loss: LossKind = UNKNOWN_LOSS.kind
    loses: Annotated[str, Meta(description="What would be lost, in one line.")] = UNKNOWN_LOSS.text
    recurs: Annotated[bool, Meta(description="The same replacement is likely to come again.")] = False
    standing_allow_entries: Annotated[tuple[Entry, ...], Meta(description="Only in a report folder's files.")] = ()


class Plan(Struct):
    """One plan that was judged."""

    name: str
    folder: Annotated[str, Meta(description="Its stack, from the folder that tfguard was started in.")]
    blocked: bool
    errored: Annotated[bool, Meta(description="Planning ended in an error, so the plan never passes.")]
    notices: tuple[str, ...]
    loosened: tuple[str, ...] = ()
    stack: StackName | None = None
    run: Annotated[Run | None, Meta(description="Only in the files of a report folder, and reports of them.")] = None
    protected_in: Annotated[
        str | None, Meta(description="The base revision, if only that protects a blocked object.")
    ] = None


class Report(Struct):
    """tfguard's JSON report. Keys may be added within one format version."""

    format_version: Literal["1"]
    blocked: bool
    findings: list[Finding]
    plans: list[Plan]
    loosened: Annotated[
        tuple[str, ...], Meta(description="Each way in which the settings are looser than the base revision's.")
    ] = ()
    rollout: Annotated[Rollout | None, Meta(description="Only from `tfguard report`.")] = None


def render(outcomes: Sequence[Outcome], rollout: Rollout | None = None) -> str:
    findings = [_finding(outcome, index) for outcome in outcomes for index in range(len(outcome.report.findings))]
    plans, loosened = list(map(_plan, outcomes)), tuple(wording.loosened(outcomes))
    return json_text(Report("1", is_blocked(outcomes), findings, plans, loosened, rollout))


def schema() -> str:
    return json_text({"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Report)})


def _plan(outcome: Outcome) -> Plan:
    report = outcome.report
    return Plan(
        report.name,
        outcome.folder,
        report.blocked,
        report.errored,
        report.notices,
        report.loosened,
        outcome.stack,
        outcome.run,
        outcome.protected_in,
    )


def _finding(outcome: Outcome, index: int) -> Finding:
    finding = outcome.report.findings[index]
    return Finding(
        address=finding.address,
        verdict=finding.verdict,
        blocked=finding.blocked,
        root=finding.root,
        location=finding.location,
        causes=finding.causes,
        remedies=tuple(Remedy(item.summary, item.masking, item.patchable, item.command) for item in finding.remedies),
        plan=outcome.report.name,
        type=finding.type,
        action=finding.action,
        new_address=finding.new_address,
        deposed=finding.deposed,
        decision=finding.decision,
        allow_entries=outcome.entries.get(index, ()),
        loss=finding.loss.kind,
        loses=finding.loss.text,
        recurs=finding.recurs,
        standing_allow_entries=outcome.standing.get(index, ()),
    )

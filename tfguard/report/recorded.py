"""Reads JSON reports back, from files and report folders."""

import codecs
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.findings.finding import Finding, Report, ShownRemedy
from tfguard.providers.loss import Loss
from tfguard.report.formats import json_report
from tfguard.report.outcome import Outcome, StackName
from tfguard.workdir.repository import base_folder, relative

_DECODER = msgspec.json.Decoder(json_report.Report)
_NO_TIME = datetime.min.replace(tzinfo=UTC)


def read_outcomes(paths: Sequence[Path]) -> list[Outcome]:
    """In the order of time. The runs of one stack have one name, and no two stacks do."""
    here = Path.cwd()
    root = base_folder(here)
    files = dict.fromkeys(relative(file, here) for path in paths for file in _files(path))
    found = [(file, outcome) for file in files for outcome in _outcomes(file, here, root)]
    return sorted(_named(found), key=lambda outcome: outcome.run.time if outcome.run else _NO_TIME)


def latest(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The last run of each stack, by name. One that was not judged gives way to any later run in its folder."""
    last_in_folder = {_place(outcome): outcome for outcome in outcomes}
    by_name = {
        outcome.report.name: outcome
        for outcome in outcomes
        if not outcome.unjudged or last_in_folder[_place(outcome)] is outcome
    }
    return [by_name[name] for name in sorted(by_name)]


def _place(outcome: Outcome) -> tuple[str, str]:
    return outcome.folder, (outcome.stack and outcome.stack.workspace) or "default"


def _named(found: list[tuple[str, Outcome]]) -> Iterator[Outcome]:
    """One folder may be several stacks: by workspace, by variable file, or by the plan file that was checked."""
    plan_files: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for _, outcome in found:
        plan_files[_place(outcome)].add(outcome.report.name)
    names = [_name(outcome, len(plan_files[_place(outcome)]) > 1) for _, outcome in found]
    uses = Counter(names)
    for name, (file, outcome) in zip(names, found, strict=True):
        # With no time of its own, a report neither gives way to another nor stands for one.
        unique = f"{name} in {file}" if outcome.run is None and uses[name] > 1 else name
        yield replace(outcome, report=replace(outcome.report, name=unique))


def _name(outcome: Outcome, with_plan_file: bool) -> str:
    stack = outcome.stack or StackName(outcome.folder)
    details = list(stack.var_files)
    if stack.workspace not in (None, "default"):
        details.insert(0, f"workspace {stack.workspace}")
    if with_plan_file:
        details.append(outcome.report.name)
    path = outcome.folder if Path(stack.path).is_absolute() else stack.path
    return f"{path} ({', '.join(details)})" if details else path


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*.json") if not file.name.startswith(".") and file.is_file())
    if not files:
        raise TfguardError(f"{path} holds no report. A run writes one there under TFGUARD_REPORT=json:{path}/")
    return files


def _decode(name: str) -> json_report.Report:
    try:
        data = Path(name).read_bytes()
        # PowerShell's `>` writes UTF-16.
        encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        report = _DECODER.decode(data.decode(encoding))
    except OSError as error:
        raise TfguardError(f"{name} cannot be read: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise TfguardError(f"{name} is not one of tfguard's JSON reports: {error}") from None
    if not report.plans or {finding.plan for finding in report.findings} - {plan.name for plan in report.plans}:
        raise TfguardError(f"{name} is not one of tfguard's JSON reports: its `plans` lack a plan")
    return report


def _outcomes(file: str, here: Path, root: Path) -> Iterator[Outcome]:
    document = _decode(file)
    by_plan: defaultdict[str, list[json_report.Finding]] = defaultdict(list)
    for finding in document.findings:
        by_plan[finding.plan].append(finding)
    # The same plan file may have been checked twice.
    for plan in {plan.name: plan for plan in document.plans}.values():
        found = by_plan[plan.name]
        try:
            findings = tuple(map(_finding, found))
        except ValueError as error:
            raise TfguardError(f"{file} is not one of tfguard's JSON reports: in a command, {error}") from None
        yield Outcome(
            Report(plan.name, findings, plan.notices, plan.errored, plan.loosened),
            relative(root / plan.stack.path, here) if plan.stack else plan.folder,
            entries={index: item.allow_entries for index, item in enumerate(found) if item.allow_entries},
            standing={index: item.standing_allow_entries for index, item in enumerate(found)},
            stack=plan.stack,
            run=plan.run,
        )


def _finding(finding: json_report.Finding) -> Finding:
    return Finding(
        address=finding.address,
        type=finding.type,
        action=finding.action,
        verdict=finding.verdict,
        decision=finding.decision,
        root=finding.root,
        location=finding.location,
        causes=finding.causes,
        remedies=tuple(
            ShownRemedy(remedy.summary, remedy.masking, remedy.patchable, tuple(shlex.split(remedy.command or "")))
            for remedy in finding.remedies
        ),
        new_address=finding.new_address,
        deposed=finding.deposed,
        loss=Loss(finding.loss, finding.loses),
        recurs=finding.recurs,
    )

"""Reads JSON reports back, from files and report folders."""

import codecs
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from tfguard.errors import TfguardError
from tfguard.findings.finding import Finding, Report, ShownRemedy
from tfguard.providers.loss import Loss
from tfguard.report.formats import json_report
from tfguard.report.outcome import Outcome
from tfguard.report.stacks import with_names
from tfguard.workdir.repository import base_folder, relative

_DECODER = msgspec.json.Decoder(json_report.Report)
_NO_TIME = datetime.min.replace(tzinfo=UTC)


def read_outcomes(paths: Sequence[Path]) -> list[Outcome]:
    """In the order of time. The runs of one stack have one name, and no two stacks do."""
    here = Path.cwd()
    root = base_folder(here)
    files = dict.fromkeys(relative(file, here) for path in paths for file in _files(path))
    found = [(file, outcome) for file in files for outcome in _outcomes(file, here, root)]
    found.sort(key=lambda item: item[1].run.time if item[1].run else _NO_TIME)
    return with_names([outcome for _, outcome in found], [file for file, _ in found])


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
            protected_in=plan.protected_in,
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

"""Writes a report folder: one JSON file for each stack and run, which `tfguard report` joins."""

import os
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tfguard.findings.finding import Report
from tfguard.report.formats.by_name import render
from tfguard.report.outcome import Ending, Outcome, Run, outcome_in
from tfguard.terraform.stack import stack_of_json
from tfguard.terraform.workspace import current_workspace
from tfguard.workdir.git import Git, GitError
from tfguard.workdir.repository import data_folder, repository_root, unit_folder

_LONGEST_NAME = 80


class Occasion(Struct, frozen=True):
    """How tfguard was run."""

    command: str
    mode: str | None = None
    enforced: bool = True
    """A plan that does not pass stops the run."""


CHECK = Occasion("check")


def record(folder: Path, outcomes: Sequence[Outcome], occasion: Occasion) -> None:
    for number, outcome in enumerate(outcomes):
        not_passed: Ending = "blocked" if occasion.enforced else "warned"
        _write(folder, number, outcome, occasion, not_passed if outcome.report.blocked else "passed")


def record_unjudged(folder: Path, directory: Path, flags: tuple[str, ...], occasion: Occasion) -> None:
    stack = replace(stack_of_json(directory, current_workspace(data_folder(directory))), flags=flags)
    _write(folder, 0, outcome_in(stack, Report("plan", errored=True)), occasion, "unjudged")


def _write(folder: Path, number: int, outcome: Outcome, occasion: Occasion, ending: Ending) -> None:
    """A run that plans again replaces its own file, and a reader never sees half of one."""
    if outcome.run is None:
        root = repository_root(Path(os.path.normpath(unit_folder(Path.cwd()) / outcome.folder)))
        flags = outcome.own.end if outcome.own else ()
        run = Run(datetime.now(UTC), _commit(root) if root else None, occasion.command, occasion.mode, ending, flags)
        outcome = replace(outcome, run=run)
    stack = re.sub(r"[^A-Za-z0-9_]+", "-", outcome.stack.path if outcome.stack else "")[-_LONGEST_NAME:].strip("-")
    file = folder / f"{stack or 'root'}-{_process_name()}-{number}.json"
    partial = file.with_suffix(".partial")
    folder.mkdir(parents=True, exist_ok=True)
    partial.write_text(render("json", [outcome]), encoding="utf-8")
    partial.replace(file)


@cache
def _commit(root: Path) -> str | None:
    with suppress(GitError):
        return Git(root).commit("HEAD")
    return None


@cache
def _process_name() -> str:
    """Sorts by time, and is this process's alone, even among containers that share the folder."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}"

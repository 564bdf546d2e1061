"""Where a report goes besides the terminal: the files that TFGUARD_REPORT names, and the CI system's own pages."""

import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.plan.quoting import quote
from tfguard.report.escaping import printable
from tfguard.report.folder import CHECK, Occasion, record, record_unjudged
from tfguard.report.formats import azure_devops, github, json_patch
from tfguard.report.formats.by_name import render, require_format
from tfguard.report.outcome import Outcome
from tfguard.report.remarks import remarks_of
from tfguard.report.rollout import Rollout
from tfguard.workdir.repository import unit_folder

RECORDED = "recorded"
"""Stands among the formats when a report folder is written, whose files also hold standing allows."""
_MOST_ANNOTATIONS = 10
"""GitHub shows no more of one kind for a step."""
_SUMMARY_BYTES = 1 << 20
"""GitHub drops a step's whole summary when it grows past this."""


class Destination(Struct, frozen=True):
    """One entry of TFGUARD_REPORT."""

    format: str
    path: Path
    is_folder: bool = False


def requested_files(folder: Path, plans: int = 1) -> list[Destination]:
    """A relative path starts from the folder."""
    try:
        return [_destination(request, folder, plans) for request in _requests()]
    except TfguardError as error:
        raise TfguardError(f"TFGUARD_REPORT: {error}") from None


def _destination(request: str, folder: Path, plans: int = 1) -> Destination:
    name, _, path = request.partition(":")
    if not path:
        raise TfguardError(f"it holds {quote(request)}; write FORMAT:PATH, such as json:report.json")
    require_format(name, plans)
    if path.endswith("/") and name != "json":
        raise TfguardError(f"a folder holds JSON. Write json:{path}, and `tfguard report --format {name}` reads it.")
    return Destination(name, folder / path, path.endswith("/"))


def discard_files(folder: Path, keeping: Sequence[Path] = ()) -> None:
    """A run that ends before it is judged must not leave an earlier run's report standing for it.

    A bad entry, or a file that cannot be written, is named by whatever goes on to write the reports.
    """
    for request in _requests():
        with suppress(OSError, TfguardError):
            file = _destination(request, folder).path
            is_input = any(file.resolve().is_relative_to(path.resolve()) for path in keeping)
            if file.is_file() and not file.is_symlink() and not is_input:
                file.unlink()


def record_start(directory: Path, flags: tuple[str, ...], occasion: Occasion) -> None:
    """A report folder gets a file that says that the run was not judged, which the judged run replaces."""
    for request in _requests():
        with suppress(OSError, TfguardError):
            destination = _destination(request, unit_folder(directory))
            if destination.is_folder:
                record_unjudged(destination.path, directory, flags, occasion)


def _requests() -> list[str]:
    return list(filter(None, map(str.strip, os.environ.get("TFGUARD_REPORT", "").split(","))))


def formats_for(files: list[Destination]) -> list[str]:
    """Those of the files, and that of the CI system's summary."""
    formats = [file.format for file in files]
    if any(file.is_folder for file in files):
        formats.append(RECORDED)
    return [*formats, "markdown"] if ci_system() else formats


def write_files(
    files: list[Destination],
    outcomes: Sequence[Outcome],
    stream: TextIO,
    occasion: Occasion = CHECK,
    rollout: Rollout | None = None,
) -> None:
    for file in files:
        try:
            if file.is_folder:
                record(file.path, outcomes, occasion)
            else:
                file.path.parent.mkdir(parents=True, exist_ok=True)
                file.path.write_text(render(file.format, outcomes, rollout), encoding="utf-8")
        except OSError as error:
            hint = ". End a folder's name with /." if isinstance(error, IsADirectoryError) else ""
            raise TfguardError(f"TFGUARD_REPORT: {file.path} cannot be written: {error.strerror}{hint}") from None
        if file.format == "json-patch":
            stream.write(json_patch.omissions(outcomes))


def ci_system() -> str | None:
    """The format that this CI system reads from the log."""
    if os.environ.get("GITHUB_ACTIONS") == "true":
        return "github"
    return "azure-devops" if os.environ.get("TF_BUILD", "").lower() == "true" else None


def tell_ci(outcomes: Sequence[Outcome], stream: TextIO, *, enforced: bool, annotate: bool = True) -> None:
    system = ci_system()
    if not system or not (remarks := remarks_of(outcomes, enforced=enforced)):
        return
    if annotate:
        annotation = github.annotation if system == "github" else azure_devops.annotation
        for level in ("warning", "error"):
            stream.writelines(map(annotation, [item for item in remarks if item.level == level][:_MOST_ANNOTATIONS]))
    summary = render("markdown", outcomes).encode() + b"\n"
    try:
        if system == "azure-devops":
            stream.write(azure_devops.upload_summary(_azure_summary(summary)))
        elif path := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(path, "ab") as file:
                if file.tell() + len(summary) <= _SUMMARY_BYTES:
                    file.write(summary)
    except OSError as error:
        # Nobody asked for the summary, so its loss must not change the run's result.
        stream.write(f"tfguard: the job summary cannot be written: {printable(str(error))}\n")


def _azure_summary(summary: bytes) -> Path:
    """The agent reads the file after tfguard has gone, and empties its temporary folder after each job."""
    file = Path(tempfile.mkdtemp(prefix="tfguard-summary-", dir=os.environ.get("AGENT_TEMPDIRECTORY")), "tfguard.md")
    file.write_bytes(summary)
    return file

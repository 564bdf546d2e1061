"""Where a report goes besides the terminal: the files that TFGUARD_REPORT names, and the CI system's own pages."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from tfguard.errors import TfguardError
from tfguard.plan.quoting import quote
from tfguard.report.escaping import printable
from tfguard.report.formats import azure_devops, github, json_patch
from tfguard.report.formats.by_name import FORMATS, render, require_format
from tfguard.report.outcome import Outcome
from tfguard.report.remarks import remarks_of

_MOST_ANNOTATIONS = 10
"""GitHub shows no more of one kind for a step."""
_SUMMARY_BYTES = 1 << 20
"""GitHub drops a step's whole summary when it grows past this."""


def requested_files(folder: Path, plans: int = 1) -> list[tuple[str, Path]]:
    """Each format with its file. A relative path starts from the folder."""
    found = []
    for item in _requests():
        name, _, path = item.partition(":")
        if not path:
            raise TfguardError(f"TFGUARD_REPORT holds {quote(item)}; write FORMAT:PATH, such as json:report.json")
        try:
            require_format(name, plans)
        except TfguardError as error:
            raise TfguardError(f"TFGUARD_REPORT: {error}") from None
        found.append((name, folder / path))
    return found


def discard_files(folder: Path) -> None:
    """A run that ends before it is judged must not leave an earlier run's report standing for it.

    A bad entry, or a file that cannot be written, is named by whatever goes on to write the reports.
    """
    for name, _, path in (item.partition(":") for item in _requests()):
        with suppress(OSError):
            if name in FORMATS and (folder / path).is_file() and not (folder / path).is_symlink():
                (folder / path).unlink()


def _requests() -> list[str]:
    return list(filter(None, map(str.strip, os.environ.get("TFGUARD_REPORT", "").split(","))))


def formats_for(files: list[tuple[str, Path]]) -> list[str]:
    """Those of the files, and that of the CI system's summary."""
    return [name for name, _ in files] + (["markdown"] if ci_system() else [])


def write_files(files: list[tuple[str, Path]], outcomes: Sequence[Outcome], stream: TextIO) -> None:
    for name, path in files:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(render(name, outcomes), encoding="utf-8")
        except OSError as error:
            raise TfguardError(f"TFGUARD_REPORT: {path} cannot be written: {error.strerror}") from None
        if name == "json-patch":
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
        stream.writelines(annotation(remark) for remark in remarks[:_MOST_ANNOTATIONS] if remark.level != "note")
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
    import tempfile

    file = Path(tempfile.mkdtemp(prefix="tfguard-summary-", dir=os.environ.get("AGENT_TEMPDIRECTORY")), "tfguard.md")
    file.write_bytes(summary)
    return file

"""From a review, which holds raw values, to an outcome, which may be shown."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import TextIO

from tfguard.gate import pin
from tfguard.report.entries import entries_for
from tfguard.report.outcome import Entry, Outcome
from tfguard.report.way_forward import MOST_ENTRIES
from tfguard.review import Review
from tfguard.settings.model import PLACEHOLDER
from tfguard.workdir.repository import base_folder, relative, unit_folder

_MOST_SLOW_PINS = 10
"""Each takes a fifth of a second on purpose. `tfguard allow --plan` makes the rest."""


def unattended(stream: TextIO) -> bool:
    """Whether the reader will come later, to a log, where `tfguard allow` is not at hand."""
    return not stream.isatty() or any(os.environ.get(name) for name in ("CI", "GITHUB_ACTIONS", "TF_BUILD"))


def outcome_of(review: Review, formats: Collection[str]) -> Outcome:
    """With as many entries as these formats show."""
    folder = relative(unit_folder(review.directory), unit_folder(Path.cwd()))
    if review.report.errored or not {"text", "markdown", "json"}.intersection(formats):
        return Outcome(review.report, folder)

    blocked = [index for index, finding in enumerate(review.report.findings) if finding.blocked]
    base, entries, slow = base_folder(review.directory), {}, 0
    for index in blocked if "json" in formats else blocked[:MOST_ENTRIES]:
        assessment = review.judged[index].assessment
        scheme = pin.scheme_for(assessment.change, review.secrets)
        slow += scheme == pin.SLOW
        if scheme == pin.FAST or slow <= _MOST_SLOW_PINS:
            blocks = entries_for(review, assessment, PLACEHOLDER, scheme=scheme)
            entries[index] = tuple(Entry(relative(file, base), text) for file, text in blocks.items())
    return Outcome(review.report, folder, entries)

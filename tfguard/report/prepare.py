"""From a review, which holds raw values, to an outcome, which may be shown."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import TextIO

from msgspec.structs import replace

from tfguard.gate import pin
from tfguard.gate.standing import narrowest_attributes
from tfguard.report.destinations import RECORDED
from tfguard.report.entries import entries_for, scheme_for, standing_entries
from tfguard.report.outcome import Entry, Outcome, outcome_in
from tfguard.report.way_forward import worth_an_entry
from tfguard.review import Review
from tfguard.settings.model import FILE_NAME, PLACEHOLDER
from tfguard.workdir.repository import base_folder, relative, unit_folder

_MOST_SLOW_PINS = 10
"""Each takes a fifth of a second on purpose. `tfguard allow --plan` makes the rest."""


def unattended(stream: TextIO) -> bool:
    """Whether the reader will come later, to a log, where `tfguard allow` is not at hand."""
    return not stream.isatty() or any(os.environ.get(name) for name in ("CI", "GITHUB_ACTIONS", "TF_BUILD"))


def outcome_of(review: Review, formats: Collection[str]) -> Outcome:
    """With as many entries as these formats show."""
    report = review.report
    outcome = outcome_in(review.stack, report, review.plan.snapshot.lineage if review.plan.snapshot else "")
    outcome = replace(outcome, protected_in=_protected_in(review))
    if report.errored or not {"text", "markdown", "json"}.intersection(formats):
        return outcome
    if "json" not in formats:
        return replace(outcome, entries=_one_offs(review, worth_an_entry(report)))
    blocked = [index for index, finding in enumerate(report.findings) if finding.blocked]
    standing = _standing(review, blocked) if RECORDED in formats else {}
    return replace(outcome, entries=_one_offs(review, blocked), standing=standing)


def _protected_in(review: Review) -> str | None:
    held = (item.assessment for item in review.judged if item.finding.decision.basis == "protected")
    return next((protect.base for item in held for protect in review.gate.protections.of(item) if protect.base), None)


def _one_offs(review: Review, indexes: list[int]) -> dict[int, tuple[Entry, ...]]:
    base, entries, slow = base_folder(review.directory), {}, 0
    for index in indexes:
        assessment = review.judged[index].assessment
        scheme = scheme_for(review, assessment)
        slow += scheme == pin.SLOW
        if scheme == pin.FAST or slow <= _MOST_SLOW_PINS:
            entries[index] = _entries(entries_for(review, assessment, PLACEHOLDER, scheme=scheme), base)
    return entries


def _standing(review: Review, indexes: list[int]) -> dict[int, tuple[Entry, ...]]:
    """For each finding that `allow --always` would accept."""
    file = relative(unit_folder(review.directory) / FILE_NAME, base_folder(review.directory))
    attributes = {}
    for index in indexes:
        item = review.judged[index]
        names = narrowest_attributes(item.assessment, review.secrets)
        if names and item.finding.decision.basis != "protected":
            attributes[item.finding.address] = names
    blocks = dict(zip(attributes, standing_entries(review, attributes, PLACEHOLDER), strict=True)) if attributes else {}
    addresses = {index: review.report.findings[index].address for index in indexes}
    return {index: (Entry(file, blocks[address]),) for index, address in addresses.items() if address in blocks}


def _entries(blocks: dict[Path, str], base: Path) -> tuple[Entry, ...]:
    return tuple(Entry(relative(file, base), text) for file, text in blocks.items())

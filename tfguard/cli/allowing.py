"""Chooses the findings that `tfguard allow` was asked for, and writes their entries."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

import click

from tfguard.errors import TfguardError
from tfguard.gate.standing import narrowest_attributes
from tfguard.plan.address import parse_address
from tfguard.report import wording
from tfguard.report.entries import entries_for, standing_entries
from tfguard.report.escaping import printable
from tfguard.review import Judged, Review
from tfguard.settings.edit import append_blocks
from tfguard.settings.model import FILE_NAME
from tfguard.settings.patterns import matches, matches_address, names_resource
from tfguard.settings.spent import renew
from tfguard.workdir.repository import base_folder, relative, unit_folder


def record(review: Review, addresses: list[str], reason: str, cascade: bool | None, *, always: bool = False) -> None:
    if review.report.errored:
        raise TfguardError(wording.ERRORED)
    named = list({item.assessment.change: item for address in addresses for item in _named(review, address)}.values())
    followers = _followers(review, named)
    offered = [item for item in followers if not _is_protected(item)]
    if offered and cascade is None and sys.stdin.isatty() and sys.stdout.isatty():
        _list("Replaced with it:", offered)
        cascade = click.confirm("Allow these too?")
    chosen = [item for item in (*named, *(offered if cascade else ())) if _needs_entry(review, item, always)]

    files = _write_standing(review, chosen, addresses, reason) if always else _write_one_offs(review, chosen, reason)
    for item in named:
        if not _needs_entry(review, item, always):
            print(printable(f"{wording.name(item.finding)} needs no entry ({wording.standing(item.finding)})."))
    if chosen:
        places = " and ".join(relative(file, base_folder(review.directory)) for file in files)
        extent = f"from now on, for {_attributes(review, chosen)}" if always else "once"
        _list(f"Allowed {extent}, in {places}:", chosen)
    if offered and not cascade:
        _list("Replaced with it, and still blocked; --cascade allows these too:", offered)
    if protected := list(filter(_is_protected, followers)):
        _list("Replaced with it, and protected; each must be named:", protected)


def _named(review: Review, address: str) -> list[Judged]:
    if exact := [item for item in review.judged if item.finding.address == address]:
        return exact
    if "*" in address:
        found = [item for item in review.judged if matches(address, item.finding.address)]
        if found and all(map(_is_protected, found)):
            raise TfguardError(f"{address} matches only protected objects, and each of those must be named in full.")
        found = [item for item in found if not _is_protected(item)]
    else:
        found = [item for item in review.judged if _spells(address, item.finding.address)]
    if found:
        return found
    blocked = [finding.address for finding in review.report.findings if finding.blocked]
    close = [name for name in blocked if matches_address(address, name)] or get_close_matches(address, blocked, n=1)
    hint = f"Did you mean {close[0]}?" if close else "If the blocked run had plan flags, give them after --."
    raise TfguardError(f"The plan does not replace {address}, or destroy it with any loss. {hint}")


def _spells(typed: str, address: str) -> bool:
    """Reports print some characters of a key as escapes."""
    try:
        return parse_address(typed) == parse_address(address)
    except TfguardError:
        return False


def _followers(review: Review, named: list[Judged]) -> list[Judged]:
    roots = {item.finding.address for item in named}
    blocked = (item for item in review.judged if item.finding.blocked)
    return [item for item in blocked if item.finding.root in roots and item.finding.address not in roots]


def _needs_entry(review: Review, item: Judged, always: bool) -> bool:
    """A one-off that lets this plan pass does not stand in the way of a standing allow."""
    return item.finding.blocked or (always and review.gate.passes_only_once(item.assessment))


def _write_one_offs(review: Review, chosen: list[Judged], reason: str) -> list[Path]:
    added: defaultdict[Path, list[str]] = defaultdict(list)
    for item in chosen:
        for file, entry in entries_for(review, item.assessment, reason).items():
            added[file].append(entry)
    append_blocks(added)
    # A new entry can equal a spent one, word for word.
    addresses = {item.finding.address for item in chosen}
    equal = [old for old in review.settings.allows if old.address in addresses and old.reason == reason]
    renew(review.directory, equal)
    return list(added)


def _write_standing(review: Review, chosen: list[Judged], typed: list[str], reason: str) -> list[Path]:
    """A typed pattern is kept where it names one resource, so that it takes in later instances too."""
    attributes: defaultdict[str, list[str]] = defaultdict(list)
    for item in chosen:
        address = item.finding.address
        if review.gate.protections.of(item.assessment):
            raise TfguardError(f"{address} is protected, and only a one-off allow lifts that. Leave out --always.")
        names = narrowest_attributes(item.assessment, review.secrets)
        if not names:
            raise TfguardError(
                f"No attribute is behind what happens to {address}, so a standing allow would have to cover every "
                "cause. Leave out --always to allow it this once."
            )
        patterns = (pattern for pattern in typed if matches(pattern, address) and names_resource(pattern, address))
        attributes[next(patterns, address)] += names
    if not attributes:
        return []
    file = unit_folder(review.directory) / FILE_NAME
    if file.is_symlink():
        raise TfguardError(
            f"{FILE_NAME} is a link, so a standing allow in it would hold for every stack that shares the file. "
            "If that is wanted, write the allow by hand."
        )
    append_blocks({file: standing_entries(review, attributes, reason)})
    return [file]


def _attributes(review: Review, chosen: list[Judged]) -> str:
    names = (name for item in chosen for name in narrowest_attributes(item.assessment, review.secrets) or ())
    return wording.listed(list(dict.fromkeys(names)))


def _is_protected(item: Judged) -> bool:
    return item.finding.decision.basis == "protected"


def _list(title: str, items: Iterable[Judged]) -> None:
    print(printable(title))
    for item in items:
        print(printable(f"  {wording.name(item.finding)} {wording.fate(item.finding)}"))

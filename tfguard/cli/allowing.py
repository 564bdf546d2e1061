"""Chooses the findings that `tfguard allow` was asked for, and writes their entries."""

import sys
from collections import defaultdict
from datetime import date, timedelta
from difflib import get_close_matches
from pathlib import Path

import click

from tfguard.errors import TfguardError
from tfguard.findings.finding import Finding
from tfguard.plan.address import parse_address
from tfguard.report import wording
from tfguard.report.entries import entries_for
from tfguard.report.escaping import printable
from tfguard.review import Review
from tfguard.settings.patterns import matches, matches_address
from tfguard.settings.spent import renew
from tfguard.workdir.repository import relative, unit_folder
from tfguard.workdir.writes import write_all

LIFETIME = timedelta(days=14)
"""Of an entry whose object's successor would look the same. It bounds what `check` on plan JSON cannot see."""


def record(review: Review, addresses: list[str], reason: str, cascade: bool | None) -> None:
    if review.report.errored:
        raise TfguardError(wording.ERRORED)
    findings = review.report.findings
    named = sorted({index for address in addresses for index in _named(review, address)})
    roots = {findings[index].address for index in named}
    followers = [
        index
        for index, finding in enumerate(findings)
        if finding.blocked and finding.root in roots and finding.address not in roots
    ]
    offered = [index for index in followers if not _protected(findings[index])]
    if offered and cascade is None and sys.stdin.isatty() and sys.stdout.isatty():
        _list("Replaced with it:", [findings[index] for index in offered])
        cascade = click.confirm("Allow these too?")
    chosen = [index for index in (*named, *(offered if cascade else ())) if findings[index].blocked]

    files = _write(review, chosen, reason)
    for index in named:
        if not findings[index].blocked:
            print(printable(f"{wording.name(findings[index])} needs no entry ({wording.standing(findings[index])})."))
    if chosen:
        here = unit_folder(Path.cwd())
        _list(
            f"Allowed once, in {' and '.join(relative(file, here) for file in files)}:", [findings[i] for i in chosen]
        )
    if offered and not cascade:
        _list("Replaced with it, and still blocked; --cascade allows these too:", [findings[i] for i in offered])
    if protected := [findings[index] for index in followers if _protected(findings[index])]:
        _list("Replaced with it, and protected; each must be named:", protected)


def _named(review: Review, address: str) -> list[int]:
    findings = review.report.findings
    if exact := [index for index, item in enumerate(findings) if item.address == address]:
        return exact
    if "*" in address:
        found = [index for index, item in enumerate(findings) if matches(address, item.address)]
        if found and all(_protected(findings[index]) for index in found):
            raise TfguardError(f"{address} matches only protected objects, and each of those must be named in full.")
        found = [index for index in found if not _protected(findings[index])]
    else:
        found = [index for index, item in enumerate(findings) if _spells(address, item.address)]
    if found:
        return found
    blocked = [finding.address for finding in findings if finding.blocked]
    close = [name for name in blocked if matches_address(address, name)] or get_close_matches(address, blocked, n=1)
    hint = f"Did you mean {close[0]}?" if close else "If the blocked run had plan flags, give them after --."
    raise TfguardError(f"The plan does not replace {address}. {hint}")


def _spells(typed: str, address: str) -> bool:
    """Reports print some characters of a key as escapes."""
    try:
        return parse_address(typed) == parse_address(address)
    except TfguardError:
        return False


def _write(review: Review, chosen: list[int], reason: str) -> list[Path]:
    added: defaultdict[Path, list[str]] = defaultdict(list)
    expires = date.today() + LIFETIME
    for index in chosen:
        for file, entry in entries_for(review, review.judged[index].assessment, reason, expires=expires).items():
            added[file].append(entry)
    before = {file: file.read_bytes() if file.exists() else None for file in added}
    write_all({file: _appended(before[file] or b"", entries) for file, entries in added.items()}, before)
    # A new entry can equal a spent one, word for word.
    addresses = {review.report.findings[index].address for index in chosen}
    renew(
        review.directory, [old for old in review.settings.allows if old.address in addresses and old.reason == reason]
    )
    return list(added)


def _appended(content: bytes, entries: list[str]) -> bytes:
    gap = "" if not content else "\n" if content.endswith(b"\n") else "\n\n"
    return content + (gap + "\n".join(entries)).replace("\n", "\r\n" if b"\r\n" in content else "\n").encode()


def _protected(finding: Finding) -> bool:
    return finding.decision.basis == "protected"


def _list(title: str, findings: list[Finding]) -> None:
    print(printable(title))
    for finding in findings:
        print(printable(f"  {wording.name(finding)} {wording.fate(finding)}"))

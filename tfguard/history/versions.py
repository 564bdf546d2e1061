"""The releases of downloaded modules that a configuration names, and those of providers in its lock file."""

import re
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from tfguard.hcl.modules import Configuration
from tfguard.hcl.reader import Reader
from tfguard.hcl.syntax import Block, File, Span, constant

LOCK_FILE = ".terraform.lock.hcl"

_REF = re.compile(r"[?&]ref=([\w./+-]+)")
_ONE_RELEASE = re.compile(r"=? *([\w/-]*?\d+\.\d+\.\d+[\w.+-]*|[0-9a-f]{7,64})")


class Release(Struct, frozen=True):
    source: str
    """It may hold a credential, so it is compared and never shown."""
    version: str
    """The call's `version`, or the `ref` of its source; or empty."""
    span: Span | None

    @property
    def pinned(self) -> bool:
        """A range or a branch may give other text with no edit."""
        return bool(_ONE_RELEASE.fullmatch(self.version))

    def differs_from(self, other: "Release") -> bool:
        return (self.source, self.version) != (other.source, other.version)


def releases_behind(
    configuration: Configuration, calls: tuple[str, ...], files: Collection[Path]
) -> dict[tuple[str, ...], Release]:
    """Of the downloaded modules around an object, and of those called beside them that hold one of the files."""
    wanted = [calls[: depth + 1] for depth in range(len(calls))]
    if files:
        for depth in range(len(calls) + 1):
            wanted += [call for call in _calls_in(configuration, calls[:depth]) if _holds(configuration, call, files)]
    blocks = {call: configuration.block(call[:-1], "module", call[-1]) for call in wanted}
    return {call: release for call, block in blocks.items() if block and (release := _release(block))}


def locked_version(reader: Reader, path: Path, provider: str) -> tuple[str, Span | None] | None:
    data = reader.read(path)
    body = reader.parse(File(path, data, path)) if data else None
    for block in body.blocks if body else []:
        if block.labels == (provider,) and (version := block.expr("version")):
            return str(constant(version)), version.span
    return None


def _calls_in(configuration: Configuration, calls: tuple[str, ...]) -> list[tuple[str, ...]]:
    module = configuration.module(calls)
    return [(*calls, identity[1]) for identity in module.named if identity[0] == "module"] if module else []


def _holds(configuration: Configuration, call: tuple[str, ...], files: Collection[Path]) -> bool:
    module = configuration.module(call)
    return module is not None and any(file.is_relative_to(module.folder) for file in files)


def _release(call: Block) -> Release | None:
    source, version = call.expr("source"), call.expr("version")
    address = str(constant(source))
    if not source or address.startswith(("./", "../")):
        return None
    if version:
        return Release(address, str(constant(version) or ""), version.span)
    ref = _REF.search(address)
    return Release(address, ref[1] if ref else "", source.span)

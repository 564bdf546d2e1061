"""Lays the settings' `ignore_changes` blocks over downloaded modules, for as long as a plan takes."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tfguard.errors import TfguardError
from tfguard.hcl.modules import Configuration, Module
from tfguard.hcl.syntax import Block, Tuple, constant, elements
from tfguard.plan.address import Address, Call
from tfguard.settings.model import Settings
from tfguard.settings.patterns import matches_address

FILE_NAME = "zz_tfguard_override.tf"
"""Override files apply in the order of their names."""


def resources(configuration: Configuration) -> Iterator[tuple[str, Module, Block]]:
    """Every resource block, under the address of each call of its module."""
    for calls, module in configuration.walk():
        for identity, block in module.named.items():
            if identity[0] == "resource" and len(identity) == 3:
                yield str(Address(tuple(map(Call, calls)), "managed", *identity[1:])), module, block


def override_files(
    configuration: Configuration, entries: Iterable[tuple[str, str]]
) -> tuple[dict[Path, bytes], set[str]]:
    """The files for these pairs of address pattern and entry, and the patterns that name a downloaded resource."""
    entries, used = list(entries), set()
    wanted: dict[Path, dict[Block, list[str]]] = {}
    for address, module, block in resources(configuration):
        for pattern, entry in entries if block.span and not block.span.file.home else ():
            if matches_address(pattern, address):
                used.add(pattern)
                wanted.setdefault(module.folder / FILE_NAME, {}).setdefault(block, []).append(entry)
    files = {path: "".join(_override(*item) for item in blocks.items()).encode() for path, blocks in wanted.items()}
    return files, used


def entries_of(settings: Settings) -> list[tuple[str, str]]:
    return [(block.address, entry) for block in settings.ignore_changes for entry in block.attributes]


@contextmanager
def laid_over(settings: Settings, directory: Path, data_dir: Path) -> Iterator[list[str]]:
    """Yields the lines to tell the user."""
    if not settings.ignore_changes:
        yield []
        return
    # Terraform ignores `.tofu` files, and modules that have one also keep a `.tf` with the same blocks.
    configuration = Configuration(None, directory.resolve(), data_dir.resolve(), "tofu", without=FILE_NAME)
    files, used = override_files(configuration, entries_of(settings))
    with ExitStack() as stack:
        for path, data in files.items():
            stack.enter_context(_shared_file(path, data))
        yield [
            f"ignoring changes to {', '.join(block.attributes)} of {block.address}, as {block.file.name} says; "
            "plain Terraform would not see this"
            if block.address in used
            else f"ignore_changes {block.address} in {block.file.name} names no resource of a downloaded module here"
            for block in settings.ignore_changes
        ]


def _override(block: Block, added: list[str]) -> str:
    """An override replaces the whole list, so the module's own entries are repeated."""
    listed = block.lifecycle("ignore_changes")
    if listed and not isinstance(listed.expr, Tuple):
        return ""
    own = [
        _entry_text(item.span.text, constant(item)) for item in elements(listed.expr if listed else None) if item.span
    ]
    entries = ", ".join(dict.fromkeys([*own, *added]))
    return lifecycle_override(block, f"ignore_changes = [{entries}]")


def lifecycle_override(block: Block, argument: str) -> str:
    return f'resource "{block.labels[0]}" "{block.labels[1]}" {{\n  lifecycle {{\n    {argument}\n  }}\n}}\n'


def _entry_text(source: str, quoted: object) -> str:
    return quoted if isinstance(quoted, str) else source[1:-1].replace('\\"', '"') if source.startswith('"') else source


@contextmanager
def _shared_file(path: Path, data: bytes) -> Iterator[None]:
    """Runs side by side share the file, and the last one out removes it."""
    try:
        folder = os.open(path.parent, os.O_RDONLY)
        fcntl.flock(folder, fcntl.LOCK_SH)
        staged = path.with_name(f".{path.name}.{os.getpid()}")
        staged.write_bytes(data)
        staged.replace(path)
    except OSError as error:
        raise TfguardError(f"cannot lay ignore_changes over {path.parent}: {error.strerror}") from None
    try:
        yield
    finally:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink(missing_ok=True)
        except BlockingIOError:
            pass
        os.close(folder)

"""The override files that the settings' `ignore_changes` blocks ask for."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tfguard.hcl.modules import Configuration, Module, calls_of
from tfguard.hcl.syntax import Block, Tuple, constant, elements
from tfguard.plan.address import Address, Call, parse_address
from tfguard.plan.module_copies import OVERRIDE_FILE
from tfguard.settings.model import IgnoreChanges, Settings
from tfguard.settings.patterns import matches_address
from tfguard.terraform.stack import Stack


class Overrides(Struct, frozen=True):
    """What is to be added to downloaded modules for a plan."""

    files: dict[str, bytes] = {}
    """The override file of each module call, by Terraform's key for it, such as `network.subnets`."""
    used: frozenset[str] = frozenset()
    """The address patterns that name a resource of a downloaded module."""
    notices: tuple[str, ...] = ()


def overrides_of_settings(settings: Settings, stack: Stack) -> Overrides:
    if not settings.ignore_changes:
        return Overrides()
    directory = stack.directory.resolve()
    # The list of modules spells their folders through the data folder's name, even if that is a link.
    data_dir = Path(os.path.normpath(directory / stack.data_dir))
    configuration = Configuration(None, directory, data_dir, stack.program, without=OVERRIDE_FILE)
    overrides = overrides_for(configuration, entries_of(settings))
    notices = (_notice(block, block.address in overrides.used) for block in settings.ignore_changes)
    return replace(overrides, notices=tuple(notices))


def overrides_for(configuration: Configuration, entries: Iterable[tuple[str, str]]) -> Overrides:
    """`entries` are pairs of an address pattern and an entry of `ignore_changes`."""
    entries, used = list(entries), set[str]()
    files: dict[str, bytes] = {}
    for address, _, block in resources(configuration):
        if not block.span or block.span.file.home:
            continue
        fitting = [(pattern, entry) for pattern, entry in entries if matches_address(pattern, address)]
        if fitting:
            used.update(pattern for pattern, _ in fitting)
            key = ".".join(calls_of(parse_address(address).module))
            files[key] = files.get(key, b"") + _override(block, [entry for _, entry in fitting]).encode()
    return Overrides(files, frozenset(used))


def _notice(block: IgnoreChanges, used: bool) -> str:
    if not used:
        return f"ignore_changes {block.address} in {block.file.name} names no resource of a downloaded module here"
    return (
        f"ignoring changes to {', '.join(block.attributes)} of {block.address}, as {block.file.name} says; "
        "plain Terraform would not see this"
    )


def resources(configuration: Configuration) -> Iterator[tuple[str, Module, Block]]:
    """Every resource block, under the address of each call of its module."""
    for calls, module in configuration.walk():
        for identity, block in module.named.items():
            if identity[0] == "resource" and len(identity) == 3:
                yield str(Address(tuple(map(Call, calls)), "managed", *identity[1:])), module, block


def entries_of(settings: Settings) -> list[tuple[str, str]]:
    return [(block.address, entry) for block in settings.ignore_changes for entry in block.attributes]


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
    """An entry of the module's own, without the quotes of JSON or of the legacy form."""
    if isinstance(quoted, str):
        return quoted
    return source[1:-1].replace('\\"', '"') if source.startswith('"') else source

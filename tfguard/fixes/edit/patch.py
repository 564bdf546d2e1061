"""A set of operations as the files that it changes."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from tfguard.fixes.edit.literals import literal
from tfguard.fixes.edit.operations import AddBlock, IgnoreInSettings, Operation
from tfguard.fixes.edit.splicing import apply_operations
from tfguard.hcl.syntax import File
from tfguard.overrides.overlay import Overrides, entries_of, overrides_for
from tfguard.review import Review
from tfguard.settings.model import FILE_NAME
from tfguard.workdir.repository import unit_folder
from tfguard.workdir.writes import write_all


class Patch(Struct, frozen=True):
    """The new contents of each file that it edits."""

    edited: dict[File, bytes]
    overrides: Overrides | None
    """What tfguard will lay over downloaded modules once the settings are patched. None if they are not."""

    @property
    def as_planned(self) -> dict[Path, bytes]:
        return {file.path: data for file, data in self.edited.items()}

    def write(self) -> None:
        homes = {file.home: file for file in self.edited if file.home}
        expected = {home: file.data if file.data or home.exists() else None for home, file in homes.items()}
        write_all({home: self.edited[file] for home, file in homes.items()}, expected)


def patch_of(review: Review, operations: Iterable[Operation], *, aligned: bool = True) -> Patch:
    operations = list(dict.fromkeys(operations))
    entries = [(item.address, item.entry) for item in operations if isinstance(item, IgnoreInSettings)]
    if not entries:
        return Patch(apply_operations(operations, aligned=aligned), None)
    by_address = defaultdict(list)
    for address, entry in entries:
        by_address[address].append(entry)
    path = unit_folder(review.directory) / FILE_NAME
    file = File(path, path.read_bytes() if path.exists() else b"", path.resolve())
    text = "" if file.data.endswith(b"\n") else "\n"
    text += "".join(
        f"\nignore_changes {literal(address)} {{\n  attributes = {literal(listed)}\n"
        '  stacks     = ["."]\n  reason     = "keeps an object of a downloaded module"\n}\n'
        for address, listed in by_address.items()
    )
    overrides = overrides_for(review.configuration, [*entries_of(review.settings), *entries])
    return Patch(apply_operations([*operations, AddBlock(file, len(file.data), text)], aligned=aligned), overrides)

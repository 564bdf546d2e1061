"""Puts override files in force for one plan, and for no other run.

Each module call that has one is planned from a private copy of its files. Only a private data folder lists that
copy, so a sibling call of the same folder, a run beside this one, and whatever follows a kill see none of it.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from tfguard.errors import TfguardError
from tfguard.overrides.manifest import MANIFEST, installed_modules, locked, remove_leftovers
from tfguard.overrides.overlay import Overrides
from tfguard.overrides.path_module import with_lasting_path
from tfguard.plan.module_copies import ORIGIN_FILE, OVERRIDE_FILE, origin_file
from tfguard.terraform.private import janitor, private_folder
from tfguard.workdir.repository import CONFIGURATION_SUFFIXES

_ROOT = ""


@contextmanager
def in_force(overrides: Overrides, directory: Path, data_dir: Path) -> Iterator[Path | None]:
    """Yields the TF_DATA_DIR to plan with, or None if the usual one serves. Applying that plan needs neither."""
    remove_leftovers(directory, data_dir)
    calls = {key: text for key, text in overrides.files.items() if key != _ROOT}
    with ExitStack() as held:
        try:
            if _ROOT in overrides.files:
                held.enter_context(_in_root_module(directory, overrides.files[_ROOT]))
            private = _data_folder(held.enter_context(private_folder()), calls, directory, data_dir) if calls else None
        except OSError as error:
            raise TfguardError(f"cannot add ignore_changes: {error.filename}: {error.strerror}") from None
        yield private


def _data_folder(folder: Path, calls: Mapping[str, bytes], directory: Path, data_dir: Path) -> Path:
    """Links to everything in the real one, but for the list of modules."""
    private = folder / "data"
    (private / MANIFEST).parent.mkdir(parents=True)
    for item in data_dir.iterdir():
        if item.name != MANIFEST.parent.name:
            (private / item.name).symlink_to(item)
    records = installed_modules(data_dir)
    for record in records:
        if (key := record.get("Key", _ROOT)) in calls:
            copy = folder / "modules" / key
            _copy_module(directory / record["Dir"], copy)
            (copy / ORIGIN_FILE).write_bytes(origin_file(record["Dir"]))
            (copy / OVERRIDE_FILE).write_bytes(calls[key])
            record["Dir"] = str(copy)
    (private / MANIFEST).write_bytes(msgspec.json.encode({"Modules": records}))
    return private


def _copy_module(original: Path, copy: Path) -> None:
    """Its other files are reached through `path.module`, and the modules that it calls have records of their own."""
    copy.mkdir(parents=True)
    for file in original.iterdir():
        if file.name.endswith(CONFIGURATION_SUFFIXES) and not file.name.startswith(".") and file.is_file():
            (copy / file.name).write_bytes(with_lasting_path(file))


@contextmanager
def _in_root_module(directory: Path, text: bytes) -> Iterator[None]:
    """A root module that Terragrunt downloaded. No list says where it is, so the file goes into Terragrunt's copy."""
    with locked(directory), janitor(directory / OVERRIDE_FILE):
        (directory / OVERRIDE_FILE).write_bytes(text)
        yield

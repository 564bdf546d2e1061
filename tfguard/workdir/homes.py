"""Where the user edits a file that Terraform reads: never in a download folder or in Terragrunt's cache."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tfguard.workdir.repository import terragrunt_copy, terragrunt_source, unit_folder


class Homes:
    """Finds the original of each file of one stack."""

    def __init__(self, directory: Path, data_dir: Path) -> None:
        self._directory = directory
        self._downloads = data_dir / "modules"
        self._unit = unit_folder(directory)
        # Terragrunt copies the source there, and the unit's own files over it.
        self._copy = terragrunt_copy(directory)

    def of(self, path: Path, data: bytes) -> Path | None:
        if path.is_relative_to(self._downloads):
            return None
        if not terragrunt_copy(path.parent) and not (self._copy and path.is_relative_to(self._copy)):
            return path.resolve()
        same = (original for original in self._originals(path) if original.is_file() and original.read_bytes() == data)
        return next((original.resolve() for original in same), None)

    def _originals(self, path: Path) -> Iterator[Path]:
        if path.is_relative_to(self._directory):
            yield self._unit / path.relative_to(self._directory)
        if self._copy and path.is_relative_to(self._copy) and self._source:
            yield self._source / path.relative_to(self._copy)

    @cached_property
    def _source(self) -> Path | None:
        return terragrunt_source(self._directory)

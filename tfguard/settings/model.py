"""The settings that apply to one stack and workspace."""

from datetime import date
from pathlib import Path

from msgspec import Struct

FILE_NAME = ".tfguard.hcl"
PLACEHOLDER = "TODO: say why this is wanted"
NO_REASONS = (PLACEHOLDER, "…")
"""What printed entries and commands hold where the reason belongs."""


class Protect(Struct, frozen=True):
    address: str
    reason: str
    file: Path
    line: int


class Allow(Struct, frozen=True):
    address: str
    """A pattern in a standing allow; one exact address in a one-off."""
    reason: str
    file: Path
    line: int
    attributes: tuple[str, ...] = ()
    """Empty: any cause."""
    expires: date | None = None
    """The last day on which it counts."""
    pin: str | None = None
    """Makes it a one-off: it covers one change to one object."""
    state: str | None = None
    """The version of the state that a one-off was made for, where the object's successor would look the same."""
    spent: bool = False
    """An apply in this working copy has used it."""


class Disposable(Struct, frozen=True):
    type: str
    reason: str
    file: Path
    line: int


class Equivalent(Struct, frozen=True):
    type: str
    attribute: str
    ignoring: tuple[str, ...]
    file: Path
    line: int
    reason: str | None = None


class IgnoreChanges(Struct, frozen=True):
    address: str
    attributes: tuple[str, ...]
    """Each is one traversal, spelled as in a `lifecycle` block."""
    reason: str
    file: Path
    line: int


class Settings(Struct, frozen=True):
    """Blocks come nearest file first."""

    protects: tuple[Protect, ...] = ()
    allows: tuple[Allow, ...] = ()
    disposables: tuple[Disposable, ...] = ()
    equivalents: tuple[Equivalent, ...] = ()
    ignore_changes: tuple[IgnoreChanges, ...] = ()
    provider_warning_types: tuple[str, ...] = ()
    """Patterns. Empty means every type."""
    loosened: tuple[str, ...] = ()
    """One sentence for each way in which the repository's settings are looser than the base revision's."""

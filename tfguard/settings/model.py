"""The settings that apply to one stack and workspace."""

from datetime import date
from pathlib import Path

from msgspec import Struct

FILE_NAME = ".tfguard.hcl"
PLACEHOLDER = "TODO: say why this is wanted"
NO_REASONS = (PLACEHOLDER, "…")
"""What printed entries and commands hold where the reason belongs."""


class Protect(Struct, frozen=True):
    """Nothing that it matches may be removed without a one-off allow in its file."""

    address: str
    reason: str
    file: Path
    line: int
    stacks: tuple[str, ...] = ()
    workspaces: tuple[str, ...] = ()
    base: str | None = None
    """The base revision's name, if only that has this block. `file` is then where a one-off allow can lift it."""


class Allow(Struct, frozen=True):
    """A justification: standing, or with a pin a one-off."""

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
    object: str | None = None
    """A digest of the object before the change, which shows when the entry has been used. 0.1.0 wrote none."""
    state: str | None = None
    """The lineage of the state that a one-off was made for; with the serial, if the same change could come again."""
    replaced_by: str | None = None
    """The address under which the plan must create the object again."""
    stacks: tuple[str, ...] = ()
    spent: bool = False
    """An apply in this working copy has used it."""


class Disposable(Struct, frozen=True):
    """A type whose objects lose nothing."""

    type: str
    reason: str
    file: Path
    line: int


class Equivalent(Struct, frozen=True):
    """Spellings of an attribute that mean the same."""

    type: str
    attribute: str
    ignoring: tuple[str, ...]
    file: Path
    line: int
    reason: str | None = None


class IgnoreChanges(Struct, frozen=True):
    """`ignore_changes` for a resource in a downloaded module."""

    address: str
    attributes: tuple[str, ...]
    """Each is one traversal, spelled as in a `lifecycle` block."""
    reason: str
    file: Path
    line: int


class Scope(Struct, frozen=True):
    """What settings were loaded for."""

    directory: Path
    """Where Terraform runs."""
    unit: Path
    """The stack's folder: the same, except under Terragrunt."""
    workspace: str | None
    base: str | None
    """The name of the base revision."""
    routes: tuple[Path, ...]
    """The paths that lead to the unit: its real one, then those through symbolic links."""


class Settings(Struct, frozen=True):
    """The blocks that apply to one stack and workspace, nearest file first."""

    protects: tuple[Protect, ...] = ()
    allows: tuple[Allow, ...] = ()
    disposables: tuple[Disposable, ...] = ()
    equivalents: tuple[Equivalent, ...] = ()
    ignore_changes: tuple[IgnoreChanges, ...] = ()
    provider_warning_types: tuple[str, ...] = ()
    """Patterns. Empty means every type."""
    loosened: tuple[str, ...] = ()
    """One sentence for each way in which the repository's settings are looser than the base revision's."""
    elsewhere: tuple[Protect, ...] = ()
    """Protections in the same files that `stacks` limits to other stacks."""
    in_other_workspaces: tuple[Protect, ...] = ()
    """This stack's protections that `workspaces` limits to other workspaces."""
    base_moves: tuple[tuple[tuple[str, ...], str, str], ...] = ()
    """The `moved` blocks of the base revision, which protections follow: the module calls, `from` and `to`."""
    scope: Scope | None = None

"""From the blocks of some settings files to those that apply to one stack and workspace."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tfguard.settings.blocks import Written, blocks_in
from tfguard.settings.model import Allow, Disposable, Equivalent, IgnoreChanges, Protect, Scope, Settings
from tfguard.settings.parse import read_file
from tfguard.settings.places import holds_configuration
from tfguard.settings.spent import is_spent
from tfguard.workdir.repository import base_folder

_KINDS: dict[str, Any] = {
    "protect": Protect,
    "allow": Allow,
    "disposable": Disposable,
    "equivalent": Equivalent,
    "ignore_changes": IgnoreChanges,
}


def settings_in(files: list[Path], scope: Scope) -> Settings:
    root = base_folder(scope.unit)
    found: defaultdict[str, list[Any]] = defaultdict(list)
    for file in files:
        any_stack = may_be_any_stack(scope, file)
        for block in blocks_in(file, read_file(file)):
            if not block.reaches_workspace(scope.workspace):
                if block.kind == "protect" and block.reaches_stack(scope.routes, root):
                    found["in_other_workspaces"] += _values(block)
                continue
            in_doubt = bool(block.stacks) and any_stack
            applies = block.kind == "protect" if in_doubt else block.reaches_stack(scope.routes, root)
            if applies:
                found[block.kind] += _values(block)
            elif block.kind == "protect":
                found["elsewhere"] += _values(block)
    return Settings(
        protects=tuple(found["protect"]),
        allows=tuple(replace(allow, spent=is_spent(scope.directory, allow)) for allow in found["allow"]),
        disposables=tuple(found["disposable"]),
        equivalents=tuple(found["equivalent"]),
        ignore_changes=tuple(found["ignore_changes"]),
        provider_warning_types=tuple(found["provider_warnings"]),
        elsewhere=tuple(found["elsewhere"]),
        in_other_workspaces=tuple(found["in_other_workspaces"]),
        scope=scope,
    )


def may_be_any_stack(scope: Scope, file: Path) -> bool:
    """Beside a shared file with no configuration, a plan may be from any of the stacks that share it."""
    return scope.unit == file.parent and not holds_configuration(scope.unit)


def _values(block: Written) -> list[Any]:
    if block.kind == "provider_warnings":
        return list(block.values["types"])
    limits = {"stacks": block.stacks} if block.kind in ("protect", "allow") else {}
    if block.kind == "protect":
        limits["workspaces"] = block.workspaces
    return [_KINDS[block.kind](block.label, file=block.file, line=block.line, **block.values, **limits)]

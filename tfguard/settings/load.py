"""Reads the settings files above a stack, and keeps the blocks that apply to it.

The parser and git are imported only where there is a file or a base revision: every run of the wrapper comes here.
"""

import os
from pathlib import Path

from msgspec.structs import replace

from tfguard.settings.model import FILE_NAME, Scope, Settings
from tfguard.settings.places import has_settings, other_routes, routes_taken, searched_folders


def load_settings(directory: Path, workspace: str | None, base: str | None = None) -> Settings:
    """`workspace` is None where it is not known. `base` names the base revision, in place of TFGUARD_BASE."""
    routes = routes_taken(directory)
    # A pipeline's unset variable gives an empty name.
    base = (base or "").strip() or os.environ.get("TFGUARD_BASE", "").strip() or None
    return _load(Scope(directory.resolve(), routes[0], workspace, base, routes))


def with_linked_protections(settings: Settings) -> Settings:
    """A stack that is entered by its real path is still the one that links elsewhere in the repository lead to."""
    scope = settings.scope
    if scope is None or len(scope.routes) > 1:
        return settings
    routes = other_routes(scope.unit)
    if not routes:
        return settings
    linked = replace(scope, routes=(scope.unit, *routes))
    return with_protections(replace(settings, scope=linked), _load(linked))


def with_protections(settings: Settings, other: Settings, remark: str = "") -> Settings:
    """Adds the other's protections. Its one-off allows come along, since nothing else lifts a protection."""
    added = [protect for protect in other.protects if protect not in settings.protects]
    protects = tuple(replace(protect, reason=f"{protect.reason} {remark}".strip()) for protect in added)
    files, own = {protect.file for protect in protects}, set(settings.allows)
    allows = tuple(allow for allow in other.allows if allow.pin and allow.file in files and allow not in own)
    return replace(settings, protects=settings.protects + protects, allows=settings.allows + allows)


def may_ignore_changes(directory: Path) -> bool:
    """Without parsing: False only if there is certainly no `ignore_changes` block."""
    files = _files(routes_taken(directory))
    return any(not file.is_file() or b"ignore_changes" in file.read_bytes() for file in files)


def _load(scope: Scope) -> Settings:
    settings = Settings(scope=scope)
    if files := _files(scope.routes):
        from tfguard.settings.select import settings_in

        settings = settings_in(files, scope)
    if scope.base:
        from tfguard.settings.base import with_base

        settings = with_base(settings, scope, scope.base)
    return settings


def _files(routes: tuple[Path, ...]) -> list[Path]:
    return [folder / FILE_NAME for folder in searched_folders(routes) if has_settings(folder)]

"""Which `protect` blocks hold an object, and what to say about those that hold nothing."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.gate.moved import FormerAddresses
from tfguard.hcl.modules import Configuration, calls_of
from tfguard.judge.assessment import Assessment
from tfguard.plan.address import Address, parse_address
from tfguard.plan.model import Change, Plan
from tfguard.plan.quoting import quote
from tfguard.plan.values import Value
from tfguard.settings.model import Protect, Scope, Settings
from tfguard.settings.patterns import matches, matches_address
from tfguard.settings.strays import names_a_stack, stray_files
from tfguard.terraform.workspace import local_workspaces
from tfguard.workdir.repository import base_folder, relative, terragrunt_source


class Protections:
    """The `protect` blocks of a stack, held against one plan."""

    def __init__(self, settings: Settings, plan: Plan, configuration: Configuration | None) -> None:
        self._settings = settings
        self._plan = plan
        self._configuration = configuration
        self._former = FormerAddresses(configuration, settings.base_moves)

    def of(self, assessment: Assessment) -> list[Protect]:
        """The blocks that name the object where it was, where it is, or where it would be made again."""
        change = assessment.change
        return self.of_change(change, assessment.successor) or self._without_object.get(change.type, [])

    def of_change(self, change: Change, successor: Change | None = None) -> list[Protect]:
        if not (self._settings.protects or self._settings.elsewhere):
            return []
        addresses = self._addresses(change) | ({successor.address} if successor else set())
        return [protect for protect in (*self._settings.protects, *self._without_stack) if _names(protect, addresses)]

    def idle(self) -> list[Protect]:
        """The working tree's blocks that match no object of the stack."""
        if not self._unmatched:
            return []
        previous = (change.previous_address for change in self._plan.changes if change.previous_address)
        former = {name for address in (*self._present, *previous) for name in self._former.of(address)}
        return [protect for protect in self._unmatched if not _names(protect, former)]

    def held_by_moves(self) -> list[Protect]:
        """Those that would match nothing without a `moved` block."""
        idle = self.idle()
        return [protect for protect in self._unmatched if protect not in idle]

    def notices(self) -> list[str]:
        """For a plan that removes something."""
        scope = self._settings.scope
        if scope is None:
            return []
        base = base_folder(scope.unit)

        def named(protect: Protect) -> str:
            return f"protect {quote(protect.address)} at {relative(protect.file, base)}:{protect.line}"

        notices, types = [], {change.type for change in self._removed}
        for protect in self.idle():
            close = get_close_matches(protect.address, self._removed_blocks, n=1, cutoff=0.8)
            if close or not types.isdisjoint(protect.address.split(".")) or _is_meant_for(protect, scope):
                hint = f"; did you mean {close[0]}?" if close else ""
                notices.append(f"{named(protect)} matches nothing in this stack{hint}")
        notices += [
            f"{named(protect)} holds only as long as a moved block stays: give it the object's new address"
            for protect in self.held_by_moves()
        ]
        notices += [
            f"{named(protect)} names an object that this plan removes, but is limited to the workspace {pattern}, "
            f"and this is {scope.workspace}"
            for protect, pattern in self._limited_to_unseen_workspace(scope)
        ]
        return notices + self.stray_files()

    def stray_files(self) -> list[str]:
        scope = self._settings.scope
        return stray_files(scope, self._module_folders(scope)) if scope else []

    def route_below(self, folder: Path) -> Path | None:
        """The path to the stack that leads through a settings file's folder."""
        routes = self._settings.scope.routes if self._settings.scope else ()
        return next((route for route in routes if route.is_relative_to(folder)), None)

    def _addresses(self, change: Change) -> set[str]:
        names = {change.address, change.previous_address or change.address}
        return {former for name in names for former in self._former.of(name)}

    def _limited_to_unseen_workspace(self, scope: Scope) -> Iterator[tuple[Protect, str]]:
        """A mistyped name cannot be told from that of a workspace which only a remote backend knows."""
        held = {protect.address for protect in self._settings.protects}
        for protect in self._settings.in_other_workspaces:
            if protect.address not in held and _names(protect, self._removed_addresses):
                names = local_workspaces(scope.directory)
                if unseen := [item for item in protect.workspaces if not any(matches(item, name) for name in names)]:
                    yield protect, " or ".join(unseen)

    def _module_folders(self, scope: Scope) -> list[Path]:
        """The stack's local modules, whose settings files are not the stack's."""
        source = terragrunt_source(scope.directory) if scope.directory != scope.unit else None
        return [*([source] if source else []), *_local_modules(self._plan.configuration, scope.directory)]

    @cached_property
    def _without_stack(self) -> list[Protect]:
        """Those whose `stacks` name a folder with no stack. This stack may be that one, renamed."""
        scope, found = self._settings.scope, []
        for protect in self._settings.elsewhere:
            if scope and _names(protect, self._removed_addresses):
                starts = {protect.file.parent, base_folder(scope.unit)}
                if gone := [it for it in protect.stacks if not any(names_a_stack(it, start) for start in starts)]:
                    found.append(_in_doubt(protect, f"it is limited to {gone[0]}, where no stack is"))
        return found

    @cached_property
    def _without_object(self) -> dict[str, list[Protect]]:
        """By type, this stack's that name a resource which is not declared. Any of its type may be that one, moved."""
        scope, configuration, found = self._settings.scope, self._configuration, defaultdict(list)
        for protect in self.idle():
            address = _resource_in(protect.address)
            if not (scope and configuration and address) or configuration.declaration(address):
                continue
            if _is_meant_for(protect, scope) or (address.module and configuration.module(calls_of(address.module))):
                found[address.type].append(_in_doubt(protect, f"{protect.address} is gone, and may be this object"))
        return found

    @cached_property
    def _unmatched(self) -> list[Protect]:
        """The working tree's blocks that match no object by the address that it has now."""
        own = (protect for protect in self._settings.protects if not protect.base)
        return [protect for protect in own if not _names(protect, self._present)]

    @cached_property
    def _present(self) -> set[str]:
        """A plan with -target lists the other objects only in its state."""
        return {*(change.address for change in self._plan.changes), *self._plan.state}

    @cached_property
    def _removed(self) -> list[Change]:
        return [change for change in self._plan.changes if not change.keeps_object]

    @cached_property
    def _removed_addresses(self) -> set[str]:
        return {address for change in self._removed for address in self._addresses(change)}

    @cached_property
    def _removed_blocks(self) -> list[str]:
        return sorted({str(change.parsed.block) for change in self._removed})


def _names(protect: Protect, addresses: set[str]) -> bool:
    # Plans are large, and most addresses fail at the pattern's first name.
    start = re.split(r"[*\[.]", protect.address, maxsplit=1)[0]
    return any(address.startswith(start) and _matches(protect.address, address) for address in addresses)


def _matches(pattern: str, address: str) -> bool:
    try:
        return matches_address(pattern, address)
    except TfguardError:  # From a moved block that Terraform would refuse.
        return False


def _in_doubt(protect: Protect, why: str) -> Protect:
    return replace(protect, reason=f"{protect.reason} (the protection holds here because {why})".strip())


def _resource_in(pattern: str) -> Address | None:
    try:
        address = parse_address(pattern.replace("[*]", ""))
    except TfguardError:
        return None
    return None if "*" in str(address.block) or address.type == "module" else address


def _is_meant_for(protect: Protect, scope: Scope) -> bool:
    """A block that stacks share may well be about an object of another one."""
    by_name = bool(protect.stacks) and not any("*" in pattern for pattern in protect.stacks)
    return by_name or protect.file.parent in scope.routes


def _local_modules(module: Value, folder: Path) -> Iterator[Path]:
    for call in (module.get("module_calls") or {}).values():
        source = call.get("source")
        if isinstance(source, str) and source.startswith(("./", "../")):
            inner = Path(os.path.normpath(folder / source))
            yield inner
            yield from _local_modules(call.get("module") or {}, inner)

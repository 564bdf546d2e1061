"""The parts of `terraform show -json PLAN` that tfguard reads. Values stay undecoded until something asks."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from tfguard.plan.address import Address, Key, ModulePath, parse_address
from tfguard.plan.values import AttributePath, Value, with_unknowns

NULL = Raw(b"null")
_KEEPING_ACTIONS = frozenset({"no-op", "create", "read", "update", "open"})

decode = msgspec.json.Decoder(float_hook=Decimal).decode


class Detail(Struct, frozen=True, gc=False):
    actions: tuple[str, ...]
    """One of no-op, create, read, update, delete, forget and open; or create beside delete or forget, a replacement."""
    before: Raw = NULL
    """Null for a create."""
    after: Raw = NULL
    """Null for a delete. On a replacement it describes the new object and disregards `ignore_changes`."""
    after_unknown: Raw = NULL
    before_sensitive: Raw = NULL
    after_sensitive: Raw = NULL
    """The three masks have the value's shape, with `true` at each place that they mark."""
    replace_paths: tuple[Annotated[AttributePath, Meta(min_length=1)], ...] | None = None
    """Absent for a tainted object, and before Terraform 0.15.4. Paths may overlap and come in any order."""
    importing: Raw = NULL


class Change(Struct, frozen=True, dict=True, eq=False):
    """What a plan does to one object."""

    address: str
    """Not unique: a deposed object shares it with the current one."""
    change: Detail
    deposed: str | None = None
    previous_address: str | None = None
    """Set when a `moved` block applied, also on a no-op."""
    action_reason: str | None = None
    provider_name: str | None = None

    @cached_property
    def parsed(self) -> Address:
        return parse_address(self.address)

    @property
    def type(self) -> str:
        return self.parsed.type

    @property
    def actions(self) -> tuple[str, ...]:
        return self.change.actions

    @property
    def keeps_object(self) -> bool:
        """Known to leave every existing object in place and managed."""
        return len(self.actions) == 1 and self.actions[0] in _KEEPING_ACTIONS

    @property
    def replaces(self) -> bool:
        return sorted(self.actions) in (["create", "delete"], ["create", "forget"])

    @property
    def importing(self) -> bool:
        return self.change.importing != NULL

    @cached_property
    def before(self) -> Value:
        return decode(self.change.before)

    @cached_property
    def after(self) -> Value:
        """The planned values, with UNKNOWN wherever one is not known until apply."""
        return with_unknowns(decode(self.change.after), decode(self.change.after_unknown))

    @cached_property
    def sensitive_marks(self) -> tuple[Value, Value]:
        return decode(self.change.before_sensitive), decode(self.change.after_sensitive)

    @cached_property
    def forcing_paths(self) -> tuple[AttributePath, ...]:
        """`replace_paths` in a fixed order, less those that lie inside another."""
        paths = set(self.change.replace_paths or ())
        outermost = (path for path in paths if not any(path[:length] in paths for length in range(len(path))))
        return tuple(sorted(outermost, key=lambda path: [(isinstance(step, str), step) for step in path]))


class StateResource(Struct, frozen=True, gc=False):
    address: str = ""
    mode: str = "managed"
    values: Raw = NULL
    sensitive_values: Raw = NULL


class StateModule(Struct, frozen=True):
    resources: list[StateResource] | None = None
    child_modules: list["StateModule"] | None = None

    def walk(self) -> Iterator[StateResource]:
        yield from self.resources or ()
        for child in self.child_modules or ():
            yield from child.walk()


class Output(Struct, frozen=True):
    sensitive: bool = False
    value: Raw = NULL


class StateValues(Struct, frozen=True):
    root_module: StateModule = StateModule()
    outputs: dict[str, Output] | None = None


class State(Struct, frozen=True):
    """The state after the refresh. It holds the data sources read during the plan, and no deferred one."""

    values: StateValues = StateValues()


class Variable(Struct, frozen=True):
    value: Raw = NULL


class Deferred(Struct, frozen=True):
    """A change that this plan leaves to a later one."""

    resource_change: Change


class Document(Struct, frozen=True):
    """Terraform omits every empty section."""

    format_version: str
    terraform_version: str = ""
    timestamp: str = ""
    """When the plan was made, to the second. From Terraform 1.5."""
    errored: bool = False
    """A failed plan can still be saved, with the changes found so far."""
    applyable: bool = False
    """From Terraform 1.8, and never from OpenTofu."""
    variables: dict[str, Variable] | None = None
    resource_changes: list[Change] | None = None
    resource_drift: list[Change] | None = None
    deferred_changes: list[Deferred] | None = None
    action_invocations: list[Raw] | None = None
    """Provider actions, from Terraform 1.14. They are not judged."""
    output_changes: dict[str, Detail] | None = None
    prior_state: State | None = None
    planned_values: Raw = NULL
    configuration: Raw = NULL


class Snapshot(Struct, frozen=True):
    """What a saved plan file holds and its JSON lacks."""

    lineage: str
    serial: int
    """With `lineage`, names the state that the plan was made from. A write that changes the state raises it."""
    lookups: dict[Address, Value]
    """The arguments and results of each data source, as the last apply stored them."""
    dependencies: dict[str, set[str]]
    """What each resource block depended on at the last apply; both as addresses without keys."""
    sources: dict[str, dict[str, bytes]]
    """The configuration files as they were planned: module key, then file name."""
    module_folders: dict[str, str]
    """By module key, relative to the root module."""
    state: bytes = b""
    """The refreshed state, as the file holds it."""


class Plan:
    """A plan with the indexes that judging needs. `snapshot` is None when only the JSON is at hand."""

    def __init__(self, document: Document, snapshot: Snapshot | None = None) -> None:
        self.document = document
        self.snapshot = snapshot
        self.errored = document.errored
        self.changes = document.resource_changes or []

    def changes_nothing(self, *, refresh_only: bool) -> bool:
        """Whether Terraform would apply it with no question. Drift counts only where the plan is made to record it."""
        details = [change.change for change in (*self.changes, *(self.drift.values() if refresh_only else ()))]
        details += (self.document.output_changes or {}).values()
        return (
            not self.document.applyable
            and all(detail.actions in (("no-op",), ("open",)) and detail.importing == NULL for detail in details)
            and all(change.previous_address in (None, change.address) for change in self.changes)
        )

    @property
    def deferred_replacements(self) -> list[Change]:
        return [item.resource_change for item in self.document.deferred_changes or () if item.resource_change.replaces]

    @cached_property
    def current(self) -> dict[str, Change]:
        """By address, without deposed objects."""
        return {change.address: change for change in self.changes if not change.deposed}

    @cached_property
    def drift(self) -> dict[str, Change]:
        """What the refresh found changed outside Terraform, by address."""
        return {change.address: change for change in self.document.resource_drift or () if not change.deposed}

    @cached_property
    def state(self) -> dict[str, StateResource]:
        root = self.document.prior_state.values.root_module if self.document.prior_state else StateModule()
        return {resource.address: resource for resource in root.walk()}

    @cached_property
    def lookups(self) -> dict[Address, Value]:
        """What the last apply stored for each data source, also under the address that a module's move gives it."""
        stored = self.snapshot.lookups if self.snapshot else {}
        moves = ((parse_address(it.previous_address), it.parsed) for it in self.changes if it.previous_address)
        modules = {was.module: now.module for was, now in moves if was[1:] == now[1:]}
        moved = {it._replace(module=modules[it.module]): stored[it] for it in stored if it.module in modules}
        return moved | stored

    @cached_property
    def variables(self) -> dict[str, Value]:
        return {name: decode(variable.value) for name, variable in (self.document.variables or {}).items()}

    @cached_property
    def configuration(self) -> Value:
        """The root module's summary: references and constants, with no locals, functions or lifecycle."""
        return (decode(self.document.configuration) or {}).get("root_module") or {}

    def planned(self, address: Address) -> Value:
        """The values that a reference to this instance sees in the plan; None if there is no such instance."""
        text = str(address)
        if change := self.current.get(text):
            return change.after
        return decode(self.state[text].values) if text in self.state else None

    def instance_keys(self, resource: Address) -> list[Key]:
        return self._instances[0].get(resource, [])

    def module_keys(self, parent: ModulePath, name: str) -> list[Key]:
        """The instances of a module call that hold at least one resource."""
        return list(self._instances[1].get((parent, name), ()))

    @cached_property
    def _instances(self) -> tuple[dict[Address, list[Key]], dict[tuple[ModulePath, str], dict[Key, None]]]:
        resources: dict[Address, list[Key]] = {}
        modules: dict[tuple[ModulePath, str], dict[Key, None]] = {}
        staying = [text for text, change in self.current.items() if change.actions not in (("delete",), ("forget",))]
        for address in map(parse_address, [*staying, *(text for text in self.state if text not in self.current)]):
            resources.setdefault(address.resource, []).append(address.key)
            for depth, call in enumerate(address.module):
                modules.setdefault((address.module[:depth], call.name), {})[call.key] = None
        return resources, modules

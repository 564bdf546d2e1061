"""What is known about the data sources behind a value: their history, and why a read is deferred."""

import re
from collections.abc import Iterator
from functools import cached_property
from os.path import abspath, commonpath

from msgspec import Struct

from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Block, Expr, elements, traversal
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, Value, at, equal, is_empty, is_known, leaves
from tfguard.trace.evaluator import select
from tfguard.trace.terms import Reference, within
from tfguard.trace.tracer import Tracer

_FILTERS = frozenset({"executable_users", "family", "filter", "most_recent", "name_regex", "owners"})
"""Arguments that narrow a search. Taking one out is an edit, though the configuration no longer names it."""

_NAMES = ("id", "arn", "name", "identifier", "bucket", "key", "filename", "path", "secret_id", "function_name")
"""By which a data source finds the object that a resource manages."""

_WRITES_TO = {
    "local_file": ("filename",),
    "local_sensitive_file": ("filename",),
    "archive_file": ("output_path",),
    "template_dir": ("destination_dir",),
}
_ABOUT_THE_ACCOUNT = re.compile(
    r"_(caller_identity|client_config|partition|region|subscription|project|zones|policy_document|default_tags)$"
)
"""Data sources whose results no provisioner changes."""


class Deferral(Struct, frozen=True):
    """One dependency that has changes pending."""

    block: Block
    expr: Expr
    pending: tuple[str, ...]
    listed: bool = True
    """The expression is an entry of the block's `depends_on`, and not a reference in a data source's arguments."""


class DataSources:
    """Tells whether a data source was edited since the last apply, and what its read waits for."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._plan = tracer.plan
        self._history = self._plan.snapshot.lookups if self._plan.snapshot else {}
        self._deferrals: dict[Address, list[Deferral]] = {}
        self._waited_for: dict[Deferral, list[Change]] = {}

    def is_deferred(self, address: Address) -> bool:
        change = self._plan.current.get(str(address))
        return change is not None and change.actions == ("read",)

    def last_result(self, address: Address) -> Value:
        """What the last apply stored for this data source, if it then had the same arguments."""
        return self._history[address] if self.edited(address) is False else None

    def edited(self, address: Address) -> bool | None:
        if (previous := self._history.get(address)) is None:
            return None
        values, arguments = self._plan.planned(address) or {}, self._tracer.argument_names(address)
        if not all(is_known(values.get(name)) or self._is_written_out(address, name) for name in arguments or ()):
            return None
        if self.is_deferred(address):
            names = set(values)  # All that is known of a deferred read is its arguments.
        elif arguments is not None:
            names = {*arguments, *_FILTERS}
        else:
            return None
        compared = [name for name in names if name != "timeouts" and values.get(name) is not UNKNOWN]
        return any(_filled(previous.get(name)) != _filled(values.get(name)) for name in compared)

    def _is_written_out(self, address: Address, name: str) -> bool:
        """A block may be known in all that the user wrote, and still have unknown results inside it."""
        return is_known(self._tracer.evaluator.value(select(self._tracer.arguments(address), name)))

    def another_gave(self, address: Address, stored: Value) -> bool:
        """Whether the stored value came from a different data source: one of this type, or any if this one is new."""
        givers = self._givers.get(stored, []) if isinstance(stored, str) else []
        rivals = (other for other in givers if other.type == address.type or address not in self._history)
        return address not in givers and any(rivals)

    @cached_property
    def _givers(self) -> dict[str, list[Address]]:
        found: dict[str, list[Address]] = {}
        for address, values in self._history.items():
            for result in {value for _, value in leaves(values) if isinstance(value, str)}:
                found.setdefault(result, []).append(address)
        return found

    def writer(self, reference: Reference) -> str | None:
        """A pending change that may write what this deferred read gives. Read any earlier, the value would be stale."""
        for deferral in self.deferrals(reference.address):
            exposed = deferral.block.type == "data" or not _ABOUT_THE_ACCOUNT.search(reference.address.type)
            for change in self._behind(deferral):
                if self._rewrites(change, reference) or (exposed and self._acts_unseen(change, reference.address)):
                    return change.address
        return None

    def _behind(self, deferral: Deferral) -> list[Change]:
        """The changes that it waits for, and those that they wait for in turn."""
        if deferral not in self._waited_for:
            changes = [self._plan.current[pending] for pending in deferral.pending if pending in self._plan.current]
            blocks = {change.parsed.block for change in changes}
            earlier = sorted(set[str]().union(*map(self._dependencies, blocks)))
            self._waited_for[deferral] = changes + [it for name in earlier for it in self._changes.get(name, ())]
        return self._waited_for[deferral]

    def _dependencies(self, address: Address) -> set[str]:
        """Those of the last apply, and the blocks that it names today, directly or through others in its module."""
        calls, configuration = calls_of(address.module), self._tracer.configuration
        module, seen = configuration.module(calls), set[tuple[Value, ...]]()
        todo: list[tuple[Value, ...]] = [(address.type, address.name)]
        while module and todo:
            if (name := todo.pop()) in seen:
                continue
            seen.add(name)
            block = configuration.block(calls, *(name if name[0] in ("data", "module") else ("resource", *name)))
            exprs = [*block.expressions()] if block else []
            exprs += [module.locals[name[1]].expr] if name[0] == "local" and name[1] in module.locals else []
            for steps in (traversal(reference) for expr in exprs for reference in _references(expr)):
                todo += [steps[: 3 if steps[0] == "data" else 2]] if len(steps) > 1 and None not in steps[:2] else []
        recorded = self._plan.snapshot.dependencies.get(str(address), set()) if self._plan.snapshot else set()
        return recorded | {".".join([*(f"module.{call}" for call in calls), *map(str, name)]) for name in seen}

    def _rewrites(self, change: Change, reference: Reference) -> bool:
        """Whether the data source may find this very object, whose change reaches the attribute that is read."""
        given = self._plan.planned(reference.address) or {}
        before, after = change.before or {}, change.after or {}
        names = {value for value in given.values() if isinstance(value, str) and value}
        is_named = not names.isdisjoint(str(side.get(name)) for side in (before, after) for name in _NAMES)
        searches = not any(isinstance(given.get(name), str) for name in _NAMES)
        if not is_named and not (searches and reference.address.type.startswith(change.type)):
            return False
        if not equal(at(before, reference.path), at(after, reference.path)):
            return True
        return bool(reference.path) and reference.path[0] not in before and change.actions != ("update",)

    def _acts_unseen(self, change: Change, data_source: Address) -> bool:
        """It writes a file that is read, or does what no plan shows: it waits for something, or runs a provisioner."""
        files = (at(change.after, (name,)) for name in _WRITES_TO.get(change.type, ()))
        if any(_may_read(data_source, self._plan.planned(data_source), file) for file in files):
            return True
        block = self._tracer.configuration.declaration(change.parsed)
        return "create" in change.actions and (
            change.type == "time_sleep" or bool(block and block.nested("provisioner"))
        )

    def deferrals(self, address: Address) -> list[Deferral]:
        if address.block not in self._deferrals:
            found = self._deferrals[address.block] = list(self._find_deferrals(address))
            # A read also waits for the deferred reads that its arguments come from.
            earlier = (reference.address for reference in within(self._tracer.arguments(address), Reference))
            found += [
                item
                for other in earlier
                if self.is_deferred(other)
                for item in self.deferrals(other)
                if item not in found
            ]
        return self._deferrals[address.block]

    def _find_deferrals(self, address: Address) -> Iterator[Deferral]:
        configuration, calls = self._tracer.configuration, calls_of(address.module)
        own = configuration.declaration(address)
        for depth, name in enumerate(calls):
            if call := configuration.block(calls[:depth], "module", name):
                yield from self._listed_deferrals(calls[:depth], call)
        if not own:
            return
        yield from self._listed_deferrals(calls, own)
        arguments = (expr for expr in own.expressions() if expr is not own.expr("depends_on"))
        for reference in (reference for expr in arguments for reference in _references(expr)):
            steps = traversal(reference)
            if steps[0] != "module" and (pending := self._pending(calls, steps, indirect=False)):
                yield Deferral(own, reference, pending, listed=False)

    def _listed_deferrals(self, calls: tuple[str, ...], block: Block) -> Iterator[Deferral]:
        for entry in elements(block.expr("depends_on")):
            if pending := self._pending(calls, traversal(entry), indirect=block.type == "module"):
                yield Deferral(block, entry, pending)

    def _pending(self, calls: tuple[str, ...], steps: tuple[Value, ...], indirect: bool) -> tuple[str, ...]:
        prefix = "".join(f"module.{name}." for name in calls)
        name = prefix + ".".join(map(str, steps[: 3 if steps[:1] == ("data",) else 2]))
        if (direct := self._changes.get(name)) or not (indirect and self._plan.snapshot):
            return tuple(change.address for change in direct or ())
        # A module's depends_on also waits for whatever its entries depend on.
        recorded = self._plan.snapshot.dependencies
        members = [block for block in recorded if block == name or block.startswith(f"{name}.")]
        upstream = sorted({dependency for block in members for dependency in recorded[block]})
        return tuple(change.address for block in upstream for change in self._changes.get(block, ()))

    @cached_property
    def _changes(self) -> dict[str, list[Change]]:
        """Pending changes of managed objects, under their block's address and under each module around it."""
        found: dict[str, list[Change]] = {}
        for change in self._plan.changes:
            if change.actions != ("no-op",) and (block := change.parsed.block).mode == "managed":
                modules = (".".join(map(str, block.module[: depth + 1])) for depth in range(len(block.module)))
                for name in (str(block), *modules):
                    found.setdefault(name, []).append(change)
        return found


def _may_read(data_source: Address, arguments: Value, written: Value) -> bool:
    """A program may read any file."""
    paths = [path for name in ("filename", "source_file", "source_dir") if (path := at(arguments, (name,)))]
    if data_source.type == "external" or (paths and not all(isinstance(path, str) for path in (written, *paths))):
        return True
    return any(commonpath([abspath(written), abspath(path)]) in (abspath(written), abspath(path)) for path in paths)


def _filled(value: Value) -> dict[object, Value]:
    return {
        path: leaf for path, leaf in leaves(value) if not is_empty(leaf) and leaf is not False and leaf is not UNKNOWN
    }


def _references(expr: Expr) -> Iterator[Expr]:
    if traversal(expr):
        yield expr
    else:
        for child in expr.children():
            yield from _references(child)

"""Why the read of a data source is deferred, and whether what it waits for may alter its result."""

import re
from collections.abc import Iterator
from functools import cached_property
from os.path import realpath
from pathlib import Path

from msgspec import Struct

from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Block, Expr, elements, traversal
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import Value, at, equal
from tfguard.trace.terms import Reference, within
from tfguard.trace.tracer import Tracer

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


class Waits:
    """Finds the pending changes behind each deferred read of one plan."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._plan = tracer.plan
        self._deferrals: dict[Address, list[Deferral]] = {}
        self._waited_for: dict[Deferral, list[Change]] = {}

    def is_deferred(self, address: Address) -> bool:
        change = self._plan.current.get(str(address))
        return change is not None and change.actions == ("read",)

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
        root = self._tracer.configuration.directory
        files = (at(change.after, (name,)) for name in _WRITES_TO.get(change.type, ()))
        if any(_may_read(data_source, self._plan.planned(data_source), file, root) for file in files):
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


def _may_read(data_source: Address, arguments: Value, written: Value, root: Path) -> bool:
    """A program may read any file."""
    paths = [path for name in ("filename", "source_file", "source_dir") if (path := at(arguments, (name,)))]
    if data_source.type == "external" or (paths and not all(isinstance(path, str) for path in (written, *paths))):
        return True
    pairs = ((Path(realpath(root / written)), Path(realpath(root / path))) for path in paths)
    return any(one.is_relative_to(other) or other.is_relative_to(one) for one, other in pairs)


def _references(expr: Expr) -> Iterator[Expr]:
    if traversal(expr):
        yield expr
    else:
        for child in expr.children():
            yield from _references(child)

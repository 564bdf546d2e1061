"""The public API for policy modules.

A policy is a module with a docstring and one function:

    def explain(difference: Difference) -> Answer | None

Its name is the module's, with dashes for underscores. It may list `EXAMPLES` that it must answer and `LOOK_ALIKES`
that it must not call harmless; `tfguard.testing.check_policy` runs both.
"""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from jsonpointer import JsonPointer
from msgspec import Struct

from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, equal, is_empty, is_known, leaves, path_text

__all__ = [
    "UNKNOWN",
    "Answer",
    "AttributePath",
    "Difference",
    "Edit",
    "Example",
    "Ignore",
    "Lookup",
    "Move",
    "NarrowDependsOn",
    "Origin",
    "Policy",
    "Refer",
    "Remedy",
    "RenameArgument",
    "SetValue",
    "Value",
    "Verdict",
    "Wrap",
    "at",
    "equal",
    "is_empty",
    "is_known",
    "leaves",
]


class Verdict(StrEnum):
    """From the most harmless to the least: a finding takes the last verdict that any of its causes has."""

    SPURIOUS = "spurious"
    AVOIDABLE = "avoidable"
    REQUESTED = "requested"
    UNPROVEN = "unproven"
    GENUINE = "genuine"


class SetValue(Struct, frozen=True):
    """Make the argument yield this value: correct it where it is written, or add it if it is omitted."""

    path: AttributePath
    value: Value


class Wrap(Struct, frozen=True):
    """Pass the argument through `function(argument, *arguments)`. `a.b` stands for `a(b(argument))`."""

    path: AttributePath
    function: str
    arguments: tuple[Value, ...] = ()


class RenameArgument(Struct, frozen=True):
    path: AttributePath
    name: str


class Refer(Struct, frozen=True):
    """The argument refers to an attribute of another object. Refer to this attribute of that object instead."""

    path: AttributePath
    attribute: str


class Ignore(Struct, frozen=True):
    """Add the path to `ignore_changes`, or the narrowest part of it that Terraform accepts."""

    path: AttributePath


class NarrowDependsOn(Struct, frozen=True):
    """Take the pending changes out of each `depends_on` that defers this data source, or behind a local."""

    lookup: str


class Move(Struct, frozen=True):
    """Keep the object, under this address."""

    to: str


Edit = SetValue | Wrap | RenameArgument | Refer | Ignore | NarrowDependsOn | Move


class Remedy(Struct, frozen=True):
    """One way on. With edits, `tfguard fix` tries it; without, it is advice."""

    summary: str
    edits: tuple[Edit, ...] = ()
    masking: bool = False
    """It may hide or undo a real change."""
    command: tuple[str, ...] = ()
    """A command for the user to run, word by word; reports quote it. `terraform` first stands for the user's binary."""


def ignoring(path: AttributePath) -> Remedy:
    summary = f"add {path_text(path)} to ignore_changes; that also hides every later change to it"
    return Remedy(summary, (Ignore(path),), masking=True)


def pinning(path: AttributePath, stored: Value) -> Remedy:
    summary = f"set {path_text(path)} to the stored value; that undoes the change if someone meant it"
    return Remedy(summary, (SetValue(path, stored),), masking=True)


class Answer(Struct, frozen=True):
    verdict: Verdict
    explanation: str
    """Follows the path in a report: "differs only in …". For a secret, the docstring's first line is shown instead."""
    remedies: tuple[Remedy, ...] = ()
    """Best first."""
    patch: tuple[dict[str, Any], ...] = ()
    """A normalisation: RFC 6902 operations on the planned values. Without one, nothing is proven the same."""


class Lookup(Struct, frozen=True):
    """A data source that a value comes from."""

    address: str
    type: str
    values: dict[str, Value]
    """Its arguments and results in this plan. A deferred read has unknown results."""
    edited: bool | None = None
    """Whether its arguments differ from the last apply's, or another one gave the stored value. None: no record."""
    has_history: bool = False
    """The last apply's state was at hand, as it is in a saved plan file and is not in plan JSON."""
    deferred: bool = False
    pending: tuple[str, ...] = ()
    """The addresses whose changes defer the read."""
    arguments: frozenset[str] = frozenset()
    """The names of those that the configuration sets."""
    writer: str | None = None
    """One of the pending changes, if it may write the very thing that is read."""


class Origin(Struct, frozen=True):
    """What the configuration says about where a planned value comes from."""

    omitted: bool = False
    """The configuration does not set the argument."""
    functions: frozenset[str] = frozenset()
    """Those it passes through whose result changes from run to run: timestamp, plantimestamp, uuid, bcrypt."""
    lookups: tuple[Lookup, ...] = ()
    fits: bool | None = None
    """Whether the rest of the expression, around those functions and data sources, fits the stored value, if known."""


class Difference(Struct, frozen=True, dict=True):
    """One forcing difference. A policy is asked about the forcing path, then about each part of it that differs."""

    address: str
    type: str
    path: AttributePath
    before: dict[str, Value]
    """The whole stored object. Never change it."""
    after: dict[str, Value]
    """The whole planned object, with the normalisations so far. Never change it."""
    stored: Value
    planned: Value
    """May be UNKNOWN, or hold it at any depth."""
    attribute: str
    """The path without its list indexes, as tables name it: `boot_disk.initialize_params.image`."""
    trace: Callable[[AttributePath], Origin]
    leaf: bool = True
    """The difference has no smaller parts to ask about."""
    imported: bool = False
    """This plan imports the object. An `import` block that is left over says nothing about what changed since."""
    last_applied: dict[str, Value] | None = None
    """The object before the refresh, if the refresh found it changed outside Terraform."""
    birth: bool = False
    """The argument only says how the object was first made, as `create_mode` and `snapshot_identifier` do."""

    @property
    def origin(self) -> Origin:
        return self.trace(self.path)

    @property
    def texts(self) -> tuple[str, str] | None:
        """The stored and the planned value, if both are strings and they differ."""
        if isinstance(self.stored, str) and isinstance(self.planned, str) and self.stored != self.planned:
            return self.stored, self.planned
        return None

    def same(self, explanation: str, *remedies: Remedy) -> Answer:
        """The planned value is proven to be another spelling of the stored one."""
        return self.normalise({self.path: self.stored}, explanation, *remedies)

    def normalise(self, values: dict[AttributePath, Value], explanation: str, *remedies: Remedy) -> Answer:
        """The planned object means the same with these values. Whatever still differs is judged again."""
        patch = tuple(self._operation(path, value) for path, value in values.items())
        return Answer(Verdict.SPURIOUS, explanation, remedies, patch)

    def avoidable(self, explanation: str, *remedies: Remedy) -> Answer:
        return Answer(Verdict.AVOIDABLE, explanation, remedies)

    def unproven(self, explanation: str, *remedies: Remedy) -> Answer:
        return Answer(Verdict.UNPROVEN, explanation, remedies)

    def genuine(self, explanation: str, *remedies: Remedy) -> Answer:
        return Answer(Verdict.GENUINE, explanation, remedies)

    def respell(self) -> Remedy:
        """For a value that is proven the same."""
        return Remedy(f"write {path_text(self.path)} as the state spells it", (SetValue(self.path, self.stored),))

    def wrap(self, function: str, *arguments: Value) -> Remedy:
        """For a function that turns the planned value into the stored one, and lets a later real change through."""
        call = "(".join(function.split(".")) + "(" + ")" * len(function.split("."))
        return Remedy(f"normalise {path_text(self.path)} with {call}", (Wrap(self.path, function, arguments),))

    def pin(self) -> Remedy:
        """For a stored value that is not proven the same."""
        return pinning(self.path, self.stored)

    def ignore(self, path: AttributePath | None = None) -> Remedy:
        return ignoring(path or self.path)

    def _operation(self, path: AttributePath, value: Value) -> dict[str, Any]:
        pointer = JsonPointer.from_parts(path).path
        parent = at(self.after, path[:-1])
        missing = isinstance(parent, dict) and path[-1] not in parent
        return {"op": "add" if missing else "replace", "path": pointer, "value": value}


class Example(Struct, frozen=True):
    """One forcing difference, for a policy's own tests and for `tfguard policies NAME`."""

    type: str
    path: str | AttributePath
    stored: Value
    planned: Value
    verdict: Verdict = Verdict.SPURIOUS
    """What an entry of `EXAMPLES` must come out as."""
    before: dict[str, Value] = {}
    after: dict[str, Value] = {}
    """The objects' other attributes. `after` takes those of `before` that it does not name."""
    origin: Origin = Origin()
    imported: bool = False
    last_applied: dict[str, Value] | None = None


class Policy(Struct, frozen=True):
    name: str
    description: str
    explain: Callable[[Difference], Answer | None]
    examples: tuple[Example, ...] = ()
    look_alikes: tuple[Example, ...] = ()
    builtin: bool = False

"""Other inputs under which today's configuration gives the stored value: a variable file, a variable, a workspace."""

import re
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from itertools import islice
from pathlib import Path

from msgspec import Struct

from tfguard.hcl.syntax import constant
from tfguard.history.readings import Argument, Reading, Sources
from tfguard.history.variable_files import VariableFiles
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath, Value, equal, is_known, value_text
from tfguard.trace.tracer import Tracer

_MOST_GUESSES = 60
_MOST_LITERALS = 12
_MOST_NODES = 200
_MOST_WITNESSES = 100
_INSTANCE_KEY = re.compile(r'\[(\d+|".*?")\]')
_LASTING = (("no-op",), ("update",))


class Input(Struct, frozen=True, dict=True):
    """One way to run the plan differently."""

    variables: dict[str, Value] = {}
    """Those that it changes."""
    file: Path | None = None
    workspace: str | None = None

    @cached_property
    def key(self) -> str:
        return value_text([self.variables, self.workspace])


class Inputs:
    """Tries other inputs. One fits if it gives the stored value, and would change nothing that is right today."""

    def __init__(self, today: Sources, files: VariableFiles, forcing: list[Argument]) -> None:
        self._today = today
        self._plan = today.tracer.plan
        self._files = files
        self._forcing = forcing
        self._sources: dict[str, Sources] = {}
        self._contradicted: dict[str, bool] = {}
        self._guesses: set[str] = set()
        self._fitting_values: dict[tuple[Address, AttributePath, str], Input | None] = {}

    def file_that_fits(self, argument: Argument) -> Input | None:
        reading = self._today.read(argument)
        if not reading or not reading.variables or reading.gives_stored:
            return None
        touching = (other for other in self._other_files if not other.variables.keys().isdisjoint(reading.variables))
        return next((other for other in touching if self._fits(other, argument)), None)

    def value_that_fits(self, argument: Argument) -> Input | None:
        """Instances of one block that differ in the same way share one answer."""
        reading = self._today.read(argument)
        if not reading or not (reading.variables or reading.reads_workspace):
            return None
        key = (argument.change.parsed.block, argument.path, value_text([argument.stored, argument.planned]))
        if key not in self._fitting_values:
            self._fitting_values[key] = self._first_guess_that_fits(reading)
        return self._fitting_values[key]

    def _first_guess_that_fits(self, reading: Reading) -> Input | None:
        if reading.gives_stored or not is_known(reading.value):
            return None
        for other in self._guessed(reading):
            if len(self._guesses) < _MOST_GUESSES:
                self._guesses.add(other.key)
            if other.key in self._guesses and self._fits(other, reading.argument):
                return other
        return None

    def file_that_keeps(self, change: Change) -> Input | None:
        """For an instance that this plan destroys because of `count` or `for_each`."""
        if not change.parsed.keys or change.deposed or not self._plan.variables or self._declares(Input(), change):
            return None
        keeping = (other for other in self._other_files if self._declares(other, change))
        return next((other for other in keeping if not self._is_contradicted(other)), None)

    def _declares(self, other: Input, change: Change) -> bool:
        tracer, address = self._under(other).tracer, change.parsed
        blocks = []
        for depth, call in enumerate(address.module):
            scope = tracer.scope(address.module[:depth])
            blocks.append((scope, tracer.configuration.block(scope.calls, "module", call.name), call.key))
        blocks.append((tracer.scope(address.module), tracer.configuration.declaration(address), address.key))
        for scope, block, key in blocks:
            if block is None:
                return False
            repetition = block.expr("count") or block.expr("for_each")
            keys = tracer.evaluator.value(scope.term(repetition, {})) if repetition else [None]
            if not isinstance(keys, int | list | dict) or key not in (range(keys) if isinstance(keys, int) else keys):
                return False
        return True

    @cached_property
    def _other_files(self) -> list[Input]:
        """The one that explains the most comes first, so that all that it explains name the same file."""
        given, found = self._plan.variables, []
        for path, values in self._files.values.items():
            differing = {name: value for name, value in values.items() if not equal(given[name], value)}
            if differing and path not in self._files.passed:
                found.append(Input(differing, path))
        sample = self._forcing[:_MOST_WITNESSES]
        return sorted(found, key=lambda other: -sum(self._gives_stored(other, argument) for argument in sample))

    def _guessed(self, reading: Reading) -> Iterator[Input]:
        for name in reading.variables:
            # Whoever keeps a variable in a file changes it there, which history shows.
            if name in self._plan.variables and not self._files.sets(name):
                yield from (Input({name: value}) for value in _values_to_try(reading, self._plan.variables[name]))
        workspace = self._today.tracer.configuration.workspace
        if workspace and reading.reads_workspace:
            yield from (Input(workspace=name) for name in _values_to_try(reading, workspace) if isinstance(name, str))

    def _fits(self, other: Input, argument: Argument) -> bool:
        if self._contradicted.get(other.key):
            return False
        return self._gives_stored(other, argument) and not self._is_contradicted(other)

    def _is_contradicted(self, other: Input) -> bool:
        if other.key not in self._contradicted:
            self._contradicted[other.key] = any(self._would_change(other, witness) for witness in self._witnesses)
        return self._contradicted[other.key]

    def _gives_stored(self, other: Input, argument: Argument) -> bool:
        reading = self._under(other).read(argument)
        return reading is not None and reading.gives_stored

    def _would_change(self, other: Input, witness: Argument) -> bool:
        reading = self._under(other).read(witness)
        return reading is not None and is_known(reading.value) and not reading.omitted and not reading.gives_stored

    @cached_property
    def _witnesses(self) -> list[Argument]:
        """Arguments that pass through an input and are as the state holds them, of one instance of each block."""
        lasting = (change for change in self._plan.current.values() if change.actions in _LASTING or change.replaces)
        # Parsing every address of a large plan would take longer than all the rest.
        changes = {_INSTANCE_KEY.sub("", change.address): change for change in lasting}
        found = []
        for change in islice(changes.values(), _MOST_WITNESSES):
            for name in self._today.tracer.argument_names(change.parsed) or []:
                reading = self._today.read(Argument(change, (name,)))
                if reading and (reading.variables or reading.reads_workspace) and reading.gives_stored:
                    found.append(reading.argument)
        return found

    def _under(self, other: Input) -> Sources:
        if other.key not in self._sources:
            configuration = self._today.tracer.configuration
            if other.workspace:
                configuration = copy(configuration)
                configuration.workspace = other.workspace
            tracer = Tracer(self._plan, configuration, self._plan.variables | other.variables)
            self._sources[other.key] = self._today.like(tracer)
        return self._sources[other.key]


def _values_to_try(reading: Reading, present: Value) -> Iterator[Value]:
    """What the stored value has where the planned one has the input; then what the text compares the input with."""
    stored = reading.argument.stored
    if isinstance(present, bool):
        yield not present
        return
    if equal(reading.value, present):
        yield stored
        return
    if not isinstance(present, str | int):
        return
    if isinstance(stored, str) and isinstance(reading.value, str) and str(present) and str(present) in reading.value:
        first, second, *rest = map(re.escape, reading.value.split(str(present)))
        if match := re.fullmatch(r"(?:\1)".join([f"{first}(.+){second}", *rest]), stored, re.DOTALL):
            yield match[1]
    nodes = (node for item in reading.definitions for expr in item.expressions for node in expr.walk())
    literals = (text for node in islice(nodes, _MOST_NODES) if isinstance(text := constant(node), str))
    yield from islice(dict.fromkeys(literals), _MOST_LITERALS)

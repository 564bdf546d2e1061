"""The variable files that a stack might be given with -var-file."""

import os
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from tfguard.hcl.syntax import File
from tfguard.plan.values import Value, equal, is_known
from tfguard.terraform.stack import Stack
from tfguard.trace.tracer import Tracer
from tfguard.workdir.repository import CONFIGURATION_SUFFIXES, base_folder

_MOST_FOLDERS = 300
_MOST_FILES = 60
_LEVELS_UP = 2


class VariableFiles:
    """Finds them in and near the stack's folder, and tells which of them this plan was given."""

    def __init__(self, stack: Stack, tracer: Tracer) -> None:
        self._stack = stack
        self._tracer = tracer
        self._directory = tracer.configuration.directory

    @cached_property
    def values(self) -> dict[Path, dict[str, Value]]:
        """What each file gives the stack's variables. The nearest file comes first."""
        paths = islice(dict.fromkeys(self._nearby()), _MOST_FILES)
        return {path: values for path in paths if (values := self._read(path))}

    @cached_property
    def passed(self) -> tuple[Path, ...]:
        """A plan does not record its flags, so a file counts if it explains values that nothing else does."""
        if self._stack.var_files:
            return tuple(path.resolve() for path in self._stack.var_files)
        given, written = self._tracer.plan.variables, self._tracer.variables_from_files()
        unexplained = {name for name, value in given.items() if name not in written or not equal(written[name], value)}
        if not unexplained:
            return ()
        found = []
        for path, values in sorted(self.values.items(), key=lambda item: -len(item[1])):
            if unexplained & values.keys() and all(equal(given[name], value) for name, value in values.items()):
                found.append(path)
                unexplained -= values.keys()
        return tuple(found)

    def sets(self, name: str) -> bool:
        """Whether a file that this plan read sets the variable."""
        loaded = any(name in body.attributes for body in self._tracer.configuration.variable_files)
        return loaded or any(name in self.values.get(path, ()) for path in self.passed)

    def _nearby(self) -> Iterator[Path]:
        base = base_folder(self._directory)
        above = [folder for folder in self._directory.parents[:_LEVELS_UP] if folder.is_relative_to(base)]
        for top in (self._directory, *above):
            for folder, below, names in islice(os.walk(top), _MOST_FOLDERS):
                below[:] = sorted(name for name in below if not name.startswith("."))
                own = Path(folder) == self._directory
                # A file beside another configuration is that one's.
                if own or not any(name.endswith(CONFIGURATION_SUFFIXES) for name in names):
                    yield from (Path(folder, name) for name in sorted(names) if _needs_flag(name, own))

    def _read(self, path: Path) -> dict[str, Value]:
        reader, scope = self._tracer.configuration.reader, self._tracer.scope(())
        body = reader.parse(File(path, reader.read(path) or b"", path), blocks=False)
        if body is None:
            return {}
        declared = (item for item in body.attributes.values() if item.name in self._tracer.plan.variables)
        values = {item.name: self._tracer.evaluator.value(scope.term(item.expr, {})) for item in declared}
        return values if is_known(values) else {}


def _needs_flag(name: str, in_stack_folder: bool) -> bool:
    name = name.removesuffix(".json")
    automatic = name == "terraform.tfvars" or name.endswith(".auto.tfvars")
    return name.endswith(".tfvars") and not (automatic and in_stack_folder)

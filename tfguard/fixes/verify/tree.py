"""Who calls, links or names a file in a repository, from a quick look at its text."""

import os
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from tfguard.fixes.verify.unit_source import UnitSource
from tfguard.hcl.reader import Reader
from tfguard.workdir.repository import CONFIGURATION_SUFFIXES, UNIT_FILE, VARIABLE_SUFFIXES, folders_below, relative

_LOCAL_SOURCE = re.compile(r'\bsource"?\s*[=:]\s*"(\.\.?(?:/[^"]*)?)"')
_GIT_SUBFOLDER = re.compile(r'"(?:git::|git@|github\.com/|bitbucket\.org/)[^"?]*[^:/"]//([\w./-]+)')
"""A repository may call its own modules by its address, so any such source that fits a folder here counts."""
_DECLARED = re.compile(r'(?m)^\s*variable\s+"?([\w-]+)')
_BACKEND = re.compile(r'(?m)^\s*(backend\s+"|cloud\s*\{)')
_NEVER_APPLIED = {"example", "examples", "test", "tests"}
_SCRIPT = re.compile(r"(?i)(makefile|justfile|jenkinsfile|.*\.(sh|mk|ya?ml))")
_CHOOSES_A_STATE = re.compile(r"""-state[= ]|-backend-config[= ]["']?(?:key|prefix|path|bucket|address)=""")
_VARIABLES_ELSEWHERE = re.compile(r"(?:\.\./)++[\w./-]+\.tfvars(?:\.json)?")


class Tree:
    """The module calls and links below one folder."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self._callers: dict[Path, set[Path]] = defaultdict(set)
        """By the folder that is called or linked, or the file that is linked or read."""
        self._configured: dict[Path, set[str]] = {}
        """Each folder that holds configuration, with the variables that it declares."""
        self._with_backend: set[Path] = set()
        self._units: dict[Path, str] = {}
        self._included: dict[str, list[str]] = defaultdict(list)
        """The texts of the other HCL files, by their name."""
        self._using: dict[Path, set[Path]] = {}
        self._in_scripts: dict[Path, list[str]] = {}
        """The variable files that each script reaches with `../`, from a folder that the text does not show."""
        self._choosing_states: dict[Path, str] = {}
        """The text of each script that chooses a state with a flag."""
        for folder in folders_below(top):
            for name in Reader().names(folder):
                self._read(folder / name)

    def stacks_reading(self, file: Path) -> set[Path]:
        reached, todo = set[Path](), [file.parent, *self._callers[file]]
        while todo:
            if (folder := todo.pop()) not in reached:
                reached.add(folder)
                todo += [*self._callers[folder], *self._units_using(folder)]
        stacks = set(filter(self._is_stack, reached))
        if file.parent not in self._with_backend and not _was_initialised(file.parent):
            stacks.discard(file.parent)  # It only holds files for others to link.
        if file.name.endswith(VARIABLE_SUFFIXES) and file.parent not in self._configured:
            below = self._configured.keys() | self._units.keys()
            stacks |= {it for it in below if it.is_relative_to(file.parent) and not self._callers[it]}
        return {it for it in stacks if _NEVER_APPLIED.isdisjoint(Path(relative(it, file.parent)).parts[:1])}

    def _is_stack(self, folder: Path) -> bool:
        """The source of a unit may have an empty backend block, for Terragrunt to fill in."""
        if folder in self._units:
            return True
        return not self._units_using(folder) and (not self._callers[folder] or folder in self._with_backend)

    def scripts_reaching(self, file: Path) -> list[Path]:
        """Those that pass a variable file from outside its folder."""
        return [
            script
            for script, names in self._in_scripts.items()
            if any(str(file).endswith("/" + name.rpartition("../")[2]) for name in names)
        ]

    def scripts_choosing_a_state(self, stack: Path) -> list[Path]:
        """Those that lie in the stack's folder or name it, and so may run it on another state."""
        name = re.compile(rf"(?<![\w-]){re.escape(relative(stack, self._top))}(?![\w-])")
        scripts = self._choosing_states.items()
        return [script for script, text in scripts if script.is_relative_to(stack) or name.search(text)]

    def stacks_declaring(self, variables: set[str]) -> set[Path]:
        folders = {folder for folder, declared in self._configured.items() if declared & variables}
        roots = {folder for folder in folders if not self._callers[folder] and folder.is_relative_to(self._top)}
        return {it for it in roots if {"modules", "example", "examples"}.isdisjoint(it.relative_to(self._top).parts)}

    def words(self, path: Path) -> set[str]:
        return set(re.findall(r"[^\W_]+", relative(path, self._top)))

    def _read(self, file: Path) -> None:
        folder = file.parent.resolve()
        if file.name.endswith(CONFIGURATION_SUFFIXES + VARIABLE_SUFFIXES) and file.is_symlink():
            self._callers[file.resolve()].add(folder)
        if file.name.endswith(CONFIGURATION_SUFFIXES):
            text = text_of(file)
            self._configured.setdefault(folder, set()).update(_DECLARED.findall(text))
            if _BACKEND.search(text):
                self._with_backend.add(folder)
            for source in [*_LOCAL_SOURCE.findall(text), *_VARIABLES_ELSEWHERE.findall(text)]:
                self._callers[(folder / source).resolve()].add(folder)
            for subfolder in _GIT_SUBFOLDER.findall(text):
                self._callers[(self._top / subfolder).resolve()].add(folder)
        elif file.name == UNIT_FILE:
            self._units[folder] = text_of(file)
            for name in _VARIABLES_ELSEWHERE.findall(self._units[folder]):
                self._callers[(folder / name).resolve()].add(folder)
        elif _SCRIPT.fullmatch(file.name):
            text = text_of(file)
            self._in_scripts[file] = _VARIABLES_ELSEWHERE.findall(text)
            if _CHOOSES_A_STATE.search(text):
                self._choosing_states[file] = text
        elif file.suffix == ".hcl":
            self._included[file.name].append(text_of(file))

    def _units_using(self, module: Path) -> set[Path]:
        if module not in self._using:
            units = self._unit_sources.items()
            self._using[module] = {unit for unit, source in units if unit != module and source.may_be(module)}
        return self._using[module]

    @cached_property
    def _unit_sources(self) -> dict[Path, UnitSource]:
        return {unit: UnitSource(unit, self._top, text, self._included) for unit, text in self._units.items()}


def _was_initialised(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in (".terraform.lock.hcl", "terraform.tfstate", UNIT_FILE))


def text_of(file: Path) -> str:
    return (Reader().read(file) or b"").decode("utf-8-sig", errors="replace")

"""Who calls, links or names a file in a repository, from a quick look at its text."""

import os
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from tfguard.fixes.verify.computed_source import ComputedSource
from tfguard.hcl.reader import Reader
from tfguard.hcl.syntax import File
from tfguard.workdir.repository import CONFIGURATION_SUFFIXES, UNIT_FILE, VARIABLE_SUFFIXES, folders_below, relative

_LOCAL_SOURCE = re.compile(r'\bsource"?\s*[=:]\s*"(\.\.?(?:/[^"]*)?)"')
_COMPUTED_SOURCE = re.compile(
    r'(?m)^\s*module\s.*\n(?:(?:[ \t].*)?\r?\n)*?[ \t]{1,4}(source\s*=\s*(?:[^"\s].*|".*\$\{.*))'
)
_DEFINING = CONFIGURATION_SUFFIXES + VARIABLE_SUFFIXES
_GIT_SUBFOLDER = re.compile(r'"(?:git::|git@|github\.com/|bitbucket\.org/)[^"?]*[^:/"]//([\w./-]+)')
"""A repository may call its own modules by its address, so any such source that fits a folder here counts."""
_DECLARED = re.compile(r'(?m)^\s*variable\s+"?([\w-]+)')
_BACKEND = re.compile(r'(?m)^\s*(backend\s+"|cloud\s*\{)')
_NEVER_APPLIED = {"example", "examples", "test", "tests"}
_SCRIPT = re.compile(r"(?i)(makefile|justfile|jenkinsfile|.*\.(sh|mk|ya?ml))")
_CHOOSES_A_STATE = re.compile(
    r"""-state[= ]|-backend-config[= ]["']?(?:(?:key|prefix|path|bucket|address)=|\S*(?:\$|\.\./))"""
)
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
        self._computed_sources: dict[Path, str] = defaultdict(str)
        """By folder, the `source` arguments of its module calls that OpenTofu works out from variables and locals."""
        self._naming_variables: dict[Path, str] = {}
        """The text of each script and configuration file that names a variable file."""
        self._scripts: dict[Path, str] = {}
        for folder in folders_below(top):
            for name in Reader().names(folder):
                self._read(folder / name)

    def stacks_reading(self, file: Path) -> set[Path]:
        reached, todo = set[Path](), [file.parent, *self._callers[file]]
        while todo:
            if (folder := todo.pop()) not in reached:
                reached.add(folder)
                todo += [*self._callers[folder], *self._using_by_source(folder)]
        stacks = set(filter(self._is_stack, reached))
        if file.parent not in self._with_backend and not _was_initialised(file.parent):
            stacks.discard(file.parent)  # It only holds files for others to link.
        if file.name.endswith(VARIABLE_SUFFIXES) and file.parent not in self._configured:
            below = self._configured.keys() | self._units.keys()
            stacks |= {it for it in below if it.is_relative_to(file.parent) and not self._callers[it]}
        if file.name.endswith(VARIABLE_SUFFIXES):
            stacks |= {
                it for it in self._units if it.is_relative_to(file.parent) and self._sources[it].mentions(file.name)
            }
        return {it for it in stacks if _NEVER_APPLIED.isdisjoint(Path(relative(it, file.parent)).parts[:1])}

    def _is_stack(self, folder: Path) -> bool:
        """The source of a unit may have an empty backend block, for Terragrunt to fill in."""
        if folder in self._units:
            return True
        return not self._using_by_source(folder) and (not self._callers[folder] or folder in self._with_backend)

    def reaching(self, file: Path, stack: Path) -> list[Path]:
        """The scripts and files that name one of the stack's variable files by a path from outside the stack."""
        whole = re.compile(rf"(?<![\w-]){re.escape(relative(file, stack.parent))}")
        for_others = is_loaded_unasked(file) or bool(self.stacks_declaring(assigned_in(file)) - {stack})
        found = []
        for source, text in self._naming_variables.items():
            upwards = _VARIABLES_ELSEWHERE.findall(text) if _SCRIPT.fullmatch(source.name) else []
            if any(str(file).endswith("/" + name.rpartition("../")[2]) for name in upwards) or (
                for_others and stack != self._top and source.parent != stack and whole.search(text)
            ):
                found.append(source)
        return found

    def scripts_layering(self, file: Path, others: list[Path]) -> list[Path]:
        """Those with a command that passes the variable file and then one of the others, or one that it computes."""
        then = "|".join([r"\$", *(re.escape(other.name) for other in others if other.name != file.name)])
        command = re.compile(rf"(?<![\w.-]){re.escape(file.name)}.*-var-file[= ]\S*?(?:{then})")
        texts = self._naming_variables.items()
        return [script for script, text in texts if command.search(re.sub(r"\\\r?\n", " ", text))]

    def scripts_choosing_a_state(self, stack: Path) -> list[Path]:
        return self._scripts_for(stack, _CHOOSES_A_STATE)

    def is_written_by_a_script(self, file: Path) -> bool:
        writes = rf"(?:\b(?:cp|ln|mv|sed|tee)\b.*|>\s*\S*)(?<![\w.-]){re.escape(file.name)}"
        return bool(self._scripts_for(file.parent.resolve(), re.compile(writes)))

    def _scripts_for(self, stack: Path, command: re.Pattern[str]) -> list[Path]:
        """Those with the command that lie in the stack's folder or name it."""
        name = re.compile(rf"(?<![\w-]){re.escape(relative(stack, self._top))}(?![\w-])")
        found = (script for script, text in self._scripts.items() if command.search(text))
        return [script for script in found if script.is_relative_to(stack) or name.search(self._scripts[script])]

    def unit_asks_the_environment(self, unit: Path) -> bool:
        return unit in self._sources and self._sources[unit].has_varying_state()

    def stacks_declaring(self, variables: set[str]) -> set[Path]:
        folders = {folder for folder, declared in self._configured.items() if declared & variables}
        roots = {folder for folder in folders if not self._callers[folder] and folder.is_relative_to(self._top)}
        return {it for it in roots if {"modules", "example", "examples"}.isdisjoint(it.relative_to(self._top).parts)}

    def words(self, path: Path) -> set[str]:
        return set(re.findall(r"[^\W_]+", relative(path, self._top)))

    def _read(self, file: Path) -> None:
        folder = file.parent.resolve()
        if file.name.endswith(_DEFINING) and file.is_symlink():
            self._callers[file.resolve()].add(folder)
        if not (file.name.endswith((*CONFIGURATION_SUFFIXES, ".hcl")) or _SCRIPT.fullmatch(file.name)):
            return
        if ".tfvars" in (text := text_of(file)):
            self._naming_variables[file] = text
        if file.name.endswith(CONFIGURATION_SUFFIXES):
            for source in _COMPUTED_SOURCE.findall(text):
                self._computed_sources[folder] += f"{source}\n"
            self._configured.setdefault(folder, set()).update(_DECLARED.findall(text))
            if _BACKEND.search(text):
                self._with_backend.add(folder)
            for source in [*_LOCAL_SOURCE.findall(text), *_VARIABLES_ELSEWHERE.findall(text)]:
                self._callers[(folder / source).resolve()].add(folder)
            for subfolder in _GIT_SUBFOLDER.findall(text):
                self._callers[(self._top / subfolder).resolve()].add(folder)
        elif file.name == UNIT_FILE:
            self._units[folder] = text
            for name in _VARIABLES_ELSEWHERE.findall(self._units[folder]):
                self._callers[(folder / name).resolve()].add(folder)
        elif _SCRIPT.fullmatch(file.name):
            self._scripts[file] = text
        else:
            self._included[file.name].append(text)

    def _using_by_source(self, module: Path) -> set[Path]:
        if module not in self._using:
            units = self._sources.items()
            self._using[module] = {unit for unit, source in units if unit != module and source.may_be(module)}
        return self._using[module]

    @cached_property
    def _sources(self) -> dict[Path, ComputedSource]:
        found = {unit: ComputedSource(unit, self._top, text, self._included) for unit, text in self._units.items()}
        for folder, sources in self._computed_sources.items():
            text = "".join(text_of(folder / name) for name in Reader().names(folder) if name.endswith(_DEFINING))
            found.setdefault(folder, ComputedSource(folder, self._top, sources, {}, beside=text))
        return found


def _was_initialised(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in (".terraform.lock.hcl", "terraform.tfstate", UNIT_FILE))


def is_loaded_unasked(file: Path) -> bool:
    """Of a variable file in a stack's folder."""
    return bool(re.search(r"^terraform\.tfvars|\.auto\.tfvars", file.name))


def assigned_in(file: Path) -> set[str]:
    """The names that a variable file or a backend's file sets."""
    body = Reader().parse(File(file, Reader().read(file) or b"", file), blocks=False)
    return set(body.attributes) if body else set()


def text_of(file: Path) -> str:
    return (Reader().read(file) or b"").decode("utf-8-sig", errors="replace")

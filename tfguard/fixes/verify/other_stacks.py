"""Who else reads a file: other stacks and Terragrunt units, and this stack's other workspaces and variable files."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tfguard.hcl.reader import Reader
from tfguard.terraform.backend import backend_in
from tfguard.terraform.flags import parse_flags
from tfguard.terraform.process import ask
from tfguard.terraform.stack import Stack
from tfguard.workdir.repository import base_folder, folders_below, relative, repository_root, unit_folder

_CONFIGURATION = (".tf", ".tf.json", ".tofu", ".tofu.json")
_VARIABLES = (".tfvars", ".tfvars.json")
_LOCAL_SOURCE = re.compile(r'\bsource"?\s*[=:]\s*"(\.\.?(?:/[^"]*)?)"')
_UNIT_SOURCE = re.compile(r'(?m)\bsource\s*=\s*"(.*)"')
_ASSIGNED = re.compile(r'(?m)^[ \t]{0,4}"?([\w-]+)"?\s*[=:]')
_DECLARED = re.compile(r'(?m)^\s*variable\s+"?([\w-]+)')
_BACKEND = re.compile(r'(?m)^\s*(backend\s+"|cloud\s*\{)')
_BACKEND_FILE = re.compile(r"\.tfbackend$|backend.*\.(hcl|conf|config|tfvars)$")
_NEVER_APPLIED = {"example", "examples", "test", "tests"}


class OtherStacks:
    """Names those who would get an edit too, and whose plans tfguard cannot see. `may_ask` lets it list workspaces."""

    def __init__(self, stack: Stack, *, may_ask: bool) -> None:
        self._stack = stack
        self._may_ask = may_ask
        self._own = unit_folder(stack.directory).resolve()
        self._found: dict[Path, tuple[str, ...]] = {}
        self._trees: dict[Path, _Tree] = {}

    def reading(self, file: Path) -> tuple[str, ...]:
        """`file` is where the user edits it, with every link followed."""
        if file not in self._found:
            top = repository_root(self._own) or self._own
            top = Path(os.path.commonpath([top, file.parent]))
            if top not in self._trees:
                self._trees[top] = _Tree(top)
            base = base_folder(self._own)
            folders = self._trees[top].stacks_reading(file) | self._given_the_same_file(self._trees[top], file)
            stacks = sorted(relative(folder, base) for folder in folders - {self._own})
            variants = [] if self._is_own_variable_file(file) else self._other_runs
            self._found[file] = (*stacks, *variants)
        return self._found[file]

    def _given_the_same_file(self, tree: "_Tree", file: Path) -> set[Path]:
        """A variable file outside the stack's folder may be given to any stack that declares one of its variables."""
        if not file.name.endswith(_VARIABLES) or file.is_relative_to(self._own):
            return set()
        stacks = tree.stacks_declaring(set(_ASSIGNED.findall(_text(file))))
        # Beside `prod.tfvars`, `dev.tfvars` is for `dev/app` and `dev/network`, and not for `prod/app`.
        own_words = tree.words(file) & tree.words(self._own)
        telling = {word for other in self._alternatives(file) for word in own_words - tree.words(other)}
        return {stack for stack in stacks if telling <= tree.words(stack)}

    def _is_own_variable_file(self, file: Path) -> bool:
        """Other workspaces are taken to read it too, unless it is named after this one or they have files like it."""
        given = [path.resolve() for path in self._stack.var_files]
        if file not in given:
            return False
        named = any(self._stack.workspace in re.split(r"[._-]", part) for part in file.parts[-2:])
        return named or (file == given[-1] and any(self._alternatives(file)))

    @cached_property
    def _other_runs(self) -> list[str]:
        """Of this same folder, each on a state of its own."""
        return [*self._workspaces, *self._other_variable_files] or self._other_states()

    def _other_states(self) -> list[str]:
        """Chosen with `-state`, or with a file for `init -backend-config`."""
        if name := parse_flags(self._stack.flags).last("state"):
            own = self._stack.directory / name
            return [f"runs with {file.name}" for file in sorted(own.parent.glob("*.tfstate")) if file != own]
        names = sorted(relative(file, self._own) for file in self._nearby_files())
        backends = [name for name in names if _BACKEND_FILE.search(name)]
        return [f"runs with another of {' and '.join(backends)}"] if len(backends) > 1 else []

    def _nearby_files(self) -> list[Path]:
        return [*self._own.glob("*"), *self._own.glob("[!.]*/*")]

    @cached_property
    def _other_variable_files(self) -> list[str]:
        files = dict.fromkeys(other for file in self._stack.var_files for other in self._alternatives(file.resolve()))
        if not self._stack.var_files:
            files = dict.fromkeys(filter(self._needs_a_flag, self._nearby_files()))
        return [f"runs with {relative(file, self._own)}" for file in files]

    def _alternatives(self, file: Path) -> Iterator[Path]:
        """Files beside it, or under its name in a folder beside its own, that set some of the same variables."""
        loaded = {path.resolve() for path in self._stack.var_files}
        beside = [file.parent / name for name in Reader().names(file.parent) if name.endswith(_VARIABLES)]
        if file.parent != self._own:
            beside += [file.parent.parent / name / file.name for name in Reader().names(file.parent.parent)]
        names = set(_ASSIGNED.findall(_text(file)))
        for other in beside:
            if other not in loaded and self._needs_a_flag(other) and names & set(_ASSIGNED.findall(_text(other))):
                yield other

    def _needs_a_flag(self, file: Path) -> bool:
        """Whether it is a variable file that a run of this stack reads only when told to."""
        if not file.name.endswith(_VARIABLES) or re.search(
            "example|sample|template|tests/|backend", relative(file, self._own)
        ):
            return False
        if file.parent == self._own:
            return not re.search(r"^terraform\.tfvars|\.auto\.tfvars", file.name)
        return not any(name.endswith(_CONFIGURATION) for name in Reader().names(file.parent))

    @cached_property
    def _workspaces(self) -> list[str]:
        own, directory = self._stack.workspace or "default", self._stack.directory
        backend = backend_in(self._stack.data_dir)
        if backend.type == "local" and not any((backend.config or {}).values()):
            folder = directory / "terraform.tfstate.d"
            homes = {"default": directory} | {name: folder / name for name in Reader().names(folder)}
            names = [name for name, home in homes.items() if '"instances"' in _text(home / "terraform.tfstate")]
        elif self._may_ask and (listed := ask(directory, ["workspace", "list", "-no-color"])).returncode == 0:
            names = re.findall(r"(?m)^[* ] (\S+)\s*$", listed.stdout.decode(errors="replace"))
        else:
            names = ["default"]
        return [f"workspace {name}" for name in names if name != own]


class _Tree:
    """The module calls and links below one folder."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self._callers: dict[Path, set[Path]] = defaultdict(set)
        """By the folder that is called or linked, or the file that is linked."""
        self._configured: dict[Path, set[str]] = {}
        """Each folder that holds configuration, with the variables that it declares."""
        self._with_backend: set[Path] = set()
        self._units: dict[Path, str] = {}
        self._included: dict[str, list[str]] = defaultdict(list)
        for folder in folders_below(top):
            for name in Reader().names(folder):
                self._read(folder / name)

    def stacks_reading(self, file: Path) -> set[Path]:
        reached, todo = set[Path](), [file.parent, *self._callers[file]]
        while todo:
            if (folder := todo.pop()) not in reached:
                reached.add(folder)
                todo += [*self._callers[folder], *self._units_using(folder)]
        stacks = {folder for folder in reached if not self._callers[folder] and not self._units_using(folder)}
        if file.parent not in self._with_backend and not _was_initialised(file.parent):
            stacks.discard(file.parent)  # It only holds files for others to link.
        if file.name.endswith(_VARIABLES) and file.parent not in self._configured:
            below = self._configured.keys() | self._units.keys()
            stacks |= {it for it in below if it.is_relative_to(file.parent) and not self._callers[it]}
        return {it for it in stacks if _NEVER_APPLIED.isdisjoint(Path(relative(it, file.parent)).parts[:1])}

    def stacks_declaring(self, variables: set[str]) -> set[Path]:
        folders = {folder for folder, declared in self._configured.items() if declared & variables}
        roots = {folder for folder in folders if not self._callers[folder] and folder.is_relative_to(self._top)}
        return {it for it in roots if {"modules", "example", "examples"}.isdisjoint(it.relative_to(self._top).parts)}

    def words(self, path: Path) -> set[str]:
        return set(re.findall(r"[^\W_]+", relative(path, self._top)))

    def _read(self, file: Path) -> None:
        folder = file.parent.resolve()
        if file.name.endswith(_CONFIGURATION + _VARIABLES) and file.is_symlink():
            self._callers[file.resolve()].add(folder)
        if file.name.endswith(_CONFIGURATION):
            text = _text(file)
            self._configured.setdefault(folder, set()).update(_DECLARED.findall(text))
            if _BACKEND.search(text):
                self._with_backend.add(folder)
            for source in _LOCAL_SOURCE.findall(text):
                self._callers[(folder / source).resolve()].add(folder)
        elif file.name == "terragrunt.hcl":
            self._units[folder] = _text(file)
        elif file.suffix == ".hcl":
            self._included[file.name] += _UNIT_SOURCE.findall(_text(file))

    def _units_using(self, module: Path) -> set[Path]:
        return {unit for unit, source in self._unit_sources if unit != module and _names_folder(source, unit, module)}

    @cached_property
    def _unit_sources(self) -> list[tuple[Path, str]]:
        found = []
        for unit, text in self._units.items():
            included = (source for name in re.findall(r"[\w.-]+\.hcl", text) for source in self._included.get(name, ()))
            found += [(unit, source) for source in _UNIT_SOURCE.findall(text) or included]
        return found


def _names_folder(source: str, unit: Path, module: Path) -> bool:
    """A source that is built from functions is matched by the part that is written out."""
    source = re.sub(r"^\$\{get_(original_)?terragrunt_dir\(\)\}", ".", source)
    if "?ref=" in source or "://" in source or source.startswith("git@"):
        return False
    if "${" not in source:
        return Path(os.path.normpath(unit / source)) == module
    tail = tuple(part for part in source.rpartition("}")[2].split("/") if part not in ("", ".", ".."))
    return module.parts[-len(tail) :] == tail if tail else module.name == unit.name


def _was_initialised(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in (".terraform.lock.hcl", "terraform.tfstate", "terragrunt.hcl"))


def _text(file: Path) -> str:
    return (Reader().read(file) or b"").decode("utf-8-sig", errors="replace")

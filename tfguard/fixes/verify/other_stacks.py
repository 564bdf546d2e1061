"""Who else reads a file: other stacks and Terragrunt units, and this stack's other workspaces and variable files."""

import glob
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tfguard.fixes.verify.other_states import count_states, other_states
from tfguard.fixes.verify.tree import Tree, assigned_in, is_loaded_unasked, text_of
from tfguard.hcl.modules import Configuration
from tfguard.hcl.reader import Reader
from tfguard.plan.credentials import is_secret_name
from tfguard.terraform.backend import backend_in
from tfguard.terraform.flags import parse_flags
from tfguard.terraform.process import ask
from tfguard.terraform.stack import Stack
from tfguard.workdir.repository import (
    CONFIGURATION_SUFFIXES,
    VARIABLE_SUFFIXES,
    base_folder,
    relative,
    repository_root,
    unit_folder,
)


class OtherStacks:
    """Names those who would get an edit too, and whose plans tfguard cannot see. `may_ask` lets it list workspaces."""

    def __init__(self, stack: Stack, configuration: Configuration, *, may_ask: bool) -> None:
        self._stack = stack
        self._configuration = configuration
        self._may_ask = may_ask
        self._own = unit_folder(stack.directory).resolve()
        self._found: dict[Path, tuple[str, ...]] = {}
        self._trees: dict[Path, Tree] = {}

    def reading(self, file: Path) -> tuple[str, ...]:
        """`file` is where the user edits it, with every link followed."""
        if file not in self._found:
            tree, base = self._tree(file.parent), base_folder(self._own)
            folders = tree.stacks_reading(file) | self._given_the_same_file(tree, file)
            stacks = sorted(relative(folder, base) for folder in folders - {self._own})
            self._found[file] = (*stacks, *self._runs_reading(tree, file))
        return self._found[file]

    def is_outside(self, file: Path) -> bool:
        """Text outside the stack's folder may have readers that no search finds, as in other repositories."""
        return not file.is_relative_to(self._own)

    def _tree(self, folder: Path) -> Tree:
        """The smallest that holds both the repository and this folder."""
        top = Path(os.path.commonpath([repository_root(self._own) or self._own, folder]))
        if top not in self._trees:
            self._trees[top] = Tree(top)
        return self._trees[top]

    def _given_the_same_file(self, tree: Tree, file: Path) -> set[Path]:
        """A variable file outside the stack's folder may be given to any stack that declares one of its variables."""
        if not file.name.endswith(VARIABLE_SUFFIXES) or file.is_relative_to(self._own):
            return set()
        stacks = tree.stacks_declaring(assigned_in(file))
        # Beside `prod.tfvars`, `dev.tfvars` is for `dev/app` and `dev/network`, and not for `prod/app`.
        own_words = tree.words(file) & tree.words(self._own)
        telling = {word for other in self._alternatives(file) for word in own_words - tree.words(other)}
        return {stack for stack in stacks if telling <= tree.words(stack)}

    def _runs_reading(self, tree: Tree, file: Path) -> list[str]:
        """Any other run of this folder, but for a -var-file: there, those that have no file in its place."""
        given = [path.resolve() for path in self._stack.var_files]
        scripts = (
            tree.reaching(file, self._own)
            if file.name.endswith(VARIABLE_SUFFIXES) and file.is_relative_to(self._own)
            else []
        )
        if file in given:
            scripts += tree.scripts_layering(file, list(self._alternatives(file)))
        runs = [f"a run in {relative(script, base_folder(self._own))}" for script in dict.fromkeys(scripts)]
        if file not in given:
            return [*runs, *self.other_runs]
        alternatives = list(self._alternatives(file))
        their_words = {word for other in alternatives for word in tree.words(other) - tree.words(file)}
        runs += [f"workspace {name}" for name in self._workspaces if not _is_named_by(name, their_words)]
        # With env/prod.tfvars and region/eu.tfvars, a run with env/dev.tfvars reads the region's file too.
        for layer in (layer for layer in given if layer != file):
            for other in self._alternatives(layer):
                if their_words.isdisjoint(tree.words(other) - tree.words(layer)):
                    runs.append(f"runs with {relative(other, self._own)}")
        needed = self._required & assigned_in(file)
        runs += [f"runs with {relative(it, self._own)}" for it in alternatives if not needed <= assigned_in(it)]
        return runs if runs or self._has_a_state_each(1 + len(alternatives)) else self._other_states

    def _has_a_state_each(self, files: int) -> bool:
        """Whether this many variable files can be all that tells the stack's states apart."""
        states = count_states(self._nearby_files(), self._own)
        return files > 1 and (states <= files if states > 1 else not self._has_other_inputs)

    @cached_property
    def _has_other_inputs(self) -> bool:
        """A `-var` or the environment may name a region or a tenant. A credential names neither."""
        names = {value.partition("=")[0] for value in parse_flags(self._stack.flags).values("var")}
        names |= {name.removeprefix("TF_VAR_") for name in os.environ if name.startswith("TF_VAR_")}
        return any(self._configuration.block((), "variable", name) and not is_secret_name(name) for name in names)

    @cached_property
    def _required(self) -> set[str]:
        """The variables with no default. A file that lacks one is laid over another, and does not take its place."""
        root = self._configuration.module(())
        declared = (block for block in root.blocks if block.type == "variable") if root else ()
        return {
            block.labels[0] for block in declared if not block.expr("default") and not is_secret_name(block.labels[0])
        }

    @cached_property
    def other_runs(self) -> list[str]:
        """Of this same folder, each on a state of its own."""
        workspaces = (f"workspace {name}" for name in self._workspaces)
        return [*workspaces, *self._other_variable_files] or self._other_states

    @cached_property
    def _other_states(self) -> list[str]:
        return other_states(self._stack, self._configuration, self._tree(self._own), self._nearby_files(), self._own)

    def _nearby_files(self) -> list[Path]:
        """In the stack's folder and in its subfolders, such as env/prod, but not in those of other configurations."""
        folders = [*self._own.glob("[!.]*/"), *self._own.glob("[!.]*/[!.]*/")]
        listings = {folder: Reader().names(folder) for folder in folders}
        plain = (
            folder for folder, names in listings.items() if not any(it.endswith(CONFIGURATION_SUFFIXES) for it in names)
        )
        return [*self._own.glob("*"), *(folder / name for folder in plain for name in listings[folder])]

    @cached_property
    def _other_variable_files(self) -> list[str]:
        files = dict.fromkeys(other for file in self._stack.var_files for other in self._alternatives(file.resolve()))
        if not self._stack.var_files:
            files = dict.fromkeys(filter(self._needs_a_flag, self._nearby_files()))
        return [f"runs with {relative(file, self._own)}" for file in files]

    def _alternatives(self, file: Path) -> Iterator[Path]:
        """Files beside it, or under its name in a parallel folder, that set some of the same variables."""
        loaded = {path.resolve() for path in self._stack.var_files}
        beside = [file.parent / name for name in Reader().names(file.parent) if name.endswith(VARIABLE_SUFFIXES)]
        if file.parent != self._own:
            beside += self._namesakes(file)
        names = assigned_in(file)
        for other in beside:
            if other not in loaded and self._needs_a_flag(other) and names & assigned_in(other):
                yield other

    def _namesakes(self, file: Path) -> Iterator[Path]:
        """For `config/dev/eu/app.tfvars`, such as `config/dev/us/app.tfvars` and `config/prod/eu/app.tfvars`."""
        for depth, folder in enumerate(file.parents[1:], 1):
            yield from sorted(folder.glob("[!.]*/" * depth + glob.escape(file.name)))
            if self._own.is_relative_to(folder) or not folder.is_relative_to(base_folder(self._own)):
                return

    def _needs_a_flag(self, file: Path) -> bool:
        """Whether it is a variable file that a run of this stack reads only when told to."""
        if not file.name.endswith(VARIABLE_SUFFIXES) or re.search(
            "example|sample|template|tests/|backend", relative(file, self._own)
        ):
            return False
        if file.parent == self._own:
            return not is_loaded_unasked(file)
        return not any(name.endswith(CONFIGURATION_SUFFIXES) for name in Reader().names(file.parent))

    @cached_property
    def _workspaces(self) -> list[str]:
        own, directory = self._stack.workspace or "default", self._stack.directory
        backend = backend_in(self._stack.data_dir)
        if backend.type == "local" and not any((backend.config or {}).values()):
            folder = directory / "terraform.tfstate.d"
            homes = {"default": directory} | {name: folder / name for name in Reader().names(folder)}
            names = [name for name, home in homes.items() if '"instances"' in text_of(home / "terraform.tfstate")]
        elif self._may_ask and (listed := ask(directory, ["workspace", "list", "-no-color"])).returncode == 0:
            names = re.findall(r"(?m)^[* ] (\S+)\s*$", listed.stdout.decode(errors="replace"))
        else:
            names = ["default"]
        return [name for name in names if name != own]


def _is_named_by(workspace: str, words: set[str]) -> bool:
    """`prod` names the workspaces `prod-eu` and `production`."""
    return any(part.startswith(word) for part in re.findall(r"[^\W_]+", workspace) for word in words)

"""What a base revision adds to a stack's settings: its protections, and what the working tree loosens."""

import re
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.settings.base_moves import CommittedModules, deleted_moves
from tfguard.settings.loosened import loosened
from tfguard.settings.model import FILE_NAME, Protect, Scope, Settings
from tfguard.settings.places import searched_folders
from tfguard.settings.repository_layout import Layout, committed_layout, committed_paths, former_folders, working_layout
from tfguard.settings.select import may_be_any_stack
from tfguard.workdir.git import Git, GitError
from tfguard.workdir.repository import repository_roots, terragrunt_source


class Base(Struct, frozen=True):
    """The base revision of one repository, held against its working tree."""

    layout: Layout
    modules: CommittedModules
    formerly: dict[Path, list[Path]]
    """For each stack that the base does not have, the folders that it may have been renamed from."""
    loosened: tuple[str, ...]


def with_base(settings: Settings, scope: Scope, name: str) -> Settings:
    bases = _bases(scope, name)
    name = name[:12] if re.fullmatch(r"[0-9a-f]{40,64}", name) else name
    kept = {(protect.address, protect.file) for protect in settings.protects}
    held = [protect for base in bases for protect in _protections(base, scope, name)]
    lifted = [protect for protect in dict.fromkeys(held) if (protect.address, protect.file) not in kept]
    sentences = tuple(sentence for base in bases for sentence in base.loosened)
    moves = tuple(move for base in bases for move in _moves(base, scope, name)) if held else ()
    return replace(settings, protects=(*settings.protects, *lifted), loosened=sentences, base_moves=moves)


def _bases(scope: Scope, name: str) -> list[Base]:
    """A stack in a submodule lies in several repositories, and the name need not be known in each."""
    roots = dict.fromkeys(root.resolve() for route in scope.routes for root in repository_roots(route))
    if not roots:
        raise TfguardError(f"the base {name} cannot be read: {scope.unit} is not in a git repository")
    bases, errors = [], []
    for root in roots:
        try:
            commit = Git(root).commit(name)
        except GitError as error:
            errors.append(error)
            continue
        try:
            bases.append(read_base(root, commit))
        except GitError as error:
            raise TfguardError(f"the base {name} cannot be read: {error}") from None
    if not bases:
        raise TfguardError(
            f"the base {name} cannot be read: git finds no such commit in this clone ({errors[0]}). Fetch it first: "
            "the shallow clone of a CI job often lacks it, or knows a branch only as origin/BRANCH."
        )
    return bases


@cache
def read_base(root: Path, commit: str) -> Base:
    """Read once for all the plans of a run."""
    git, working = Git(root), working_layout(root)
    left_out = _not_checked_out(git)
    layout = committed_layout(git, commit, left_out)
    # What the base has changed since the branch left it is not this change's doing.
    fork = _fork_point(git, commit)
    modules = CommittedModules(git, commit, layout)
    start = modules if fork == commit else CommittedModules(git, fork, committed_layout(git, fork, left_out))
    sentences = (*deleted_moves(start, working), *loosened(start.layout, working))
    return Base(layout, modules, former_folders(layout, working), sentences)


def _protections(base: Base, scope: Scope, name: str) -> list[Protect]:
    searched = searched_folders(scope.routes)
    found = []
    for stack in (*scope.routes, *base.formerly.get(scope.unit, ())):
        for folder in (stack, *stack.parents):
            if folder in base.layout.faults:
                raise TfguardError(f"the base {name} cannot be read: in it, {base.layout.faults[folder]}")
        for block in base.layout.above(stack):
            if block.kind != "protect" or not block.reaches_workspace(scope.workspace):
                continue
            if block.reaches_stack([stack], base.layout.root) or may_be_any_stack(scope, block.file):
                file = block.file if block.file.parent in searched else scope.unit / FILE_NAME
                reason = f"{block.values['reason']} (protected in {name})"
                found.append(Protect(block.label, reason, file, block.line, base=name))
    return found


def _moves(base: Base, scope: Scope, name: str) -> list[tuple[tuple[str, ...], str, str]]:
    """Deleting a `moved` block along with its object must not shake off the protection of the old address."""
    roots = [scope.unit]
    if scope.directory != scope.unit and (source := terragrunt_source(scope.directory)):
        roots.append(source)
    roots += [old for root in roots for old in base.formerly.get(root, ())]
    try:
        return [move for root in roots for move in base.modules.moves_below(root)]
    except GitError as error:
        raise TfguardError(f"the base {name} cannot be read: {error}") from None


def _fork_point(git: Git, commit: str) -> str:
    """The commit itself where the clone is too shallow to tell."""
    try:
        lines = git.run("rev-parse", f"{commit}...HEAD").decode().split()
    except GitError:
        return commit
    return next((line[1:] for line in lines if line.startswith("^")), commit)


def _not_checked_out(git: Git) -> set[Path]:
    """The folders that a sparse checkout leaves out, which must not pass for deleted."""
    patterns = git.run("rev-parse", "--git-path", "info/sparse-checkout").decode().strip()
    if not (git.root / patterns).exists():
        return set()
    folders = {(git.root / path).parent for path in committed_paths(git, "HEAD")}
    return {folder for folder in folders if not folder.is_dir()}

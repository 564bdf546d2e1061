"""Which stack a saved plan is from, when the user has not said."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from tfguard.errors import TfguardError
from tfguard.gate.protections import Protections
from tfguard.hcl.modules import Configuration
from tfguard.hcl.plan_summary import Identity, summarise
from tfguard.plan.model import NULL, Plan, Snapshot
from tfguard.plan.quoting import quote
from tfguard.settings.load import load_settings
from tfguard.settings.model import Settings
from tfguard.settings.places import has_settings, holds_configuration
from tfguard.workdir.repository import UNIT_FILE, data_folder, folders_below, relative, shared_ending, terragrunt_copy

_DECLARING = ("resource", "module", "variable")

Declared = frozenset[Identity]


def likely_folders(plan: str) -> tuple[Path, Path | None]:
    """A plan is from the stack that it lies in, or was made here and saved there: its path cannot show which."""
    here, beside = Path.cwd(), Path(plan).parent.resolve()
    around = [beside, *(folder for folder in beside.parents if not here.is_relative_to(folder))]
    home = next(filter(_is_stack, around), here)
    if home == here or not holds_configuration(here):
        return home, None
    if here.is_relative_to(home):  # As after `plan -out=../tfplan`.
        return here, home if holds_configuration(home) else None
    return home, here


class Stacks:
    """The stacks of one repository, among which a plan that lies elsewhere is looked for. Read only when asked."""

    def __init__(self, top: Path) -> None:
        self._top = top

    def candidates_for_json(self, plan: Plan, file: Path, likely: Path) -> list[Path]:
        """Those that declare what the plan does; and of them, those that its path names, as under --json-out-dir."""
        declared = _declared_by(plan)
        plain = self._plain if declared is None else self._by_declarations[declared]
        if by_path := _nearest_by_path([*self._units, *plain], file):
            return by_path
        if not plain and holds_configuration(likely) and not _is_unit(likely):
            return [likely, *self._units]  # Its sources may have been edited since the plan was made.
        return [*self._units, *plain]

    def candidates_for_file(self, snapshot: Snapshot) -> list[Path]:
        return [folder for folder in self._plain if has_sources(folder, snapshot)]

    def require_no_doubt(self, plan: Plan, name: str, candidates: list[Path], assumed: Settings) -> None:
        """A plan whose stack is not known is judged only if no stack that it may be from protects what it removes."""
        scope = assumed.scope
        assert scope
        removed = [change for change in plan.changes if not change.keeps_object]
        held = {(protect.file, protect.address) for protect in assumed.protects}
        for folder in candidates or self._all:
            settings = load_settings(folder, scope.workspace, scope.base)
            protections = Protections(settings, plan, _configuration(folder))
            for protect in (protect for change in removed for protect in protections.of_change(change)):
                if (protect.file, protect.address) not in held:
                    raise TfguardError(
                        f"{name} cannot be judged: nothing shows which stack it is from, and it removes what protect "
                        f"{quote(protect.address)} guards in {relative(folder, self._top)} ({protect.reason}). "
                        "Name the stack's folder with --dir."
                    )

    @cached_property
    def _all(self) -> list[Path]:
        return sorted(filter(_is_stack, (folder for folder in folders_below(self._top) if not folder.is_symlink())))

    @cached_property
    def _units(self) -> list[Path]:
        """Terragrunt's, whose configuration lies elsewhere."""
        return [folder for folder in self._all if _is_unit(folder)]

    @cached_property
    def _plain(self) -> list[Path]:
        return [folder for folder in self._all if holds_configuration(folder) and not _is_unit(folder)]

    @cached_property
    def _by_declarations(self) -> defaultdict[Declared, list[Path]]:
        found = defaultdict(list)
        for folder in self._plain:
            found[_declared_in(folder)].append(folder)
        return found


def is_from(plan: Plan, folder: Path) -> bool:
    """Whether the folder is a stack, and nothing in the plan's JSON speaks against it."""
    if not holds_configuration(folder):
        return False
    if terragrunt_copy(folder):
        return True
    if _is_unit(folder):  # The root of many units often has a terragrunt.hcl too.
        return not any(_is_unit(below) for below in folders_below(folder) if below != folder)
    return _declared_by(plan) in (None, _declared_in(folder))


def has_sources(folder: Path, snapshot: Snapshot) -> bool:
    """Whether the folder has the very files of the root module that the plan file holds."""
    sources = snapshot.sources.get("", {})
    files = ((folder / name, data) for name, data in sources.items())
    return bool(sources) and all(os.path.isfile(file) and file.read_bytes() == data for file, data in files)


def _nearest_by_path(folders: list[Path], file: Path) -> list[Path]:
    """Those whose paths end as that of the plan's folder does, for the most names."""
    shared = {folder: shared_ending(file.absolute().parent, folder) for folder in folders}
    best = max(shared.values(), default=0)
    nearest = [folder for folder in folders if best and shared[folder] == best]
    # Terragrunt names the folders from the one that it was started in.
    return [folder for folder in nearest if folder.parents[best - 1 : best] == (Path.cwd(),)] or nearest


def _declared_by(plan: Plan) -> Declared | None:
    if plan.document.configuration == NULL:
        return None
    variables = (("variable", name) for name in plan.configuration.get("variables") or ())
    return _declaring([*summarise(plan.configuration), *variables])


def _declared_in(folder: Path) -> Declared:
    module = _configuration(folder).module(())
    return _declaring(module.named if module else ())


def _declaring(identities: Iterable[Identity]) -> Declared:
    return frozenset(identity for identity in identities if identity[0] in _DECLARING)


def _configuration(folder: Path) -> Configuration:
    """OpenTofu's choice of files is Terraform's wherever there is no .tofu file."""
    return Configuration(None, folder, data_folder(folder), "tofu")


def _is_stack(folder: Path) -> bool:
    return has_settings(folder) or holds_configuration(folder)


def _is_unit(folder: Path) -> bool:
    return os.path.exists(folder / UNIT_FILE)

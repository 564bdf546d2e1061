"""Finds the policies: built in, installed, and in TFGUARD_POLICY_DIR. Never in the repository being checked."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from tfguard.errors import TfguardError
from tfguard.judge.causes.own_causes import OWN_CAUSES
from tfguard.policy import Policy


def load_policies() -> list[Policy]:
    """The user's come first, so that their normalisations are tried first."""
    return list(_load(os.environ.get("TFGUARD_POLICY_DIR", "")))


def described_causes() -> list[Policy]:
    """Every name that a finding's cause can carry."""
    own = [Policy(name, text, lambda difference: None, builtin=True) for name, text in OWN_CAUSES.items()]
    return sorted([*load_policies(), *own], key=lambda policy: policy.name)


def policy_of(module: ModuleType, builtin: bool = False) -> Policy:
    name = module.__name__.rpartition(".")[2].replace("_", "-")
    if not callable(getattr(module, "explain", None)):
        raise TfguardError(f"the policy {name} ({module.__file__}) has no function explain(difference)")
    examples, look_alikes = (tuple(getattr(module, key, ())) for key in ("EXAMPLES", "LOOK_ALIKES"))
    return Policy(name, (module.__doc__ or "").strip(), module.explain, examples, look_alikes, builtin)


@cache
def _load(folders: str) -> tuple[Policy, ...]:
    own = [*_in_folders(folders), *_installed()]
    package = importlib.import_module("tfguard_policies")
    builtin = _modules(package.__name__, Path(package.__path__[0]))
    return (*own, *(policy_of(importlib.import_module(name), builtin=True) for name in builtin))


def _modules(package: str, folder: Path) -> list[str]:
    return [f"{package}.{file.stem}" for file in sorted(folder.glob("[!_.]*.py"))]


def _in_folders(folders: str) -> Iterator[Policy]:
    for folder in (Path(text).resolve() for text in folders.split(os.pathsep) if text):
        if not folder.is_dir():
            raise TfguardError(f"TFGUARD_POLICY_DIR names {folder}, which is not a folder")
        # A package of its own lets the modules share `_tables.py` by relative import, and keeps them off sys.path.
        package = f"tfguard_user_policies_{os.fsencode(folder).hex()}"
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = importlib.util.module_from_spec(spec)
        for name in _modules(package, folder):
            yield _import(partial(importlib.import_module, name), f"{folder / name.rpartition('.')[2]}.py")


def _installed() -> Iterator[Policy]:
    from importlib.metadata import entry_points

    for entry in sorted(entry_points(group="tfguard.policies"), key=lambda entry: entry.name):
        yield _import(entry.load, entry.value)


def _import(load: Callable[[], ModuleType], where: str) -> Policy:
    try:
        module = load()
    except (Exception, SystemExit) as error:
        raise TfguardError(f"the policy {where} cannot be loaded: {type(error).__name__}: {error}") from None
    return policy_of(module)

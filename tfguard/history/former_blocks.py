"""The resource blocks that the sources no longer have, as the last revision with them had them."""

import glob
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice

from tfguard.hcl.modules import Configuration, calls_of
from tfguard.hcl.syntax import Block
from tfguard.history.commits import commits_touching
from tfguard.history.past import home_folder
from tfguard.history.revisions import PastConfiguration, Revision, Store
from tfguard.plan.address import Address
from tfguard.workdir.git import Git, GitError
from tfguard.workdir.repository import repository_root

_MOST_REVISIONS = 30
_MOST_PARSED_BYTES = 400_000


def former_blocks(today: Configuration, program: str, addresses: Iterable[Address]) -> dict[Address, Block]:
    """By address without keys. With no repository, or a git that fails, there are none."""
    missing = {address.block for address in addresses}
    found: dict[Address, Block] = {}
    if not missing or not (root := repository_root(today.directory)):
        return found
    git, directory = Git(root), home_folder(today)
    with suppress(GitError):
        head = git.commit("HEAD")
        with closing(Store(git, head)) as store:
            for commit in islice(_revisions(git, head, _patterns(store, today, missing)), _MOST_REVISIONS):
                past = PastConfiguration(today, program, Revision(store, commit), directory, ())
                found |= {address: block for address in missing - found.keys() if (block := past.declaration(address))}
                if len(found) == len(missing) or store.parsed_bytes > _MOST_PARSED_BYTES:
                    break
    return found


def _revisions(git: Git, head: str, patterns: list[str]) -> Iterator[str]:
    """Newest first: the last commit, then the one before each that may have taken a block out."""
    yield head
    for commit in commits_touching(git, head, (), patterns) if patterns else ():
        yield from commit.parents


def _patterns(store: Store, today: Configuration, addresses: set[Address]) -> list[str]:
    """The files of each module on the way to the blocks."""
    ways = {calls_of(address.module) for address in addresses}
    modules = (today.module(calls[: depth + 1]) for calls in ways for depth in range(len(calls)))
    folders = {home_folder(today), *(module.folder for module in modules if module)}
    names = (name for folder in folders if (name := store.name_of(folder)) is not None)
    return sorted(f"{glob.escape(name)}/{files}".removeprefix("/") for name in names for files in ("*.tf*", "*.tofu*"))

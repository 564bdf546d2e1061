"""The commits that touched some files, and the files that a commit renamed."""

import os
from collections.abc import Iterable

from msgspec import Struct

from tfguard.workdir.git import Git

MOST_COMMITS = 1000


class Commit(Struct, frozen=True):
    id: str
    parents: tuple[str, ...]
    subject: str
    touched: frozenset[str] = frozenset()
    """Of the files that were asked about, those that differ from a parent's."""


def commits_touching(git: Git, start: str, paths: Iterable[str], patterns: Iterable[str] = ()) -> list[Commit]:
    """From `start` back, each before its parents, and at most MOST_COMMITS."""
    wanted = [*(f":(literal){path}" for path in sorted(paths)), *(f":(glob){pattern}" for pattern in patterns)]
    options = ("--topo-order", f"--max-count={MOST_COMMITS}", "--encoding=UTF-8", "--format=%x00%H %P%x00%s")
    fields = git.run("rev-list", *options, start, "--", *wanted).decode(errors="replace").split("\0")[1:]
    lines = fields[::2]
    touched = _touched(git, lines, wanted)
    commits = []
    for line, subject in zip(lines, fields[1::2], strict=True):
        own, *parents = line.split()
        commits.append(Commit(own, tuple(parents), subject.partition("\n")[0], frozenset(touched.get(own, ()))))
    return commits


def renames(git: Git, parent: str, commit: str) -> dict[str, str]:
    """The old path of each file that the commit renamed, by its new path."""
    output = git.run("diff-tree", "-r", "-z", "-M30%", "-l300", "--diff-filter=R", "--name-status", parent, commit)
    fields = os.fsdecode(output).split("\0")
    return dict(zip(fields[2::3], fields[1::3], strict=False))


def _touched(git: Git, lines: list[str], wanted: list[str]) -> dict[str, set[str]]:
    ids = {line.split()[0] for line in lines}
    request = "".join(f"{commit}\n" for commit in sorted(ids)).encode()
    options = ("--stdin", "-r", "-m", "-z", "--root", "--no-renames", "--name-only")
    touched: dict[str, set[str]] = {}
    files: set[str] = set()
    for field in os.fsdecode(git.run("diff-tree", *options, "--", *wanted, stdin=request)).split("\0"):
        if field in ids:
            files = touched.setdefault(field, set())
        elif field:
            files.add(field)
    return touched

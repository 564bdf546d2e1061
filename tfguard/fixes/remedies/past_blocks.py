"""Finds a block that was deleted, in the repository's history."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from tfguard.hcl.native import parse_native
from tfguard.hcl.syntax import File
from tfguard.workdir.git import Git, GitError, Objects
from tfguard.workdir.repository import relative, repository_root

_MOST_COMMITS = 20


class PastBlocks:
    """The text that each block of one folder last had. With no history there is none."""

    def __init__(self, folder: Path) -> None:
        self._texts: dict[tuple[str, ...], tuple[str, str]] = {}
        root = repository_root(folder)
        if root is None:
            return
        with suppress(GitError):
            for file in _past_files(Git(root), relative(folder, root)):
                self._take(file)

    def find(self, *identity: str) -> tuple[str, str] | None:
        """The name of its file, and its text."""
        return self._texts.get(identity)

    def _take(self, file: File) -> None:
        if body := parse_native(file):
            for block in body.blocks:
                if block.span:
                    self._texts.setdefault((block.type, *block.labels), (file.path.name, block.span.text))


def _past_files(git: Git, folder: str) -> Iterator[File]:
    """Each version once, the newest first."""
    path = "." if folder == "." else f":(literal){folder}/"
    commits = git.run("rev-list", f"--max-count={_MOST_COMMITS}", "HEAD", "--", path).decode().split()
    names: dict[str, str] = {}
    for commit in commits:
        for entry in git.run("ls-tree", "-z", commit, "--", path).decode(errors="replace").split("\0"):
            about, _, name = entry.partition("\t")
            if name.endswith((".tf", ".tofu")) and "override" not in name:
                names.setdefault(about.split()[-1], name)
    with closing(Objects(git)) as objects:
        for blob, name in names.items():
            yield File(Path(name), objects.read(blob, "blob") or b"", None)

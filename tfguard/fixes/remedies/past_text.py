"""The text that blocks and arguments had in earlier commits."""

import glob
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from tfguard.fixes.remedies.written_arguments import Identity, WrittenArgument, identities
from tfguard.hcl.modules import is_override
from tfguard.hcl.syntax import Body, Expr, File, Span
from tfguard.history.commits import commits_touching
from tfguard.history.revisions import Revision, Store
from tfguard.workdir.git import Git, GitError
from tfguard.workdir.repository import repository_root

_MOST_COMMITS = 20
_MOST_VERSIONS = 3
_SUFFIXES = (".tf", ".tofu", ".tfvars")


class PastText:
    """Reads the history of each folder once. With no repository, or a git that fails, there is none."""

    def __init__(self) -> None:
        self._folders: dict[Path, _Folder] = {}

    def block(self, folder: Path, identity: Identity) -> Span | None:
        """As the repository last had it."""
        return self._folder(folder).blocks.get(identity)

    def versions(self, argument: WrittenArgument) -> list[Expr]:
        """The other expressions that it had, the newest first."""
        assert argument.file.home
        today = argument.expr.span.text if argument.expr and argument.expr.span else ""
        found = self._folder(argument.file.home.parent).arguments.get(argument.identity, {})
        return [expr for text, expr in found.items() if text.split() != today.split()][:_MOST_VERSIONS]

    def _folder(self, folder: Path) -> "_Folder":
        if folder not in self._folders:
            self._folders[folder] = _Folder(folder)
        return self._folders[folder]


class _Folder:
    """What the files of one folder held in its last commits."""

    def __init__(self, folder: Path) -> None:
        self.blocks: dict[Identity, Span] = {}
        self.arguments: dict[Identity, dict[str, Expr]] = defaultdict(dict)
        with suppress(GitError):
            for file, body in _past_files(folder):
                self._take(file, body)

    def _take(self, file: File, body: Body) -> None:
        for block in body.blocks:
            if block.span:
                self.blocks.setdefault((block.type, *block.labels), block.span)
        for identity, attribute in identities(file, body):
            if attribute.expr.span:
                self.arguments[identity].setdefault(attribute.expr.span.text, attribute.expr)


def _past_files(folder: Path) -> Iterator[tuple[File, Body]]:
    """Each version once, the newest first."""
    if not (root := repository_root(folder)):
        return
    git = Git(root)
    head = git.commit("HEAD")
    with closing(Store(git, head)) as store:
        prefix = glob.escape(store.name_of(folder) or "")
        patterns = [f"{prefix}/*{suffix}".removeprefix("/") for suffix in _SUFFIXES]
        for commit in commits_touching(git, head, (), patterns)[:_MOST_COMMITS]:
            revision = Revision(store, commit.id)
            for path in (folder / name for name in revision.names(folder) if name.endswith(_SUFFIXES)):
                file = File(path, revision.read(path) or b"", None)
                if (path, file.data) not in store.parsed and not is_override(file) and (body := revision.parse(file)):
                    yield file, body

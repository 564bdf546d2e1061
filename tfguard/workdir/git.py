"""The one way in which tfguard runs git: it only reads, never fetches, and runs nothing that a repository configures.

Only plumbing commands are used. Unlike `log`, `diff`, `show` and `status`, they start no pager, filter, external diff
or signature check, and no setting changes the form of their output.
"""

import os
import subprocess
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Literal

from tfguard.workdir.repository import relative, repository_root

Plumbing = Literal["cat-file", "check-ignore", "diff-tree", "ls-tree", "rev-list", "rev-parse"]

_SECONDS = 10
_ENVIRONMENT = {
    # A partial clone would fetch what it lacks. Releases that do not know the first setting obey the second.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}


class GitError(Exception):
    """git is missing, failed or took too long."""


class Git:
    """Reads one repository. Paths are relative to its root, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def run(self, command: Plumbing, *arguments: str, stdin: bytes = b"") -> bytes:
        with self.start(command, *arguments) as process:
            try:
                output, errors = process.communicate(stdin, timeout=_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                raise GitError(f"git {command} took more than {_SECONDS} seconds") from None
        if process.returncode:
            raise GitError(errors.decode(errors="replace").strip().partition("\n")[0] or f"git {command} failed")
        return output

    def start(self, command: Plumbing, *arguments: str, errors: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        # In a container the checkout often belongs to another user. git refuses that because of what it might run.
        settings = ["-c", "core.fsmonitor=false", "-c", f"safe.directory={self.root}"]
        # A hook's GIT_DIR and GIT_INDEX_FILE would point git at another repository.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        try:
            return subprocess.Popen(
                ["git", "--no-pager", *settings, command, *arguments],
                cwd=self.root,
                env=environment | _ENVIRONMENT,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except (OSError, ValueError) as error:
            raise GitError(f"git cannot be run: {error}") from None

    def commit(self, revision: str) -> str:
        """The full ID of the commit that a user's text names."""
        return self.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def read(self, commit: str, path: str) -> bytes | None:
        """A file as the commit has it, through links inside the repository. None if it has no such file."""
        return self.read_all(commit, [path])[0]

    def read_all(self, commit: str, paths: list[str]) -> list[bytes | None]:
        """Raises GitError for a file that the commit has and this clone lacks, which must not pass for no file."""
        with closing(Objects(self)) as objects:
            contents = [objects.read(f"{commit}:{path}", "blob") for path in paths]
        missing = [path for path, content in zip(paths, contents, strict=True) if content is None]
        if missing:
            listed = self.run("ls-tree", "-z", commit, "--", *(f":(literal){path}" for path in missing))
            if any(entry.startswith(b"100") for entry in listed.split(b"\0")):
                raise GitError(f"this partial clone lacks files of commit {commit[:7]}")
        return contents


class Objects:
    """Reads any number of files and folders through one process, which runs until it is closed."""

    def __init__(self, git: Git) -> None:
        form = "--batch=%(objecttype) %(objectsize)"
        self._process = git.start("cat-file", form, "--follow-symlinks", errors=subprocess.DEVNULL)

    def read(self, name: str, kind: Literal["blob", "tree"]) -> bytes | None:
        """By object ID, or as COMMIT:PATH. None if there is no such object of this kind."""
        requests, replies = self._process.stdin, self._process.stdout
        if not requests or not replies or "\n" in name:
            raise GitError("git cannot be asked for a name that holds a line break")
        try:
            requests.write(os.fsencode(name) + b"\n")
            requests.flush()
        except OSError:
            raise GitError("git cat-file failed") from None
        if not (header := replies.readline()):
            raise GitError("git cat-file failed")
        found, _, size = header.rstrip().rpartition(b" ")
        if not size.isdigit():
            return None
        content = replies.read(int(size) + 1)[:-1]
        return content if found == kind.encode() else None

    def close(self) -> None:
        self._process.communicate()


@cache
def is_committed(file: Path) -> bool:
    """False outside a repository, and True if git cannot tell."""
    root = repository_root(file.parent)
    try:
        return root is not None and Git(root).read("HEAD", relative(file, root)) is not None
    except GitError:
        return True


def is_left_out(file: Path) -> bool:
    """Whether it lies in a repository that does not have it, as a generated or an ignored file does."""
    return repository_root(file.parent) is not None and not is_committed(file)


@cache
def stays_out(file: Path) -> bool:
    """Whether no commit would take it: git ignores it, or it lies in no repository."""
    if not (root := repository_root(file.parent)):
        return True
    try:
        return bool(Git(root).run("check-ignore", "--", relative(file, root)))
    except GitError:  # Also how git says that it is not ignored.
        return False

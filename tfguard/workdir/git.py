"""The one way in which tfguard runs git: it only reads, never fetches, and runs nothing that a repository configures.

Only plumbing commands are used. Unlike `log`, `diff`, `show` and `status`, they start no pager, filter, external diff
or signature check, and no setting changes the form of their output.
"""

import os
import subprocess
from pathlib import Path
from typing import Literal

Plumbing = Literal["cat-file", "diff-tree", "ls-tree", "rev-list", "rev-parse"]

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
        # In a container the checkout often belongs to another user. git refuses that because of what it might run.
        settings = ["-c", "core.fsmonitor=false", "-c", f"safe.directory={self.root}"]
        # A hook's GIT_DIR and GIT_INDEX_FILE would point git at another repository.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        try:
            result = subprocess.run(
                ["git", "--no-pager", *settings, command, *arguments],
                cwd=self.root,
                env=environment | _ENVIRONMENT,
                input=stdin,
                capture_output=True,
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise GitError(f"git {command} took more than {_SECONDS} seconds") from None
        except (OSError, ValueError) as error:
            raise GitError(f"git cannot be run: {error}") from None
        if result.returncode:
            said = result.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(said or f"git {command} failed")
        return result.stdout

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
        contents = self.objects([f"{commit}:{path}" for path in paths])
        missing = [path for path, content in zip(paths, contents, strict=True) if content is None]
        if missing:
            listed = self.run("ls-tree", "-z", commit, "--", *(f":(literal){path}" for path in missing))
            if any(entry.startswith(b"100") for entry in listed.split(b"\0")):
                raise GitError(f"this partial clone lacks files of commit {commit[:7]}")
        return contents

    def objects(self, names: list[str]) -> list[bytes | None]:
        """The contents of files, by object ID or as COMMIT:PATH, from one process. None for what is no file."""
        if any("\n" in name for name in names):
            raise GitError("a file's name holds a line break")
        request = b"".join(os.fsencode(name) + b"\n" for name in names)
        output = self.run("cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks", stdin=request)
        contents: list[bytes | None] = []
        start = 0
        for _ in names:
            end = output.index(b"\n", start)
            kind, _, size = output[start:end].rpartition(b" ")
            start = end + 1
            if not size.isdigit():
                contents.append(None)
                continue
            contents.append(output[start : start + int(size)] if kind == b"blob" else None)
            start += int(size) + 1
        return contents

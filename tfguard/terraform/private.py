"""The folder for plans and logs, which hold secrets in clear."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tfguard.errors import TfguardError
from tfguard.terraform.signals import handling, interrupt


@contextmanager
def private_folder() -> Iterator[Path]:
    """Mode 0700, and removed however the run ends."""
    with handling(interrupt), ExitStack() as cleanup:
        try:
            temporary = tempfile.TemporaryDirectory(prefix="tfguard-", ignore_cleanup_errors=True)
        except OSError as error:
            raise TfguardError(f"cannot make a private folder: {error.strerror}. Set TMPDIR.") from None
        cleanup.enter_context(janitor(Path(temporary.name)))
        yield Path(cleanup.enter_context(temporary)).resolve()


def janitor(path: Path) -> subprocess.Popen[bytes]:
    """Removes the path when its input closes: at the end of a `with` block, and even if tfguard is killed outright."""
    return subprocess.Popen(
        ["/bin/sh", "-c", 'read line; command -p rm -rf -- "$0"', path],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

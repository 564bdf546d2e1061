"""Writes the user's files: all of them or none, and only over the bytes that were read."""

import os
import shutil
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tfguard.errors import TfguardError


def write_all(contents: Mapping[Path, bytes], expected: Mapping[Path, bytes | None]) -> None:
    """`expected` holds each file's present bytes, or None if it must not exist yet. Modes and symlinks are kept."""
    staged: dict[Path, Path] = {}
    with _uninterrupted():
        try:
            for path, data in contents.items():
                target = path.resolve()
                # Terraform skips hidden files, so even one that a SIGKILL leaves behind does no harm.
                staged[target] = target.with_name(f".{target.name}.tfguard-{os.getpid()}")
                _stage(staged[target], target, data)
            for path in contents:
                if (path.read_bytes() if path.exists() else None) != expected[path]:
                    raise TfguardError(f"{path} changed since it was read. Nothing was written; run the command again.")
            for target, temporary in staged.items():
                temporary.replace(target)
        except OSError as error:
            raise TfguardError(f"cannot write {path}: {error.strerror}. Nothing was written.") from None
        finally:
            for temporary in staged.values():
                temporary.unlink(missing_ok=True)


def _stage(temporary: Path, target: Path, data: bytes) -> None:
    with temporary.open("wb") as stream:
        if target.exists():
            shutil.copymode(target, temporary)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _uninterrupted() -> Iterator[None]:
    held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)

"""Writes the user's files: all of them or none, and only over the bytes that were read."""

import os
import shutil
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from tfguard.errors import TfguardError


def write_all(contents: Mapping[Path, bytes], expected: Mapping[Path, bytes | None]) -> None:
    """`expected` holds each file's present bytes, or None if it must not exist yet. Modes and symlinks are kept."""
    written: list[Path] = []
    with _uninterrupted():
        try:
            for path, data in contents.items():
                _stage(path, data)
            for path in contents:
                if (path.read_bytes() if path.exists() else None) != expected[path]:
                    raise TfguardError(f"{path} changed since it was read. Nothing was written; run the command again.")
            for path in contents:
                _staged(path).replace(path.resolve())
                written.append(path)
        except OSError as error:
            outcome = "Nothing was written."
            if stuck := [str(done) for done in written if not _put_back(done, expected[done])]:
                outcome = f"These were written and could not be put back: {', '.join(stuck)}. The others are unchanged."
            raise TfguardError(f"cannot write {path}: {error.strerror}. {outcome}") from None
        finally:
            for path in contents:
                with suppress(OSError):
                    _staged(path).unlink()


def _put_back(path: Path, former: bytes | None) -> bool:
    try:
        if former is None:
            path.resolve().unlink()
        else:
            _stage(path, former)
            _staged(path).replace(path.resolve())
    except OSError:
        return False
    return True


def _staged(path: Path) -> Path:
    """Terraform skips hidden files, so even one that a SIGKILL leaves behind does no harm."""
    target = path.resolve()
    return target.with_name(f".{target.name}.tfguard-{os.getpid()}")


def _stage(path: Path, data: bytes) -> None:
    with _staged(path).open("wb") as stream:
        if path.exists():
            shutil.copymode(path, _staged(path))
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

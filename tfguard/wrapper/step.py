"""One visible call of the binary. Its output goes straight on to the user, and its errors are noted on the way."""

import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from tfguard.terraform import process
from tfguard.terraform.core_log import CoreLog, core_log
from tfguard.terraform.diagnostics import Diagnostic, errors_in_text, read_event
from tfguard.wrapper.run import Run

Edit = Callable[[bytes], bytes]
"""Of one line of stdout."""

_KEPT_BYTES = 4 << 20
"""Errors come last, after what may be gigabytes of the user's log."""


class Step(Struct, frozen=True):
    """How one call of the binary ended."""

    status: int
    interrupted: bool
    errors: tuple[Diagnostic, ...]
    log: CoreLog | None
    seconds: float


def take_step(
    run: Run,
    arguments: Sequence[str],
    *,
    edit: Edit | None = None,
    watch: process.Sink | None = None,
    logged: bool = False,
    environment: Mapping[str, str] | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> Step:
    log = core_log(run.folder / f"{uuid.uuid4().hex}.log") if logged else None
    stdout, stderr, start = _Stdout(run, edit, watch), _Stderr(log), time.monotonic()
    ended = process.run(
        run.stack.directory,
        arguments,
        stdout=stdout.take if edit or watch or run.console.json else None,
        stderr=stderr.take,
        interactive=True,
        environment={**(log.environment if log else {}), **(environment or {})},
        meanwhile=meanwhile,
    )
    stdout.finish()
    errors = (*stdout.errors, *errors_in_text(bytes(stderr.tail))) if ended.status not in (0, 2) else ()
    return Step(ended.status, ended.signal is not None, errors, log, time.monotonic() - start)


class _Stdout:
    def __init__(self, run: Run, edit: Edit | None, watch: process.Sink | None) -> None:
        self.errors: list[Diagnostic] = []
        self._console = run.console
        self._edit = edit
        self._watch = watch
        self._unfinished = bytearray()

    def take(self, data: bytes) -> None:
        if self._watch:
            self._watch(data)
        if not (self._edit or self._console.json):
            process.write_through(1, data)  # A prompt ends with no newline, and must not be held back.
            return
        self._unfinished += data
        if b"\n" in data:
            *lines, self._unfinished = self._unfinished.split(b"\n")
            process.write_through(1, b"".join(self._line(bytes(line) + b"\n") for line in lines))

    def finish(self) -> None:
        process.write_through(1, bytes(self._unfinished))

    def _line(self, line: bytes) -> bytes:
        if self._console.json:
            event = read_event(line)
            self.errors += [event.error] if event.error else []
            if event.type == "version" and self._console.stream_begun:
                return b""
            self._console.stream_begun = True
        return self._edit(line) if self._edit else line


class _Stderr:
    def __init__(self, log: CoreLog | None) -> None:
        self.tail = bytearray()
        self._copy = log.file if log and log.from_stderr else None

    def take(self, data: bytes) -> None:
        process.write_through(2, data)
        self.tail += data
        del self.tail[:-_KEPT_BYTES]
        if self._copy:
            # A full disk costs a warning, and must not cost the apply.
            with suppress(OSError), self._copy.open("ab") as file:
                file.write(data)

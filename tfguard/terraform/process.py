"""Starting the real binary for a call of tfguard's own making."""

import os
import select
import subprocess
import sys
import termios
import tty
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.terraform.binary import child_environment, direct_binary
from tfguard.terraform.signals import Relay, handling

Sink = Callable[[bytes], None]


class Exit(Struct, frozen=True):
    status: int
    """As a shell reports it: 128 and the signal's number if one killed the process."""
    signal: int | None = None
    """The signal that tfguard received meanwhile. Nothing more may be started after one."""


def ask(directory: Path, arguments: Sequence[str]) -> subprocess.CompletedProcess[bytes]:
    """For a call that only reads, and so needs no care about signals."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # These calls are tfguard's: they neither check for updates nor write to the user's log.
    quiet = {"CHECKPOINT_DISABLE": "1", "TF_LOG": "", "TF_LOG_CORE": "", "TF_LOG_PROVIDER": "", "TF_LOG_PATH": ""}
    with _start(directory, arguments, quiet, pipes) as child:
        stdout, stderr = child.communicate()
    return subprocess.CompletedProcess(child.args, child.returncode, stdout, stderr)


def run(
    directory: Path,
    arguments: Sequence[str],
    *,
    stdout: Sink | None,
    stderr: Sink,
    interactive: bool,
    environment: Mapping[str, str] | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> Exit:
    """Waits for the binary whatever signal comes. With no sink it gets tfguard's stdout; if interactive, its stdin."""
    relay = Relay()
    with handling(relay.handle), ExitStack() as cleanup:
        sinks: dict[int, Sink] = {}
        streams = {} if interactive else {"stdin": subprocess.DEVNULL}
        with ExitStack() as ends:
            for name, own, sink in (("stdout", 1, stdout), ("stderr", 2, stderr)):
                if sink:
                    reader, streams[name] = _terminal_like(own) if interactive and os.isatty(own) else os.pipe()
                    cleanup.callback(os.close, reader)
                    ends.callback(os.close, streams[name])
                    sinks[reader] = sink
                    if interactive:
                        cleanup.enter_context(_understudy(reader, own))
            child = _start(directory, arguments, environment or {}, streams)
        relay.watch(child)
        cleanup.callback(relay.close)
        if meanwhile:
            with suppress(Exception):  # It only saves time later, and the binary must be waited for.
                meanwhile()
        _pump(child, sinks)
        status = child.wait()
    return Exit(status if status >= 0 else 128 - status, relay.received)


def write_through(descriptor: int, data: bytes) -> None:
    """A reader that has gone away must not stop an apply."""
    with suppress(OSError):
        while data:
            select.select([], [descriptor], [])
            data = data[os.write(descriptor, data) :]


def _start(
    directory: Path, arguments: Sequence[str], added: Mapping[str, str], streams: Mapping[str, int]
) -> subprocess.Popen[bytes]:
    # The arguments already hold what these gave the user's command. Those of other commands stay, for provisioners.
    merged = ("TF_CLI_ARGS", "TF_CLI_ARGS_", f"TF_CLI_ARGS_{arguments[0].lstrip('-')}")
    environment = {name: value for name, value in child_environment().items() if name not in merged}
    # With -chdir, unlike a change of folder, `path.cwd` stays what the user's own run sees.
    chdir = [] if directory == Path.cwd() else [f"-chdir={os.path.relpath(directory)}"]
    binary = direct_binary()
    sys.stdout.flush()
    try:
        return subprocess.Popen(
            [binary, *chdir, *arguments],
            env={**environment, **added},
            stdin=streams.get("stdin"),
            stdout=streams.get("stdout"),
            stderr=streams.get("stderr"),
            # What the shell opened for the user, as in `-var-file=<(…)`, must reach Terraform.
            close_fds=False,
        )
    except OSError as error:
        raise TfguardError(f"cannot run {binary}: {error.strerror}") from None


@contextmanager
def _understudy(reader: int, own: int) -> Iterator[None]:
    """Reads the binary's output if tfguard is killed outright. A broken pipe would end it with the state unsaved."""
    # It waits for the end of a pipe that only tfguard holds, and which it gets as stderr for want of another stream.
    lifeline, held = os.pipe()
    script = "read line <&2; command -p cat; command -p cat >/dev/null"
    with (
        open(lifeline, "rb"),
        open(held, "wb"),
        subprocess.Popen(
            ["/bin/sh", "-c", script], stdin=reader, stdout=own, stderr=lifeline, start_new_session=True
        ) as waiting,
    ):
        try:
            yield
        finally:
            waiting.kill()


def _terminal_like(descriptor: int) -> tuple[int, int]:
    """A terminal as wide as the real one, so that Terraform wraps its text as it would there."""
    reader, writer = os.openpty()
    tty.setraw(writer)
    termios.tcsetwinsize(writer, termios.tcgetwinsize(descriptor))
    return reader, writer


def _pump(child: subprocess.Popen[bytes], sinks: dict[int, Sink]) -> None:
    while sinks:
        # A daemon that the binary started may hold a pipe open for ever.
        ended = child.poll() is not None
        ready = select.select(list(sinks), [], [], 0 if ended else 0.5)[0]
        if ended and not ready:
            return
        for reader in ready:
            try:
                data = os.read(reader, 1 << 16)
            except OSError:  # Linux reports the end of a terminal's output as an error.
                data = b""
            if data:
                sinks[reader](data)
            else:
                del sinks[reader]

"""Asking as Terraform asks."""

import os
import termios
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from tfguard.wrapper import terraform_text
from tfguard.wrapper.run import Run


def approved(run: Run) -> bool:
    answer = ask(run, *terraform_text.approval_question(run))
    if answer is None:
        run.console.say("", "Error: error asking for approval: EOF")
    elif answer != "yes":
        run.console.as_terraform("Destroy cancelled.\n" if run.destroying else "Apply cancelled.\n")
    return answer == "yes"


def ask(run: Run, question: str, description: str, *, secret: bool = False) -> str | None:
    hidden = secret and os.isatty(0)
    with _unechoed() if hidden else nullcontext():
        run.console.as_terraform(terraform_text.prompt(question, description))
        answer = read_answer()
    if answer is not None:
        run.console.as_terraform("\n\n" if hidden else "\n")
    return answer


def read_answer() -> str | None:
    """None at the end of input. As in Terraform, one question uses up all that was piped, not just its own line."""
    data = b""
    while b"\n" not in data:
        try:
            chunk = os.read(0, 4096)
        except OSError:
            return None
        if not chunk:
            return None
        data += chunk
    return os.fsdecode(data.partition(b"\n")[0]).rstrip()


@contextmanager
def _unechoed() -> Iterator[None]:
    before, quiet = termios.tcgetattr(0), termios.tcgetattr(0)
    quiet[3] &= ~termios.ECHO
    termios.tcsetattr(0, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)

"""Finding the real binary. Every passed-through command pays for this module's imports, so it has next to none."""

import os
import sys

from tfguard.errors import TfguardError

PROGRAMS = ("terraform", "tofu")

_DEPTH = "TFGUARD_DEPTH"
_DEEPEST = 8
"""A provisioner may run Terraform inside Terraform. Deeper than this, a shim is sending each call back to tfguard."""

_ACTION_FOLDERS = {"terraform": "TERRAFORM_CLI_PATH", "tofu": "TOFU_CLI_PATH"}


def invoked_name() -> str:
    return os.path.basename(sys.argv[0])


def find_binary() -> str:
    """What the user would have run without tfguard."""
    chosen = os.environ.get("TFGUARD_TERRAFORM")
    names = (chosen,) if chosen else ("tofu",) if invoked_name() == "tofu" else PROGRAMS
    for name in names:
        for folder in [""] if os.sep in name else os.get_exec_path():
            path = os.path.abspath(os.path.join(folder, name))
            if os.path.isfile(path) and os.access(path, os.X_OK) and not _is_tfguard(path):
                return path
    if chosen:
        raise TfguardError(f"TFGUARD_TERRAFORM is {chosen!r}, and no such program was found other than tfguard itself")
    raise TfguardError(f"no {' or '.join(names)} on PATH. Install one, or name it in TFGUARD_TERRAFORM.")


def direct_binary() -> str:
    """Past the script of setup-terraform or setup-opentofu, which publishes all output and turns exit 2 into 0."""
    path = find_binary()
    name = os.path.basename(path)
    folder = os.environ.get(_ACTION_FOLDERS.get(name, ""))
    for hidden in (f"{path}-bin", *([os.path.join(folder, f"{name}-bin")] if folder else [])):
        if os.path.isfile(hidden) and _script_text(path):
            return hidden
    return path


def child_environment() -> dict[str, str]:
    given = os.environ.get(_DEPTH, "")
    depth = int(given) if given.isdecimal() else 0
    if depth >= _DEEPEST:
        raise TfguardError(f"{find_binary()} leads back to tfguard. Name the real binary in TFGUARD_TERRAFORM.")
    return {**os.environ, _DEPTH: str(depth + 1)}


def become_binary(arguments: list[str]) -> int:
    """Replace this process with the real binary. It never returns."""
    path = find_binary()
    sys.stdout.flush()
    try:
        os.execve(path, [path, *arguments], child_environment())
    except OSError as error:
        raise TfguardError(f"cannot run {path}: {error.strerror}") from None


def _is_tfguard(path: str) -> bool:
    """This program, another copy of it, or a script that calls it."""
    if os.path.realpath(path) == os.path.realpath(sys.argv[0]):
        return True
    if not (text := _script_text(path)):
        return False
    import re

    return bool(re.search(rb"(?m)^[^#\n]*(?<![\w.-])tfguard(\.__main__)?(?![\w./-])", text))


def _script_text(path: str) -> bytes:
    if not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(4096) if file.read(2) == b"#!" else b""

"""The entry point. A command that tfguard does not guard becomes the real binary before anything heavy is imported."""

import gc
import os
import sys

from tfguard.errors import TfguardError
from tfguard.terraform.binary import PROGRAMS, become_binary, invoked_name
from tfguard.terraform.global_options import GUARDED, command_in, split_chdir

_OWN = ("check", "fix", "allow", "audit", "report", "policies")
_HELP = """\
Usage: tfguard [-chdir=DIR] COMMAND [ARGUMENTS]

Stands in for terraform or tofu: explains, patches and blocks needless replacements.

Guarded commands, with Terraform's own flags:
  plan      Plan, then explain each replacement
  apply     Apply, unless a replacement is not justified
  destroy   Destroy, unless an object is protected

tfguard's own commands (each has --help):
  check     Judge saved plans
  fix       Print a patch that stops a replacement, checked by a new plan
  allow     Justify one replacement
  audit     Show what each ignore_changes hides today
  report    Join the JSON reports of many stacks and runs into one
  policies  List and explain the policies

Every other command goes to the real binary: `tfguard -help` lists them.
"""


def main() -> int:
    _open_closed_streams()
    try:
        return _dispatch(sys.argv[1:])
    except TfguardError as error:
        print(f"tfguard: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 1
    finally:
        gc.freeze()  # Python would otherwise search the whole plan for cycles on its way out.


def _open_closed_streams() -> None:
    """As Terraform does. Otherwise the next file to be opened takes the stream's number, and gets its output."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, "r" if name == "stdin" else "w"))


def _dispatch(arguments: list[str]) -> int:
    folder, words = split_chdir(arguments)
    command = command_in(words)
    # With no command typed, these variables can supply one. A request for help runs none.
    supplied = not command and (os.environ.get("TF_CLI_ARGS") or os.environ.get("TF_CLI_ARGS_"))
    if command in GUARDED or (supplied and arguments not in (["--help"], ["-h"], ["-help"])):
        from tfguard.wrapper.entry import wrap

        return wrap(arguments)
    if invoked_name() not in PROGRAMS:
        if command in _OWN:
            return _own_command(folder, words)
        if arguments in ([], ["--help"]):
            print(_HELP, end="")
            return 0
        if arguments in (["-h"], ["-help"]):
            print("`tfguard --help` lists tfguard's own commands. These are the real binary's.\n", file=sys.stderr)
    return become_binary(arguments)


def _own_command(folder: str | None, arguments: list[str]) -> int:
    from tfguard.cli.app import main as own_main

    if folder:
        # The commands that tfguard prints are built from this one spelling.
        sys.argv[1:] = [f"-chdir={folder}", *arguments]
        try:
            os.chdir(folder)
        except OSError as error:
            print(f"tfguard: cannot enter {folder!r}: {error.strerror}", file=sys.stderr)
            return 2
    return own_main(arguments)


if __name__ == "__main__":
    sys.exit(main())

"""tfguard's own commands, and how their errors end."""

import gc
import io
import os
import re
import sys
from importlib import import_module
from pathlib import Path

import click

from tfguard.errors import TfguardError, describe
from tfguard.report.escaping import printable
from tfguard.workdir.repository import terragrunt_copy

COMMANDS = ("check", "fix", "allow", "audit", "report", "policies")
"""Each is the function of that name in the module of that name."""

_PLANNING = ("fix", "allow", "audit")


def main(argv: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A plan decodes into many small objects with no cycles, which the default threshold would scan again and again.
    gc.set_threshold(100_000)
    try:
        group, argv = _group(argv), _without_no_color(argv)
        if argv and argv[0] in _PLANNING and "--" not in argv and terragrunt_copy(Path.cwd()):
            parameters = group.commands[argv[0]].params
            argv = _in_order(argv, {name for item in parameters for name in (*item.opts, *item.secondary_opts)})
        group.main(_two_dashes(argv), prog_name="tfguard")
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else 2
    except Exception as error:
        _say(describe(error))
    return 2


def _group(argv: list[str]) -> click.Group:
    """Only the command that was asked for is imported."""
    names = [name for name in COMMANDS if name in argv[:1]] or COMMANDS
    return click.Group(
        commands=[getattr(import_module(f"tfguard.cli.{name}"), name) for name in names],
        help="tfguard's own commands.",
        context_settings={"help_option_names": ["--help", "-help", "-h"]},
    )


def _without_no_color(argv: list[str]) -> list[str]:
    """Terragrunt adds it to any command."""
    kept = [word for word in argv if word not in ("-no-color", "--no-color")]
    if kept != argv:
        os.environ["NO_COLOR"] = "1"
    return kept


def _in_order(argv: list[str], options: set[str]) -> list[str]:
    """Terragrunt puts all flags first and turns `--` into `-`. So a flag that is not the command's is the plan's."""
    from tfguard.terraform.flags import parse_flags

    own, others, words = argv[:1], [], iter(argv[1:])
    for word in words:
        name = f"--{word.lstrip('-')}" if word.startswith("-") else ""
        if name in ("--reason", "--keep"):
            raise TfguardError(f'Terragrunt parts {name} from its value. Write it as one word: {name}="…"')
        if name == "--plan":
            own += [word, next(words, "")]
        elif name.partition("=")[0] in {*options, "--help", "--h"}:
            own.append(word)
        elif word != "-":
            others.append(word)
    first = next((index for index, word in enumerate(others) if word.startswith("-")), len(others))
    flags = parse_flags(others[first:])
    return [*own, *others[:first], *flags.operands, "--", *flags.without()]


def _two_dashes(argv: list[str]) -> list[str]:
    """Terragrunt turns `--write` into `-write`, and Terraform's users type it that way too."""
    end = argv.index("--") if "--" in argv else len(argv)
    return [f"-{word}" if re.match(r"-[a-z]{2}", word) else word for word in argv[:end]] + argv[end:]


def _say(message: str) -> None:
    print("tfguard: " + "\n".join(map(printable, message.split("\n"))), file=sys.stderr)

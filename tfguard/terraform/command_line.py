"""Which command a command line runs, once Terraform has merged its environment into it."""

import os
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from tfguard.terraform.flags import Flags, awaits_value, parse_flags
from tfguard.terraform.global_options import command_in, split_chdir
from tfguard.terraform.words import split_words

_VERSION = ("-v", "-version", "--version")
_HELP = ("-h", "-help", "--help")


class CommandLine(Struct, frozen=True):
    """A command with its folder and its flags."""

    command: str
    """Empty where Terraform would only print its version or its help."""
    directory: Path
    flags: Flags = Flags()
    misplaced: tuple[str, ...] = ()
    """Flags before the command, which Terraform refuses."""


def parse_command_line(arguments: Sequence[str], environment: Mapping[str, str] = os.environ) -> CommandLine:
    directory, words = take_chdir(arguments, Path.cwd())
    # With no command typed the variables go first, and can then supply one.
    typed = command_in(words)
    position = words.index(typed) + 1 if typed in words else 0
    words[position:position] = environment_words(typed, environment)

    command = command_in(words)
    if not command or _asks_for_version_or_help(words):
        return CommandLine("", directory)
    position = words.index(command)
    flags = parse_flags(words[position + 1 :], lambda word: command == "apply" and os.path.isfile(directory / word))
    # A script's empty "$PLAN" counts as no plan file.
    if command != "plan" and flags.operands == ("",):
        flags = Flags(flags.items)
    return CommandLine(command, directory, flags, tuple(filter(None, words[:position])))


def _asks_for_version_or_help(words: list[str]) -> bool:
    """Not where the word is a flag's value, as in `-backup -v`. OpenTofu's newer parser would go on and apply."""
    free = [word for before, word in pairwise(["", *words]) if not awaits_value(before)]
    before_dashes = free[: free.index("--")] if "--" in free else free
    return any(word in _VERSION for word in free) or any(word in _HELP for word in before_dashes)


def take_chdir(arguments: Sequence[str], directory: Path) -> tuple[Path, list[str]]:
    folder, words = split_chdir(list(arguments))
    return (directory / (folder or "")).resolve(), words


def environment_words(command: str, environment: Mapping[str, str] = os.environ) -> list[str]:
    names = (f"TF_CLI_ARGS_{command}", "TF_CLI_ARGS")
    return [word for name in names for word in split_words(environment.get(name, ""), name)]

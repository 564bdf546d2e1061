"""The way in to a guarded command, and how its errors end."""

import os
import signal
from contextlib import suppress

from tfguard.errors import TfguardError, describe
from tfguard.report import publish
from tfguard.terraform.binary import become_binary
from tfguard.terraform.command_line import CommandLine, parse_command_line
from tfguard.terraform.core_log import core_log
from tfguard.terraform.flags import APPLY_ONLY, MODES, PLAN_ONLY, SELECTING, Flags, parse_flags
from tfguard.terraform.private import private_folder
from tfguard.terraform.release import release_in
from tfguard.terraform.signals import Interrupted
from tfguard.terraform.stack import stack_in
from tfguard.wrapper import guarded
from tfguard.wrapper.console import Console
from tfguard.wrapper.options import read_mode, read_options
from tfguard.wrapper.run import Run
from tfguard.wrapper.variables import with_lasting_files

_FOREIGN_FLAGS = {"plan": APPLY_ONLY, "apply": PLAN_ONLY, "destroy": PLAN_ONLY}


def wrap(arguments: list[str]) -> int:
    line = parse_command_line(arguments)
    if line.command not in _FOREIGN_FLAGS:
        return become_binary(arguments)
    console = Console(json=line.flags.on("json"), color="-no-color" not in line.flags.without())
    try:
        _begin_reports(line)
        if read_mode() == "off":
            if line.command != "plan":
                console.say(f"tfguard: TFGUARD_MODE=off, so this {line.command} is not checked.")
            return become_binary(arguments)
        if any(flag.name == "chdir" for flag in line.flags.items):
            # OpenTofu's newer parser would follow it, to a stack whose settings tfguard has not read.
            raise TfguardError(f"-chdir must come before `{line.command}`")
        if _is_misused(line):
            return become_binary(arguments) if line.command == "plan" else _let_terraform_refuse(line)
        return _guard(line, console)
    except Interrupted as interruption:
        console.say("", "tfguard: interrupted.")
        graceful = interruption.code in (128 + signal.SIGINT, 128 + signal.SIGTERM)
        return 1 if graceful or not isinstance(interruption.code, int) else interruption.code
    except Exception as error:
        console.say(f"tfguard: {describe(error)}")
        console.fail("Stopped by tfguard", describe(error))
        return 1


def _begin_reports(line: CommandLine) -> None:
    """Before anything can fail, so that no earlier report stands for this run. Errors here are raised again later."""
    mode = "enforce"
    with suppress(TfguardError):
        mode = read_mode()
    with suppress(TfguardError):
        publish.begin(line.directory, command=line.command, mode=mode, flags=tuple(line.flags.without()))


def _guard(line: CommandLine, console: Console) -> int:
    options = read_options()
    with private_folder() as folder:
        console.release = release = release_in(line.directory)
        if options.provider_warnings in ("all", "error") and not core_log(folder):
            raise TfguardError(
                f"TFGUARD_PROVIDER_WARNINGS={options.provider_warnings} reads Terraform's warnings, which your log "
                "settings leave out. Log at the level `warn` or finer, to stderr or to a plain file, or not at all."
            )
        flags = with_lasting_files(line.flags, line.directory, folder)
        run = Run(
            line.command,
            flags,
            stack_in(line.directory, _planning_flags(line.command, flags)),
            release,
            options,
            console,
            folder,
        )
        if flags.operands:
            return guarded.apply_given_plan(run)
        return guarded.plan_and_go_on(run)


def _planning_flags(command: str, flags: Flags) -> Flags:
    if flags.operands:
        # Beside a saved plan, Terraform accepts these and ignores them. They say nothing of how it was made.
        return parse_flags(flags.without(SELECTING | MODES))
    return parse_flags([*flags.without(), "-destroy"]) if command == "destroy" else flags


def _is_misused(line: CommandLine) -> bool:
    """What Terraform refuses as typed, and might accept once tfguard had split it into a plan and an apply."""
    flags = line.flags
    return bool(
        line.misplaced
        or any(flag.malformed or flag.name in _FOREIGN_FLAGS[line.command] for flag in flags.items)
        or len(flags.operands) > (line.command == "apply")
        or (line.command == "destroy" and (flags.on("destroy") or flags.on("refresh-only")))
        or (line.command != "plan" and flags.on("json") and not (flags.on("auto-approve") or flags.operands))
    )


def _let_terraform_refuse(line: CommandLine) -> int:
    """In its own words. With no approval, no input and no plan file it applies nothing, whatever it accepts."""
    if line.flags.operands[line.command == "apply" :]:
        takes = "one plan file, after all flags" if line.command == "apply" else "no plan file or other operand"
        raise TfguardError(f"too many command line arguments: {line.command} takes {takes}")
    if values := [word for word in line.misplaced if not word.startswith("-")]:
        raise TfguardError(f"{line.command} is not run, as tfguard cannot tell what {values[0]!r} before it means")
    if any(flag.name == "auto-approve" and flag.malformed for flag in line.flags.items):
        raise TfguardError("-auto-approve takes only true or false")
    for name in [name for name in os.environ if name.startswith("TF_CLI_ARGS")]:
        del os.environ[name]
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if any(word.lstrip("-").startswith("auto-approve") for word in line.misplaced):
        raise TfguardError(f"-auto-approve must come after `{line.command}`")
    return become_binary(
        [f"-chdir={line.directory}", *line.misplaced, line.command, *line.flags.without({"auto-approve"})]
    )

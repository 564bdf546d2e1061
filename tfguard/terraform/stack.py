"""A root module, with everything that decides how it is planned."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.terraform.command_line import environment_words, take_chdir
from tfguard.terraform.flags import APPLY_ONLY, PLAN_ONLY, Flags, parse_flags
from tfguard.terraform.release import release_in
from tfguard.terraform.workspace import current_workspace
from tfguard.workdir.repository import data_folder

_NOT_PLANNING = PLAN_ONLY | APPLY_ONLY | {"json", "json-into"}


class Stack(Struct, frozen=True):
    directory: Path
    """Absolute, after -chdir."""
    flags: tuple[str, ...]
    """The flags that `plan` takes to make this plan: the user's, those of TF_CLI_ARGS, and `-destroy` for `destroy`."""
    workspace: str | None
    """None if it cannot be read."""
    data_dir: Path
    var_files: tuple[Path, ...]
    """Those given with -var-file, absolute and in order."""
    program: str
    """`terraform` or `tofu`."""
    from_json: bool = False
    """The plan came as JSON, so its flags and its binary are not known, and no binary need be at hand."""

    @property
    def destroying(self) -> bool:
        """The plan is known to be a destroy plan."""
        return parse_flags(self.flags).on("destroy")


def stack_of_json(directory: Path, workspace: str | None = None) -> Stack:
    return Stack(directory, (), workspace, data_folder(directory), (), "terraform", from_json=True)


def stack_for(plan_flags: Sequence[str], directory: Path | None = None) -> Stack:
    """For tfguard's own commands: the stack that `terraform plan` would see with these flags."""
    folder, words = take_chdir(plan_flags, directory or Path.cwd())
    flags = parse_flags([*environment_words("plan"), *words])
    if flags.operands:
        raise TfguardError("only the flags of `terraform plan` may follow `--`, and one word there is no flag")
    if malformed := [flag.name for flag in flags.items if flag.malformed]:
        raise TfguardError(f"-{malformed[0]} has no valid value")
    return stack_in(folder, flags)


def stack_in(directory: Path, flags: Flags) -> Stack:
    data_dir = data_folder(directory)
    return Stack(
        directory=directory,
        flags=tuple(flags.without(_NOT_PLANNING)),
        workspace=current_workspace(data_dir),
        data_dir=data_dir,
        var_files=tuple(Path(os.path.normpath(directory / name)) for name in flags.values("var-file")),
        program=release_in(directory).program,
    )

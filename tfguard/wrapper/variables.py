"""Input variables that Terraform would read once, and that now have to last for several calls."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tfguard.plan.values import value_text
from tfguard.terraform.backend import backend_in
from tfguard.terraform.flags import VARIABLES, Flag, Flags
from tfguard.workdir.repository import CONFIGURATION_SUFFIXES
from tfguard.wrapper.plan_file import SavedPlan
from tfguard.wrapper.prompts import ask
from tfguard.wrapper.run import Run

if TYPE_CHECKING:
    from tfguard.hcl.syntax import Block
    from tfguard.plan.model import Plan

_NEEDED_AGAIN = re.compile(rb'\b(?:ephemeral|const)"?\s*[=:]\s*true|(?<![\w-])encryption"?\s*:?\s*\{')


def with_lasting_files(flags: Flags, directory: Path, folder: Path) -> Flags:
    """A pipe, as in `-var-file=<(decrypt …)`, can be read only once."""
    items = list(flags.items)
    for position, flag in enumerate(items):
        if flag.name == "var-file" and (source := directory / (flag.value or "")).is_fifo():
            copy = folder / f"{position}-{source.name}"
            copy.write_bytes(source.read_bytes())
            items[position] = Flag(flag.name, str(copy), (f"-var-file={copy}",))
    return replace(flags, items=tuple(items))


def ask_for_variables(run: Run) -> None:
    """Terraform asks for missing values itself, and saves them in the plan.

    Except that it saves no ephemeral value, and that it needs a passphrase or a module's source to read the plan
    again. In a configuration with any of those, tfguard asks instead.
    """
    if not run.takes_input or not _needs_values_again(run):
        return
    from tfguard.hcl.syntax import constant

    for name, block in _unset(run).items():
        label = f"var.{name} (ephemeral)" if constant(block.expr("ephemeral")) else f"var.{name}"
        description = str(constant(block.expr("description")) or "")
        answer = ask(run, label, description, secret=bool(constant(block.expr("sensitive"))))
        # With no answer, Terraform names the missing variable without asking again.
        os.environ.update({"TF_INPUT": "0"} if answer is None else {f"TF_VAR_{name}": answer})


def keep_typed_values(run: Run, plan: "Plan") -> None:
    """What was typed at Terraform's prompts, for the plans that check a patch and the one that follows it."""
    os.environ.update(_as_environment(plan, _unset(run).keys() & plan.variables.keys()))


def environment_for_apply(run: Run, saved: SavedPlan) -> dict[str, str]:
    """OpenTofu before 1.11 refuses -var beside a saved plan, and yet needs a passphrase that was given with it."""
    refused = run.release.program == "tofu" and not run.release.applies_with_variables and run.flags.only(VARIABLES)
    return _as_environment(saved.plan, saved.plan.variables) if refused and _needs_values_again(run) else {}


def _as_environment(plan: "Plan", names: Iterable[str]) -> dict[str, str]:
    def spell(value: object) -> str:
        return value if isinstance(value, str) else value_text(value).replace("${", "$${").replace("%{", "%%{")

    return {f"TF_VAR_{name}": spell(plan.variables[name]) for name in names if plan.variables[name] is not None}


def _needs_values_again(run: Run) -> bool:
    """A glance at the text, so that most runs parse nothing. A remote workspace has variables of its own."""
    files = (
        file for file in run.stack.directory.iterdir() if file.name.endswith(CONFIGURATION_SUFFIXES) and file.is_file()
    )
    if not any(_NEEDED_AGAIN.search(file.read_bytes()) for file in files):
        return False
    return backend_in(run.stack.data_dir).type not in ("cloud", "remote")


def _unset(run: Run) -> dict[str, "Block"]:
    from tfguard.hcl.modules import Configuration

    stack = run.stack
    configuration = Configuration(None, stack.directory, stack.data_dir, stack.program, stack.var_files)
    given = {name for body in configuration.variable_files for name in body.attributes}
    given |= {assignment.partition("=")[0] for assignment in run.flags.values("var")}
    root = configuration.module(())
    declared = {key[1]: block for key, block in (root.named if root else {}).items() if key[0] == "variable"}
    return {
        name: block
        for name, block in sorted(declared.items())
        if name not in given and f"TF_VAR_{name}" not in os.environ and not block.expr("default")
    }

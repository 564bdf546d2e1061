"""Plans that tfguard makes or reads for itself."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.plan.archive import read_snapshot
from tfguard.plan.model import Plan
from tfguard.plan.read import parse_plan
from tfguard.terraform.diagnostics import Diagnostic, errors_in_stream, errors_in_text
from tfguard.terraform.private import private_folder
from tfguard.terraform.process import run
from tfguard.terraform.remote_runs import RunWatcher, plans_remotely
from tfguard.terraform.show import show_json
from tfguard.terraform.signals import Interrupted
from tfguard.terraform.stack import Stack

__all__ = ["Diagnostic", "PlanRun", "private_folder", "quiet_plan", "read_saved_plan"]


class PlanRun(Struct, frozen=True):
    """What one `terraform plan` gave."""

    plan: Plan | None
    """A failed plan is here too, if Terraform wrote a file for it."""
    errors: tuple[Diagnostic, ...] = ()


def read_saved_plan(stack: Stack, file: Path) -> Plan:
    return parse_plan(show_json(stack, file, "plan"), file.name, read_snapshot(file))


def quiet_plan(stack: Stack, folder: Path, *, data_dir: Path | None = None) -> PlanRun:
    """Plan into `folder` with no prompt, no output and no lock. `data_dir` stands in for the user's TF_DATA_DIR."""
    file = folder / f"{uuid.uuid4().hex}.tfplan"
    stdout, stderr = bytearray(), bytearray()
    arguments = ["plan", "-lock=false", *stack.flags, "-input=false", "-json"]
    # In HCP Terraform a saved plan is a run that anyone could confirm. Without -out, the run is speculative.
    remote = plans_remotely(stack)
    if not remote:
        arguments.append(f"-out={file}")
    with variable_set("TF_DATA_DIR", str(data_dir) if data_dir else None):
        ended = run(stack.directory, arguments, stdout=stdout.extend, stderr=stderr.extend, interactive=False)
        if ended.signal:
            raise Interrupted(ended.signal)
        if remote:
            RunWatcher(bytes(stdout)).save_bookmark(file)
        if ended.status == 0:
            return PlanRun(read_saved_plan(stack, file))
        errors = [*errors_in_stream(bytes(stdout)), *errors_in_text(bytes(stderr))]
        errors = errors or [Diagnostic(f"{stack.program} plan ended with status {ended.status}")]
        return PlanRun(read_failed_plan(stack, file), tuple(errors))


@contextmanager
def variable_set(name: str, value: str | None) -> Iterator[None]:
    """For every call of the binary inside the block. None leaves the environment as it is."""
    former = os.environ.get(name)
    if value is not None:
        os.environ[name] = value
    try:
        yield
    finally:
        os.environ.pop(name, None)
        if former is not None:
            os.environ[name] = former


def read_failed_plan(stack: Stack, file: Path) -> Plan | None:
    """None if there is nothing to read: the plan's own errors then say more than a failure of `show` would."""
    try:
        plan = read_saved_plan(stack, file) if file.exists() else None
    except TfguardError:
        return None
    if plan:
        plan.errored = True  # The JSON says so only from Terraform 1.6.
    return plan

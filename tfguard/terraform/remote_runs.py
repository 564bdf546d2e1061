"""Runs in HCP Terraform, where `plan -out` saves a run that anyone with apply rights can confirm."""

import os
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from tfguard.errors import TfguardError
from tfguard.terraform.backend import backend_in
from tfguard.terraform.stack import Stack

if TYPE_CHECKING:
    from tfguard.terraform.hcp import Hcp, Workspace

_DEFAULT_HOST = "app.terraform.io"
_LINK = re.compile(
    rb"To view this run in a browser, visit:\S*\s+\S*?(https://([^/\s]+)/app/\S+/runs/(run-\w+))[\s\x1b]"
)
_HEAD_BYTES = 1 << 16
"""The link comes before the plan's own output."""


class RemoteRun(Struct, frozen=True):
    link: str
    host: str
    id: str


class RunWatcher:
    """Finds the run that a plan started, in what the binary prints. No file names it until the plan has succeeded."""

    def __init__(self, output: bytes = b"") -> None:
        self._head = output[:_HEAD_BYTES]

    def take(self, output: bytes) -> None:
        if len(self._head) < _HEAD_BYTES:
            self._head += output

    @property
    def run(self) -> RemoteRun | None:
        found = _LINK.search(self._head)
        return RemoteRun(*(part.decode() for part in found.groups())) if found else None

    def save_bookmark(self, file: Path) -> None:
        """Writes what `plan -out` would, so that `show -json` can read a speculative run."""
        if run := self.run:
            file.write_bytes(msgspec.json.encode({"remote_plan_format": 1, "run_id": run.id, "hostname": run.host}))


def uses_cloud(stack: Stack) -> bool:
    return backend_in(stack.data_dir).type == "cloud" and not os.environ.get("TF_FORCE_LOCAL_BACKEND")


def plans_remotely(stack: Stack) -> bool:
    """Whether a plan that is only read must go without `-out`. In doubt it must, as that leaves nothing to confirm."""
    if not uses_cloud(stack):
        return False
    workspace = _workspace(stack)
    return workspace is None or workspace.execution_mode != "local"


def require_right_to_apply(stack: Stack) -> None:
    """Terraform checks this before it starts a run. Without the right, tfguard could not even discard its own."""
    workspace = _workspace(stack) if plans_remotely(stack) else None
    rights = workspace.permissions if workspace else None
    if rights and not (rights.can_queue_apply or rights.can_update):
        raise TfguardError('the token lacks the "Apply runs" permission on the workspace, so no run was started')


def end_run(stack: Stack, run: RemoteRun, *, still_planning: bool) -> bool:
    """Leaves nothing to confirm. False if the run had ended by itself."""
    hcp = _hcp(stack)
    # The plan may finish between the first two calls.
    return hcp.discard(run.id) or (still_planning and (hcp.cancel(run.id) or hcp.discard(run.id)))


@cache
def _workspace(stack: Stack) -> "Workspace | None":
    """None if it cannot be read. If the binary cannot read it either, it says why."""
    config = backend_in(stack.data_dir).config or {}
    organization = config.get("organization") or os.environ.get("TF_CLOUD_ORGANIZATION") or ""
    name = (config.get("workspaces") or {}).get("name") or stack.workspace or ""
    try:
        return _hcp(stack).workspace(organization, name)
    except TfguardError:
        return None


def _hcp(stack: Stack) -> "Hcp":
    """The host is that of the configuration, so the token never goes to one that some output names."""
    from tfguard.terraform.hcp import Hcp

    config = backend_in(stack.data_dir).config or {}
    host = config.get("hostname") or os.environ.get("TF_CLOUD_HOSTNAME") or _DEFAULT_HOST
    return Hcp(host, config.get("token"), stack.program)

"""Proof, from the plan file alone, that a plan removes nothing. It saves `show -json`, which restarts every provider.

The format is internal to Terraform and OpenTofu (`planfile.proto` in either source tree), so anything short of
positive proof means "ask the binary".
"""

import zipfile
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError

TESTED_SERIES = {"terraform": ((1, 3), (1, 5), (1, 15)), "tofu": ((1, 9), (1, 11))}
"""Add one only after `tests/plan/test_shortcut.py` has passed on it."""

_FORMAT = 3
_DESTROY_MODE = 1
_NO_OP, _CREATE, _READ, _UPDATE = range(4)

_MESSAGES: dict[str, list[dict[str, Any]]] = {
    "Plan": [
        {"name": "version", "number": 1, "type": "TYPE_UINT64"},
        {"name": "resource_changes", "number": 3, "type_name": "ResourceChange", "label": "LABEL_REPEATED"},
        {"name": "output_changes", "number": 4, "type_name": "OutputChange", "label": "LABEL_REPEATED"},
        {"name": "terraform_version", "number": 14, "type": "TYPE_STRING"},
        {"name": "ui_mode", "number": 17, "type": "TYPE_INT64"},
        {"name": "resource_drift", "number": 18, "type_name": "ResourceChange", "label": "LABEL_REPEATED"},
        {"name": "errored", "number": 20, "type": "TYPE_BOOL"},
        {"name": "applyable", "number": 25, "type": "TYPE_BOOL"},
        {"name": "deferred_changes", "number": 27, "type": "TYPE_BYTES", "label": "LABEL_REPEATED"},
        {"name": "action_invocations", "number": 30, "type": "TYPE_BYTES", "label": "LABEL_REPEATED"},
    ],
    "ResourceChange": [
        {"name": "change", "number": 9, "type_name": "Change"},
        {"name": "address", "number": 13, "type": "TYPE_STRING"},
        {"name": "previous_address", "number": 14, "type": "TYPE_STRING"},
    ],
    "OutputChange": [{"name": "change", "number": 2, "type_name": "Change"}],
    "Change": [
        # A number and not an enum, which would read an action that it does not list as no-op.
        {"name": "action", "number": 1, "type": "TYPE_INT64"},
        {"name": "importing", "number": 5, "type_name": "Importing"},
    ],
    "Importing": [],
}


def removes_nothing(file: Path, program: str, version: tuple[int, ...]) -> bool:
    """`program` and `version` are those of the binary that would apply the plan. False means only "not proven"."""
    plan = _read(file, program, version)
    harmless = (_NO_OP, _CREATE, _READ, _UPDATE)
    return plan is not None and all(item.change.action in harmless for item in plan.resource_changes)


def changes_nothing(file: Path, program: str, version: tuple[int, ...], *, refresh_only: bool) -> bool:
    """As `Plan.changes_nothing`, but False means only "not proven"."""
    plan = _read(file, program, version)
    if plan is None or plan.applyable:
        return False
    listed = (*plan.resource_changes, *plan.output_changes, *(plan.resource_drift if refresh_only else ()))
    return all(item.change.action == _NO_OP and not item.change.HasField("importing") for item in listed) and all(
        item.previous_address in ("", item.address) for item in plan.resource_changes
    )


def is_destroy_plan(file: Path) -> bool:
    """Whether the file says that `plan -destroy` made it. Every release since 1.0 records that in the same field."""
    plan = _decode(file)
    return plan is not None and plan.ui_mode == _DESTROY_MODE


def _decode(file: Path) -> Any:
    """None unless it is a plan file of the one format that is known."""
    try:
        with zipfile.ZipFile(file) as archive:
            if archive.namelist().count("tfplan") != 1:
                return None
            plan = plan_type().FromString(archive.read("tfplan"))
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, DecodeError):
        return None
    return plan if plan.version == _FORMAT else None


def _read(file: Path, program: str, version: tuple[int, ...]) -> Any:
    """None unless it is a whole plan with no provider action, from a release that is tested."""
    if version[:2] not in TESTED_SERIES.get(program, ()) or (plan := _decode(file)) is None:
        return None
    known = (
        plan.terraform_version == ".".join(map(str, version))
        and not (plan.errored or plan.deferred_changes or plan.action_invocations)
        and all(item.address and item.HasField("change") for item in plan.resource_changes)
    )
    return plan if known else None


@cache
def plan_type() -> Any:
    """The class of the message in a plan file. Its library is slow to load."""
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    messages = [
        descriptor_pb2.DescriptorProto(
            name=name, field=[descriptor_pb2.FieldDescriptorProto(**field) for field in fields]
        )
        for name, fields in _MESSAGES.items()
    ]
    pool = descriptor_pool.DescriptorPool()
    pool.Add(descriptor_pb2.FileDescriptorProto(name="tfplan.proto", syntax="proto3", message_type=messages))
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Plan"))

"""Plan JSON from bytes, and a named refusal of everything that is not a plan."""

import json
import os
import re
from contextlib import suppress
from mmap import ACCESS_READ, mmap
from typing import BinaryIO

import msgspec

from tfguard.errors import TfguardError
from tfguard.plan.address import parse_address
from tfguard.plan.model import NULL, Document, Plan, Snapshot
from tfguard.plan.module_copies import as_downloaded

PlanBytes = bytes | mmap

MAX_BYTES = 1 << 30
_WORTH_MAPPING = 1 << 22
TOO_DEEP = "its values are nested too deeply (tfguard reads at least 100 levels)"

_HOW = "Save a plan with `terraform plan -out=FILE`, and pass that file or the output of `terraform show -json FILE`."
_MISTAKES = (
    (rb"\A\s*\Z", "it is empty"),
    (rb"\APK\x03\x04", "it is a plan file that is cut off"),
    (rb'\A\s*\{\s*"@level"', "it is the event stream of `plan -json`, which holds no values"),
    (rb'\A\s*\{\s*"version"\s*:\s*\d+\s*,\s*"(terraform_version|serial)"', "it is a state file"),
    (rb"(?s)\A(?!\s*\{).*(Terraform|OpenTofu|No changes\.|Plan: \d)", "it is Terraform's output for people to read"),
    (rb"\A(?!\s*\{)", "it is not a JSON object"),
)
_decode = msgspec.json.Decoder(Document).decode


class _Object(msgspec.Struct, gc=False):
    """Of any content."""


class _Call(msgspec.Struct):
    module: "_Module | None" = None


class _Module(msgspec.Struct):
    resources: list[_Object] | None = None
    variables: dict[str, _Object] | None = None
    outputs: dict[str, _Object] | None = None
    module_calls: dict[str, _Call] | None = None


class _Configuration(msgspec.Struct):
    root_module: _Module | None = None


def read_limited(stream: BinaryIO, name: str) -> bytes:
    # A read reserves all that it asks for, so a file is read at its size, and a pipe a piece at a time.
    size = os.fstat(stream.fileno()).st_size
    pieces, total = list[bytes](), 0
    while max(size, total) <= MAX_BYTES:
        if not (piece := stream.read(max(size - total, 1 << 20))):
            return b"".join(pieces)
        pieces.append(piece)
        total += len(piece)
    raise TfguardError(f"{name} is larger than the 1 GiB that tfguard reads")


def map_if_large(file: BinaryIO, name: str) -> PlanBytes:
    """Copying a large plan into memory takes a tenth of a check. The file must stay as it is while the plan is used."""
    if _WORTH_MAPPING < os.fstat(file.fileno()).st_size <= MAX_BYTES:
        with suppress(OSError):  # Some file systems cannot map.
            return mmap(file.fileno(), 0, access=ACCESS_READ)
    return read_limited(file, name)


def is_saved_plan(data: PlanBytes) -> bool:
    """Whether only the real binary can read this: a plan file, an encrypted one, or a remote run's bookmark."""
    # A zip ends with a record of its contents, so one that has none was cut off.
    return (data[:4] == b"PK\x03\x04" and b"PK\x05\x06" in data[-(1 << 17) :]) or bool(
        re.match(rb'\s*\{\s*"(meta|encrypted_data|encryption_version|remote_plan_format)"', data)
    )


def parse_plan(data: PlanBytes, name: str, snapshot: Snapshot | None = None) -> Plan:
    def refuse(cause: str) -> TfguardError:
        return TfguardError(f"{name} is not a plan: {cause}. {_HOW}")

    try:
        if (encoding := json.detect_encoding(data[:4])) != "utf-8":
            data = str(data, encoding).encode()
        document = _decode(data)
    except RecursionError:
        raise TfguardError(f"{name} cannot be judged: {TOO_DEEP}") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        fallback = "it is cut off" if "truncated" in str(error) else str(error)
        head = data[:100_000]
        raise refuse(next((cause for sign, cause in _MISTAKES if re.search(sign, head)), fallback)) from None

    if document.format_version.partition(".")[0] not in ("0", "1"):
        raise TfguardError(
            f"{name} has format version {json.dumps(document.format_version)}, and tfguard reads 0.x and 1.x. "
            "Upgrade tfguard."
        )
    if document.resource_changes is None and document.planned_values == NULL and not document.errored:
        raise refuse("it has no planned values, like the output of `show -json` for a state")
    plan = Plan(document, as_downloaded(snapshot) if snapshot else None)
    if fault := _fault_in(plan):
        raise refuse(fault)
    return plan


def _fault_in(plan: Plan) -> str | None:
    """In the parts that are decoded only when a change is judged, where it would pass for a fault of the judge."""
    if all(change.keeps_object for change in plan.changes):
        return None
    try:
        for change in plan.changes:
            parse_address(change.address)
            if change.previous_address:
                parse_address(change.previous_address)
        msgspec.json.decode(plan.document.configuration, type=_Configuration | None)
    except TfguardError as error:
        return str(error)
    except msgspec.DecodeError as error:
        return str(error).replace("`$", "`$.configuration") if "`$" in str(error) else f"{error} - at `$.configuration`"
    except RecursionError:
        return TOO_DEEP
    return None

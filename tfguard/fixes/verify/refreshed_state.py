"""The state as the first plan saw it. A copy that is planned on it need not ask the cloud about any object again."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from tfguard.errors import TfguardError
from tfguard.fixes.verify.baseline import summaries
from tfguard.plan.address import Address, parse_address
from tfguard.plan.model import Change, Plan, decode
from tfguard.plan.values import Value, at, equal
from tfguard.terraform.diagnostics import errors_in_text
from tfguard.terraform.flags import VARIABLES, parse_flags
from tfguard.terraform.process import ask
from tfguard.terraform.release import release_in
from tfguard.terraform.stack import Stack

encode = msgspec.json.Encoder(decimal_format="number").encode
"""Keeps every digit of a number."""

_EMPTY = b'{"version": 4, "serial": 0, "resources": []}'


class _Object(NamedTuple):
    """One object of a state file."""

    address: Address
    provider: str
    fields: dict[str, Value]


def refreshed_state(stack: Stack, plan: Plan | None) -> bytes:
    """From the plan's file; or, if that is encrypted, remote or only JSON, from the backend and the plan's drift."""
    saved = plan.snapshot.state if plan and plan.snapshot else None
    state = decode(saved or _pulled(stack))
    objects = list(_objects(state))
    if plan:
        objects = list(_as_found(objects, plan) if saved else _with_drift(objects, plan))
    # The plan has read data sources into new modules, and Terraform moves no module to where one exists.
    in_use = {item.address.module for item in objects if item.address.mode == "managed"}
    return encode(state | {"resources": _resources([item for item in objects if item.address.module in in_use])})


def _pulled(stack: Stack) -> bytes:
    """`state pull` takes no lock, writes nothing and starts no run."""
    flags = parse_flags(stack.flags)
    if name := flags.last("state"):
        file = stack.directory / name
        return (file.exists() and file.read_bytes()) or _EMPTY
    takes_variables = stack.program == "tofu" and release_in(stack.directory).shows_with_variables
    answer = ask(stack.directory, ["state", "pull", *(flags.only(VARIABLES) if takes_variables else [])])
    if answer.returncode:
        cause = summaries(errors_in_text(answer.stderr)) or f"exit status {answer.returncode}"
        raise TfguardError(f"`{stack.program} state pull` cannot read the state to plan a copy on: {cause}")
    return answer.stdout.strip() or _EMPTY


def _as_found(objects: list[_Object], plan: Plan) -> Iterator[_Object]:
    """A plan file's state has this plan's moves and imports in it, and a patch may change what becomes of them."""
    destroyed = {_identity(change) for change in plan.changes if change.actions == ("delete",)}
    for item in objects:
        change = plan.current.get(str(item.address))
        if change and change.importing and _identity(change) in destroyed:
            continue  # The object is in the state twice, and a move to this address must find it free.
        former = parse_address(change.previous_address) if change and change.previous_address else item.address
        # After a move to another type, the values are no longer in the old type's form.
        yield item._replace(address=former) if former.type == item.address.type else item


def _identity(change: Change) -> str:
    return str(at(change.before, ("id",)) or change.address)


def _with_drift(objects: list[_Object], plan: Plan) -> Iterator[_Object]:
    drifted = {change.previous_address or change.address: change for change in plan.drift.values()}
    for item in objects:
        change = None if item.fields.get("deposed") else drifted.get(str(item.address))
        if change is None:
            yield item
        elif change.after is not None:
            stored = item.fields.get("attributes") or {}
            # An attribute of any type is stored with that type, which plan JSON lacks; it stays as it is.
            found = {
                name: new for name, new in change.after.items() if equal(stored.get(name), change.before.get(name))
            }
            yield item._replace(fields=item.fields | {"attributes": stored | found})


def _objects(state: Value) -> Iterator[_Object]:
    for resource in state.get("resources") or ():
        mode = None if resource["mode"] == "managed" else resource["mode"]
        address = parse_address(
            ".".join(filter(None, (resource.get("module"), mode, resource["type"], resource["name"])))
        )
        for fields in resource.get("instances") or ():
            yield _Object(address._replace(key=fields.get("index_key")), resource.get("provider", ""), fields)


def _resources(objects: list[_Object]) -> list[Value]:
    resources: dict[Address, Value] = {}
    for address, provider, fields in objects:
        if address.resource not in resources:
            names = {"module": ".".join(map(str, address.module)), "mode": address.mode, "type": address.type}
            resources[address.resource] = names | {"name": address.name, "provider": provider, "instances": []}
        resources[address.resource]["instances"].append(fields | {"index_key": address.key})
    return list(resources.values())

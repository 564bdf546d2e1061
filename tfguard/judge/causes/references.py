"""Evidence in what a value refers to: a data source's new result, or another identifier of the same object."""

import re

from tfguard.history.edit_search import Record
from tfguard.history.readings import Reading, is_written_as
from tfguard.plan.address import Address
from tfguard.plan.model import Plan
from tfguard.plan.values import Value, at, equal
from tfguard.trace.terms import Reference, bare

_IDENTIFIER = re.compile(r"(\w+_)?(id|arn|name|slug|self_link|number|uid|uuid|identifier|email|bucket|full_path)")
_FROM_THE_REPOSITORY = re.compile(
    r"(archive|cloudinit|ct|external|helm|jsonnet|kubectl|kustomization|local|null|sops|template|terraform|tfe|utils)"
    r"(_.*)?|tls_public_key|.*_(document|iam_policy)|aws_(arn|caller_identity|partition|region|default_tags)"
)
"""Data sources that work on files, on their own arguments, on the provider's settings or on another stack's outputs."""
_SCOPES = ("region", "project", "subscription_id", "account_id", "namespace")


def stored_result(plan: Plan, reference: Reference) -> Value:
    """What a data source gave at the last apply; where the plan does not say, what it gives now."""
    last = plan.lookups.get(reference.address)
    return at(last or plan.planned(reference.address), reference.path)


def other_identifier(plan: Plan, reading: Reading) -> tuple[Reference, str] | None:
    """The one reference that the argument is, and the identifier of that same object that the state holds."""
    reference, stored = bare(reading.term), reading.argument.stored
    if not isinstance(reference, Reference) or len(reference.path) != 1 or not stored:
        return None
    values = plan.planned(reference.address)
    if not isinstance(values, dict) or not _IDENTIFIER.fullmatch(str(reference.path[0])):
        return None
    # A longer name, such as a subnet's vpc_id, may identify another object.
    own = (name for name in values if _IDENTIFIER.fullmatch(name) and _is_own(name, reference.address))
    names = [name for name in own if values[name] and is_written_as(stored, values[name])]
    return (reference, min(names, key=len)) if names else None


def still_hold_stored(reading: Reading) -> bool:
    """Whether an object that the argument refers to has the stored value in some attribute."""
    stored = reading.argument.stored
    objects = (reading.tracer.plan.planned(reference.address) for reference in reading.references)
    return isinstance(stored, str) and stored != "" and any(stored in values.values() for values in objects if values)


def new_results(plan: Plan, reading: Reading, record: Record, edited: dict[Address, bool | None]) -> list[Address]:
    """The data sources whose new result from outside the repository is all that changed the value."""
    references = [reference for reference in reading.references if reference.address.mode == "data"]
    if not references or any(edited.values()):
        return []
    if None not in edited.values():
        if not reading.gives_stored:
            return []
        references = [
            item
            for item in references
            if not equal(stored_result(plan, item), at(plan.planned(item.address), item.path))
        ]
    elif not record.unedited or len(references) < len(reading.references):
        return []
    addresses = list(dict.fromkeys(reference.address for reference in references))
    return addresses if all(_reads_outside(plan, address) for address in addresses) else []


def still_holds_dropped(plan: Plan, record: Record) -> bool:
    """Whether a data source was last read with an argument that an edit has since taken out."""
    last = plan.lookups
    return any(
        not equal(at(last[address], (name,)), at(plan.planned(address), (name,)))
        for address, name in record.dropped
        if address in last
    )


def only_formats(address: Address) -> bool:
    """Whether the data source's result is just its arguments in another form."""
    return address.type.endswith(("_policy_document", "cloudinit_config")) or address.type == "google_iam_policy"


def _is_own(name: str, address: Address) -> bool:
    qualifier = name.removesuffix("self_link").removesuffix("full_path").rpartition("_")[0]
    general = ("", "unique", "node", "object", "client", "display", "full", "resource", "numeric")
    return qualifier in general or address.type.endswith(f"_{qualifier}")


def _reads_outside(plan: Plan, address: Address) -> bool:
    last = plan.lookups.get(address)
    return not _FROM_THE_REPOSITORY.fullmatch(address.type) and _is_same_read(last or {}, plan.planned(address) or {})


def _is_same_read(last: dict[str, Value], now: dict[str, Value]) -> bool:
    """Another region or account comes from an edit to the provider. A value that is gone may be a deleted argument."""
    if any(value and now.get(name) is None for name, value in last.items()):
        return False
    if last.get("arn") and str(last["arn"]).split(":")[:5] != str(now["arn"]).split(":")[:5]:
        return False
    return all(last[name] == now[name] for name in _SCOPES if last.get(name))

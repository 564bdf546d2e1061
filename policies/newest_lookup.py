"""comes from a data source that searches for the newest image or snapshot, and has found a newer one.

Nobody asked for a new object, unless the data source itself was edited. Its old arguments are in a saved plan and in
the repository's history; from plan JSON with no history they cannot be compared, and no patch is offered.

Source: the pages of these data sources under website/docs/d in the aws, azurerm and google providers' repositories.
"""

from collections.abc import Callable

from tfguard.policy import Answer, Difference, Example, Lookup, Origin, Value, Verdict, is_known


def _unpinned(argument: str) -> Callable[[Lookup], bool]:
    return lambda lookup: argument not in lookup.arguments or lookup.values.get(argument) in ("latest", "recent")


def _public_parameter(lookup: Lookup) -> bool:
    name: Value = lookup.values.get("name")
    return isinstance(name, str) and name.startswith("/aws/service/")


FLOATING: dict[str, Callable[[Lookup], bool]] = {
    "aws_ami_ids": lambda lookup: True,
    "aws_ssm_parameter": _public_parameter,
    "azurerm_image": lambda lookup: "name_regex" in lookup.arguments,
    "azurerm_platform_image": _unpinned("version"),
    "azurerm_shared_image_version": _unpinned("name"),
    "google_compute_image": lambda lookup: "family" in lookup.arguments,
}
"""Beside any data source with `most_recent = true`."""


def explain(difference: Difference) -> Answer | None:
    if not difference.leaf or not difference.stored or not is_known(difference.planned):
        return None
    origin = difference.origin
    if not origin.lookups or origin.fits is False or not all(map(_floats, origin.lookups)):
        return None
    names = ", ".join(lookup.address for lookup in origin.lookups)
    if any(lookup.edited for lookup in origin.lookups):
        return difference.genuine(f"comes from {names}, which is not the data source that the last apply used")
    text = f"comes from {names}, which takes the newest match"
    if not origin.fits:
        return difference.unproven(f"{text}, but nothing shows that the stored value came from it")
    if not all(lookup.has_history for lookup in origin.lookups):
        note = "its arguments could not be compared with the last apply's, which only a saved plan holds"
        return difference.avoidable(f"{text}; {note}")
    if any(lookup.edited is None for lookup in origin.lookups):
        text += "; the state has no record of its earlier arguments"
    return difference.avoidable(text, difference.ignore())


def _floats(lookup: Lookup) -> bool:
    return lookup.values.get("most_recent") is True or (lookup.type in FLOATING and FLOATING[lookup.type](lookup))


def _origin(edited: bool, most_recent: bool = True) -> Origin:
    return Origin(
        lookups=(Lookup("data.aws_ami.os", "aws_ami", {"most_recent": most_recent}, edited, True),), fits=True
    )


EXAMPLES = [Example("aws_instance", "ami", "ami-0a1", "ami-0b2", Verdict.AVOIDABLE, origin=_origin(edited=False))]
LOOK_ALIKES = [
    Example("aws_instance", "ami", "ami-0a1", "ami-0b2"),
    Example("aws_instance", "ami", "ami-0a1", "ami-0b2", origin=_origin(edited=True)),
    Example("aws_instance", "ami", "ami-0a1", "ami-0b2", origin=_origin(edited=False, most_recent=False)),
]

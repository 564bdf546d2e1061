"""What the gate says about one object."""

from typing import Literal

from msgspec import Struct


class Decision(Struct, frozen=True):
    """The gate's answer for one assessment."""

    blocked: bool
    basis: Literal["unjustified", "protected", "allowed", "disposable", "rerun", "requested", "destroy"]
    reason: str | None = None
    """The `reason` of the settings block that decided, or why an `allow` that names the object does not count."""

"""Which destroyed object became which new one."""

from typing import Literal

from msgspec import Struct

from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath


class Pair(Struct, frozen=True):
    new: Change
    evidence: Literal["same", "weak", "ambiguous", "name"]
    """All arguments agree, and: tell the object from others; do not; fit several. Or only the cloud name agrees."""
    differing: tuple[AttributePath, ...] = ()
    """For a pair by name, the arguments that are not plainly the same."""


class Moves(Struct, frozen=True):
    pairs: dict[Change, Pair]
    """By the change that destroys the object."""
    predecessors: dict[Change, Change | None]
    """For a change that creates a moved object, the one that destroys it; None if a new item took its address."""

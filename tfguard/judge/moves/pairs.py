"""Which destroyed object became which new one."""

from typing import Literal

from msgspec import Struct

from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath


class Pair(Struct, frozen=True):
    """The change that creates a destroyed object again, and what shows that."""

    new: Change
    evidence: Literal["same", "import", "name", "edited", "weak", "elsewhere", "ambiguous"]
    """
    same: all arguments agree, and they tell the object from others.
    import: the plan imports the very object that it destroys.
    name: the two claim one cloud name.
    edited: some arguments differ, but the two have one label, or one place in a module that moved.
    weak: nothing speaks against it, and nothing tells the object from others.
    elsewhere: the two are alike, but the new one uses another provider configuration.
    ambiguous: several objects fit.
    """
    differing: tuple[AttributePath, ...] = ()
    """For `name` and `edited`, the arguments that are not plainly the same."""
    mistake: str = ""
    """The one slip behind this move and others, such as a renamed module."""
    renamed: tuple[str, str] | None = None
    """The old and new address of the whole module or resource, if one moved block mends that slip."""
    in_own_module: bool = True
    """For a shifted index, whether the user can edit the block that has the `count`."""
    over_map: bool = False
    """Its `count` runs over a map, which has no order to restore."""


class Moves(Struct, frozen=True):
    """All pairs of one plan."""

    pairs: dict[Change, Pair]
    """By the change that destroys the object."""
    predecessors: dict[Change, Change | None]
    """For a change that creates a moved object, the one that destroys it; None if a new item took its address."""

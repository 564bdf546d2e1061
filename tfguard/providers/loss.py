"""What destroying an object loses."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class LossKind(StrEnum):
    """From the least to the worst."""

    NOTHING = "nothing"
    DOWNTIME = "downtime"
    IDENTITY = "identity"
    UNKNOWN = "unknown"
    DATA = "data"


class Loss(Struct, frozen=True):
    """What destroying one object would lose."""

    kind: LossKind
    text: str
    """One line for a report, with no value in it: "loses its data, with no final snapshot"."""


UNKNOWN_LOSS = Loss(LossKind.UNKNOWN, "tfguard does not know this type, so it cannot say what would be lost")


def worst_loss(kinds: Iterable[LossKind]) -> LossKind:
    return max(kinds, key=list(LossKind).index)

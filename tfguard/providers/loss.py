"""What destroying an object loses."""

from enum import StrEnum

from msgspec import Struct


class LossKind(StrEnum):
    NOTHING = "nothing"
    DOWNTIME = "downtime"
    IDENTITY = "identity"
    UNKNOWN = "unknown"
    DATA = "data"


class Loss(Struct, frozen=True):
    kind: LossKind
    text: str
    """One line for a report, with no value in it: "loses its data, with no final snapshot"."""


UNKNOWN_LOSS = Loss(LossKind.UNKNOWN, "tfguard does not know this type, so it cannot say what would be lost")

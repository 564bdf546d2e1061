"""The blocks on the way to an object, each with the key that the object has there."""

from collections.abc import Iterator

from msgspec import Struct

from tfguard.plan.address import Address, Key, ModulePath


class Level(Struct, frozen=True):
    """One block on the way to an object: a module call, or at last its resource block."""

    module: ModulePath
    identity: tuple[str, ...]
    key: Key


def levels_of(address: Address) -> Iterator[Level]:
    """From the root module inwards."""
    for depth, call in enumerate(address.module):
        yield Level(address.module[:depth], ("module", call.name), call.key)
    yield Level(address.module, ("resource", address.type, address.name), address.key)

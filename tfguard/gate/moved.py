"""The addresses that an object had before, by the `moved` blocks of its configuration."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tfguard.errors import TfguardError
from tfguard.hcl.modules import Configuration, calls_of
from tfguard.plan.address import parse_address
from tfguard.settings.moves import moves_in

_MOST_ADDRESSES = 200
"""A block from `module.a.module.b` to `module.a` can be followed backwards for ever."""


class FormerAddresses:
    """Follows `moved` blocks backwards, also those that were applied long ago."""

    def __init__(
        self, configuration: Configuration | None, of_base: Iterable[tuple[tuple[str, ...], str, str]] = ()
    ) -> None:
        """`of_base` are the moves of the base revision, each with the calls that lead to its module."""
        self._configuration = configuration
        self._of_base: defaultdict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
        for calls, source, target in of_base:
            self._of_base[calls].append((source, target))
        self._sources: dict[tuple[str, ...], dict[str, list[str]]] = {}

    def of(self, address: str) -> set[str]:
        """With the address itself."""
        found, waiting = {address}, [address]
        while waiting and len(found) < _MOST_ADDRESSES:
            earlier = set(self._one_step_back(waiting.pop())) - found
            found |= earlier
            waiting += earlier
        return found

    def _one_step_back(self, text: str) -> Iterator[str]:
        try:
            module = parse_address(text).module
        except TfguardError:  # From a block that Terraform would refuse.
            return
        for depth in range(len(module) + 1):
            sources = self._sources_in(calls_of(module[:depth]))
            if not sources:
                continue
            prefix = "".join(f"{call}." for call in module[:depth])
            inner = text.removeprefix(prefix)
            ends = [index for index, character in enumerate(inner) if character in ".["]
            for end in (*ends, len(inner)):
                for source in sources.get(inner[:end], ()):
                    # A block with a key on one side moves one instance, and none that has another key.
                    if not (source.endswith("]") and inner[end:].startswith("[")):
                        yield prefix + source + inner[end:]

    def _sources_in(self, calls: tuple[str, ...]) -> dict[str, list[str]]:
        """Each `from`, by its `to`."""
        if calls not in self._sources:
            module = self._configuration.module(calls) if self._configuration else None
            moves = moves_in(module) if module else []
            self._sources[calls] = defaultdict(list)
            for source, target in (*moves, *self._of_base[calls]):
                self._sources[calls][target].append(source)
        return self._sources[calls]

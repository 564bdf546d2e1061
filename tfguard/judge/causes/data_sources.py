"""What is known about the data sources behind a value: what they gave at the last apply."""

from functools import cached_property

from tfguard.judge.causes.waits import Waits
from tfguard.plan.address import Address
from tfguard.plan.values import UNKNOWN, Value, is_empty, is_known, leaves
from tfguard.trace.evaluator import select
from tfguard.trace.tracer import Tracer

_FILTERS = frozenset({"executable_users", "family", "filter", "most_recent", "name_regex", "owners"})
"""Arguments that narrow a search. Taking one out is an edit, though the configuration no longer names it."""


class DataSources:
    """Tells whether a data source was edited since the last apply."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._plan = tracer.plan
        self._history = self._plan.lookups
        self.waits = Waits(tracer)

    def last_result(self, address: Address) -> Value:
        """What the last apply stored for this data source, if it then had the same arguments."""
        return self._history[address] if self.edited(address) is False else None

    def edited(self, address: Address) -> bool | None:
        if (previous := self._history.get(address)) is None:
            return None
        values, arguments = self._plan.planned(address) or {}, self._tracer.argument_names(address)
        if not all(is_known(values.get(name)) or self._is_written_out(address, name) for name in arguments or ()):
            return None
        if self.waits.is_deferred(address):
            names = set(values)  # All that is known of a deferred read is its arguments.
        elif arguments is not None:
            names = {*arguments, *_FILTERS}
        else:
            return None
        compared = [name for name in names if name != "timeouts" and values.get(name) is not UNKNOWN]
        return any(_filled(previous.get(name)) != _filled(values.get(name)) for name in compared)

    def _is_written_out(self, address: Address, name: str) -> bool:
        """A block may be known in all that the user wrote, and still have unknown results inside it."""
        return is_known(self._tracer.evaluator.value(select(self._tracer.arguments(address), name)))

    def another_gave(self, address: Address, stored: Value) -> bool:
        """Whether the stored value came from a different data source: one of this type, or any if this one is new."""
        givers = self._givers.get(stored, []) if isinstance(stored, str) else []
        rivals = (other for other in givers if other.type == address.type or address not in self._history)
        return address not in givers and any(rivals)

    @cached_property
    def _givers(self) -> dict[str, list[Address]]:
        found: dict[str, list[Address]] = {}
        for address, values in self._history.items():
            for result in {value for _, value in leaves(values) if isinstance(value, str)}:
                found.setdefault(result, []).append(address)
        return found


def _filled(value: Value) -> dict[object, Value]:
    return {
        path: leaf for path, leaf in leaves(value) if not is_empty(leaf) and leaf is not False and leaf is not UNKNOWN
    }

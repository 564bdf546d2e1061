"""Finds the objects that the cloud deletes along with another, while the plan shows them as staying."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from tfguard.plan.model import Change, Detail, Plan
from tfguard.plan.values import Value, at, value_text
from tfguard.providers.resource_types import name_of

FILE = Path(__file__).with_name("children.tsv")


class Link(Struct, frozen=True):
    """One line of children.tsv: an object of the child type belongs to the parent whose attributes equal its own."""

    parent: str
    child: str
    parent_attributes: tuple[str, ...]
    child_attributes: tuple[str, ...]


class Children:
    """The objects that a plan keeps, by the object that they belong to."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._by_link: dict[Link, dict[str, list[Change]]] = {}

    def of(self, parent: Change) -> Iterator[Change]:
        for link in all_links():
            if link.parent == parent.type and (key := _key(parent.before, link.parent_attributes)):
                yield from self._linked(link).get(key, ())
        # Azure's and Google's IDs are paths. An association often borrows the ID of an object that it does not own.
        own_id, name = at(parent.before, ("id",)), name_of(parent.type, parent.before)
        if _has_nested_ids(parent) and name and isinstance(own_id, str) and own_id.endswith(f"/{name}"):
            yield from self._by_outer_id.get(own_id, ())

    def _linked(self, link: Link) -> dict[str, list[Change]]:
        if link not in self._by_link:
            self._by_link[link] = defaultdict(list)
            for change in self._staying:
                if change.type == link.child:
                    self._by_link[link][_key(change.before, link.child_attributes)].append(change)
        return self._by_link[link]

    @cached_property
    def _by_outer_id(self) -> dict[str, list[Change]]:
        found = defaultdict(list)
        for change in filter(_has_nested_ids, self._staying):
            own_id = at(change.before, ("id",))
            steps = own_id.split("/") if isinstance(own_id, str) else []
            for length in range(2, len(steps)):
                found["/".join(steps[:length])].append(change)
        return found

    @cached_property
    def _staying(self) -> list[Change]:
        """Also those that are only dropped from the state, and those that -target leaves out of the plan's changes."""
        staying = [change for change in self._plan.changes if change.actions in (("no-op",), ("update",), ("forget",))]
        moved = {change.previous_address for change in self._plan.changes}
        for address, resource in self._plan.state.items():
            if resource.mode == "managed" and address not in self._plan.current and address not in moved:
                staying.append(Change(address, Detail(("no-op",), before=resource.values)))
        return staying


@cache
def all_links() -> list[Link]:
    lines = (line.split("\t") for line in FILE.read_text(encoding="utf-8").splitlines()[1:])
    return [
        Link(parent, child, tuple(outer.split()), tuple(inner.split()))
        for parent, outer, children, inner in lines
        for child in children.split()
    ]


def _has_nested_ids(change: Change) -> bool:
    return change.type.startswith(("azurerm_", "google_"))


def _key(values: Value, attributes: tuple[str, ...]) -> str:
    """Empty unless all of the attributes are set."""
    parts = [at(values, (name,)) for name in attributes]
    return value_text(parts) if all(parts) else ""

"""An object's values in the form in which a stored one and a planned one can be compared."""

from collections.abc import Iterable

from msgspec import Struct

from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, leaves, value_text

NOT_COMPARED = frozenset({"tags_all", "terraform_labels", "effective_labels", "timeouts"})

Facts = dict[AttributePath, Value]


def facts_of(value: Value, path: AttributePath = ()) -> Facts:
    """The known leaves, less the empty, false and zero ones, which providers store in place of null."""
    return {
        inner: leaf if isinstance(leaf, str) else (value_text(leaf),)
        for inner, leaf in leaves(value, path)
        if leaf and leaf is not UNKNOWN and inner[0] not in NOT_COMPARED
    }


class Wanted(Struct, frozen=True):
    """What the stored object must look like, if a change only creates it again."""

    facts: Facts
    open_paths: frozenset[AttributePath]
    """Places that are not compared."""
    doubtful: frozenset[AttributePath]
    """Those of them that are arguments whose value could not be worked out."""

    def differences(self, stored: Facts) -> list[AttributePath]:
        """Both ways: an argument that only the old object has is a difference too."""
        changed = [path for path, value in self.facts.items() if stored.get(path) != value]
        return changed + [path for path in stored if path not in self.facts and not _under(path, self.open_paths)]

    def leaving_open(self, paths: Iterable[AttributePath]) -> "Wanted":
        opened = frozenset(paths)
        facts = {path: value for path, value in self.facts.items() if not _under(path, opened)}
        doubtful = frozenset(path for path in self.doubtful if not _under(path, opened))
        return Wanted(facts, self.open_paths | opened, doubtful)


def unset_in_blocks(planned: Value, stored: Value, path: AttributePath = ()) -> list[AttributePath]:
    """The nested blocks that a plan leaves out, and the arguments that it leaves out inside one.

    Providers fill some of these in without marking them as unknown. `stored` shows which lists are blocks.
    """
    if isinstance(planned, dict):
        unset = [(*path, name) for name, value in planned.items() if value is None and path]
        inner = (unset_in_blocks(value, at(stored, (name,)), (*path, name)) for name, value in planned.items())
        return unset + [found for paths in inner for found in paths]
    if planned == [] and isinstance(at(stored, (0,)), dict):
        return [path]
    if isinstance(planned, list) and len(planned) == 1:
        return unset_in_blocks(planned[0], at(stored, (0,)), (*path, 0))
    return []


def _under(path: AttributePath, outer: frozenset[AttributePath]) -> bool:
    return any(path[:length] in outer for length in range(1, len(path) + 1))

"""What an object is called in its cloud: its identifier, its name, where that name is unique, and its labels."""

import posixpath
from collections import defaultdict
from collections.abc import Hashable, Iterator

from tfguard.judge.moves.facts import Facts, facts_of
from tfguard.plan.model import Change
from tfguard.plan.values import Value, at
from tfguard.providers.resource_types import kind_of, name_of, row_of

_LABELS = (("tags", "Name"), ("tags", "name"), ("labels", "name"), ("name",), ("display_name",), ("description",))
"""What people tell objects apart by, where the cloud chooses the identifier."""


def cloud_name(type: str, values: Value) -> Hashable:
    """None if the cloud chooses the identifier, or the name is not known."""
    name = name_of(type, values)
    if name is None:
        return None
    if kind_of(type) == "local_file":
        return kind_of(type), posixpath.normpath(name)
    return kind_of(type), name.casefold() if type.startswith("azurerm_") else name


def last_name(type: str, values: Value) -> Hashable:
    """The same for any two objects that may have one name: a file's path may be given from anywhere."""
    name = name_of(type, values)
    is_file = name is not None and kind_of(type) == "local_file"
    return posixpath.basename(name or "") if is_file else cloud_name(type, values)


def have_one_name(old: Change, other: Value) -> bool:
    """Of a stored object, and the values of another with the same `last_name`."""
    if kind_of(old.type) != "local_file":
        return same_scope(old.type, facts_of(old.before), facts_of(other))
    paths = (name_of(old.type, old.before), name_of(old.type, other))
    short, long = sorted((posixpath.normpath(path or "") for path in paths), key=len)
    return short == long or (posixpath.isabs(long) and long.endswith(f"/{short}"))


def same_scope(type: str, stored: Facts, planned: Facts) -> bool:
    """False only if a scope is known on both sides and differs. One side may give the ID and the other the name."""
    row = row_of(type)
    if row is None:
        return True
    for path in row.scopes:
        was, now = stored.get(path), planned.get(path)
        if isinstance(was, str) and isinstance(now, str):
            short, long = sorted((was.casefold(), now.casefold()), key=len)
            if short != long and not long.endswith(f"/{short}"):
                return False
    return True


def labels(facts: Facts) -> list[Hashable]:
    return [(path, facts[path]) for path in _LABELS if path in facts]


def imported_again(changes: list[Change]) -> Iterator[tuple[Change, Change]]:
    """Each delete of an object that the plan also imports, with that import."""
    imports = defaultdict(list)
    for change in changes:
        if change.importing and at(change.before, ("id",)):
            imports[_identifier(change)].append(change)
    if not imports:
        return
    for old in changes:
        if old.actions == ("delete",) and not old.deposed:
            for new in imports.get(_identifier(old), ()):
                if same_scope(old.type, facts_of(old.before), facts_of(new.before)):
                    yield old, new


def _identifier(change: Change) -> Hashable:
    """An AWS ID is often a bare name, which another account may have too."""
    own_id, arn = (str(at(change.before, (name,))) for name in ("id", "arn"))
    return kind_of(change.type), own_id.casefold() if change.type.startswith("azurerm_") else own_id, arn

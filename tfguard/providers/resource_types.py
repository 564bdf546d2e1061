"""Reads the rows in rows/PROVIDER.tsv, one for each resource type. Only the providers in a plan are read."""

import re
from functools import cache
from pathlib import Path

from msgspec import Struct

from tfguard.plan.values import AttributePath, Value, at, is_empty, parse_dotted
from tfguard.providers.loss import LossKind

FOLDER = Path(__file__).with_name("rows")

ONLY_IN_THE_STATE = ("random_", "null_", "terraform_", "tls_", "time_", "local_")
"""How the types start that have no object in a cloud. Their results outlive them, and their arguments take any text."""


class Row(Struct, frozen=True):
    """What is known of one resource type."""

    type: str
    loss: LossKind
    what: str
    """Completes "loses …"."""
    names: tuple[AttributePath, ...]
    """The first that is set is the object's name in its cloud. None: the cloud chooses the identifier."""
    scopes: tuple[AttributePath, ...]
    """Where that name is unique."""
    kind: str
    """The newest type that manages the same kind of cloud object; often this one."""
    traits: tuple[str, ...]
    source: str

    def paths_with(self, trait: str) -> list[AttributePath]:
        """The arguments that have the trait: `trigger`, `birth`, `content` or `filled`."""
        prefix = f"{trait}="
        return [parse_dotted(word.removeprefix(prefix)) for word in self.traits if word.startswith(prefix)]


@cache
def row_of(type: str) -> Row | None:
    line = _lines(type.partition("_")[0]).get(type)
    if line is None:
        return None
    _, loss, what, names, scopes, kind, traits, source = line.split("\t")
    return Row(type, LossKind(loss), what, _paths(names), _paths(scopes), kind or type, tuple(traits.split()), source)


def is_disposable(type: str) -> bool:
    """Its row says that it loses nothing. An object's own values may still say otherwise."""
    row = row_of(type)
    return row is not None and row.loss is LossKind.NOTHING


def holds_data(type: str) -> bool:
    row = row_of(type)
    return row is not None and row.loss is LossKind.DATA


def is_rerun(type: str) -> bool:
    """It exists to be replaced."""
    row = row_of(type)
    return row is not None and "rerun" in row.traits


def kind_of(type: str) -> str:
    """The same for all types that manage one kind of cloud object. With no row, a version suffix is left off."""
    row = row_of(type)
    return row.kind if row else re.sub(r"_v\d+$", "", type)


def name_paths(type: str) -> tuple[AttributePath, ...]:
    """The first that is set is the object's name in its cloud. A type with no row is taken to use `name`."""
    row = row_of(type)
    return row.names if row else (("name",),)


def name_of(type: str, values: Value) -> str | None:
    """The object's name in its cloud, if it has one and that is known."""
    names = (at(values, path) for path in name_paths(type))
    name = next((name for name in names if not is_empty(name)), None)
    return name if isinstance(name, str) else None


@cache
def _lines(provider: str) -> dict[str, str]:
    file = FOLDER / f"{provider}.tsv"
    if not provider.isalnum() or not file.is_file():
        return {}
    return {line.partition("\t")[0]: line for line in file.read_text(encoding="utf-8").splitlines()[1:]}


def _paths(words: str) -> tuple[AttributePath, ...]:
    return tuple(map(parse_dotted, words.split()))

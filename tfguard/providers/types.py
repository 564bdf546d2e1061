"""Reads the rows in rows/PROVIDER.tsv, one for each resource type. Only the providers in a plan are read."""

from functools import cache
from pathlib import Path

from msgspec import Struct

from tfguard.plan.values import AttributePath, parse_dotted
from tfguard.providers.loss import LossKind

FOLDER = Path(__file__).with_name("rows")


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
        """The arguments that have the trait: `trigger`, `birth` or `content`."""
        prefix = f"{trait}="
        return [parse_dotted(word.removeprefix(prefix)) for word in self.traits if word.startswith(prefix)]


@cache
def row_of(type: str) -> Row | None:
    line = _lines(type.partition("_")[0]).get(type)
    if line is None:
        return None
    _, loss, what, names, scopes, kind, traits, source = line.split("\t")
    return Row(type, LossKind(loss), what, _paths(names), _paths(scopes), kind or type, tuple(traits.split()), source)


@cache
def _lines(provider: str) -> dict[str, str]:
    file = FOLDER / f"{provider}.tsv"
    if not provider.isalnum() or not file.is_file():
        return {}
    return {line.partition("\t")[0]: line for line in file.read_text(encoding="utf-8").splitlines()[1:]}


def _paths(words: str) -> tuple[AttributePath, ...]:
    return tuple(map(parse_dotted, words.split()))

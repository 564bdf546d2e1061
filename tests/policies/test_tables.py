"""Every type and attribute that a table names exists in the real provider."""

import importlib
import pkgutil

import pytest

import tfguard_policies
from tests.providers.schemas import PROVIDERS
from tfguard_policies._attributes import Attributes

PREFIXES = tuple(f"{name}_" for name in PROVIDERS)
MODULES = [name for _, name, _ in pkgutil.iter_modules(tfguard_policies.__path__)]


def entries(value):
    """The (type, attribute) pairs in a table, however it is nested."""
    if isinstance(value, Attributes):
        yield from ((type, name) for type, names in value.table.items() for name in names)
    elif isinstance(value, tuple) and len(value) == 2 and all(isinstance(word, str) for word in value):
        if value[0].startswith(PREFIXES) and not value[0].endswith("_"):
            yield value
    elif isinstance(value, tuple | set | frozenset | dict):
        for item in value:
            yield from entries(item)


def attributes(block, prefix=""):
    yield from (prefix + name for name in block.get("attributes", {}))
    for name, nested in block.get("block_types", {}).items():
        yield prefix + name
        yield from attributes(nested["block"], f"{prefix}{name}.")


@pytest.fixture(scope="module")
def exists(schemas):
    known = {type: set(attributes(schema["block"])) for type, schema in schemas.items()}
    leaves = {type: {name.rpartition(".")[2] for name in names} for type, names in known.items()}

    def exists(type, attribute):
        if type.endswith("*"):
            return any(attribute in names for other, names in leaves.items() if other.startswith(type[:-1]))
        return attribute in known.get(type, ())

    return exists


def test_the_policies_tables(exists):
    named = set()
    for name in MODULES:
        module = vars(importlib.import_module(f"tfguard_policies.{name}"))
        named |= {pair for key, value in module.items() if key.isupper() and key[0] != "_" for pair in entries(value)}
    assert len(named) > 300
    missing = sorted(".".join(pair) for pair in named if pair[0].startswith(PREFIXES) and not exists(*pair))
    assert not missing, " ".join(missing)

"""What is known about resource types: which may be replaced freely, which hold data, and what names an object."""

from tfguard.providers.cloud_names import NAMED_BY, NAMES, SCOPES
from tfguard.providers.data_stores import DATA_STORES
from tfguard.providers.disposable_types import DISPOSABLE

RERUN = frozenset({"terraform_data", "null_resource", "time_sleep"})

# The google provider generates these for every service, and each is only a grant.
GOOGLE_GRANTS = ("_iam_member", "_iam_binding", "_iam_audit_config")


def type_names(table: dict[str, str]) -> frozenset[str]:
    return frozenset(prefix + word for prefix, words in table.items() for word in words.split())


_DISPOSABLE = type_names(DISPOSABLE)
_DATA_STORES = type_names(DATA_STORES)


def is_disposable(type: str) -> bool:
    """Known to hold no data and no identity. An unknown type is not."""
    return type in _DISPOSABLE or (type.startswith("google_") and type.endswith(GOOGLE_GRANTS))


def is_rerun(type: str) -> bool:
    """It exists to be replaced."""
    return type in RERUN


def holds_data(type: str) -> bool:
    return type in _DATA_STORES


def name_attributes(type: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The attributes that may hold an object's name in its cloud, and those that say where the name is unique.

    The first of the names that is set is the name. The type may lack any of them. No names: the cloud chooses the
    identifier, so two such objects never collide.
    """
    provider = type.partition("_")[0]
    names, scopes = NAMED_BY.get(type, (NAMES.get(provider, "name"), SCOPES.get(provider, "")))
    return tuple(names.split()), tuple(scopes.split())

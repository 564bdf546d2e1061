"""Terraform's types, and the one type that several have in common."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct


class Invalid(Exception):
    """Terraform reports an error here, which `try` and `can` catch."""


class Inexact(Exception):
    """What Terraform gives here cannot be told for certain."""


class Type(Struct, frozen=True, cache_hash=True):
    """Plan JSON does not tell a list from a set or a tuple, nor a map from an object: those are of the kinds `sequence`
    and `mapping`, and list their members as tuples and objects do."""

    kind: str
    members: tuple["Type", ...] = ()
    """Of a list, set or map, the one type of its elements."""
    names: tuple[str, ...] = ()
    """Of an object's members, sorted."""
    optional: frozenset[str] = frozenset()

    @property
    def element(self) -> "Type":
        return self.members[0]

    def holds(self, *kinds: str) -> bool:
        return self.kind in kinds or any(member.holds(*kinds) for member in self.members)


STRING, NUMBER, BOOL = Type("string"), Type("number"), Type("bool")
ANY = Type("any")
"""In a constraint, whatever is given. It is also the type of a literal `null`."""
UNSURE = Type("unsure")
"""The type of a value that is unknown, or null in the plan."""

PRIMITIVES = ("string", "number", "bool")
COLLECTIONS = ("list", "set", "map")
SEQUENCES = ("list", "set", "tuple", "sequence")
MAPPINGS = ("map", "object", "mapping")
IN_DOUBT = ("unsure", "sequence", "mapping")


def list_of(element: Type) -> Type:
    return Type("list", (element,))


def set_of(element: Type) -> Type:
    return Type("set", (element,))


def map_of(element: Type) -> Type:
    return Type("map", (element,))


def without_optional(type: Type) -> Type:
    if not type.members:
        return type
    return Type(type.kind, tuple(map(without_optional, type.members)), type.names)


def unify(types: Iterable[Type]) -> Type:
    """The type to which Terraform converts the results of a conditional, or the elements of a collection."""
    return _unify(tuple(dict.fromkeys(types)))


@lru_cache(maxsize=4096)
def _unify(types: tuple[Type, ...]) -> Type:
    if len(types) < 2:
        return types[0] if types else ANY
    kinds = {type.kind for type in types}
    if not kinds.isdisjoint(IN_DOUBT):
        return _unify_in_doubt(types, kinds)
    if "any" in kinds:
        rest = [type for type in types if type != ANY]
        return unify(rest) if kinds <= {"any", *PRIMITIVES} else _beside_null(rest)
    if kinds <= set(PRIMITIVES) and "string" in kinds:
        return STRING
    if kinds in ({"tuple"}, {"object"}) and _same_shape(types):
        return _by_member(types)
    if kinds <= set(MAPPINGS):
        return _as_collection("map", types)
    if kinds <= set(SEQUENCES):
        return (
            _as_collection("list", types) if len(kinds) == 1 and "set" not in kinds else _unify_sequences(types, kinds)
        )
    raise Invalid


def _beside_null(types: list[Type]) -> Type:
    if len({type.kind for type in types}) > 1:
        raise Inexact
    return ANY


def _unify_sequences(types: tuple[Type, ...], kinds: set[str]) -> Type:
    if "set" not in kinds:
        return _as_collection("list", types)
    if kinds == {"set"}:
        return _as_collection("set", types)
    # Terraform takes one of the given types here, and makes no new one.
    kind = "list" if "list" in kinds else "set"
    common = _as_collection(kind, types)
    if common not in types:
        raise Inexact
    return common


def _unify_in_doubt(types: tuple[Type, ...], kinds: set[str]) -> Type:
    if "string" in kinds:
        return STRING
    if kinds == {"mapping"} and _same_shape(types):
        return _by_member(types)
    if "unsure" in kinds:
        return UNSURE
    for kind, family in (("list", SEQUENCES), ("map", MAPPINGS)):
        if kind in kinds and kinds <= set(family):
            return _as_collection(kind, types)
    # An empty tuple or object has no element that could change the type of another.
    filled = [type for type in types if type.members or type.kind not in ("tuple", "object")]
    return filled[0] if len(filled) == 1 and filled[0].members else UNSURE


def _same_shape(types: tuple[Type, ...]) -> bool:
    return len({(len(type.members), type.names) for type in types}) == 1


def _by_member(types: tuple[Type, ...]) -> Type:
    columns = zip(*(type.members for type in types), strict=True)
    return Type(types[0].kind, tuple(map(unify, columns)), types[0].names)


def _as_collection(kind: str, types: tuple[Type, ...]) -> Type:
    """Terraform unifies the members of the tuples or objects first, and then the result with the collections."""
    collections = [type.element for type in types if type.kind in COLLECTIONS]
    members = [member for type in types if type.kind not in COLLECTIONS for member in type.members]
    elements = [*collections, unify(members)] if members else collections
    element = unify(elements)
    if element == ANY and any(type != ANY for type in (*collections, *members)):
        raise Inexact
    return Type(kind, (element,))

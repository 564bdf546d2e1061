"""Terraform's functions on collections. Most of them pass unknown elements along."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator

from tfguard.plan.values import UNKNOWN
from tfguard.trace.conversion import convert, text
from tfguard.trace.numbers import Number, whole
from tfguard.trace.string_functions import characters
from tfguard.trace.typed_values import Mapping, Null, Sequence, Typed, content, equals, make_set, strings, type_of
from tfguard.trace.types import (
    ANY,
    COLLECTIONS,
    IN_DOUBT,
    SEQUENCES,
    STRING,
    UNSURE,
    Inexact,
    Invalid,
    Type,
    list_of,
    set_of,
    unify,
)

_LARGEST_PRODUCT = 100_000


def sequence(value: Typed) -> Sequence:
    if not isinstance(value, Sequence):
        raise Inexact if value is UNKNOWN else Invalid
    return value


def ordered(value: Typed) -> Sequence:
    """A list or a tuple. What comes from the plan is taken for one, as nobody indexes a set."""
    if sequence(value).kind == "set":
        raise Invalid
    return sequence(value)


def mapping(value: Typed) -> Mapping:
    if not isinstance(value, Mapping):
        raise Inexact if value is UNKNOWN else Invalid
    return value


def _like(model: Sequence, items: list[Typed]) -> Sequence:
    """A list if the model is a list or a set, and a tuple if it is a tuple."""
    if model.kind == "sequence":
        types = set(map(type_of, model)) - {UNSURE}
        is_uniform = len(types) == 1 and not next(iter(types)).holds(*IN_DOUBT)
        return Sequence(items, "list", types.pop() if is_uniform else UNSURE)
    return Sequence(items, "tuple" if model.kind == "tuple" else "list", model.element)


def length(value: Typed) -> int:
    if isinstance(value, str):
        return len(characters(value))
    return len(value if isinstance(value, Mapping) else sequence(value))


def element(items: Typed, index: Number) -> Typed:
    if not ordered(items):
        raise Invalid
    return items[whole(index) % len(items)]


def lookup(entries: Typed, key: str, *default: Typed) -> Typed:
    if len(default) > 1:
        raise Invalid
    if default and mapping(entries).kind == "map":
        default = (convert(default[0], entries.element),)
    if key in mapping(entries):
        return entries[key]
    if not default:
        raise Invalid
    # What came from the plan may be a map of strings, or an object, which converts nothing.
    if entries.kind == "mapping" and all(isinstance(item, str | Null) for item in entries.values()):
        return convert(default[0], UNSURE)
    return default[0]


def index(items: Typed, wanted: Typed) -> int:
    position = _position(ordered(items), wanted)
    if position is None:
        raise Invalid
    return position


def contains(items: Typed, wanted: Typed) -> bool:
    return _position(sequence(items), wanted) is not None


def _position(items: Sequence, wanted: Typed) -> int | None:
    return next((place for place in items.positions.get(content(wanted), ()) if equals(items[place], wanted)), None)


def one(items: Typed) -> Typed:
    if len(sequence(items)) > 1:
        raise Invalid
    return items[0] if items else Null(UNSURE if items.kind == "sequence" else items.element)


def coalesce(*values: Typed) -> Typed:
    type = unify(map(type_of, values))
    for value in values:
        if value is UNKNOWN or not (isinstance(value, Null) or value == ""):
            return convert(value, type)
    raise Invalid


def coalescelist(*lists: Typed) -> Typed:
    for items in lists:
        if items is not UNKNOWN and type_of(items).kind not in ("list", "tuple", "sequence"):
            raise Inexact if isinstance(items, Null) else Invalid
    for items in lists:
        if items is UNKNOWN or (not isinstance(items, Null) and items):
            return items
    raise Invalid


def compact(items: Sequence) -> Sequence:
    return strings(item for item in items if isinstance(item, str) and item)


def distinct(items: Sequence) -> Sequence:
    return Sequence((items[places[0]] for places in items.positions.values()), "list", items.element)


def sort(items: Sequence) -> Sequence:
    return strings(sorted(map(text, items)))


def reverse(items: Typed) -> Sequence:
    return _like(sequence(items), items[::-1])


def slice_(items: Typed, start: Number, end: Number) -> Sequence:
    if not 0 <= whole(start) <= whole(end) <= len(ordered(items)):
        raise Invalid
    return _like(items, items[whole(start) : whole(end)])


def chunklist(items: Sequence, size: Number) -> Sequence:
    if whole(size) < 0:
        raise Invalid
    step = whole(size) or len(items) or 1
    chunks = (_like(items, items[start : start + step]) for start in range(0, len(items), step))
    return Sequence(chunks, "list", items.type)


def concat(*lists: Typed) -> Sequence:
    if not lists:
        raise Invalid
    kinds = {ordered(items).kind for items in lists}
    if "tuple" not in kinds:
        lists = tuple(_like(items, items) if items.kind == "sequence" else items for items in lists)
        try:
            type = unify(items.type for items in lists)
        except Invalid:
            pass  # Lists that have no type in common make a tuple.
        else:
            return Sequence((item for items in lists for item in convert(items, type)), "list", type.element)
    return Sequence(itertools.chain(*lists))


def flatten(items: Typed) -> Sequence:
    return Sequence(_flat(sequence(items)))


def _flat(items: Sequence) -> Iterator[Typed]:
    for item in items:
        if isinstance(item, Sequence):
            yield from _flat(item)
        elif item is UNKNOWN and (items.kind not in COLLECTIONS or items.element.kind in (*SEQUENCES, "unsure")):
            raise Inexact  # It may be a list.
        else:
            yield item


def keys(entries: Typed) -> Sequence:
    return Sequence(entries) if mapping(entries).kind == "object" else strings(entries)


def values(entries: Typed) -> Sequence:
    kind = {"object": "tuple", "map": "list", "mapping": "sequence"}[mapping(entries).kind]
    return Sequence(entries.values(), kind, entries.element)


def merge(*maps: Typed) -> Mapping:
    present = [mapping(entries) for entries in maps if not isinstance(entries, Null)]
    merged = {key: item for entries in present for key, item in entries.items()}
    types = set(map(type_of, maps))
    kinds = {type.kind for type in types}
    if any(type.kind not in ("map", "object", "mapping", "any", "unsure") for type in types):
        raise Inexact
    if kinds == {"map"} and len(types) == 1:
        return Mapping(merged, "map", types.pop().element)
    is_object = kinds.isdisjoint(IN_DOUBT) and not ("any" in kinds and "map" in kinds)
    return Mapping(merged, "object" if is_object or ("object" in kinds and "any" not in kinds) else "mapping")


def zipmap(names: Sequence, items: Typed) -> Mapping:
    if len(names) != len(ordered(items)):
        raise Invalid
    kind = {"tuple": "object", "list": "map", "sequence": "mapping"}[items.kind]
    return Mapping(dict(zip(map(text, names), items, strict=True)), kind, items.element)


def transpose(entries: Mapping) -> Mapping:
    found: dict[str, list[str]] = {}
    for key, items in entries.items():
        for item in sequence(items):
            found.setdefault(text(item), []).append(key)
    return Mapping({key: strings(items) for key, items in found.items()}, "map", list_of(STRING))


def matchkeys(items: Sequence, names: Sequence, searched: Sequence) -> Sequence:
    type = unify([names.type, searched.type])
    if len(items) != len(names):
        raise Invalid
    wanted = convert(searched, type).positions
    pairs = zip(items, convert(names, type), strict=True)
    return _like(items, [item for item, name in pairs if content(name) in wanted])


def setproduct(*factors: Typed) -> Typed:
    if len(factors) < 2:
        raise Invalid
    lists = [sequence(convert(sequence(factor), list_of(ANY))) for factor in factors]
    if math.prod(map(len, lists)) > _LARGEST_PRODUCT:
        raise Inexact
    rows = [Sequence(row) for row in itertools.product(*lists)]
    row_type = Type("tuple", tuple(items.element for items in lists))
    if any(factor.kind == "set" for factor in factors):
        return make_set(rows, row_type)
    if any(factor.kind == "sequence" and factor.in_set_order for factor in factors):
        if make_set(rows, row_type) != rows:
            raise Inexact
        return Sequence(rows, "sequence")
    return Sequence(rows, "list", row_type)


def set_operation(combine: Callable[..., set[Hashable]], *sets: Sequence) -> Typed:
    element = unify(items.element for items in sets if items or items.element != ANY)
    if element == ANY and any(items.element != ANY for items in sets):
        raise Inexact
    sets = tuple(convert(items, set_of(element)) for items in sets)
    by_content = {content(item): item for items in sets for item in items}
    return make_set((by_content[key] for key in combine(*(set(items.positions) for items in sets))), element)

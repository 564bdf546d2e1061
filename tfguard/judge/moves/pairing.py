"""Finds the objects that a plan destroys and creates again under another address."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from msgspec import Struct

from tfguard.judge.causes.data_sources import DataSources
from tfguard.judge.causes.last_apply import has_placeholder
from tfguard.judge.causes.stored_values import StoredValues
from tfguard.judge.moves.evidence import Evidence
from tfguard.judge.moves.pairs import Moves, Pair
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, is_empty, is_known, leaves, value_text
from tfguard.providers.catalogue import name_attributes
from tfguard.providers.successor_types import kind_of
from tfguard.trace.terms import Omitted, Reference, Term, bare, within
from tfguard.trace.tracer import Tracer

_NOT_COMPARED = frozenset({"tags_all", "terraform_labels", "effective_labels", "timeouts"})

Facts = dict[AttributePath, Value]


class _Wanted(Struct, frozen=True):
    """What the stored object must look like, if this change only creates it again."""

    facts: Facts
    unknown: frozenset[AttributePath]
    """Places that are not compared."""
    doubt: bool
    """One of them is an argument whose value could not be worked out."""

    def leaves_open(self, path: AttributePath) -> bool:
        return any(path[:length] in self.unknown for length in range(1, len(path) + 1))


class Pairing:
    """Matches destroyed objects with created ones by their arguments, or by their cloud name."""

    def __init__(self, tracer: Tracer, data_sources: DataSources) -> None:
        self._tracer = tracer
        self._predecessors: dict[Change, Change | None] = {}
        # It sees each pair as soon as it is made, so a reference to a moved object gives its stored value.
        self._stored_values = StoredValues(tracer, data_sources, self._predecessors)
        self._pairs: dict[Change, Pair] = {}
        self._stored: dict[Change, Facts] = {}
        self._index: dict[Hashable, set[Change]] = defaultdict(set)
        self._evidence = Evidence(tracer)

    def find(self) -> Moves:
        olds, news = _candidates(self._tracer.plan.changes)
        for old in olds:
            self._stored[old] = _facts(old.before)
            self._index[old.type].add(old)
            for fact in self._stored[old].items():
                self._index[old.type, fact].add(old)
        arguments = {new: self._unknown_arguments(new) for new in news if self._alike(new, _facts(new.after))}
        wanted: dict[Change, _Wanted] = {}
        for level in self._levels(arguments):
            wanted |= {new: self._wanted(new, arguments[new]) for new in level}
            self._match({new: wanted[new] for new in level})
        self._match_names(olds, news, wanted)
        self._promote_siblings()
        return Moves(self._pairs, self._predecessors)

    def _unknown_arguments(self, new: Change) -> dict[AttributePath, Term]:
        paths = (path for path, value in leaves(new.after) if value is UNKNOWN and path[0] not in _NOT_COMPARED)
        terms = {path: self._tracer.argument(new.parsed, path, new.after) for path in paths}
        return {path: term for path, term in terms.items() if not isinstance(bare(term), Omitted)}

    def _levels(self, arguments: dict[Change, dict[AttributePath, Term]]) -> Iterator[list[Change]]:
        """Whatever an object refers to is paired before it."""
        current, sorter = self._tracer.plan.current, TopologicalSorter[Change]()
        for new, terms in arguments.items():
            upstream = (current.get(str(ref.address)) for term in terms.values() for ref in within(term, Reference))
            sorter.add(new, *(change for change in upstream if change in arguments and change and change is not new))
        try:
            sorter.prepare()
        except CycleError:
            yield list(arguments)
            return
        while level := sorter.get_ready():
            yield list(level)
            sorter.done(*level)

    def _wanted(self, new: Change, arguments: dict[AttributePath, Term]) -> _Wanted:
        facts, doubt = _facts(new.after), False
        unknown = {path for path, value in leaves(new.after) if value is UNKNOWN}
        for path, term in arguments.items():
            former = self._stored_values.former(term)
            if is_known(former) and not has_placeholder(former):
                facts |= _facts(former, path)
                unknown.remove(path)
            else:
                doubt = True
        return _Wanted(facts, frozenset(unknown), doubt)

    def _alike(self, new: Change, facts: Facts) -> set[Change]:
        """The stored objects that have the rarest of these facts."""
        holders = (self._index.get((new.type, fact), set()) for fact in facts.items())
        return min(holders, key=len, default=self._index[new.type])

    def _match(self, wanted: dict[Change, _Wanted]) -> None:
        classes: dict[Hashable, list[Change]] = defaultdict(list)
        for new, want in wanted.items():
            family = new.parsed.block if new.replaces else None
            classes[new.type, family, frozenset(want.facts.items()), want.unknown].append(new)
        matches = []
        for news in classes.values():
            alike = (old for old in self._alike(news[0], wanted[news[0]].facts) if old not in self._pairs)
            same = {old for old in alike if _may_pair(old, news[0]) and _agrees(self._stored[old], wanted[news[0]])}
            moved = sorted(same.difference(news), key=lambda old: old.address)
            matches.append((moved, [new for new in news if new not in same]))
        claims = Counter(old for olds, news in matches for old in olds for _ in news[:1])
        for olds, news in matches:
            for old, new in _unique([old for old in olds if claims[old] == 1], news, len(olds)):
                strong = not wanted[new].doubt and self._is_identified(old, new, wanted[new])
                self._record(old, Pair(new, "same" if strong else "weak"))
            spare = [new for new in news if new not in self._predecessors and not new.replaces]
            for old in olds if spare else ():
                if old not in self._pairs and not old.replaces:
                    self._pairs[old] = Pair(spare[0], "ambiguous")

    def _is_identified(self, old: Change, new: Change, wanted: _Wanted) -> bool:
        # When one user leaves and another joins, their objects may look just like those of the users who stay.
        twins = self._evidence.staying(old.parsed) if old.parsed.block == new.parsed.block else []
        texts = {str(path[0]) for path, value in wanted.facts.items() if isinstance(value, str)}
        distinct = not any(_agrees(_facts(twin.before), wanted) for twin in twins)
        return self._evidence.identifies(old, new, texts if distinct else set())

    def _match_names(self, olds: list[Change], news: list[Change], wanted: dict[Change, _Wanted]) -> None:
        claimants: dict[Hashable, list[Change]] = defaultdict(list)
        for new in news:
            if new not in self._predecessors and (name := _cloud_name(new.type, new.after)):
                claimants[name].append(new)
        for old in olds:
            if old not in self._pairs and (name := _cloud_name(old.type, old.before)):
                same = [new for new in claimants.get(name, ()) if _same_scope(old, new, wanted.get(new))]
                if old not in same and (others := [new for new in same if not old.replaces or _may_pair(old, new)]):
                    if len(others) == 1 and others[0] not in self._predecessors:
                        self._record(old, Pair(others[0], "name", self._differing(old, others[0])))
                    elif not old.replaces:
                        self._pairs[old] = Pair(others[0], "ambiguous")

    def _differing(self, old: Change, new: Change) -> tuple[AttributePath, ...]:
        arguments = self._unknown_arguments(new)
        stored, wanted = self._stored[old], self._wanted(new, arguments)
        paths = [path for path in arguments if path in wanted.unknown]
        paths += [path for path in wanted.facts if stored.get(path) != wanted.facts[path]]
        paths += [path for path in stored if path not in wanted.facts and not wanted.leaves_open(path)]
        return tuple(sorted({path[:1] for path in paths}))

    def _promote_siblings(self) -> None:
        """When one object of a module instance has surely moved, its neighbours under the same names have too."""
        sure = {
            (old.parsed.module, pair.new.parsed.module) for old, pair in self._pairs.items() if pair.evidence == "same"
        }
        for old, pair in self._pairs.items():
            was, now = old.parsed, pair.new.parsed
            neighbour = pair.evidence == "weak" and was[1:] == now[1:] and (was.module, now.module) in sure
            if neighbour and not self._wanted(pair.new, self._unknown_arguments(pair.new)).doubt:
                self._pairs[old] = Pair(pair.new, "same")

    def _record(self, old: Change, pair: Pair) -> None:
        self._pairs[old] = pair
        self._predecessors[pair.new] = old
        if old.replaces:
            self._predecessors.setdefault(old, None)


def _candidates(changes: list[Change]) -> tuple[list[Change], list[Change]]:
    active = [change for change in changes if change.actions != ("no-op",) and not change.deposed]
    deletes = [change for change in active if change.actions == ("delete",) and isinstance(change.before, dict)]
    creates = [change for change in active if change.actions == ("create",)]
    families: dict[Address, list[Change]] = defaultdict(list)
    for change in active:
        if change.replaces and change.forcing_paths and change.action_reason in (None, "replace_because_cannot_update"):
            families[change.parsed.block].append(change)
    resized = {change.parsed.block for change in (*deletes, *creates)}
    shifting = resized | {block for block, family in families.items() if _swaps_values(family)}
    # An instance that follows a shifted one shows nothing but an unknown value.
    shifted = [
        change
        for block, family in families.items()
        if block in shifting or (shifting and len(family) > 1)
        for change in family
    ]
    olds = [*deletes, *shifted]
    kinds = {kind_of(old.type) for old in olds}
    news = [new for new in (*creates, *shifted) if kind_of(new.type) in kinds and isinstance(new.after, dict)]
    kinds = {kind_of(new.type) for new in news}
    return [old for old in olds if kind_of(old.type) in kinds and old.parsed.mode == "managed"], news


def _swaps_values(family: list[Change]) -> bool:
    paths = family[0].forcing_paths
    stored = {value_text([at(change.before, path) for path in paths]) for change in family}
    return len(family) > 1 and any(
        value_text([at(change.after, path) for path in paths]) in stored for change in family
    )


def _may_pair(old: Change, new: Change) -> bool:
    """Two replaced resources that trade values are two edits, not a move."""
    return not (old.replaces or new.replaces) or old.parsed.block == new.parsed.block


def _facts(value: Value, path: AttributePath = ()) -> Facts:
    """The known leaves, less the empty, false and zero ones, which providers store in place of null."""
    return {
        inner: leaf if isinstance(leaf, str) else (value_text(leaf),)
        for inner, leaf in leaves(value, path)
        if leaf and leaf is not UNKNOWN and inner[0] not in _NOT_COMPARED
    }


def _agrees(stored: Facts, wanted: _Wanted) -> bool:
    """Both ways: an argument that only the old object has is a difference too."""
    extra = (path for path in stored if path not in wanted.facts)
    return wanted.facts.items() <= stored.items() and all(map(wanted.leaves_open, extra))


def _unique(olds: list[Change], news: list[Change], rivals: int) -> Iterable[tuple[Change, Change]]:
    if rivals == 1 == len(news):
        return zip(olds, news, strict=False)
    found: dict[Change, Change] = {}
    tie_breaks: tuple[Callable[[Address], Hashable], ...] = (
        lambda address: (address.module, address.key),
        lambda address: (address.name, address.keys),
        lambda address: address.keys or None,
    )
    for tie_break in tie_breaks:
        taken = set(found.values())
        left = _singles([old for old in olds if old not in found], tie_break)
        right = _singles([new for new in news if new not in taken], tie_break)
        found |= {old: right[key] for key, old in left.items() if key in right and key is not None}
    return found.items()


def _singles(changes: list[Change], key: Callable[[Address], Hashable]) -> dict[Hashable, Change]:
    counts = Counter(key(change.parsed) for change in changes)
    return {key(change.parsed): change for change in changes if counts[key(change.parsed)] == 1}


def _cloud_name(type: str, values: Value) -> Hashable:
    names = (values.get(attribute) for attribute in name_attributes(type)[0])
    name = next((name for name in names if not is_empty(name)), None)
    return (kind_of(type), name.casefold() if type.startswith("azurerm_") else name) if isinstance(name, str) else None


def _same_scope(old: Change, new: Change, wanted: _Wanted | None) -> bool:
    for attribute in name_attributes(old.type)[1]:
        stored, planned = old.before.get(attribute), new.after.get(attribute)
        if planned is UNKNOWN and wanted:
            planned = wanted.facts.get((attribute,), UNKNOWN)
        if isinstance(stored, str) and isinstance(planned, str) and stored and planned:
            short, long = sorted((stored.casefold(), planned.casefold()), key=len)
            if short != long and not long.endswith(f"/{short}"):
                return False
    return True

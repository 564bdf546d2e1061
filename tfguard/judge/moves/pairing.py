"""Finds the objects that a plan destroys and creates again under another address."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from tfguard.hcl.modules import calls_of
from tfguard.judge.causes.data_sources import DataSources
from tfguard.judge.causes.last_apply import has_placeholder
from tfguard.judge.causes.stored_values import StoredValues
from tfguard.judge.ignored_paths import ignored_paths
from tfguard.judge.moves.accounts import Accounts
from tfguard.judge.moves.evidence import Evidence
from tfguard.judge.moves.facts import NOT_COMPARED, Facts, Wanted, facts_of, unset_in_blocks
from tfguard.judge.moves.keys import is_rekeyed
from tfguard.judge.moves.mistakes import with_mistakes
from tfguard.judge.moves.names import cloud_name, imported_again, labels, same_scope
from tfguard.judge.moves.pairs import Moves, Pair
from tfguard.judge.moves.sides import candidates, may_pair
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, Value, is_known, leaves, path_text
from tfguard.providers.resource_types import is_disposable, row_of
from tfguard.trace.terms import Opaque, Reference, Term, bare, within
from tfguard.trace.tracer import Tracer

_REFERRING = re.compile(r"(id|arn|name|key|ur[il]|link|value|data|password|secret|image|network|address)e?s?$|]$")


class Pairing:
    """Matches destroyed objects with created ones, by the strongest evidence first."""

    def __init__(self, tracer: Tracer, data_sources: DataSources) -> None:
        self._tracer = tracer
        self._predecessors: dict[Change, Change | None] = {}
        # It sees each pair as soon as it is made, so a reference to a moved object gives its stored value.
        self._stored_values = StoredValues(tracer, data_sources, self._predecessors)
        self._evidence = Evidence(tracer)
        self._accounts = Accounts(tracer.plan)
        self._pairs: dict[Change, Pair] = {}
        self._ambiguous: dict[Change, Pair] = {}
        self._stored: dict[Change, Facts] = {}
        self._index: dict[Hashable, set[Change]] = defaultdict(set)
        self._shifting: set[Address] = set()
        """The blocks with replaced instances, each of which can only have moved within its block."""
        self._shapes: dict[str, dict[str, Value]] = defaultdict(dict)
        """By type, a stored value for each attribute that any destroyed object has one for."""
        self._arguments: dict[Change, dict[AttributePath, Term]] = {}
        """For each created object, what is behind its arguments that are not known until apply."""

    def find(self) -> Moves:
        changes = self._tracer.plan.changes
        self._pairs |= {old: Pair(new, "import") for old, new in imported_again(changes)}
        olds, news = candidates(changes)
        for old in olds:
            self._remember(old)
        self._arguments = {new: self._unknown_arguments(new) for new in news}
        for level in self._levels(self._arguments):
            wanted = {new: self._wanted(new) for new in level}
            self._match_arguments(wanted)
            loosened = {new: self._loosened(new, wanted[new]) for new in level if new not in self._predecessors}
            self._match_arguments(loosened)
            self._match_with_blocks_removed(loosened)
        self._match_names(olds, news)
        self._match_neighbours(olds)
        self._match_edited(olds, news)
        return Moves(with_mistakes(self._ambiguous | self._pairs, self._tracer), self._predecessors)

    def _remember(self, old: Change) -> None:
        self._stored[old] = facts_of(old.before)
        if old.replaces:
            self._shifting.add(old.parsed.block)
        self._index[old.type].add(old)
        for fact in self._stored[old].items():
            self._index[old.type, fact].add(old)
        self._shapes[old.type] |= {name: value for name, value in old.before.items() if value}

    def _unknown_arguments(self, new: Change) -> dict[AttributePath, Term]:
        paths = (path for path, value in leaves(new.after) if value is UNKNOWN and path[0] not in NOT_COMPARED)
        terms = {path: self._tracer.argument(new.parsed, path, new.after) for path in paths}
        return {
            path: term
            for path, term in terms.items()
            if not self._tracer.is_omitted(term) and not _is_likely_computed(path, term)
        }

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

    def _wanted(self, new: Change) -> Wanted:
        facts, doubtful = facts_of(new.after), set()
        unknown = {path for path, value in leaves(new.after) if value is UNKNOWN}
        for path, term in self._arguments[new].items():
            former = self._stored_values.former(term)
            if is_known(former) and not has_placeholder(former):
                facts |= facts_of(former, path)
                unknown.remove(path)
            else:
                doubtful.add(path)
        return Wanted(facts, frozenset(unknown), frozenset(doubtful))

    def _loosened(self, new: Change, wanted: Wanted) -> Wanted:
        """Without what differs although nobody edited it: `ignore_changes`, and blocks that the provider fills in."""
        ignored = ignored_paths(self._tracer.configuration.declaration(new.parsed))
        row = row_of(new.type)
        filled = row.paths_with("filled") if row else []
        unset = unset_in_blocks(new.after, self._shapes[new.type]) if filled else []
        return wanted.leaving_open([*ignored, *(path for path in unset if path[:1] in filled)])

    def _match_with_blocks_removed(self, wanted: dict[Change, Wanted]) -> None:
        """Any other block that only the old object has may have been taken out, so such a pair is not proven."""
        unset = {new: unset_in_blocks(new.after, self._shapes[new.type]) for new in wanted}
        unmatched = (new for new in wanted if unset[new] and new not in self._predecessors)
        self._match_arguments({new: wanted[new].leaving_open(unset[new]) for new in unmatched}, proven=False)

    def _match_arguments(self, wanted: dict[Change, Wanted], proven: bool = True) -> None:
        classes: dict[Hashable, list[Change]] = defaultdict(list)
        for new, want in wanted.items():
            family = new.parsed.block if new.parsed.block in self._shifting else None
            classes[new.type, family, frozenset(want.facts.items()), want.open_paths].append(new)
        matches = []
        for news in classes.values():
            same = self._fitting(news[0], wanted[news[0]])
            moved = sorted(same.difference(news), key=lambda old: old.address)
            matches.append((moved, [new for new in news if new not in same]))
        claims = Counter(old for olds, news in matches if news for old in olds)
        for olds, news in matches:
            for old, new in _unique([old for old in olds if claims[old] == 1], news, len(olds)):
                if not self._is_identified(old, new, wanted[new]):
                    self._record(old, Pair(new, "weak"))
                elif proven:
                    self._record(old, Pair(new, "same"))
                else:
                    is_named = cloud_name(new.type, new.after) is not None
                    self._record(old, Pair(new, "name" if is_named else "edited", self._differing(old, new)))
            if spare := [new for new in news if new not in self._predecessors and not new.replaces]:
                self._ambiguous |= {old: Pair(spare[0], "ambiguous") for old in olds if not old.replaces}

    def _fitting(self, new: Change, wanted: Wanted) -> set[Change]:
        """The unpaired objects that look as wanted. Only those that have the rarest of its facts are compared."""
        holders = (self._index.get((new.type, fact), set()) for fact in wanted.facts.items())
        alike = (old for old in min(holders, key=len, default=self._index[new.type]) if old not in self._pairs)
        return {old for old in alike if may_pair(old, new) and not wanted.differences(self._stored[old])}

    def _is_identified(self, old: Change, new: Change, wanted: Wanted) -> bool:
        if wanted.doubtful:
            return False
        # When one user leaves and another joins, their objects may look just like those of the users who stay.
        twins = self._evidence.staying(old.parsed) if old.parsed.block == new.parsed.block else []
        texts = {str(path[0]) for path, value in wanted.facts.items() if isinstance(value, str)}
        distinct = all(wanted.differences(facts_of(twin.before)) for twin in twins)
        return self._evidence.identifies(old, new, texts if distinct else set())

    def _match_names(self, olds: list[Change], news: list[Change]) -> None:
        claimants: dict[Hashable, dict[Change, Facts]] = defaultdict(dict)
        for new in news:
            if new not in self._predecessors and (name := cloud_name(new.type, new.after)):
                claimants[name][new] = self._wanted(new).facts
        for old in olds:
            if old in self._pairs:
                continue
            named = claimants.get(cloud_name(old.type, old.before), {})
            same = [new for new, facts in named.items() if same_scope(old.type, self._stored[old], facts)]
            others = [new for new in same if not old.replaces or may_pair(old, new)]
            if old in same or not others:
                continue
            if len(others) == 1 and others[0] not in self._predecessors:
                self._record(old, Pair(others[0], "name", self._differing(old, others[0])))
            elif not old.replaces:
                self._ambiguous[old] = Pair(others[0], "ambiguous")

    def _match_neighbours(self, olds: list[Change]) -> None:
        """When one object of a module instance has surely moved, its neighbours under the same names have too."""
        targets = defaultdict(set)
        for old, pair in self._pairs.items():
            was, now = old.parsed, pair.new.parsed
            if pair.evidence in ("same", "name") and (
                was[1:] == now[1:] or calls_of(was.module) == calls_of(now.module)
            ):
                targets[old.parsed.module].add(pair.new.parsed.module)
        moved = {module: others.pop() for module, others in targets.items() if len(others) == 1}
        for old in olds:
            was = old.parsed
            if moved.get(was.module, was.module) == was.module:
                continue
            new = self._tracer.plan.current.get(str(was._replace(module=moved[was.module])))
            if new is None or new not in self._arguments or not self._are_free(old, new):
                continue
            if not (differing := self._differing(old, new)):
                self._record(old, Pair(new, "same"))
            elif _may_be_edited(old) and not new.replaces and not _has_other_name(old, new):
                self._record(old, Pair(new, "edited", differing))

    def _are_free(self, old: Change, new: Change) -> bool:
        """Neither is paired, or they are only weakly paired with each other."""
        if old in self._pairs:
            return self._pairs[old] == Pair(new, "weak")
        return new not in self._predecessors

    def _match_edited(self, olds: list[Change], news: list[Change]) -> None:
        """A rename together with an edit: the two share a label that no other has, or are the last of their type."""
        olds = [old for old in olds if old not in self._pairs and _may_be_edited(old)]
        news = [new for new in news if new not in self._predecessors and not new.replaces]
        old_marks = _sole_holders({old: _marks(old, self._stored[old]) for old in olds})
        new_marks = _sole_holders({new: _marks(new, facts_of(new.after)) for new in news})
        for mark, old in old_marks.items():
            new = new_marks.get(mark)
            if new and old not in self._pairs and new not in self._predecessors and _may_be_renamed(old, new):
                self._record(old, Pair(new, "edited", self._differing(old, new)))
        last_olds = _singles([old for old in olds if old not in self._pairs], lambda address: address.type)
        last_news = _singles([new for new in news if new not in self._predecessors], lambda address: address.type)
        for type, old in last_olds.items():
            if (new := last_news.get(type)) and _may_be_renamed(old, new):
                self._ambiguous.setdefault(old, Pair(new, "weak"))

    def _differing(self, old: Change, new: Change) -> tuple[AttributePath, ...]:
        wanted = self._loosened(new, self._wanted(new))
        return tuple(sorted({path[:1] for path in (*wanted.doubtful, *wanted.differences(self._stored[old]))}))

    def _record(self, old: Change, pair: Pair) -> None:
        if self._accounts.may_differ(old, pair.new):
            pair = Pair(pair.new, "elsewhere")
        self._pairs[old] = pair
        self._predecessors[pair.new] = old
        if old.replaces:
            self._predecessors.setdefault(old, None)


def _is_likely_computed(path: AttributePath, term: Term) -> bool:
    """Plan JSON leaves dynamic blocks out. An unknown value in one is the provider's, unless it may be a reference."""
    is_unseen = isinstance(inner := bare(term), Opaque) and not inner.sources
    return is_unseen and len(path) > 1 and isinstance(path[1], int) and not _REFERRING.search(path_text(path))


def _may_be_edited(old: Change) -> bool:
    """A guess is not worth making for an object that loses nothing: it would only cast doubt on its followers."""
    return not old.replaces and not is_disposable(old.type)


def _has_other_name(old: Change, new: Change) -> bool:
    name = cloud_name(new.type, new.after)
    return name is not None and name != cloud_name(old.type, old.before)


def _may_be_renamed(old: Change, new: Change) -> bool:
    """Another key may be meant as another object. Two objects with cloud names are paired by those or not at all."""
    return not is_rekeyed(old.parsed, new.parsed) and cloud_name(new.type, new.after) is None


def _marks(change: Change, facts: Facts) -> list[Hashable]:
    """What may tell the object from the others of its type: its labels, and its block."""
    return [(change.type, mark) for mark in (*labels(facts), change.parsed.block)]


def _sole_holders(marks: dict[Change, list[Hashable]]) -> dict[Hashable, Change]:
    counts = Counter(mark for own in marks.values() for mark in own)
    return {mark: change for change, own in marks.items() for mark in own if counts[mark] == 1}


def _unique(olds: list[Change], news: list[Change], rivals: int) -> Iterable[tuple[Change, Change]]:
    if rivals == 1 == len(news):
        return zip(olds, news, strict=False)
    found: dict[Change, Change] = {}
    tie_breaks: tuple[Callable[[Address], Hashable], ...] = (
        lambda address: (address.module, address.key),
        lambda address: (address.name, address.keys),
        lambda address: address.keys or None,
        lambda address: address.resource if isinstance(address.key, int) else None,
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

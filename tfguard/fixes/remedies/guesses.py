"""Which new object a destroyed one may have become, where the judge has proven no move."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from tfguard.fixes.remedies.defaulted_variables import written_as
from tfguard.fixes.remedies.levels import levels_of
from tfguard.fixes.remedies.past_text import PastText
from tfguard.fixes.remedies.written_arguments import written_arguments
from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Call, Expr, For, Text, elements
from tfguard.judge.moves.accounts import Accounts
from tfguard.judge.moves.evidence import Evidence
from tfguard.judge.moves.facts import facts_of
from tfguard.plan.address import Address, ModulePath
from tfguard.plan.model import Change
from tfguard.plan.values import Value
from tfguard.providers.resource_types import kind_of
from tfguard.review import Review

_MOST_PAIRS = 250_000
_SAYS_NOTHING = frozenset({"this", "main", "default", "example", "old", "new"})


class Guess(NamedTuple):
    new: Change
    backed: bool
    """Its users, its place in a list or its name speak for it. Otherwise it is merely the one most alike."""


class _Likeness(NamedTuple):
    """The weightiest first."""

    has_its_users: bool
    has_its_place: bool
    has_its_name: int
    """2 if the two addresses have the same words, 1 if those of one are all in the other."""
    same_values: int
    same_keys: bool


class Guesses:
    """Pairs two objects only if each is more like the other than any rival is. A tie gives no pair."""

    def __init__(self, review: Review, past: PastText) -> None:
        self._review = review
        self._past = past
        self._evidence = Evidence(review.tracer)
        self._accounts = Accounts(review.plan)
        self._by_kind: dict[str, dict[Change, Guess]] = {}
        self._most_alike: dict[Change, Change] = {}
        self._positions: dict[tuple[ModulePath, tuple[str, ...]], dict[str, int]] = {}

    def of(self, old: Change) -> Guess | None:
        kind = kind_of(old.type)
        if kind not in self._by_kind:
            self._by_kind[kind] = dict(self._paired(self._unpaired[kind, "delete"], self._unpaired[kind, "create"]))
        return self._by_kind[kind].get(old)

    def most_alike(self, old: Change) -> Change | None:
        """Even in a tie, so it is no ground for a move."""
        guess = self.of(old)
        return guess.new if guess else self._most_alike.get(old)

    def _paired(self, olds: list[Change], news: list[Change]) -> Iterator[tuple[Change, Guess]]:
        if len(olds) * len(news) > _MOST_PAIRS:
            return
        traits = {old: _Traits.of(old, old.before) for old in olds} | {new: _Traits.of(new, new.after) for new in news}
        pairs = [(old, new) for old in olds for new in news if self._may_be_one(old, new)]
        likeness = {(old, new): self._likeness(old, new, traits[old], traits[new]) for old, new in pairs}
        decided = set[Change]()
        pairs.sort(key=likeness.__getitem__, reverse=True)
        self._most_alike |= dict(reversed(pairs))
        for level, alike in groupby(pairs, likeness.__getitem__):
            free = [pair for pair in alike if decided.isdisjoint(pair)]
            claims = Counter(change for pair in free for change in pair)
            decided.update(claims)
            yield from ((old, Guess(new, any(level[:3]))) for old, new in free if claims[old] == claims[new] == 1)

    def _may_be_one(self, old: Change, new: Change) -> bool:
        """An object whose block is still there was not renamed."""
        declared = self._review.configuration.declaration(old.parsed)
        return (not declared or new.parsed.block == old.parsed.block) and not self._accounts.may_differ(old, new)

    def _likeness(self, old: Change, new: Change, was: "_Traits", now: "_Traits") -> _Likeness:
        same_keys = old.parsed.keys == new.parsed.keys
        lost_its_index = not same_keys and any(isinstance(key, int) for key in old.parsed.keys)
        fewer, more = sorted((was.words, now.words), key=len)
        return _Likeness(
            self._evidence.keeps_its_users(old, new),
            self._has_its_place(old.parsed, new.parsed),
            0 if lost_its_index else (fewer <= more) + (fewer == more),
            len(was.facts & now.facts),
            same_keys,
        )

    def _has_its_place(self, was: Address, now: Address) -> bool:
        """From `count` to `for_each` over a list: the key is that of the item at the old index."""
        if len(was.module) != len(now.module):
            return False
        differing = [
            (old.key, new) for old, new in zip(levels_of(was), levels_of(now), strict=True) if old.key != new.key
        ]
        return bool(differing) and all(
            isinstance(index, int) and self._positions_in(new.module, new.identity).get(str(new.key)) == index
            for index, new in differing
        )

    def _positions_in(self, module: ModulePath, identity: tuple[str, ...]) -> dict[str, int]:
        if (module, identity) not in self._positions:
            self._positions[module, identity] = self._find_positions(module, identity)
        return self._positions[module, identity]

    def _find_positions(self, module: ModulePath, identity: tuple[str, ...]) -> dict[str, int]:
        """Of each text that only one item of the block's list holds. Empty if that was reordered, or is no list."""
        configuration, tracer = self._review.configuration, self._review.tracer
        block = configuration.block(calls_of(module), *identity)
        source = block.expr("for_each") if block else None
        if isinstance(source, For):
            source = source.collection
        if isinstance(source, Call) and source.name == "toset" and source.arguments:
            source = source.arguments[0]
        if not (block and source):
            return {}
        written = written_as(tracer, tracer.scope(module).term(source, {}))
        arguments = written_arguments(configuration, calls_of(module), block, ["for_each"])
        earlier = (past for it in arguments if it.expr is written for past in self._past.versions(it)[:1])
        if any(_is_other_order(past, written) for past in earlier):
            return {}
        holders = defaultdict(set)
        for index, item in enumerate(elements(written)):
            for text in (node.value for node in item.walk() if isinstance(node, Text)):
                holders[text].add(index)
        return {text: min(indexes) for text, indexes in holders.items() if len(indexes) == 1}

    @cached_property
    def _unpaired(self) -> dict[tuple[str, str], list[Change]]:
        """By their kind and their one action."""
        proven = (item for item in self._review.judge.assessments() if item.verdict == "spurious" and item.successor)
        paired = {change for item in proven for change in (item.change, item.successor)}
        found = defaultdict(list)
        for change in self._review.plan.current.values():
            if change.actions in (("create",), ("delete",)) and change not in paired:
                found[kind_of(change.type), change.actions[0]].append(change)
        return found


class _Traits(NamedTuple):
    words: frozenset[str]
    """Of the names and keys in its address."""
    facts: frozenset[object]

    @classmethod
    def of(cls, change: Change, values: Value) -> "_Traits":
        address = change.parsed
        names = [
            *(call.name for call in address.module),
            address.name,
            *(k for k in address.keys if isinstance(k, str)),
        ]
        words = frozenset(re.findall(r"[^\W_]+", " ".join(names).casefold())) - _SAYS_NOTHING
        return cls(words, frozenset(facts_of(values).items()))


def _is_other_order(past: Expr, today: Expr | None) -> bool:
    """New items at the end leave the others in place."""
    was, now = ([item.span.text.split() for item in elements(side) if item.span] for side in (past, today))
    return was != now[: len(was)]

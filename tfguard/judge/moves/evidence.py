"""Whether two objects with the same arguments are one object, or merely alike."""

import re
from collections import defaultdict
from functools import cached_property

from tfguard.judge.moves.keys import depends_on_key, is_rekeyed
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, at, leaves
from tfguard.providers.resource_types import name_of, name_paths, row_of
from tfguard.trace.terms import Reference, within
from tfguard.trace.tracer import Tracer

_IDENTIFYING = re.compile(
    r"name|identifier|bucket|keepers|triggers|tags|labels|description|prefix|input|cidr|address|content|subject|role"
    r"|member|scope|metadata|(^|_)(id|arn|key|path|url|pem)s?$"
)
"""Attributes that tell one object from another of its kind, unlike a length, a size or an algorithm."""


class Evidence:
    """Tells a move from one object that leaves while a like one arrives."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer

    def identifies(self, old: Change, new: Change, texts: set[str]) -> bool:
        """`texts` are the arguments that hold text."""
        was, now = old.parsed, new.parsed
        telling = {name for name in texts if _IDENTIFYING.search(name)}
        if is_rekeyed(was, now):
            return self._survives_new_key(old, new, telling)
        if was.block == now.block:
            return True  # The block went from one of nothing, count and for_each to another.
        inside = was.module[: len(now.module)] == now.module[: len(was.module)]
        mistyped = old.action_reason == "delete_because_no_move_target"
        return bool(telling) or mistyped or (inside and was[1:] == now[1:]) or self.keeps_its_users(old, new)

    def staying(self, address: Address) -> list[Change]:
        """A few instances of its block that the plan keeps."""
        return self._survivors[address.block][:5]

    def _survives_new_key(self, old: Change, new: Change, telling: set[str]) -> bool:
        """A new key may be meant as a new object, as in a rotation. What is the same for every key says nothing."""
        was, now = old.parsed, new.parsed
        if name_of(new.type, new.after) and any(path[0] in telling for path in name_paths(new.type)):
            return True
        row = row_of(new.type)
        if row and any(isinstance(a, str) and a != b for a, b in zip(was.keys, now.keys, strict=True)):
            # `keepers` say when to make a new secret, and not whose it is.
            telling = telling - {path[0] for path in row.paths_with("trigger")}
        return any(depends_on_key(self._tracer.configuration, was, now, name) for name in telling)

    def keeps_its_users(self, old: Change, new: Change) -> bool:
        """Something that holds a result of the old object now refers to that result of the new one."""
        results = ((at(old.before, path), stored) for path, stored in self._users.get(new.parsed, ()))
        return any(isinstance(result, str) and len(result) > 4 and result in stored for result, stored in results)

    @cached_property
    def _users(self) -> dict[Address, list[tuple[AttributePath, str]]]:
        found = defaultdict(list)
        for change in self._tracer.plan.changes:
            if not change.replaces and change.actions != ("update",):
                continue
            for path, value in leaves(change.after):
                if value is UNKNOWN and isinstance(stored := at(change.before, path), str):
                    for reference in within(self._tracer.argument(change.parsed, path, change.after), Reference):
                        found[reference.address].append((reference.path, stored))
        return found

    @cached_property
    def _survivors(self) -> dict[Address, list[Change]]:
        found = defaultdict(list)
        for change in self._tracer.plan.changes:
            if change.actions in (("no-op",), ("update",)):
                found[change.parsed.block].append(change)
        return found

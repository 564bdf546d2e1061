"""Whether two objects with the same arguments are one object, or merely alike."""

import re
from collections import defaultdict
from functools import cached_property

from tfguard.hcl.syntax import Name
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, at, leaves
from tfguard.providers.catalogue import name_attributes
from tfguard.trace.terms import Reference, within
from tfguard.trace.tracer import Tracer

_IDENTIFYING = re.compile(
    r"name|identifier|bucket|keepers|triggers|tags|labels|description|prefix|input|cidr|address|content|subject|role"
    r"|member|scope|metadata|(^|_)(id|arn|key|path|url|pem)s?$"
)
"""Attributes that tell one object from another of its kind, unlike a length, a size or an algorithm."""


class Evidence:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer

    def identifies(self, old: Change, new: Change, texts: set[str]) -> bool:
        """`texts` are the arguments that hold text."""
        was, now = old.parsed, new.parsed
        telling = {name for name in texts if _IDENTIFYING.search(name)}
        if was.block != now.block:
            inside = was.module[: len(now.module)] == now.module[: len(was.module)]
            return bool(telling) or (inside and was[1:] == now[1:]) or self._keeps_its_users(old, new)
        if list(map(type, was.keys)) != list(map(type, now.keys)):
            return True  # The block went from one of nothing, count and for_each to another.
        # A new key may be meant as a new object, as in a rotation. What is the same for every key says nothing.
        return any(name in name_attributes(old.type)[0] or self._differs_by_key(was, now, name) for name in telling)

    def staying(self, address: Address) -> list[Change]:
        """A few instances of its block that the plan keeps."""
        return self._survivors[address.block][:5]

    def _differs_by_key(self, was: Address, now: Address, argument: str) -> bool:
        block = self._tracer.configuration.declaration(now)
        if block is None:
            return False
        nested = (
            expr
            for inner in block.body.blocks
            if argument in (inner.type, *inner.labels)
            for expr in inner.expressions()
        )
        names = {
            node.name
            for expr in (block.expr(argument), *nested)
            if expr
            for node in expr.walk()
            if isinstance(node, Name)
        }
        return bool(names if was.module != now.module else names & {"each", "count"})

    def _keeps_its_users(self, old: Change, new: Change) -> bool:
        """Something that holds a result of the old object now refers to that result of the new one."""
        results = ((at(old.before, path), stored) for path, stored in self._users.get(new.parsed, ()))
        return any(isinstance(result, str) and len(result) > 4 and result in stored for result, stored in results)

    @cached_property
    def _users(self) -> dict[Address, list[tuple[AttributePath, str]]]:
        found = defaultdict(list)
        for change in self._tracer.plan.changes:
            for path, value in leaves(change.after) if change.replaces or change.actions == ("update",) else ():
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

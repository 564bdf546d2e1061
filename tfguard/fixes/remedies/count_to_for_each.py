"""Turns `count` into `for_each` where indexes shifted, with the block's references and moves."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from msgspec import Struct

from tfguard.findings.printed import printed_texts
from tfguard.findings.public_text import PublicText
from tfguard.fixes.edit.operations import Operation, Operations, Splice, Surround, editable
from tfguard.fixes.remedies.moving import Mover
from tfguard.fixes.remedies.private_values import is_from_outside
from tfguard.hcl import syntax
from tfguard.hcl.modules import Module, calls_of
from tfguard.hcl.plan_summary import Identity
from tfguard.hcl.syntax import Access, Block, Expr, Splat, constant, traversal
from tfguard.plan.address import Address, ModulePath, key_text
from tfguard.plan.credentials import is_secret_name, is_suspect_name, looks_generated
from tfguard.plan.secrets import Secrets
from tfguard.plan.values import IDENTIFIER, Value
from tfguard.trace.tracer import Tracer


class Slot(Struct, frozen=True):
    """A counted block in one module instance."""

    module: ModulePath
    identity: tuple[str, ...]

    @property
    def calls(self) -> tuple[str, ...]:
        return calls_of(self.module)

    @property
    def reference(self) -> tuple[str, ...]:
        return self.identity[1:] if self.identity[0] == "resource" else self.identity


class _Keying(Struct, frozen=True):
    """How one counted block gets its keys."""

    block: Block
    items: Expr
    """The list that the block is counted over."""
    condition: Expr | None
    field: str | None
    """The attribute that keys a list of objects."""


class Rekeyer:
    """Converts the shifted blocks of the user's own modules."""

    def __init__(self, tracer: Tracer, secrets: Secrets, mover: Mover, moves: dict[Address, Address]) -> None:
        self._tracer = tracer
        self._secrets = secrets
        self._mover = mover
        self._shifts: dict[Slot, dict[int, int]] = defaultdict(dict)
        for old, new in moves.items():
            if shift := shift_of(old, new):
                self._shifts[shift[0]][shift[1]] = shift[2]
        self._bundles: dict[Module | None, list[Operations]] = {}

    def edits(self, old: Address, new: Address) -> Iterator[Operations]:
        """All shifted blocks of a module are converted together, since they refer to each other by index.

        First with the blocks that follow them, and then without: those may go on counting, and look their partners up.
        """
        if shift := shift_of(old, new):
            module = self._module(shift[0])
            if module not in self._bundles:
                ways = (tuple(self._convert(shift[0].calls, with_followers)) for with_followers in (True, False))
                self._bundles[module] = list(dict.fromkeys(filter(None, ways)))
            yield from self._bundles[module]

    def _module(self, slot: Slot) -> Module | None:
        return self._tracer.configuration.module(slot.calls)

    def _convert(self, calls: tuple[str, ...], with_followers: bool) -> Iterator[Operation]:
        module = self._tracer.configuration.module(calls)
        shifted = dict.fromkeys(slot.identity for slot in self._shifts if self._module(slot) is module)
        keyings: dict[tuple[str, ...], _Keying] = {}
        followers = self._followers(calls, shifted) if with_followers else ()
        for identity, leader in (*((identity, identity) for identity in shifted), *followers):
            stored = self._stored(module, identity)
            if keying := self._keying(calls, identity, list(stored)):
                keyings[Slot((), identity).reference] = keying
                for slot, members in stored.items():
                    yield from self._moves(slot, members, keying, self._shifts.get(Slot(slot.module, leader), {}))
        if module is None or not keyings:
            return
        for block in module.blocks:
            own = next((keying for keying in keyings.values() if keying.block.span == block.span), None)
            count = block.body.attributes.get("count") if own else None
            if own and count and count.span:
                yield Splice(count.span, f"for_each = {_for_each(own)}")
            if block.type not in ("moved", "removed", "import"):
                for expr in block.expressions():
                    if expr is not block.expr("depends_on") and not (count and expr is count.expr):
                        yield from _references(expr, own, keyings)

    def _followers(self, calls: tuple[str, ...], shifted: Collection[Identity]) -> Iterator[tuple[Identity, Identity]]:
        """Blocks that are counted over the same list as a shifted one and refer to it, each with that one."""
        configuration = self._tracer.configuration
        leaders = {Slot((), identity).reference: identity for identity in shifted}
        module = configuration.module(calls)
        if module is None:
            return
        for identity, block in module.named.items():
            if (
                identity[0] in ("resource", "module")
                and identity not in shifted
                and (items := self._counted(calls, block)[0])
            ):
                named = (leaders.get(traversal(node)) for expr in block.expressions() for node in expr.walk())
                for leader in list(filter(None, named))[:1]:
                    if _text(self._counted(calls, configuration.block(calls, *leader))[0]) == _text(items):
                        yield identity, leader

    def _stored(self, module: Module | None, identity: Identity) -> dict[Slot, dict[int, Address]]:
        """In each instance of each call of the module, one stored object for each index."""
        found: dict[Slot, dict[int, Address]] = defaultdict(dict)
        for change in self._tracer.plan.current.values():
            if change.before is None or change.parsed.mode != "managed":
                continue
            for slot, index in slots_of(change.parsed):
                if slot.identity == identity and self._module(slot) is module:
                    found[slot].setdefault(index, change.parsed)
        return found

    def _keying(self, calls: tuple[str, ...], identity: tuple[str, ...], slots: list[Slot]) -> _Keying | None:
        block = self._tracer.configuration.block(calls, *identity)
        span = editable(block)
        items, condition = self._counted(calls, block)
        if not (block and span and items) or span.file.is_json:
            return None
        if any(is_from_outside(self._tracer.scope(slot.module).term(items, {}), self._tracer) for slot in slots):
            return None  # Its keys would be committed, in the moved blocks.
        lists = [self._items(slot, items) for slot in slots]
        first = next((item for listed in lists for item in listed), None)
        names = [name for name in first if IDENTIFIER.fullmatch(name)] if isinstance(first, dict) else []
        names = [name for name in names if not (is_secret_name(name) or is_suspect_name(name))]
        for field in (None, *sorted(names, key=lambda name: (name != "name", not re.search("name|id", name)))):
            keys = [[_key(item, field) for item in listed] for listed in lists]
            if first and all(map(self._can_be_keys, keys)) and (field is None or self._has_printed_keys(slots, keys)):
                return _Keying(block, items, condition, field)
        return None

    def _has_printed_keys(self, slots: list[Slot], keys: list[list[str | None]]) -> bool:
        """An attribute that the plan does not print of the instances that shift may be a credential."""
        shifted = ((some, self._shifts.get(slot, {})) for slot, some in zip(slots, keys, strict=True))
        return all(
            self._printed.holds(str(some[new]))
            for some, shifts in shifted
            for new in shifts.values()
            if new < len(some)
        )

    @cached_property
    def _printed(self) -> PublicText:
        return PublicText(printed_texts(self._tracer.plan))

    def _can_be_keys(self, keys: list[str | None]) -> bool:
        """A key stands in the moved blocks, and in every later plan."""
        distinct = None not in keys and len(set(keys)) == len(keys)
        return distinct and not self._secrets.within(keys) and not any(map(looks_generated, filter(None, keys)))

    def _counted(self, calls: tuple[str, ...], block: Block | None) -> tuple[Expr | None, Expr | None]:
        """From `length(LIST)` or `CONDITION ? length(LIST) : 0`. A counted resource stands for its own list."""
        count, condition = block.expr("count") if block else None, None
        if isinstance(count, syntax.Call) and count.name == "?" and constant(count.arguments[2]) == 0:
            condition, count, _ = count.arguments
        if not (isinstance(count, syntax.Call) and count.name == "length" and len(count.arguments) == 1):
            return None, None
        steps = traversal(count.arguments[0])
        sibling = (
            self._tracer.configuration.block(calls, "resource", *steps)
            if len(steps) == 2 and None not in steps
            else None
        )
        if sibling and sibling is not block:
            return (None, None) if condition else self._counted(calls, sibling)
        # Counted over a map, the block picks its item out of the map's keys.
        calls_inside = (node for expr in block.expressions() for node in expr.walk()) if block else ()
        keys = (node for node in calls_inside if _text(node) == f"keys({_text(count.arguments[0])})")
        return next(keys, count.arguments[0]), condition

    def _items(self, slot: Slot, items: Expr) -> list[Value]:
        value = self._tracer.evaluator.value(self._tracer.scope(slot.module).term(items, {}))
        return value if isinstance(value, list) else []

    def _moves(
        self, slot: Slot, members: dict[int, Address], keying: _Keying, shifted: dict[int, int]
    ) -> Iterator[Operation]:
        items = self._items(slot, keying.items)
        name, taken = ".".join((*map(str, slot.module), *slot.reference)), set(shifted.values())
        for index, member in sorted(members.items()):
            # An instance whose place a shifted one takes is the item that left the list.
            target = shifted.get(index, None if index in taken else index)
            if target is not None and target < len(items):
                to = name + key_text(_key(items[target], keying.field))
                if block := self._mover.block((), member, f"{name}[{index}]", to):
                    yield block


def slots_of(address: Address) -> Iterator[tuple[Slot, int]]:
    for depth, call in enumerate(address.module):
        if isinstance(call.key, int):
            yield Slot(address.module[:depth], ("module", call.name)), call.key
    if isinstance(address.key, int):
        yield Slot(address.module, ("resource", address.type, address.name)), address.key


def shift_of(old: Address, new: Address) -> tuple[Slot, int, int] | None:
    pairs = zip(slots_of(old), slots_of(new), strict=False)
    return next(((slot, was, now) for (slot, was), (other, now) in pairs if slot == other and was != now), None)


def _key(item: Value, field: str | None) -> str | None:
    key = item.get(field) if field and isinstance(item, dict) else None if field else item
    return key if isinstance(key, str) else None


def _text(expr: Expr | None) -> str:
    return expr.span.text if expr and expr.span else ""


def _for_each(keying: _Keying) -> str:
    items, condition = _text(keying.items), _text(keying.condition)
    if keying.field:
        return f"{{ for item in {items} : item.{keying.field} => item{condition and f' if {condition}'} }}"
    return f"toset({condition} ? {items} : [])" if condition else f"toset({items})"


def _references(expr: Expr, own: _Keying | None, keyings: dict[tuple[str, ...], _Keying]) -> Iterator[Operation]:
    """`own` is the keying of the block that the expression stands in, if that is converted too."""
    if not expr.span:
        return
    target, key = indexing(expr)
    by_own_index = own is not None and key is not None and traversal(key) == ("count", "index")
    other = keyings.get(traversal(target)) if target else None
    if own and by_own_index and _text(target) == _text(own.items):
        yield Splice(expr.span, "each.value")
    elif own and other and by_own_index and (_text(other.items), other.field) == (_text(own.items), own.field):
        yield Splice(expr.span, f"{_text(target)}[each.key]")
    elif own and traversal(expr) == ("count", "index"):
        yield Splice(expr.span, f"index({_text(own.items)}, each.value)")
    elif other and key and key.span and isinstance(expr, Access):
        yield Surround(key.span, f"{_text(other.items)}[", f"].{other.field}" if other.field else "]")
        yield from _references(key, own, keyings)
    elif listed := keyings.get(traversal(whole := expr.target if isinstance(expr, Splat) else expr)):
        # Uses of the whole list keep their order, which a map's values would not.
        steps = re.sub(r"\A\s*(\[\s*\*\s*\]|\.\*)", "", expr.span.text.removeprefix(_text(whole)))
        element = f"{_text(whole)}[item{f'.{listed.field}' if listed.field else ''}]{steps}"
        condition = listed.condition and f" if {_text(listed.condition)}"
        yield Splice(expr.span, f"[for item in {_text(listed.items)} : {element}{condition or ''}]")
    elif not (isinstance(expr, syntax.Call) and expr.name == "length" and traversal(expr.arguments[0]) in keyings):
        for child in expr.children():
            yield from _references(child, own, keyings)


def indexing(expr: Expr) -> tuple[Expr | None, Expr | None]:
    if isinstance(expr, Access):
        return expr.target, expr.key
    if isinstance(expr, syntax.Call) and expr.name == "element" and len(expr.arguments) == 2:
        return expr.arguments[0], expr.arguments[1]
    return None, None

"""What reads a piece of text, by the references that are written. It may name too much, and never too little.

A plan shows most of what an edit does, but not what it does to a value that is unknown or left out of the plan.
"""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from tfguard.hcl.modules import Configuration, calls_of
from tfguard.hcl.syntax import Access, Attribute, Block, Call, Expr, For, Object, Span, Tuple, constant, traversal
from tfguard.plan.address import Address
from tfguard.plan.values import Value

Names = tuple[str, ...]
Steps = tuple[Value, ...]
"""A path into a value. None stands for any key."""

Takes = Literal["all", "any order", "length", "item", "own item"]
"""What is used of a list: all of it, in its order or in any; only its length; an item by its position; or the item at
`count.index`."""

REPETITION = ("count",)
"""How a `Reader` names both `count` and `for_each`."""

_NO_VALUES = {"depends_on", "provider", "providers"}
_NOT_IN_A_PLAN = {"provisioner", "connection"}
_FOLLOWED_BLOCKS = {"resource", "module", "data", "ephemeral"}
_VALUE_BLOCKS = {"locals", "variable", "output"}
_IN_ANY_ORDER = {"alltrue", "anytrue", "can", "contains", "setunion", "sort", "sum", "toset"}
_AS_TEXT = {"join", "jsonencode", "yamlencode"}
_PASSED_ON = {
    "()", "coalescelist", "compact", "concat", "distinct", "flatten", "lookup", "merge", "nonsensitive", "sensitive",
    "split", "tolist", "tomap", "try",
}  # fmt: skip
"""These three kinds of function treat every item of a list alike. Any other may pick or pair items by position."""
_WRITES_A_FILE = {("data", "archive_file")}


class Reader(NamedTuple):
    """An argument of a resource block, a root output, or something else at which a value ends."""

    block: str
    """`module.m.aws_vpc.main`, `module.m`, `output.id` or `provider.aws`."""
    names: Names = ()
    """The argument, after the nested blocks that it stands in."""
    planned: bool = True
    """False if no plan shows it: a provider's or a backend's settings, a provisioner, an action."""


class Source(NamedTuple):
    """Something that can be referred to in one module call, and the part of it that is meant."""

    calls: Names
    name: Names
    steps: Steps = ()


class Argument(Struct, frozen=True, eq=False):
    """Where an expression stands."""

    calls: Names
    block: Block | None
    """At the top of its file. None in a variable file."""
    names: Names


class _Use(NamedTuple):
    """One reference."""

    argument: Argument
    name: Names
    steps: Steps
    position: Steps
    """Where it stands inside the argument's object or list."""
    direct: bool
    """It is the whole value there."""
    takes: Takes


class References:
    """Every reference of a configuration, by what it refers to."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._uses: dict[tuple[Names, Names], list[_Use]] = defaultdict(list)
        self._attributes: dict[Path, list[tuple[Span, Attribute, Argument]]] = defaultdict(list)
        self._blocks: dict[tuple[Path, int], list[Argument]] = defaultdict(list)
        self._own_items: dict[tuple[Names, Block | None], list[_Use]] = defaultdict(list)
        """For each block, its references that take `count.index` of a list."""
        self._as_number: dict[tuple[Names, Block | None], list[_Use]] = defaultdict(list)
        """For each block, its uses of `count.index` that pick no item: a priority, a port, a role."""
        for calls, module in configuration.walk():
            for block in module.blocks:
                self._index_block(block, Argument(calls, block, ()))
        for body in configuration.variable_files:
            for attribute in body.attributes.values():
                self._index_attribute(attribute, Argument((), None, (attribute.name,)))
        for found in self._attributes.values():
            found.sort(key=lambda item: item[0].end)

    def at(self, span: Span) -> Iterator[tuple[Argument, Steps]]:
        """The arguments that an edit of these bytes changes, each with the part of its value."""
        found = self._attributes.get(_file_of(span), [])
        for index in range(bisect.bisect_left(found, span.start, key=lambda item: item[0].end), len(found)):
            written, attribute, argument = found[index]
            if written.start > span.end:
                return
            if written.end > span.start or span.start == span.end:  # A line goes with the line break before it.
                yield argument, _position_of(span, attribute.expr)

    def inside(self, block: Block, names: Names) -> Iterator[tuple[Argument, Steps]]:
        """The same for an argument that the block may not have yet."""
        if block.span:
            for outer in self._blocks.get((_file_of(block.span), block.span.start), ()):
                yield Argument(outer.calls, outer.block, (*outer.names, *names)), ()

    def readers(self, edited: Iterable[tuple[Argument, Steps]], *, same_length: bool = False) -> set[Reader]:
        """Through locals, variables, modules and data sources. With `same_length`, `length()` reads nothing."""
        return self._spread([item for argument, steps in edited for item in self._fed(argument, steps)], same_length)

    def readers_of_attribute(self, address: Address, attribute: str) -> set[Reader]:
        """Those that name this attribute of the object."""
        uses = self._uses.get((calls_of(address.module), (address.type, address.name)), ())
        return self.readers((use.argument, use.position) for use in uses if attribute in use.steps[:2])

    def readers_by_index(self, address: Address) -> set[Reader]:
        """Those that pick one of the object's counted siblings by its position, other than by `count.index`."""
        picking = (use for use, takes in self._uses_of_siblings(address) if takes == "item")
        return self.readers((use.argument, use.position) for use in picking)

    def readers_in_order(self, address: Address) -> set[Reader]:
        """Those that take all of the object's counted siblings, as a list or a text that has them in their order."""
        uses = (use for use, takes in self._uses_of_siblings(address) if takes == "all")
        fed = (item for use in uses for item in self._fed(use.argument, use.position))
        return {item for item in fed if isinstance(item, Reader) and item.names[:1] not in (REPETITION, ("lifecycle",))}

    def readers_of_pairs(self, address: Address) -> set[Reader]:
        """Those that pair each of the object's siblings with its index, or with an item of a list that is not its."""
        calls, configuration = calls_of(address.module), self._configuration
        own = (calls, configuration.declaration(address))
        around = [
            (calls[:depth], configuration.block(calls[:depth], "module", name)) for depth, name in enumerate(calls)
        ]
        siblings = (use for use, takes in self._uses_of_siblings(address) if takes == "own item")
        partners = {(use.argument.calls, use.argument.block) for use in siblings}
        its_lists = {use.name for block in (own, *around) for use in self._items_of_lists(block)}
        uses = [use for block in (own, *around, *partners) for use in self._as_number[block]]
        uses += [use for block in partners for use in self._items_of_lists(block) if use.name not in its_lists]
        # A plan shows how one resource pairs its lists, but not how a module or a provisioner does.
        for block in (own, *around):
            items = self._items_of_lists(block)
            if len({(use.name, use.steps[:1]) for use in items}) > 1:
                uses += [use for use in items if block is not own or use.argument.names[0] in _NOT_IN_A_PLAN]
        return self.readers((use.argument, use.position) for use in uses)

    def _items_of_lists(self, block: tuple[Names, Block | None]) -> list[_Use]:
        return [use for use in self._own_items[block] if use.name[0] in ("var", "local")]

    def readers_in_step(self, address: Address) -> set[Reader]:
        """Those that take `count.index` of another list, in a block that takes it of the object's siblings too."""
        own = {use for use, takes in self._uses_of_siblings(address) if takes == "own item"}
        blocks = {(use.argument.calls, use.argument.block) for use in own}
        uses = (use for block in blocks for use in self._own_items[block] if use not in own)
        return self.readers((use.argument, use.position) for use in uses)

    def _uses_of_siblings(self, address: Address) -> Iterator[tuple[_Use, Takes]]:
        """Of the counted resource or module call that the object is in, and of each list that is made of those."""
        calls = calls_of(address.module)
        counted = [depth for depth, call in enumerate(address.module) if isinstance(call.key, int)]
        todo = [Source(calls[:depth], ("module", calls[depth])) for depth in counted]
        if isinstance(address.key, int):
            todo.append(Source(calls, (address.type, address.name)))
        seen = set(todo)
        while todo:
            source = todo.pop()
            for use in self._uses.get((source.calls, source.name), ()):
                if not _overlap(use.steps, source.steps):
                    continue
                fixed = any(isinstance(step, int) for step in use.steps[len(source.steps) :])
                takes: Takes = "item" if fixed else use.takes
                yield use, takes
                if takes == "all":
                    fed = {item for item in self._fed(use.argument, use.position) if isinstance(item, Source)}
                    todo += fed - seen
                    seen |= fed

    def followers(self, addresses: Iterable[Address]) -> set[str]:
        """The blocks and outputs that refer to these resources, directly or through others."""
        start = [Source(calls_of(address.module), (address.type, address.name)) for address in addresses]
        return {reader.block for reader in self._spread([*start], same_length=False, through_objects=True)}

    def _spread(self, todo: list[Reader | Source], same_length: bool, through_objects: bool = False) -> set[Reader]:
        seen = set[Reader | Source]()
        while todo:
            if (item := todo.pop()) in seen:
                continue
            seen.add(item)
            if isinstance(item, Reader):
                continue
            for use in self._uses.get((item.calls, item.name), ()):
                if _overlap(use.steps, item.steps) and not (same_length and use.takes == "length"):
                    rest = item.steps[len(use.steps) :] if use.direct else ()
                    todo += self._fed(use.argument, (*use.position, *rest)[:20], through_objects)
        return {item for item in seen if isinstance(item, Reader)}

    def _fed(self, argument: Argument, steps: Steps, through_objects: bool = False) -> Iterator[Reader | Source]:
        """What takes its value from that part of the argument."""
        calls, block, names = argument.calls, argument.block, argument.names
        if block is None:
            yield Source((), ("var", names[0]), steps)
        elif block.type == "locals":
            yield Source(calls, ("local", names[0]), steps)
        elif block.type == "variable" and names == ("default",) and not self._is_given(calls, block.labels[0]):
            yield Source(calls, ("var", block.labels[0]), steps)
        elif block.type == "output" and names == ("value",):
            yield self._output(calls, block.labels[0], steps)
        elif block.type in _FOLLOWED_BLOCKS:
            yield from _fed_in_block(calls, block, names, steps, through_objects)
        elif block.type not in _VALUE_BLOCKS:
            # Every other kind of block, so also one that a later release brings.
            yield Reader(_text(calls, block.type, *block.labels), names, planned=False)

    def _is_given(self, calls: Names, variable: str) -> bool:
        call = self._configuration.block(calls[:-1], "module", calls[-1]) if calls else None
        given = call.expr(variable) if call else None
        return constant(given) is not None  # Whatever may be null may give way to the default.

    def _output(self, calls: Names, name: str, steps: Steps) -> Reader | Source:
        if not calls:
            return Reader(f"output.{name}")
        call = self._configuration.block(calls[:-1], "module", calls[-1])
        key = (None,) if call and (call.expr("count") or call.expr("for_each")) else ()
        return Source(calls[:-1], ("module", calls[-1]), (*key, name, *steps))

    def _index_block(self, block: Block, place: Argument) -> None:
        if block.span:
            self._blocks[_file_of(block.span), block.span.start].append(place)
        for name, attribute in block.body.attributes.items():
            own = () if block.type == "dynamic" else (name,)
            self._index_attribute(attribute, Argument(place.calls, place.block, (*place.names, *own)))
        for inner in block.body.blocks:
            added = inner.labels[:1] if inner.type == "dynamic" else () if block.type == "dynamic" else (inner.type,)
            self._index_block(inner, Argument(place.calls, place.block, (*place.names, *added)))

    def _index_attribute(self, attribute: Attribute, argument: Argument) -> None:
        if attribute.span and attribute.span.file.home:
            self._attributes[_file_of(attribute.span)].append((attribute.span, attribute, argument))
        for steps, position, direct, takes in _references(attribute.expr):
            length = 3 if steps[0] in ("data", "ephemeral") else 2
            name = steps[:length]
            if name == ("each", "value") and argument.block:
                name = ("each", argument.block.type, *argument.block.labels)
            use = _Use(argument, name, steps[length:], position, direct, takes)
            self._uses[argument.calls, name].append(use)
            if takes == "own item" and name[0] != "count":
                self._own_items[argument.calls, argument.block].append(use)
            elif takes != "own item" and name[0] == "count":
                self._as_number[argument.calls, argument.block].append(use)


def _fed_in_block(
    calls: Names, block: Block, names: Names, steps: Steps, through_objects: bool
) -> Iterator[Reader | Source]:
    name = block.labels if block.type == "resource" else (block.type, *block.labels)
    if names[0] in _NO_VALUES:
        return
    if block.type == "module" and names[0] in ("source", "version"):
        yield Reader(_text(calls, *name), names, planned=False)  # Only `init` reads them.
        return
    repeats = names in (("count",), ("for_each",))
    if repeats:
        yield Source(calls, ("each", block.type, *block.labels), steps[1:])
    if name[:2] in _WRITES_A_FILE:
        yield Reader(_text(calls, *name), names, planned=False)  # A plan of the patch would overwrite the user's file.
    if block.type in ("data", "ephemeral") or (through_objects and block.type == "resource"):
        yield Source(calls, name)
    if block.type == "module" and not repeats:
        yield Source((*calls, *block.labels), ("var", names[0]), steps)
    elif block.type in ("resource", "module") and repeats:
        yield Reader(_text(calls, *name), REPETITION)
    elif block.type == "resource":
        yield Reader(_text(calls, *name), names, planned=names[0] not in _NOT_IN_A_PLAN)


def _references(
    expr: Expr, position: Steps = (), direct: bool = True, takes: Takes = "all"
) -> Iterator[tuple[Steps, Steps, bool, Takes]]:
    if steps := traversal(expr):
        while isinstance(expr, Access):
            yield from _references(expr.key, position, False, _taken_by_key(expr.key))
            if constant(expr.key) is None and takes != "length":
                takes = _taken_at(expr.key)
            expr = expr.target
        yield steps, position, direct, takes
    elif direct and (parts := _parts(expr)):
        for key, part in parts:
            yield from _references(part, (*position, key))
    else:
        for child in expr.children():
            yield from _references(child, position, False, _taken_by(expr, child, takes))


def _taken_by(expr: Expr, child: Expr, outer: Takes) -> Takes:
    """What an expression takes of a value inside it."""
    if outer == "own item" and "count" in child.names:
        return outer  # A part of the index itself.
    if isinstance(expr, Call) and expr.name == "length":
        return "length"
    if isinstance(expr, Call) and expr.name in ("element", "slice") and len(expr.arguments) > 1:
        return _taken_at(expr.arguments[1])
    if isinstance(expr, Access) and not isinstance(constant(expr.key), str):
        return _taken_at(expr.key)
    if isinstance(expr, For) and expr.key_name:
        return "item"
    if isinstance(expr, For) and expr.key and not expr.groups and child is expr.collection:
        return "any order"
    if isinstance(expr, Call) and expr.name not in _PASSED_ON:
        return "any order" if expr.name in _IN_ANY_ORDER else "all" if expr.name in _AS_TEXT else "item"
    return "all" if outer == "length" else outer


def _taken_by_key(key: Expr) -> Takes:
    return "own item" if "count" in key.names else "all"


def _taken_at(index: Expr) -> Takes:
    return "own item" if "count" in index.names else "item"


def _parts(expr: Expr) -> list[tuple[Value, Expr]]:
    """The elements of a list, or of an object whose keys are all written out."""
    if isinstance(expr, Tuple):
        return list(enumerate(expr.items))
    parts = [(constant(key), value) for key, value in expr.items] if isinstance(expr, Object) else []
    return [] if any(key is None for key, _ in parts) else parts


def _position_of(span: Span, expr: Expr) -> Steps:
    for key, part in _parts(expr):
        if part.span and part.span.start <= span.start and span.end <= part.span.end:
            return (key, *_position_of(span, part))
    return ()


def _overlap(one: Steps, other: Steps) -> bool:
    return all(a is None or b is None or str(a) == str(b) for a, b in zip(one, other, strict=False))


def _file_of(span: Span) -> Path:
    """One file may be linked into several modules."""
    return span.file.home or span.file.path


def _text(calls: Names, *name: str) -> str:
    return ".".join([*(f"module.{call}" for call in calls), *name])

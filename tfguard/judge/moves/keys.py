"""Where two addresses of one block differ, and which arguments depend on the key there."""

from collections.abc import Iterable

from tfguard.hcl.modules import Configuration, calls_of
from tfguard.hcl.syntax import Block, Expr, traversal
from tfguard.plan.address import Address, Key


def keys_by_level(address: Address) -> list[Key]:
    """One for each module call, then the resource's own."""
    return [*(call.key for call in address.module), address.key]


def is_rekeyed(was: Address, now: Address) -> bool:
    """Whether a key or an index differs, while `count` and `for_each` are used as before."""
    return was.keys != now.keys and list(map(type, was.keys)) == list(map(type, now.keys))


def differing_levels(was: Address, now: Address) -> list[int]:
    pairs = zip(keys_by_level(was), keys_by_level(now), strict=False)
    return [level for level, (old, new) in enumerate(pairs) if old != new]


def block_at(configuration: Configuration, address: Address, level: int) -> Block | None:
    """The module call, or at the last level the resource, whose `count` or `for_each` gives that key."""
    if level == len(address.module):
        return configuration.declaration(address)
    return configuration.block(calls_of(address.module[:level]), "module", address.module[level].name)


def depends_on_key(configuration: Configuration, was: Address, now: Address, argument: str) -> bool:
    """Whether the argument reads `each` or `count` of a block whose key changed, also through variables and locals."""
    levels, arguments = differing_levels(was, now), {argument}
    for level in reversed(range(len(now.module) + 1)):
        block = block_at(configuration, now, level)
        if block is None:
            return False
        read = _names_read(configuration, calls_of(now.module[:level]), _expressions(block, arguments))
        if level in levels and any(root in ("each", "count") for root, _ in read):
            return True
        arguments = {name for root, name in read if root == "var"}
    return False


def _expressions(block: Block, arguments: set[str]) -> list[Expr]:
    found = [expr for name in arguments if (expr := block.expr(name))]
    for inner in block.body.blocks:
        if arguments.intersection((inner.type, *inner.labels)):
            found += inner.expressions()
    return found


def _names_read(configuration: Configuration, calls: tuple[str, ...], start: Iterable[Expr]) -> set[tuple[str, str]]:
    """The first two steps of each reference, such as ("var", "name"), with locals followed."""
    module = configuration.module(calls)
    read: set[tuple[str, str]] = set()
    waiting = list(start)
    while waiting:
        references = (traversal(node) for node in waiting.pop().walk())
        for root, name in {steps[:2] for steps in references if len(steps) > 1} - read:
            read.add((root, name))
            if root == "local" and module and name in module.locals:
                waiting.append(module.locals[name].expr)
    return read

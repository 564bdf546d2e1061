"""Names the one slip behind many moves: a renamed module or resource, or a list whose items changed places."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from tfguard.hcl.syntax import Block, Call, Expr, traversal
from tfguard.judge.moves.keys import block_at, differing_levels, keys_by_level
from tfguard.judge.moves.pairs import Pair
from tfguard.plan.address import Address, ModulePath
from tfguard.plan.model import Change
from tfguard.trace.tracer import Tracer


class _Shift(NamedTuple):
    """An object's move from one index of a `count` to another."""

    level: int
    old_index: int
    new_index: int


def with_mistakes(pairs: dict[Change, Pair], tracer: Tracer) -> dict[Change, Pair]:
    found = dict(pairs)
    declared = _declared(tracer) if pairs else set()
    lists: dict[tuple[ModulePath, str], dict[Change, _Shift]] = defaultdict(dict)
    for old, pair in pairs.items():
        if pair.evidence in ("weak", "elsewhere", "ambiguous", "import"):
            continue
        if shift := _shift(old.parsed, pair.new.parsed):
            lists[old.parsed.module[: shift.level], _counted(old.parsed, shift.level)][old] = shift
        elif old.action_reason != "delete_because_no_move_target" and (names := _renaming(old.parsed, pair.new.parsed)):
            mistake = f"{names[0]} is now {names[1]}, with no moved block"
            found[old] = replace(pair, mistake=mistake, renamed=None if names[0] in declared else names)

    shrunk = _shrunk(tracer) if lists else set()
    for (module, counted), shifts in lists.items():
        first = next(iter(shifts))
        block = block_at(tracer.configuration, first.parsed, len(module))
        own = not module or bool(block and block.span and block.span.file.home)
        edit = _list_edit(list(shifts.values()), (module, counted) in shrunk)
        over_map = _counts_over_map(tracer, module, block)
        if over_map:
            inside = f" in {_text(module)}" if module else ""
            mistake = f"a count{inside} runs over the sorted keys of a map, and other keys give other indexes"
        else:
            mistake = f"{_list_name(module, counted, block, own)} {edit}, so its items have other indexes"
        found |= {old: replace(pairs[old], mistake=mistake, in_own_module=own, over_map=over_map) for old in shifts}
    return found


def is_shift(was: Address, now: Address) -> bool:
    return _shift(was, now) is not None


def _shift(was: Address, now: Address) -> _Shift | None:
    levels = differing_levels(was, now)
    if was.block != now.block or len(levels) != 1:
        return None
    old, new = keys_by_level(was)[levels[0]], keys_by_level(now)[levels[0]]
    return _Shift(levels[0], old, new) if isinstance(old, int) and isinstance(new, int) else None


def _counted(address: Address, level: int) -> str:
    """The block that has the `count`, within its module."""
    return f"module.{address.module[level].name}" if level < len(address.module) else f"{address.type}.{address.name}"


def _shrunk(tracer: Tracer) -> set[tuple[ModulePath, str]]:
    addresses = (change.parsed for change in tracer.plan.current.values() if change.actions == ("delete",))
    return {
        (address.module[:level], _counted(address, level))
        for address in addresses
        for level in range(len(address.module) + 1)
    }


def _list_edit(shifts: list[_Shift], shrunk: bool) -> str:
    olds, news = {shift.old_index for shift in shifts}, {shift.new_index for shift in shifts}
    distances = {shift.new_index - shift.old_index for shift in shifts}
    if olds == news:
        return "was reordered"
    if shrunk:
        return "lost an item before its end"
    if min(distances) > 0:
        return "was added to at the front" if 0 in olds and len(distances) == 1 else "was added to before its end"
    return "was reordered and edited"


def _list_name(module: ModulePath, counted: str, block: Block | None, own: bool) -> str:
    """The same for all blocks that count over one list, as far as the sources show it."""
    if not own:
        return f"a list given to {_text(module)}"
    inside = f" in {_text(module)}" if module else ""
    for steps in map(traversal, _measured(block)):
        if len(steps) == 2 and steps[0] in ("var", "local"):
            return f"the list {steps[0]}.{steps[1]}{inside}"
    return f"the list behind {counted}{inside}"


def _counts_over_map(tracer: Tracer, module: ModulePath, block: Block | None) -> bool:
    terms = (tracer.scope(module).term(expr, {}) for expr in _measured(block))
    return any(isinstance(tracer.evaluator.value(term), dict) for term in terms)


def _measured(block: Block | None) -> list[Expr]:
    """What the block's `count` takes the length of."""
    count = block.expr("count") if block else None
    calls = [node for node in count.walk() if isinstance(node, Call)] if count else []
    return [call.arguments[0] for call in calls if call.name == "length" and call.arguments]


def _declared(tracer: Tracer) -> set[str]:
    """The modules and resources that still have objects. Terraform refuses a moved block from one of those."""
    staying = [change.parsed for change in tracer.plan.current.values() if change.actions != ("delete",)]
    modules = {address.module[: depth + 1] for address in staying for depth in range(len(address.module))}
    calls = {(*path[:-1], path[-1]._replace(key=None)) for path in modules}
    return {*map(_text, modules | calls), *map(str, {address.resource for address in staying})}


def _renaming(was: Address, now: Address) -> tuple[str, str] | None:
    """The old and new address of a whole module, or of a whole resource of several instances."""
    if was[1:] != now[1:]:
        whole = was.key is not None and was.key == now.key
        return (str(was.resource), str(now.resource)) if whole else None
    old, new = was.module, now.module
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    if old == new[: len(old)] or new == old[: len(new)]:
        return None  # The resource moved into a module or out of one.
    if old[-1].key == new[-1].key:
        old, new = ((*path[:-1], path[-1]._replace(key=None)) for path in (old, new))
    return _text(old), _text(new)


def _text(module: ModulePath) -> str:
    return ".".join(map(str, module))

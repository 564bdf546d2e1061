"""The paths that a resource block lists in `ignore_changes`."""

from itertools import takewhile

from tfguard.hcl.syntax import Block, Expr, Tuple, constant, traversal
from tfguard.plan.values import AttributePath, parse_dotted


def ignored_paths(block: Block | None) -> list[AttributePath]:
    """`all` is the empty path, inside which every other lies."""
    listed = block.lifecycle("ignore_changes") if block else None
    if listed is None:
        return []
    if not isinstance(listed.expr, Tuple):
        return [()]
    return [path_in(entry) for entry in listed.expr.items]


def path_in(reference: Expr) -> AttributePath:
    """The steps of a bare reference, or of one in quotes, as far as they are constant."""
    if isinstance(text := constant(reference), str):
        return parse_dotted(text.replace("[", ".").replace("]", "").replace('"', ""))
    return tuple(takewhile(lambda step: isinstance(step, str | int), traversal(reference)))

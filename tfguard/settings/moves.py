"""Reads the `moved` blocks that a protection follows."""

from tfguard.hcl.modules import Module
from tfguard.hcl.syntax import Access, Expr, Literal, Name, constant
from tfguard.plan.address import key_text


def moves_in(module: Module) -> list[tuple[str, str]]:
    """Each `from` and `to`, spelled as plans spell addresses."""
    if not any(b"moved" in file.data for file in module.files):
        return []
    blocks = (block for block in module.blocks if block.type == "moved")
    moves = ((_address(block.expr("from")), _address(block.expr("to"))) for block in blocks)
    return [(source, target) for source, target in moves if source and target]


def _address(expr: Expr | None) -> str | None:
    if isinstance(expr, Name):
        return expr.name
    if not isinstance(expr, Access):
        return None
    head, key = _address(expr.target), constant(expr.key)
    if head is None or not isinstance(key, str | int):
        return None
    # A name after a dot is a bare word, and a key in brackets a string or a number.
    return f"{head}.{key}" if isinstance(expr.key, Literal) and isinstance(key, str) else head + key_text(key)

"""Normalises a value at a point of use, so that a later real change still shows."""

import re
from collections.abc import Iterator
from pathlib import Path

from tfguard.fixes.edit.layout import indent_at
from tfguard.fixes.edit.literals import code, literal
from tfguard.fixes.edit.operations import Operations, Surround, editable
from tfguard.hcl.syntax import Expr, Literal, Object, Template, Tuple
from tfguard.plan.values import Value
from tfguard.trace.terms import Term, way


def sites(term: Term, root: Path) -> list[Expr]:
    """The expressions that have exactly this value: the root module's first, as other stacks may share a module."""
    found = []
    for via in way(term):
        if via.expr and (span := editable(via.expr)):
            is_json_value = span.file.is_json and isinstance(via.expr, Template | Tuple | Object | Literal)
            found += [] if is_json_value else [(span.file.path.parent != root, via.expr)]
    return [expr for _, expr in sorted(found, key=lambda site: site[0])]


def call_around(expr: Expr, function: str, arguments: tuple[Value, ...], each: bool = False) -> Operations:
    """With `each`, the expression is a list and the call goes around each element."""
    assert expr.span
    names = function.split(".")
    opening = "(".join(names) + "("
    closing = "".join(f", {literal(argument)}" for argument in arguments) + ")" * len(names)
    if each:
        opening, closing = "[for item in ", f" : {opening}item{closing}]"
    elif isinstance(expr, Template) and expr.heredoc:
        closing = f"\n{indent_at(expr.span)}{closing}"  # A heredoc's end marker stands alone on its line.
    return (Surround(expr.span, code(opening, expr.span.file), code(closing, expr.span.file)),)


def for_one_instance(expr: Expr, key: str | int, search: str, substitute: str) -> Operations:
    """A `replace()` that only this instance gets, for siblings that share the value and store it as it is."""
    assert expr.span
    unchanged = "$0" if search.startswith("/^") else search
    closing = f", {literal(search)}, {instance_test(key)} ? {literal(substitute)} : {literal(unchanged)})"
    return (Surround(expr.span, "replace(", code(closing, expr.span.file)),)


def instance_test(key: str | int) -> str:
    return f"{'each.key' if isinstance(key, str) else 'count.index'} == {literal(key)}"


def replacements(term: Term, root: Path, planned: str, stored: str) -> Iterator[Operations]:
    if arguments := replace_arguments(planned, stored):
        yield from (call_around(site, "replace", arguments) for site in sites(term, root)[:2])


def replace_arguments(planned: str, stored: str) -> tuple[str, str] | None:
    """The narrowest `replace()` that turns one into the other, and leaves other values alone."""
    old, new = planned.split("/"), stored.split("/")
    if len(old) == len(new) > 2:
        differing = [position for position, pair in enumerate(zip(old, new, strict=True)) if pair[0] != pair[1]]
        # The segment before and the slash after keep it from matching elsewhere.
        first, last = max(differing[0] - 1, 0), differing[-1] + 1
        slash = "/" if last < len(old) else ""
        search, substitute = ("/".join(parts[first:last]) + slash for parts in (old, new))
        if search.endswith("/"):
            search, substitute = search.lstrip("/"), substitute.lstrip("/")  # Between slashes it would be a pattern.
        if planned.replace(search, substitute) == stored:
            return search, substitute
    return exactly(planned, stored)


def exactly(planned: str, stored: str) -> tuple[str, str] | None:
    """A `replace()` for this one value, which other instances of the block pass through unchanged."""
    if "\n" in planned or len(planned) > 300:
        return None
    return "/^" + re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", planned) + "$/", stored.replace("$", "$$")

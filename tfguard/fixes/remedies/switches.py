"""Turns round the flags that an expression reads."""

from collections.abc import Iterator

from tfguard.fixes.edit.operations import Operations
from tfguard.fixes.remedies.restating import corrections
from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Expr, traversal
from tfguard.plan.address import Address
from tfguard.trace.tracer import Tracer

_MOST_SWITCHES = 4


def switches(tracer: Tracer, place: Address, expr: Expr) -> list[tuple[str, Operations]]:
    """For each variable or local that is true or false: what the edit does, and the edit."""
    found = {operations: summary for summary, operations in _switches(tracer, place, expr)}
    return [(summary, operations) for operations, summary in found.items()][:_MOST_SWITCHES]


def _switches(tracer: Tracer, place: Address, expr: Expr) -> Iterator[tuple[str, Operations]]:
    module = tracer.configuration.module(calls_of(place.module))
    for node in expr.walk():
        steps = traversal(node)
        if len(steps) < 2 or steps[0] not in ("var", "local"):
            continue
        term = tracer.scope(place.module).term(node, {})
        if isinstance(value := tracer.evaluator.value(term), bool):
            summary = f"set {steps[-1]} to {'false' if value else 'true'}"
            yield from ((summary, edit) for edit in reversed(corrections(tracer, place, term, value, not value)))
        if module and len(steps) == 2 and steps[0] == "local" and steps[1] in module.locals:
            yield from _switches(tracer, place, module.locals[steps[1]].expr)

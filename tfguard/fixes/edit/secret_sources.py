"""The places in the user's files at which a secret is written."""

from collections.abc import Iterator

from tfguard.hcl.syntax import Access, Block, Call, Expr, Object, Span, Tuple, constant
from tfguard.plan.address import Call as ModuleCall
from tfguard.plan.credentials import is_secret_name
from tfguard.plan.values import leaves
from tfguard.review import Review
from tfguard.trace.terms import Given, Known, Term, within


def secret_sources(review: Review) -> Iterator[Span]:
    return filter(None, (*_declared(review), *_feeding_secrets(review)))


def _declared(review: Review) -> Iterator[Span | None]:
    """Ephemeral values and provider credentials are in no plan."""
    for calls, module in review.configuration.walk():
        for block in module.blocks:
            if _is_secret_variable(block):
                yield from (span for expr in _values_of(review, calls, block) for span in _texts(expr))
            yield from (span for expr in block.expressions() for span in _secret_parts(expr))
    for body in review.configuration.variable_files:
        yield from (span for item in body.attributes.values() for span in _secret_parts(item.expr))


def _values_of(review: Review, calls: tuple[str, ...], variable: Block) -> list[Expr]:
    """Its default, and what the module's call or the variable files give it."""
    configuration = review.configuration
    call = configuration.block(calls[:-1], "module", calls[-1]) if calls else None
    bodies = [call.body] if call else configuration.variable_files
    given = (body.attributes.get(variable.labels[0]) for body in bodies)
    return list(filter(None, [variable.expr("default"), *(attribute.expr for attribute in given if attribute)]))


def _feeding_secrets(review: Review) -> Iterator[Span | None]:
    """Text that becomes a secret only further on: through a local, a function or a template."""
    for term in (*_marked(review), *_named(review)):
        for part in (term, *(place for given in within(term, Given) for place in given.places)):
            texts = (known for known in within(part, Known) if isinstance(known.value, str) and known.value.strip())
            yield from (known.expr.span for known in texts if known.expr)


def _marked(review: Review) -> Iterator[Term]:
    seen = set()
    for change in review.plan.changes:
        if b"true" in bytes(change.change.after_sensitive) and change.parsed.resource not in seen:
            seen.add(change.parsed.resource)
            paths = (path for path, mark in leaves(change.sensitive_marks[1]) if mark is True)
            yield from (review.tracer.argument(change.parsed, path, change.after) for path in paths)


def _named(review: Review) -> Iterator[Term]:
    """Write-only arguments, those of providers and connections, and a module's outputs are not in the plan."""
    for calls, module in review.configuration.walk():
        scope = review.tracer.scope(tuple(map(ModuleCall, calls)))
        blocks = list(module.blocks)
        while blocks:
            block = blocks.pop()
            body = block.body
            if block.type == "output" and constant(block.expr("sensitive")) and (value := block.expr("value")):
                yield scope.term(value, {})
            blocks += body.blocks
            yield from (scope.term(item.expr, {}) for name, item in body.attributes.items() if is_secret_name(name))


def _secret_parts(expr: Expr) -> Iterator[Span | None]:
    """Calls of `sensitive`, and whatever is written under a key that names a secret."""
    for node in expr.walk():
        if isinstance(node, Call) and node.name == "sensitive":
            yield node.span
        elif isinstance(node, Object):
            for key, value in node.items:
                if isinstance(name := constant(key), str) and is_secret_name(name):
                    yield from _texts(value)


def _texts(expr: Expr) -> Iterator[Span | None]:
    """The literals that an expression's value is made of. The names in a reference are none."""
    if isinstance(expr, Object):
        yield from (span for _, value in expr.items for span in _texts(value))
    elif isinstance(expr, Tuple):
        yield from (span for item in expr.items for span in _texts(item))
    elif not isinstance(expr, Access):
        yield from (node.span for node in expr.walk() if constant(node) not in (None, "", True, False))


def _is_secret_variable(block: Block) -> bool:
    if block.type != "variable":
        return False
    return is_secret_name(block.labels[0]) or any(constant(block.expr(flag)) for flag in ("sensitive", "ephemeral"))

"""States a value for a variable that is left to its default: in the module's call, or in the stack's variable file."""

from collections.abc import Iterator

from tfguard.fixes.edit.literals import entry, literal
from tfguard.fixes.edit.operations import AddArgument, AddBlock, AddItem, Operations, editable
from tfguard.hcl.modules import Configuration, calls_of
from tfguard.hcl.syntax import Access, Call, Expr, Object, constant, traversal
from tfguard.plan.address import Address, ModulePath
from tfguard.plan.values import Value, equal
from tfguard.trace.terms import Apply, Given, Term, bare, way
from tfguard.trace.tracer import Tracer


def state_input(tracer: Tracer, module: ModulePath, term: Term, wanted: Value) -> Operations | None:
    """None unless the term is, as a whole, the default of a variable of that module or of one around it."""
    configuration = tracer.configuration
    for via in way(term):
        if not (via.name and via.name.startswith("var.")):
            continue
        name = via.name.removeprefix("var.")
        for depth in range(len(module), -1, -1):
            calls = calls_of(module[:depth])
            variable = configuration.block(calls, "variable", name)
            default = variable.expr("default") if variable else None
            if default is None or default is not via.where:
                continue
            whole = tracer.evaluator.value(tracer.scope(module[:depth]).term(default, {}))
            if equal(whole, tracer.evaluator.value(term)):
                return _in_call(configuration, calls, name, wanted) if calls else _in_file(configuration, name, wanted)
    return None


def _in_call(configuration: Configuration, calls: tuple[str, ...], name: str, wanted: Value) -> Operations | None:
    call = configuration.block(calls[:-1], "module", calls[-1])
    span = editable(call)
    return (AddArgument(call, name, literal(wanted, span.file)),) if call and span and not call.expr(name) else None


def _in_file(configuration: Configuration, name: str, wanted: Value) -> Operations | None:
    """In the variable file that has the last word."""
    bodies = configuration.variable_files
    if not bodies or any(name in body.attributes for body in bodies):
        return None
    spans = [span for span in map(editable, bodies[0].attributes.values()) if span and not span.file.is_json]
    return (AddBlock.below(spans[-1], f"\n{name} = {literal(wanted)}"),) if spans else None


def state_missing(tracer: Tracer, address: Address, term: Term, wanted: Value) -> Iterator[Operations]:
    """For an argument that falls back when its caller says nothing: `optional()`, `try`, `lookup` or `coalesce`."""
    use, block = next(way(term), None), tracer.configuration.declaration(address)
    if not (use and use.expr and block and address.module):
        return
    scope = tracer.scope(address.module)
    bindings = scope.instance(block, address.key)
    for node in _alternatives(use.expr):
        steps = traversal(node)
        if len(steps) == 2 and steps[0] == "var":
            yield from filter(None, [_in_call(tracer.configuration, calls_of(address.module), steps[1], wanted)])
        elif picked := _picked(node):
            source = written_as(tracer, scope.term(picked[0], bindings))
            span = editable(source)
            if span and isinstance(source, Object) and all(constant(key) != picked[1] for key, _ in source.items):
                yield (AddItem(source, entry(picked[1], wanted, span.file)),)


def _alternatives(expr: Expr) -> Iterator[Expr]:
    """The parts of an expression that may give its whole value."""
    yield expr
    if isinstance(expr, Call) and expr.name in ("try", "coalesce", "?", "()"):
        arguments = expr.arguments[1:] if expr.name == "?" else expr.arguments
        for argument in arguments:
            yield from _alternatives(argument)


def _picked(expr: Expr) -> tuple[Expr, str] | None:
    """The object and the name in `object.name` or `lookup(object, "name", …)`."""
    if isinstance(expr, Access):
        target, key = expr.target, expr.key
    elif isinstance(expr, Call) and expr.name == "lookup" and len(expr.arguments) > 1:
        target, key = expr.arguments[:2]
    else:
        return None
    name = constant(key)
    return (target, name) if isinstance(name, str) else None


def written_as(tracer: Tracer, term: Term) -> Expr | None:
    """The expression at which a value starts, also in a variable file or a default."""
    inner = bare(term)
    if isinstance(inner, Apply) and inner.function in ("toset", "tolist", "tomap"):
        return written_as(tracer, inner.arguments[0])
    place = tracer.written(inner) if isinstance(inner, Given) else term
    written = [via.expr for via in way(place) if via.expr] if place else []
    return written[-1] if written else None


def source_of(term: Term) -> Expr | None:
    """The expression nearest to where the value starts, if that has exactly this value."""
    vias = list(way(term))
    return vias[-1].expr if vias else None

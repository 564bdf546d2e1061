"""States a value for a variable that is left to its default: in the module's call, or in the stack's variable file."""

from tfguard.fixes.edit.literals import literal
from tfguard.fixes.edit.operations import AddArgument, AddBlock, Operations, editable
from tfguard.hcl.modules import Configuration, calls_of
from tfguard.plan.address import ModulePath
from tfguard.plan.values import Value, equal
from tfguard.trace.terms import Term, way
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

"""The places at which an argument can be given a value, narrowest first."""

from collections.abc import Iterator

from tfguard.findings.excerpt import Excerpt
from tfguard.fixes.edit.literals import code, literal
from tfguard.fixes.edit.operations import Operations, Surround
from tfguard.fixes.remedies.defaulted_variables import state_missing
from tfguard.fixes.remedies.rewriting import Rewriter, overwrite
from tfguard.fixes.remedies.wrapping import instance_test, sites
from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Expr
from tfguard.plan.address import Address, Key
from tfguard.plan.values import Value, value_text
from tfguard.trace.terms import Given, Term, within
from tfguard.trace.tracer import Tracer

_LONGEST_LITERAL = 500


def corrections(tracer: Tracer, address: Address, term: Term, planned: Value, wanted: Value) -> list[Operations]:
    """Where the value is written; and, if that is a default, in the module call or variable file that lacks it."""
    rewriters = (Rewriter(tracer), Rewriter(tracer, inputs_of=address.module))
    found = [edit for rewriter in rewriters if (edit := rewriter.rewrite(term, planned, wanted))]
    if wanted is not None:
        found += state_missing(tracer, address, term, wanted)
    return list(dict.fromkeys(found))


def overwrites(
    tracer: Tracer, address: Address, term: Term, planned: Value, wanted: Value, *, singly: bool
) -> Iterator[Operations]:
    """A literal in place of an expression. With `singly`, then the same for this instance alone."""
    if len(value_text(wanted)) > _LONGEST_LITERAL:
        return
    # A script, a document or a map would take along its unchanged parts, wherever they came from.
    if reads_a_flag(tracer, term) or any(Excerpt(wanted, planned).left_out_texts()):
        return
    places = sites(term, tracer.configuration.directory)[:3]
    yield from filter(None, (overwrite(site, wanted) for site in places))
    if not singly:
        return
    for site in places:
        if site.span and (key := _key_at(tracer, address, site)) is not None:
            yield (Surround(site.span, code(f"{instance_test(key)} ? {literal(wanted)} : ", site.span.file), ""),)


def reads_a_flag(tracer: Tracer, term: Term) -> bool:
    """A value from a flag or the environment may differ in each run, and other runs may be for other states."""
    return any(tracer.written(given) is None for given in within(term, Given))


def _key_at(tracer: Tracer, address: Address, site: Expr) -> Key:
    """The key that the object has in the resource block or module call in which the expression stands."""
    configuration = tracer.configuration
    blocks = [(configuration.declaration(address), address.key)]
    for depth, call in enumerate(address.module):
        blocks.append((configuration.block(calls_of(address.module[:depth]), "module", call.name), call.key))
    return next((key for block, key in blocks if block and site in _nodes(block.expressions())), None)


def _nodes(exprs: Iterator[Expr]) -> Iterator[Expr]:
    return (node for expr in exprs for node in expr.walk())

"""Removes an argument, renames it, or makes it refer to another attribute."""

import re
from collections.abc import Iterator

from tfguard.fixes.edit.layout import remove_line
from tfguard.fixes.edit.operations import Operations, Splice, editable
from tfguard.fixes.remedies.defaulted_variables import source_of
from tfguard.hcl.modules import Configuration, calls_of
from tfguard.hcl.syntax import Access, Literal, Object, Span, constant
from tfguard.plan.address import Address
from tfguard.trace.terms import Lazy, Omitted, Reference, Term, bare, way


def remove_argument(parent: Term, name: str | int) -> Iterator[Operations]:
    """An argument, the nested blocks of that name, or an entry of a map."""
    inner, source = bare(parent), source_of(parent)
    spans: list[Span | None] = []
    if isinstance(inner, Lazy) and inner.block:
        attribute = inner.block.body.attributes.get(str(name))
        spans = [editable(attribute)] if attribute else list(map(editable, inner.block.nested(str(name))))
    elif isinstance(source, Object) and editable(source):
        entries = ((key.span, value.span) for key, value in source.items if constant(key) == name)
        spans = [_with_comma(key, value) for key, value in entries if key and value]
    if spans and all(span and not span.file.is_json for span in spans):
        yield tuple(remove_line(span) for span in spans if span)


def remove_input(configuration: Configuration, address: Address, term: Term) -> Iterator[Operations]:
    """The argument of a module call at which the value starts, if the variable is null without it."""
    calls, source = calls_of(address.module), source_of(term)
    for depth, name in enumerate(calls):
        call = configuration.block(calls[:depth], "module", name)
        if call is None:
            return
        for attribute in call.body.attributes.values():
            variable = configuration.block(calls[: depth + 1], "variable", attribute.name)
            default, span = variable.expr("default") if variable else None, editable(attribute)
            is_null = isinstance(default, Literal) and default.value is None
            if is_null and attribute.expr is source and span and not span.file.is_json:
                yield (remove_line(span),)


def _with_comma(key: Span, value: Span) -> Span:
    comma = re.compile(rb"[ \t]*,[ \t]*").match(key.file.data, value.end)
    return Span(key.file, key.start, comma.end() if comma else value.end)


def rename_argument(parent: Term, old: str, new: str) -> Iterator[Operations]:
    block = bare(parent)
    if not (isinstance(block, Lazy) and block.block and isinstance(block.attribute(new), Omitted)):
        return
    if span := editable(block.block.body.attributes.get(old)):
        start = span.start + 1 if span.file.is_json else span.start
        yield (Splice(Span(span.file, start, start + len(old)), new),)


def refer_to(term: Term, attribute: str) -> Iterator[Operations]:
    """Changes the last name of the reference that the term is."""
    reference = bare(term)
    if not (isinstance(reference, Reference) and reference.path):
        return
    name = str(reference.path[-1])
    for via in reversed(list(way(term))):
        span = editable(via.expr)
        if span and isinstance(via.expr, Access) and span.text.endswith(f".{name}"):
            yield (Splice(Span(span.file, span.end - len(name), span.end), attribute),)
            return

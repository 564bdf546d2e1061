"""Corrects a value where it is written, however many variables, modules and templates lie in between."""

import base64
import difflib
import itertools
import re
from collections.abc import Iterator, Sequence

from tfguard.fixes.edit.layout import remove_line
from tfguard.fixes.edit.literals import entry, literal, run_of_text
from tfguard.fixes.edit.operations import AddArgument, AddItem, Operation, Operations, Splice, editable
from tfguard.fixes.remedies import embedded_json
from tfguard.fixes.remedies.inputs import state_input
from tfguard.fixes.remedies.wrapping import replacements
from tfguard.hcl.syntax import Access, Expr, Literal, Object, Span, Template, Text, Tuple, constant
from tfguard.plan.address import ModulePath
from tfguard.plan.values import UNKNOWN, Value, equal, value_text
from tfguard.trace.terms import Apply, Concat, Entries, Given, Items, Known, Lazy, Omitted, Reference, Term, bare, way
from tfguard.trace.tracer import Tracer


class Rewriter:
    """Finds the edit that gives a term another value.

    With `wrapping`, a part of a string that is written nowhere gets a `replace()` around it. With `inputs_of`, a
    variable that this module, or one around it, leaves to its default is set by its caller.
    """

    def __init__(self, tracer: Tracer, wrapping: bool = False, inputs_of: ModulePath | None = None) -> None:
        self._tracer = tracer
        self._value = tracer.evaluator.value
        self._wrapping = wrapping
        self._inputs_of = inputs_of

    def rewrite(self, term: Term, planned: Value, wanted: Value) -> Operations | None:
        """None if there is no such edit. `planned` stands in where the trace cannot work the value out."""
        written = self._value(term)
        written = planned if written is UNKNOWN else written
        if equal(written, wanted):
            return ()
        if self._wrapping and isinstance(written, str) and isinstance(wanted, str):
            root = self._tracer.configuration.directory
            if wrapped := next(replacements(term, root, written, wanted), None):
                return wrapped
        if self._inputs_of is not None and (stated := state_input(self._tracer, self._inputs_of, term, wanted)):
            return stated
        return self._by_kind(term, written, planned, wanted)

    def _by_kind(self, term: Term, written: Value, planned: Value, wanted: Value) -> Operations | None:
        inner, source = bare(term), _source(term)
        are_texts = isinstance(written, str) and isinstance(wanted, str)
        match inner:
            case Given():
                place = self._tracer.written(inner)
                return Rewriter(self._tracer).rewrite(place, written, wanted) if place else None
            case Omitted(block, name, nested=False) if span := editable(block):
                return (AddArgument(block, name, literal(wanted, span.file)),)
            case Known(_, Text() as text) if isinstance(wanted, str):
                return _retext(text, wanted)
            case Concat() if are_texts:
                return self._string(inner, source, written, embedded_json.in_layout_of(written, planned, wanted))
            case Items() if isinstance(source, Tuple) and isinstance(wanted, list):
                return self._list(inner, source, wanted, keeps_order=equal(written, planned))
            case Entries() | Lazy() if isinstance(wanted, dict):
                return self._object(term, source, wanted)
            case Apply("jsonencode", [document]) if documents := embedded_json.documents(written, planned, wanted):
                return self.rewrite(document, *documents)
            case Apply("base64encode", [text]) if (decoded := _decoded(wanted)) is not None:
                return self.rewrite(text, _decoded(written), decoded)
            case Apply("format" | "join") | Reference() if are_texts:
                return self._by_segment(inner, written, wanted)
        return overwrite(source, wanted) if source and _is_constant(source) else None

    def _string(self, string: Concat, source: Expr | None, written: str, wanted: str) -> Operations | None:
        pieces = [self._value(part) for part in string.parts]
        if pieces.count(UNKNOWN) == 1:
            gap = pieces.index(UNKNOWN)
            head, tail = ("".join(map(str, side)) for side in (pieces[:gap], pieces[gap + 1 :]))
            pieces[gap] = written.removeprefix(head).removesuffix(tail)
        pieces = [str(piece) for piece in pieces]
        is_text = [isinstance(inner := bare(part), Known) and isinstance(inner.expr, Text) for part in string.parts]
        shares = _share_out(pieces, is_text, wanted) if "".join(pieces) == written else None
        if shares is None:
            return None
        if isinstance(source, Template) and source.heredoc:
            if not wanted.endswith("\n"):
                return overwrite(source, wanted) if all(is_text) else None
            margin = _margin(source)
            shares = [
                share[:-1].replace("\n", f"\n{margin}") + share[-1:] if text else share
                for share, text in zip(shares, is_text, strict=True)
            ]
        return _together(itertools.starmap(self.rewrite, zip(string.parts, pieces, shares, strict=True)))

    def _list(self, items: Items, source: Tuple, wanted: list[Value], keeps_order: bool) -> Operations | None:
        span = editable(source)
        written = [value_text(self._value(item)) for item in items.items]
        goal = [value_text(item) for item in wanted]
        misplaced = any(old != new and old in goal for old, new in zip(written, goal, strict=False))
        if span and misplaced and len(written) == len(goal) == len(source.items):
            texts = {value: item.span.text for value, item in zip(written, source.items, strict=True) if item.span}
            if texts.keys() == set(goal) or (keeps_order and all(map(constant, source.items))):
                moved = zip(source.items, written, goal, wanted, strict=True)
                return tuple(
                    Splice(item.span, texts.get(new) or literal(value, span.file))
                    for item, old, new, value in moved
                    if old != new and item.span
                )
        if span and set(written) < set(goal):
            extra = (item for item, text in zip(wanted, goal, strict=True) if text not in written)
            return tuple(AddItem(source, literal(item, span.file)) for item in extra)
        if len(written) != len(goal):
            return (
                overwrite(source, wanted)
                if all(isinstance(bare(item), Concat | Known) for item in items.items)
                else None
            )
        # Elements that are right already stay where they are, as a set is stored in another order.
        wrong = [item for item, text in zip(items.items, written, strict=True) if text not in goal]
        missing = [item for item, text in zip(wanted, goal, strict=True) if text not in written]
        if len(wrong) != len(missing):
            return None
        return _together(self.rewrite(item, UNKNOWN, value) for item, value in zip(wrong, missing, strict=True))

    def _object(self, term: Term, source: Expr | None, wanted: dict[str, Value]) -> Operations | None:
        children = {str(key): child for key, child in (self._tracer.evaluator.children(term) or {}).items()}
        edits = [
            self.rewrite(child, UNKNOWN, wanted[key]) if key in wanted else None for key, child in children.items()
        ]
        if not isinstance(bare(term), Lazy):  # A block's other attributes are the provider's.
            span = editable(source) if isinstance(source, Object) else None
            for key in wanted:
                if key not in children:
                    edits.append((AddItem(source, entry(key, wanted[key], span.file)),) if source and span else None)
        return _together(edits)

    def _by_segment(self, inner: Apply | Reference, written: str, wanted: str) -> Operations | None:
        """An ID that a data source or `format()` builds from names: respell the names that are whole segments of it."""
        if isinstance(inner, Reference):
            parts = self._tracer.arguments(inner.address).inputs() if inner.address.mode == "data" else ()
        else:
            parts = tuple(
                item
                for part in inner.arguments
                for item in (bare(part).inputs() if isinstance(bare(part), Items) else (part,))
            )
        if written.casefold() != wanted.casefold() or len(written) != len(wanted):
            return None
        edits, result = [], f"/{written}/"
        for part in parts:
            name = self._value(part)
            if isinstance(name, str) and name and result.count(f"/{name}/") == 1:
                start = result.index(f"/{name}/")
                respelled = wanted[start : start + len(name)]
                edits.append(Rewriter(self._tracer).rewrite(part, name, respelled))
                result = result.replace(f"/{name}/", f"/{respelled}/")
        return _together(edits) if result == f"/{wanted}/" else None


def overwrite(expr: Expr, value: Value) -> Operations | None:
    span = editable(expr)
    return (Splice(span, literal(value, span.file)),) if span else None


def remove_argument(parent: Term, name: str | int) -> Iterator[Operations]:
    """An argument, the nested blocks of that name, or an entry of a map."""
    inner, source = bare(parent), _source(parent)
    spans: list[Span | None] = []
    if isinstance(inner, Lazy) and inner.block:
        attribute = inner.block.body.attributes.get(str(name))
        spans = [editable(attribute)] if attribute else list(map(editable, inner.block.nested(str(name))))
    elif isinstance(source, Object) and editable(source):
        entries = ((key.span, value.span) for key, value in source.items if constant(key) == name)
        spans = [_with_comma(key, value) for key, value in entries if key and value]
    if spans and all(span and not span.file.is_json for span in spans):
        yield tuple(remove_line(span) for span in spans if span)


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


def _is_constant(expr: Expr) -> bool:
    return all(isinstance(node, Literal | Text | Template | Tuple | Object) for node in expr.walk())


def _source(term: Term) -> Expr | None:
    """The expression nearest to where the value starts, if that has exactly this value."""
    vias = list(way(term))
    return vias[-1].expr if vias else None


def _together(edits: Iterator[Operations | None] | Sequence[Operations | None]) -> Operations | None:
    operations: list[Operation] = []
    for edit in edits:
        if edit is None:
            return None
        operations += edit
    return tuple(operations)


def _retext(text: Text, wanted: str) -> Operations | None:
    span = editable(text)
    if not span:
        return None
    old, new = span.text, run_of_text(wanted, text, span.file)
    if run_of_text(text.value, text, span.file) != old or "\\" in old + new:
        return (Splice(span, new),)
    head, tail = _common_ends(old, new)
    start, end = span.start + len(old[:head].encode()), span.end - len(old[len(old) - tail :].encode())
    return (Splice(Span(span.file, start, end), new[head : len(new) - tail]),)


def _common_ends(old: str, new: str) -> tuple[int, int]:
    def shared(one: str, other: str) -> int:
        return len(list(itertools.takewhile(bool, map(str.__eq__, one, other))))

    head = shared(old, new)
    return head, shared(old[head:][::-1], new[head:][::-1])


def _share_out(pieces: list[str], is_text: list[bool], wanted: str) -> list[str] | None:
    """The wanted string, cut into what each piece of the written one must become."""
    written, ends = "".join(pieces), list(itertools.accumulate(map(len, pieces)))
    starts = [0, *ends[:-1]]
    if len(written) == len(wanted) and written.casefold() == wanted.casefold():
        return [wanted[start:end] for start, end in zip(starts, ends, strict=True)]
    head, tail = _common_ends(written, wanted)
    old, new = written[head : len(written) - tail], wanted[head : len(wanted) - tail]
    hunks = [(0, len(old), 0, len(new))]
    if "\n" in old and len(old) * len(new) < 25_000_000:
        opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        hunks = [(a, b, c, d) for kind, a, b, c, d in opcodes if kind != "equal"]
    shares = list(pieces)
    for first, last, new_first, new_last in reversed(hunks):
        first, last, text = first + head, last + head, new[new_first:new_last]
        inside = [n for n in range(len(pieces)) if starts[n] <= first and last <= ends[n]]
        touched = [n for n in range(len(pieces)) if starts[n] < last and first < ends[n]]
        touched = [max(inside, key=lambda n: (is_text[n], n))] if inside else touched
        if not touched or (len(touched) > 1 and not all(is_text[n] for n in touched)):
            return None
        for n in touched:
            shares[n] = shares[n][: max(first - starts[n], 0)] + text + shares[n][last - starts[n] :]
            text = ""
    return shares


def _margin(heredoc: Template) -> str:
    """What `<<-` strips from the start of each line."""
    first = heredoc.parts[0].span if heredoc.parts else None
    if not first:
        return ""
    line = first.file.data[first.file.data.rfind(b"\n", 0, first.start) + 1 : first.start]
    return line.decode(errors="replace") if line.isspace() else ""


def _decoded(value: Value) -> str | None:
    try:
        return base64.b64decode(value, validate=True).decode()
    except (TypeError, ValueError):
        return None

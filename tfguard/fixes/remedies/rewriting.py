"""Corrects a value where it is written, however many variables, modules and templates lie in between."""

import base64
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tfguard.fixes.edit.comments import comments_in
from tfguard.fixes.edit.literals import entry, literal
from tfguard.fixes.edit.operations import AddArgument, AddItem, Operation, Operations, Splice, editable
from tfguard.fixes.edit.reordering import reordered
from tfguard.fixes.remedies import embedded_json
from tfguard.fixes.remedies.defaulted_variables import source_of, state_input
from tfguard.fixes.remedies.strings import margin_of, retext, share_out
from tfguard.fixes.remedies.wrapping import replacements
from tfguard.hcl.syntax import Expr, Literal, Object, Template, Text, Tuple, constant
from tfguard.plan.address import ModulePath
from tfguard.plan.values import UNKNOWN, Value, equal, value_text
from tfguard.trace.terms import Apply, Concat, Entries, Given, Items, Known, Lazy, Omitted, Reference, Term, bare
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
        wanted = _in_type_of(written, wanted) if isinstance(wanted, str) else wanted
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
        inner, source = bare(term), source_of(term)
        are_texts = isinstance(written, str) and isinstance(wanted, str)
        match inner:
            case Given():
                place = self._tracer.written(inner)
                return Rewriter(self._tracer).rewrite(place, written, wanted) if place else None
            case Omitted(block, name, nested=False) if span := editable(block):
                return (AddArgument(block, name, literal(wanted, span.file)),)
            case Known(_, Text() as text) if isinstance(wanted, str):
                return retext(text, wanted)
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
            head, tail = ("".join(map(_as_text, side)) for side in (pieces[:gap], pieces[gap + 1 :]))
            pieces[gap] = written.removeprefix(head).removesuffix(tail)
        values, pieces = pieces, list(map(_as_text, pieces))
        is_text = [isinstance(inner := bare(part), Known) and isinstance(inner.expr, Text) for part in string.parts]
        shares = share_out(pieces, is_text, wanted) if "".join(pieces) == written else None
        if shares is None:
            return None
        if isinstance(source, Template) and source.heredoc:
            if not wanted.endswith("\n"):
                return overwrite(source, wanted) if all(is_text) else None
            margin = margin_of(source)
            shares = [
                share[:-1].replace("\n", f"\n{margin}") + share[-1:] if text else share
                for share, text in zip(shares, is_text, strict=True)
            ]
        return _together(
            self.rewrite(part, value, share)
            for part, value, piece, share in zip(string.parts, values, pieces, shares, strict=True)
            if share != piece
        )

    def _list(self, items: Items, source: Tuple, wanted: list[Value], keeps_order: bool) -> Operations | None:
        span = editable(source)
        written = [value_text(self._value(item)) for item in items.items]
        goal = [value_text(item) for item in wanted]
        misplaced = any(old != new and old in goal for old, new in zip(written, goal, strict=False))
        if span and misplaced and len(written) == len(goal) == len(source.items):
            texts = {value: item.span.text for value, item in zip(written, source.items, strict=True) if item.span}
            if len(texts) == len(goal) and texts.keys() == set(goal):
                positions = {text: index for index, text in enumerate(written)}
                return reordered(source, [positions[text] for text in goal])
            if comments_in(span):
                return None  # They would stay where they are, beside other items.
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


def _as_text(value: Value) -> str:
    return value if isinstance(value, str) else value_text(value)


def _in_type_of(written: Value, text: str) -> Value:
    """A number or a bool that reaches the argument as text stays what it is for whatever else reads it."""
    if isinstance(written, bool):
        return {"true": True, "false": False}.get(text, text)
    is_number = isinstance(written, int | Decimal) and re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9])?", text)
    return Decimal(text) if is_number else text


def _is_constant(expr: Expr) -> bool:
    return all(isinstance(node, Literal | Text | Template | Tuple | Object) for node in expr.walk())


def _together(edits: Iterator[Operations | None] | Sequence[Operations | None]) -> Operations | None:
    operations: list[Operation] = []
    for edit in edits:
        if edit is None:
            return None
        operations += edit
    return tuple(operations)


def _decoded(value: Value) -> str | None:
    try:
        return base64.b64decode(value, validate=True).decode()
    except (TypeError, ValueError):
        return None

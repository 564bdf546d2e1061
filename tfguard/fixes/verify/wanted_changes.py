"""Which written text a value is made from, and so which edits would disturb it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from tfguard.fixes.edit.operations import AddItem, Operations, Splice, Surround
from tfguard.hcl.syntax import File, Span, Text
from tfguard.judge.assessment import Assessment
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, at, equal, is_empty, is_inside, leaves
from tfguard.policy import Verdict
from tfguard.review import Review
from tfguard.trace.terms import Given, Known, Reference, Term, Via, within
from tfguard.trace.tracer import Tracer


def spans_read(tracer: Tracer, term: Term) -> Iterator[tuple[Span, bool]]:
    """Each expression on the way, also into look-ups and variable files, and whether it is a literal."""
    lookups = (tracer.arguments(ref.address) for ref in within(term, Reference) if ref.address.mode == "data")
    for part in (term, *lookups):
        places = (tracer.written(given) for given in within(part, Given))
        for whole in (part, *filter(None, places)):
            yield from ((known.expr.span, True) for known in within(whole, Known) if known.expr and known.expr.span)
            exprs = (via.expr for via in within(whole, Via) if via.expr and not isinstance(via.expr, Text))
            yield from ((expr.span, False) for expr in exprs if expr.span)


def touches(edited: Span, read: Span, is_literal: bool) -> bool:
    inside = read.file is edited.file and read.start <= edited.start and edited.end <= read.end
    return inside if is_literal else read == edited


class RealChanges:
    """The changes that the user does want. An edit to text that one of them reads would take it back."""

    def __init__(self, review: Review) -> None:
        self._review = review

    def undone_by(self, operations: Operations, change: Change, path: AttributePath) -> str | None:
        """The address of one, if these operations, made for that path of that change, would reach it."""
        for operation in operations:
            span = operation.container.span if isinstance(operation, AddItem) else getattr(operation, "span", None)
            if span and isinstance(operation, Splice | Surround | AddItem):
                for read, is_literal, reader, argument in self._reads.get(span.file, ()):
                    # A function around one argument treats its other instances as it treats this one.
                    sibling = (reader.parsed.block, argument) == (change.parsed.block, path[0] if path else None)
                    if touches(span, read, is_literal) and not (sibling and isinstance(operation, Surround)):
                        return reader.address
        return None

    @cached_property
    def _reads(self) -> dict[File, list[tuple[Span, bool, Change, str | int]]]:
        review = self._review
        judged = {assessment.change: assessment for assessment in review.assessments}
        found: dict[File, dict[object, tuple[Span, bool, Change, str | int]]] = defaultdict(dict)
        for change in review.plan.changes:
            for path in self._wanted(change, judged.get(change)):
                term = review.tracer.argument(change.parsed, path, change.after)
                for span, is_literal in spans_read(review.tracer, term):
                    found[span.file].setdefault(
                        (span, change.parsed.block, path[0]), (span, is_literal, change, path[0])
                    )
        return {file: list(reads.values()) for file, reads in found.items()}

    def _wanted(self, change: Change, assessment: Assessment | None) -> Iterator[AttributePath]:
        if not (change.actions == ("update",) or change.replaces) or (assessment and assessment.action == "move"):
            return
        causes = assessment.causes if assessment else ()
        unwanted = [cause.path for cause in causes if cause.path and cause.verdict is not Verdict.GENUINE]
        for path, value in leaves(change.after):
            stored = at(change.before, path)
            if value is UNKNOWN or is_empty(value) or equal(value, stored):
                continue
            explained = any(is_inside(path, known) for known in unwanted)
            if not explained and self._review.judge.origins.fits(change, change.before, path, value) is not True:
                yield path

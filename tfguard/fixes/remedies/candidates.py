"""What each blocked finding needs, and the edits that might meet that need, best first."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, product

from msgspec import Struct
from msgspec.structs import replace

from tfguard.fixes.edit.operations import Operations, Splice, editable
from tfguard.fixes.remedies.count_to_for_each import Rekeyer
from tfguard.fixes.remedies.ignoring import ignore_options
from tfguard.fixes.remedies.moving import Mover
from tfguard.fixes.remedies.rewriting import Rewriter, overwrite
from tfguard.fixes.remedies.undeferring import undefer
from tfguard.fixes.remedies.wrapping import call_around, exactly, for_one_instance, replace_arguments, sites
from tfguard.fixes.verify.wanted_changes import RealChanges
from tfguard.hcl.syntax import Span
from tfguard.judge.assessment import UNASKED, Assessment, Cause
from tfguard.judge.causes.data_sources import Deferral
from tfguard.plan.address import Address, parse_address
from tfguard.plan.values import UNKNOWN, AttributePath, at, is_inside, path_text
from tfguard.policy import Edit, Ignore, Move, NarrowDependsOn, Remedy, RenameArgument, SetValue, Verdict, Wrap
from tfguard.review import Review
from tfguard.trace.terms import Apply, Lazy, Omitted, Term, bare, way


class Option(Struct, frozen=True):
    summary: str
    operations: Operations
    masking: bool = False
    reveals: bool = False
    """It changes no value, so whatever still differs afterwards was there all along."""


class Need(Struct, eq=False):
    address: str
    """The object's address in the state."""
    path: AttributePath
    options: list[Option]
    """The first is the one being tried."""
    cause: Cause | None = None
    failure: str = ""
    """Why the last option was given up."""


def state_address(assessment: Assessment) -> str:
    return assessment.change.previous_address or assessment.change.address


class Needs:
    """With `automatic`, only what may be written unasked: edits that hide nothing, for what is proven the same."""

    def __init__(self, review: Review, automatic: bool) -> None:
        self._review = review
        self._tracer = review.tracer
        self._root = review.directory
        self._automatic = automatic
        self._real = RealChanges(review)

    def of(self, assessment: Assessment) -> list[Need]:
        """One for each cause that is not cured upstream. A need with no options means that there is no patch."""
        by_path: dict[AttributePath, list[Cause]] = {}
        for cause in assessment.causes[:1] if assessment.action == "move" else _whole_lists(assessment):
            if not cause.inherited:
                by_path.setdefault(cause.path, []).append(cause)
        wanted = assessment.verdict is Verdict.SPURIOUS or not self._automatic
        needs = []
        for path, causes in by_path.items():
            # Of two answers on one path, the later one deals with what the earlier left.
            found = [option for cause in reversed(causes) if wanted for option in self._options(assessment, cause)]
            found = [
                option
                for option in found
                if option.reveals or not self._real.undone_by(option.operations, assessment.change, path)
            ]
            distinct = {
                option.operations: option for option in reversed(found) if not (option.masking and self._automatic)
            }
            options = [option for option in found if distinct.get(option.operations) is option]
            if wanted and len(by_path) > 1 and self._is_derived(assessment, causes[-1]):
                options.insert(0, Option("cured with the argument that it is derived from", ()))
            needs.append(Need(state_address(assessment), path, options, causes[-1]))
        return needs

    def _is_derived(self, assessment: Assessment, cause: Cause) -> bool:
        """An attribute that nobody set, and that is spelled otherwise or unknown, echoes one that somebody did."""
        echoes = bool(cause.patch) or cause.planned is UNKNOWN
        return echoes and isinstance(bare(self._term(assessment, cause, cause.path)), Omitted)

    def _options(self, assessment: Assessment, cause: Cause) -> Iterator[Option]:
        remedies = [remedy for remedy in self._review.redactor.remedies(assessment, cause) if remedy.edits]
        plain = [remedy for remedy in remedies if not remedy.masking]
        for remedy in remedies:
            yield from self._remedy(assessment, cause, remedy)
            if plain and remedy is plain[-1]:
                # A policy's own function reads better than a general replace(), so that comes after them all.
                yield from (option for item in plain for option in self._replacing(assessment, cause, item))

    def _remedy(self, assessment: Assessment, cause: Cause, remedy: Remedy) -> Iterator[Option]:
        match remedy.edits:
            case (Ignore(path),):
                for entry, operations in self._ignoring(assessment, path):
                    yield Option(remedy.summary.replace(path_text(path), entry, 1), operations, masking=True)
                return
            case (Wrap(path, "base64decode"), *calls, Wrap(_, "base64encode")):
                # Where the user encodes the text, the calls go inside that, with no decoding.
                encoded = bare(self._term(assessment, cause, path))
                if isinstance(encoded, Apply) and encoded.function == "base64encode":
                    for site in sites(encoded.arguments[0], self._root)[:1]:
                        wraps = (
                            call_around(site, call.function, call.arguments) for call in calls if isinstance(call, Wrap)
                        )
                        yield Option(remedy.summary, tuple(chain.from_iterable(wraps)), remedy.masking)
            case (NarrowDependsOn(), *_) if self._waits_for_findings(remedy):
                yield Option("cured with what it waits for", (), reveals=True)
        reveals = all(isinstance(edit, NarrowDependsOn | Move) for edit in remedy.edits)
        masking = remedy.masking or any(isinstance(edit, Ignore) for edit in remedy.edits)
        choices = [list(self._edit(assessment, cause, edit, remedy.masking)) for edit in remedy.edits]
        for choice in product(*choices):
            if operations := tuple(operation for part in choice for operation in part):
                yield Option(remedy.summary, operations, masking, reveals)

    def _edit(self, assessment: Assessment, cause: Cause, edit: Edit, masking: bool) -> Iterator[Operations]:
        match edit:
            case SetValue(path, None):
                yield from filter(
                    None, [Rewriter(self._tracer).remove(self._term(assessment, cause, path[:-1]), str(path[-1]))]
                )
            case SetValue(path, value):
                term = self._term(assessment, cause, path)
                if (operations := Rewriter(self._tracer).rewrite(term, at(cause.after, path), value)) is not None:
                    yield operations
                elif masking:
                    yield from filter(None, (overwrite(site, value) for site in sites(term, self._root)[:1]))
            case Wrap(path, function, arguments):
                yield from self._wraps(assessment, cause, path, function, arguments)
            case Ignore(path):
                yield from (operations for _, operations in self._ignoring(assessment, path))
            case RenameArgument(path, name):
                yield from self._rename(self._term(assessment, cause, path[:-1]), str(path[-1]), name)
            case NarrowDependsOn(lookup):
                yield from filter(None, [tuple(undefer(self._deferrals(lookup)))])
            case Move(to):
                old, new = assessment.change.parsed, parse_address(to)
                moves = list(self._mover.options(old, new))
                # Re-keying a module makes every other stack that calls it move too, so that is never done unasked.
                yield from moves if moves or (self._automatic and old.module) else self._rekeyer.options(old, new)

    def _ignoring(self, assessment: Assessment, path: AttributePath) -> Iterator[tuple[str, Operations]]:
        explained = [cause.path for cause in assessment.causes if cause.path]
        return ignore_options(self._review.configuration, assessment.change, path, explained)

    def _replacing(self, assessment: Assessment, cause: Cause, remedy: Remedy) -> Iterator[Option]:
        match remedy.edits:
            case (SetValue(path, str(stored)),) if isinstance(planned := at(cause.after, path), str):
                summary = f"normalise {path_text(path)} with replace()"
                calls = dict.fromkeys(filter(None, (replace_arguments(planned, stored), exactly(planned, stored))))
                found = [ops for call in calls for ops in self._wraps(assessment, cause, path, "replace", call)]
                term = self._term(assessment, cause, path)
                inside = Rewriter(self._tracer, wrapping=True).rewrite(term, planned, stored)
                yield from (Option(summary, operations) for operations in (*found, inside) if operations)
                use, key = next(way(term), None), assessment.change.parsed.key
                if (
                    calls
                    and key is not None
                    and use
                    and not use.name
                    and use.expr in sites(use, self._root)
                    and use.expr
                ):
                    operations = for_one_instance(use.expr, key, *next(iter(calls)))
                    yield Option(f"{summary}, for this instance alone", operations)

    def _wraps(
        self, assessment: Assessment, cause: Cause, path: AttributePath, function: str, arguments: tuple[object, ...]
    ) -> Iterator[Operations]:
        direct = sites(self._term(assessment, cause, path), self._root)[:2]
        yield from (call_around(site, function, arguments) for site in direct)
        if not direct and isinstance(path[-1], int):
            lists = sites(self._term(assessment, cause, path[:-1]), self._root)[:1]
            yield from (call_around(site, function, arguments, each=True) for site in lists)

    def _rename(self, parent: Term, old: str, new: str) -> Iterator[Operations]:
        block = bare(parent)
        if not (isinstance(block, Lazy) and block.block and isinstance(block.attribute(new), Omitted)):
            return
        if span := editable(block.block.body.attributes.get(old)):
            start = span.start + span.file.is_json
            yield (Splice(Span(span.file, start, start + len(old)), new),)

    def _waits_for_findings(self, remedy: Remedy) -> bool:
        """Whether all that defers the read is itself a replacement, which may be cured."""
        lookups = (edit.lookup for edit in remedy.edits if isinstance(edit, NarrowDependsOn))
        deferrals = [deferral for lookup in lookups for deferral in self._deferrals(lookup)]
        return bool(deferrals) and all(self._curable.issuperset(deferral.pending) for deferral in deferrals)

    def _deferrals(self, lookup: str) -> list[Deferral]:
        return self._review.data_sources.deferrals(parse_address(lookup))

    def _term(self, assessment: Assessment, cause: Cause, path: AttributePath) -> Term:
        return self._tracer.argument(assessment.change.parsed, path, cause.after)

    @cached_property
    def _curable(self) -> set[str]:
        return {
            finding.address
            for finding in self._review.report.findings
            if finding.blocked and finding.verdict in UNASKED
        }

    @cached_property
    def _moves(self) -> dict[Address, Address]:
        moved = (item for item in self._review.assessments if item.causes and item.causes[0].remedies)
        return {
            item.change.parsed: item.successor.parsed
            for item in moved
            if item.successor and item.causes[0].remedies[0].edits
        }

    @cached_property
    def _mover(self) -> Mover:
        return Mover(self._review.plan, self._review.configuration, self._moves)

    @cached_property
    def _rekeyer(self) -> Rekeyer:
        return Rekeyer(self._tracer, self._review.secrets, self._mover, self._moves)


def _whole_lists(assessment: Assessment) -> Iterator[Cause]:
    """A list that is both reordered and respelled is rewritten once: two edits would want the same elements."""
    causes = list(assessment.causes)
    while causes:
        cause = causes.pop(0)
        match cause.remedies[0].edits if cause.remedies and cause.patch else ():
            case (SetValue(path, list()),):
                inside = [other for other in causes if other.path != path and is_inside(other.path, path)]
                if inside and all(other.verdict is Verdict.SPURIOUS for other in inside):
                    causes = [other for other in causes if other not in inside]
                    whole = replace(cause.remedies[0], edits=(SetValue(path, at(assessment.change.before, path)),))
                    cause = replace(cause, remedies=(whole, *cause.remedies[1:]))
        yield cause

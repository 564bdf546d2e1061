"""Turns the remedies of one cause into candidate edits, best first."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from functools import cache, cached_property, partial
from itertools import chain, product

from tfguard.fixes.edit.operations import Operations
from tfguard.fixes.remedies.arguments import refer_to, remove_argument, remove_input, rename_argument
from tfguard.fixes.remedies.candidate import Candidate
from tfguard.fixes.remedies.ignoring import ignore_entries
from tfguard.fixes.remedies.private_values import discreet
from tfguard.fixes.remedies.removals import Removals
from tfguard.fixes.remedies.restating import corrections, overwrites
from tfguard.fixes.remedies.rewriting import Rewriter
from tfguard.fixes.remedies.undeferring import orders_other_work, undefer
from tfguard.fixes.remedies.wrapping import call_around, exactly, for_one_instance, replace_arguments, sites
from tfguard.fixes.verify.both_ways import state_address
from tfguard.judge.assessment import UNASKED, Assessment, Cause
from tfguard.judge.causes.waits import Deferral
from tfguard.plan.address import Address, parse_address
from tfguard.plan.values import AttributePath, at, path_text
from tfguard.policy import (
    Edit,
    Ignore,
    Move,
    NarrowDependsOn,
    Refer,
    Remedy,
    RenameArgument,
    SetValue,
    Verdict,
    Wrap,
)
from tfguard.review import Review
from tfguard.trace.terms import Apply, Term, bare, way

_MOST_CONDITIONS = 3


class RemedyEdits:
    """Finds each way to carry out a remedy in the user's files."""

    def __init__(self, review: Review, removals: Removals, kept: Set[str]) -> None:
        self._review = review
        self._tracer = review.tracer
        self._root = review.directory
        self._removals = removals
        self._kept = kept
        self._orders_other_work = cache(partial(orders_other_work, review))

    def for_cause(self, assessment: Assessment, cause: Cause, keeping: bool) -> Iterator[Candidate]:
        found = self._for_remedies(assessment, cause, keeping)
        if not cause.path:
            return found
        return discreet(found, assessment.change.type, cause, self._term(assessment, cause, cause.path), self._tracer)

    def _for_remedies(self, assessment: Assessment, cause: Cause, keeping: bool) -> Iterator[Candidate]:
        remedies = [remedy for remedy in self._review.redactor.remedies(assessment, cause) if remedy.edits]
        if not keeping and cause.verdict not in UNASKED and cause.policy not in self._built_in:
            # Whatever a policy calls it, an edit of a value that is not proven needless may undo a real change.
            remedies = [remedy for remedy in remedies if _keeps_values(remedy)]
        plain = [remedy for remedy in remedies if not remedy.masking]
        for remedy in remedies:
            yield from self._for_remedy(assessment, cause, remedy)
            if plain and remedy is plain[-1]:
                # A policy's own function reads better than a general replace(), so that comes after them all.
                yield from (candidate for item in plain for candidate in self._replacing(assessment, cause, item))

    def _for_remedy(self, assessment: Assessment, cause: Cause, remedy: Remedy) -> Iterator[Candidate]:
        paths = _paths_of(remedy) if cause.policy in self._built_in else ()
        match remedy.edits:
            case (Ignore(path),):
                for entry, operations in self._ignoring(assessment, path):
                    yield Candidate(remedy.summary.replace(path_text(path), entry, 1), operations, True, paths=paths)
                return
            case (Wrap(path, "base64decode"), *calls, Wrap(_, "base64encode")):
                yield from self._inside_encoding(self._term(assessment, cause, path), remedy, calls)
            case (NarrowDependsOn(), *_) if self._waits_for_findings(remedy):
                yield Candidate("ends with what it waits for", (), keeps_values=True)
        deferrals = self._deferrals_of(remedy)
        if any(map(self._orders_other_work, deferrals)):
            return
        modules = dict.fromkeys(f"module.{it.block.labels[0]}" for it in deferrals if it.block.type == "module")
        summary = remedy.summary + (f"; nor do the resources of {' and '.join(modules)}" if modules else "")
        # A policy of the user's cannot make an edit safe to write unasked by leaving out `masking`.
        pins = cause.verdict is not Verdict.SPURIOUS and any(isinstance(edit, SetValue) for edit in remedy.edits)
        masking = remedy.masking or (pins and cause.policy not in self._built_in)
        from_state = any(_quotes_the_state(edit, cause) for edit in remedy.edits)
        for operations in self._all_edits(assessment, cause, remedy, masking):
            keeps_values, unorders = _keeps_values(remedy), bool(deferrals)
            yield Candidate(summary, operations, masking, keeps_values, from_state, paths=paths, unorders=unorders)

    def _all_edits(self, assessment: Assessment, cause: Cause, remedy: Remedy, masking: bool) -> Iterator[Operations]:
        ways = product(*(list(self._edits(assessment, cause, edit, masking)) for edit in remedy.edits))
        return filter(None, (tuple(chain.from_iterable(parts)) for parts in ways))

    def _inside_encoding(self, term: Term, remedy: Remedy, calls: list[Edit]) -> Iterator[Candidate]:
        """Where the user encodes the text, the calls go inside that, with no decoding."""
        encoded = bare(term)
        if isinstance(encoded, Apply) and encoded.function == "base64encode":
            for site in sites(encoded.arguments[0], self._root)[:1]:
                wraps = (call_around(site, call.function, call.arguments) for call in calls if isinstance(call, Wrap))
                yield Candidate(remedy.summary, tuple(chain.from_iterable(wraps)), remedy.masking)

    def _edits(self, assessment: Assessment, cause: Cause, edit: Edit, masking: bool) -> Iterator[Operations]:
        match edit:
            case SetValue():
                yield from self._set_value(assessment, cause, edit, masking)
            case Wrap():
                yield from self._wraps(assessment, cause, edit)
            case Ignore(path):
                yield from (operations for _, operations in self._ignoring(assessment, path))
            case RenameArgument(path, name):
                yield from rename_argument(self._term(assessment, cause, path[:-1]), str(path[-1]), name)
            case Refer(path, attribute):
                yield from refer_to(self._term(assessment, cause, path), attribute)
            case NarrowDependsOn(lookup):
                yield from filter(None, [tuple(undefer(self._deferrals(lookup)))])
            case Move(to):
                yield from (item.operations for item in self._removals.for_move(assessment, parse_address(to)))

    def _set_value(self, assessment: Assessment, cause: Cause, edit: SetValue, masking: bool) -> Iterator[Operations]:
        address, path = assessment.change.parsed, edit.path
        term, planned = self._term(assessment, cause, path), at(cause.after, path)
        if edit.value is None:
            # An input is set to null first: the line that passes it on serves other calls and workspaces too.
            if masking and any(via.name and via.name.startswith("var.") for via in way(term)):
                yield from remove_input(self._tracer.configuration, address, term)
                yield from reversed(corrections(self._tracer, address, term, planned, None))
            yield from remove_argument(self._term(assessment, cause, path[:-1]), path[-1])
            return
        found = corrections(self._tracer, address, term, planned, edit.value)
        yield from reversed(found) if masking else found
        if masking:
            singly = address.block not in self._crowded
            yield from overwrites(self._tracer, address, term, planned, edit.value, singly=singly)
        elif Rewriter(self._tracer).rewrite(term, planned, edit.value) == ():
            yield ()  # It has that value already, and the remedy's other edits remain.

    def _ignoring(self, assessment: Assessment, path: AttributePath) -> Iterator[tuple[str, Operations]]:
        explained = [cause.path for cause in assessment.causes if cause.path]
        return ignore_entries(self._review.configuration, assessment.change, path, explained)

    def _replacing(self, assessment: Assessment, cause: Cause, remedy: Remedy) -> Iterator[Candidate]:
        match remedy.edits:
            case (SetValue(path, str(stored)),) if isinstance(planned := at(cause.after, path), str):
                summary, term = f"normalise {path_text(path)} with replace()", self._term(assessment, cause, path)
            case _:
                return
        calls = list(dict.fromkeys(filter(None, (replace_arguments(planned, stored), exactly(planned, stored)))))
        found = [edit for call in calls for edit in self._wraps(assessment, cause, Wrap(path, "replace", call))]
        inside = Rewriter(self._tracer, wrapping=True).rewrite(term, planned, stored)
        yield from (Candidate(summary, edit, from_state=True) for edit in (*found, inside) if edit)

        use, key = next(way(term), None), assessment.change.parsed.key
        if calls and key is not None and use and use.expr and not use.name and use.expr in sites(use, self._root):
            operations = for_one_instance(use.expr, key, *calls[0])
            yield Candidate(f"{summary}, for this instance alone", operations, from_state=True)

    def _wraps(self, assessment: Assessment, cause: Cause, wrap: Wrap) -> Iterator[Operations]:
        direct = sites(self._term(assessment, cause, wrap.path), self._root)[:2]
        yield from (call_around(site, wrap.function, wrap.arguments) for site in direct)
        if not direct and isinstance(wrap.path[-1], int):
            lists = sites(self._term(assessment, cause, wrap.path[:-1]), self._root)[:1]
            yield from (call_around(site, wrap.function, wrap.arguments, each=True) for site in lists)

    def _waits_for_findings(self, remedy: Remedy) -> bool:
        """Whether all that defers the read is itself a replacement, which the patch may end."""
        deferrals = self._deferrals_of(remedy)
        return bool(deferrals) and all(self._unasked.issuperset(deferral.pending) for deferral in deferrals)

    def _deferrals_of(self, remedy: Remedy) -> list[Deferral]:
        sources = (edit.lookup for edit in remedy.edits if isinstance(edit, NarrowDependsOn))
        return [deferral for source in sources for deferral in self._deferrals(source)]

    def _deferrals(self, data_source: str) -> list[Deferral]:
        return self._review.data_sources.waits.deferrals(parse_address(data_source))

    def _term(self, assessment: Assessment, cause: Cause, path: AttributePath) -> Term:
        return self._tracer.argument(assessment.change.parsed, path, cause.after)

    @cached_property
    def _built_in(self) -> set[str]:
        """The names of causes whose remedies are tfguard's own."""
        users = {policy.name for policy in self._review.policies if not policy.builtin}
        return {cause.policy for item in self._review.assessments for cause in item.causes} - users

    @cached_property
    def _crowded(self) -> set[Address]:
        """Blocks with so many instances to keep, and none to replace, that a condition for each would be unreadable."""
        replaced = [change for change in self._review.plan.changes if change.replaces]
        let_go = {it.parsed.block for it in replaced if self._kept and state_address(it) not in self._kept}
        counts = Counter(change.parsed.block for change in replaced)
        return {block for block, count in counts.items() if count > _MOST_CONDITIONS} - let_go

    @cached_property
    def _unasked(self) -> set[str]:
        return {it.address for it in self._review.report.findings if it.blocked and it.verdict in UNASKED}


def _keeps_values(remedy: Remedy) -> bool:
    return all(isinstance(edit, NarrowDependsOn | Move) for edit in remedy.edits)


def _quotes_the_state(edit: Edit, cause: Cause) -> bool:
    """A function's argument such as "/" or a line break is true of any stack, and a word of the value is not."""
    if isinstance(edit, Wrap):
        words = re.findall(r"\w{3,}", " ".join(map(str, edit.arguments)))
        return any(word in str(cause.stored) for word in words)
    return isinstance(edit, SetValue)


def _paths_of(remedy: Remedy) -> tuple[AttributePath, ...]:
    paths = [edit.path for edit in remedy.edits if not isinstance(edit, NarrowDependsOn | Move)]
    return (*paths, *((*edit.path[:-1], edit.name) for edit in remedy.edits if isinstance(edit, RenameArgument)))

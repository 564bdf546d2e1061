"""Turns the remedies of each cause into candidate edits, best first."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from functools import cached_property
from itertools import chain, product

from msgspec.structs import replace

from tfguard.fixes.edit.operations import Operations, RemoveItem, editable
from tfguard.fixes.remedies.candidate import Candidate, Choice
from tfguard.fixes.remedies.count_to_for_each import Rekeyer
from tfguard.fixes.remedies.destroys import Destroys
from tfguard.fixes.remedies.ignoring import ignore_entries
from tfguard.fixes.remedies.keeping import as_unwanted, forcing_path
from tfguard.fixes.remedies.list_order import ListOrder
from tfguard.fixes.remedies.moving import Mover
from tfguard.fixes.remedies.restating import corrections, overwrites
from tfguard.fixes.remedies.rewriting import Rewriter, refer_to, remove_argument, rename_argument
from tfguard.fixes.remedies.undeferring import undefer
from tfguard.fixes.remedies.wrapping import call_around, exactly, for_one_instance, replace_arguments, sites
from tfguard.fixes.verify.comparison import state_address
from tfguard.hcl.syntax import elements
from tfguard.judge.assessment import UNASKED, Assessment, Cause
from tfguard.judge.causes.data_sources import Deferral
from tfguard.plan.address import Address, parse_address
from tfguard.plan.values import UNKNOWN, AttributePath, at, is_inside, path_text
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

_ONLY_IN_THE_STATE = ("random_", "null_", "terraform_", "tls_", "time_", "local_")
"""Types whose old result may stay in use after they are replaced, as nothing in a cloud goes with them."""
_NO_EDIT_HELPS = {
    "requested": "-replace asks for it; plan without that flag",
    "taint": "it is tainted, which no edit undoes",
    "deposed": "it is the old object of a replacement that stopped half-way, and no address names it",
}
_MOST_CONDITIONS = 3
_OLD_ORDER = "put the list back in its old order, with new items last"


class Candidates:
    """Finds the candidates for one judged plan. `kept` are the state addresses of the objects that `--keep` names."""

    def __init__(self, review: Review, kept: Set[str] = frozenset()) -> None:
        self._review = review
        self._tracer = review.tracer
        self._root = review.directory
        self._kept = kept

    def choices(self, assessment: Assessment) -> list[Choice]:
        """One for each cause that no edit upstream would end. One with no candidates means that there is no patch."""
        address = state_address(assessment.change)
        keeping = address in self._kept
        if assessment.change.deposed:
            return [Choice(address, (), [], failure=_NO_EDIT_HELPS["deposed"])]
        if assessment.action in ("move", "destroy"):
            return [
                Choice(address, (), list(self._for_removal(assessment, keeping)), next(iter(assessment.causes), None))
            ]
        assessment = as_unwanted(assessment) if keeping else assessment
        by_path: dict[AttributePath, list[Cause]] = {}
        for cause in _whole_lists(assessment):
            if self._needs_own_edit(cause, keeping):
                by_path.setdefault(cause.path, []).append(cause)
        choices = [self._choice(assessment, causes, keeping) for causes in by_path.values()]
        for choice in choices:
            if len(choices) > 1 and choice.cause and self._is_derived(assessment, choice.cause):
                choice.candidates.insert(0, Candidate("ends with the argument that it is derived from", ()))
        return choices

    def _needs_own_edit(self, cause: Cause, keeping: bool) -> bool:
        if not keeping:
            return not cause.inherited
        root = self._review.plan.current.get(cause.root or "")
        return cause.policy != "move" and not (cause.inherited and root and state_address(root) in self._kept)

    def _choice(self, assessment: Assessment, causes: list[Cause], keeping: bool) -> Choice:
        last = causes[-1]
        choice = Choice(state_address(assessment.change), last.path, [], last)
        choice.forcing = forcing_path(assessment.change, last.path)
        if keeping and (obstacle := self._obstacle(causes)):
            choice.failure = obstacle
            return choice
        found = list(self._only_when_kept(assessment, last)) if keeping else []
        # Of two answers on one path, the later one deals with what the earlier left.
        found += [candidate for cause in reversed(causes) for candidate in self._for_cause(assessment, cause, keeping)]
        first = {candidate.operations: candidate for candidate in reversed(found)}
        choice.candidates = [candidate for candidate in found if first[candidate.operations] is candidate]
        return choice

    def _obstacle(self, causes: list[Cause]) -> str | None:
        for cause in causes:
            root = self._review.plan.current.get(cause.root or "")
            if cause.path and root and not root.keeps_object and not root.type.startswith(_ONLY_IN_THE_STATE):
                return f"it refers to {root.address}, which the plan removes; keep that too, with another --keep"
        return next((_NO_EDIT_HELPS[cause.policy] for cause in causes if cause.policy in _NO_EDIT_HELPS), None)

    def _only_when_kept(self, assessment: Assessment, cause: Cause) -> Iterator[Candidate]:
        if cause.path:
            for operations in self._list_order.for_value(assessment.change, cause.path):
                yield Candidate(_OLD_ORDER, operations, masking=True, from_state=True, reorders=True)
            return
        block = self._review.configuration.declaration(assessment.change.parsed)
        listed = block.lifecycle("replace_triggered_by") if block and cause.policy == "trigger" else None
        if listed and editable(listed):
            entries = tuple(RemoveItem(listed, entry) for entry in elements(listed.expr))
            summary = "take what fired out of replace_triggered_by; its later changes will not replace it either"
            yield from (Candidate(summary, chosen, masking=True) for chosen in (*zip(entries), entries))

    def _for_removal(self, assessment: Assessment, keeping: bool) -> Iterator[Candidate]:
        old, successor = assessment.change, assessment.successor
        proven = old.parsed in self._moves and (
            keeping or assessment.verdict not in (Verdict.GENUINE, Verdict.REQUESTED)
        )
        if successor and proven:
            yield from self._for_move(assessment, successor.parsed)
        elif keeping:
            yield from self._destroys.candidates(assessment)

    def _for_move(self, assessment: Assessment, new: Address) -> Iterator[Candidate]:
        old = assessment.change
        if moves := list(self._mover.candidates(old, new)):
            yield from moves
            return
        for operations in self._list_order.for_move(old.parsed, new):
            yield Candidate(_OLD_ORDER, operations, from_state=True, reorders=True)
        for operations in self._rekeyer.edits(old.parsed, new):
            summary = "key the instances with for_each, and add moved blocks"
            yield Candidate(summary, operations, keeps_values=True, from_state=True)

    def _is_derived(self, assessment: Assessment, cause: Cause) -> bool:
        """An attribute that nobody set, and that is spelled otherwise or unknown, echoes one that somebody did."""
        echoes = bool(cause.patch) or cause.planned is UNKNOWN
        return echoes and self._tracer.is_omitted(self._term(assessment, cause, cause.path))

    def _for_cause(self, assessment: Assessment, cause: Cause, keeping: bool) -> Iterator[Candidate]:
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
        # A policy of the user's cannot make an edit safe to write unasked by leaving out `masking`.
        pins = cause.verdict is not Verdict.SPURIOUS and any(isinstance(edit, SetValue) for edit in remedy.edits)
        masking = remedy.masking or (pins and cause.policy not in self._built_in)
        from_state = any(_quotes_the_state(edit, cause) for edit in remedy.edits)
        for parts in product(*(list(self._edits(assessment, cause, edit, masking)) for edit in remedy.edits)):
            if operations := tuple(chain.from_iterable(parts)):
                yield Candidate(remedy.summary, operations, masking, _keeps_values(remedy), from_state, paths=paths)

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
                yield from (item.operations for item in self._for_move(assessment, parse_address(to)))

    def _set_value(self, assessment: Assessment, cause: Cause, edit: SetValue, masking: bool) -> Iterator[Operations]:
        address, path = assessment.change.parsed, edit.path
        term, planned = self._term(assessment, cause, path), at(cause.after, path)
        if edit.value is None:
            # An input is set to null first: the line that passes it on serves other calls and workspaces too.
            if masking and any(via.name and via.name.startswith("var.") for via in way(term)):
                yield from reversed(corrections(self._tracer, address, term, planned, None))
            yield from remove_argument(self._term(assessment, cause, path[:-1]), path[-1])
            return
        found = corrections(self._tracer, address, term, planned, edit.value)
        yield from reversed(found) if masking else found
        if masking:
            yield from overwrites(self._tracer, address, term, edit.value, singly=address.block not in self._crowded)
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
        sources = (edit.lookup for edit in remedy.edits if isinstance(edit, NarrowDependsOn))
        deferrals = [deferral for source in sources for deferral in self._deferrals(source)]
        return bool(deferrals) and all(self._unasked.issuperset(deferral.pending) for deferral in deferrals)

    def _deferrals(self, data_source: str) -> list[Deferral]:
        return self._review.data_sources.deferrals(parse_address(data_source))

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
        return Mover(self._review, self._moves)

    @cached_property
    def _list_order(self) -> ListOrder:
        return ListOrder(self._tracer, self._moves)

    @cached_property
    def _rekeyer(self) -> Rekeyer:
        return Rekeyer(self._tracer, self._review.secrets, self._mover, self._moves)

    @cached_property
    def _destroys(self) -> Destroys:
        return Destroys(self._review, self._mover, self._kept)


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


def _whole_lists(assessment: Assessment) -> Iterator[Cause]:
    """A list that is both reordered and respelled is rewritten once: two edits would want the same elements."""
    causes = list(assessment.causes)
    while causes:
        cause = causes.pop(0)
        first = cause.remedies[0] if cause.remedies and cause.patch else Remedy("")
        match first.edits:
            case (SetValue(path, list()),):
                inside = [other for other in causes if other.path != path and is_inside(other.path, path)]
                if inside and all(other.verdict is Verdict.SPURIOUS for other in inside):
                    causes = [other for other in causes if other not in inside]
                    whole = replace(first, edits=(SetValue(path, at(assessment.change.before, path)),))
                    cause = replace(cause, remedies=(whole, *cause.remedies[1:]))
        yield cause

"""How another object's change bears on a value: cascades, new and updated objects, and hidden edits."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tfguard.judge.assessment import UNASKED, Assessment, Cause, is_routine, worst
from tfguard.judge.causes.answers import Answers, Question
from tfguard.judge.causes.origins import Origins
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, Value, at, equal, is_known
from tfguard.policy import Difference, Verdict
from tfguard.trace.terms import Reference, Term, within

_CHANGES_WITH_EACH_UPDATE = re.compile(r"version|revision|etag|qualified|hash|sha\d*$|digest|generation|modified")
_COPIES = {("terraform_data", "output"): "input"}
"""Results that are a copy of an argument."""
_UNTOUCHED = "(untouched)"
"""Stands for the attribute where a reference reads a part of such a copy that does not change."""


class Upstream:
    """Finds the other changes that reach a value, and takes their verdicts."""

    def __init__(self, origins: Origins, answers: Answers) -> None:
        self._origins = origins
        self._plan = origins.plan
        self._answers = answers

    def of_difference(self, change: Change, difference: Difference, known: bool) -> list[Cause]:
        term = self._origins.term(change, difference.after, difference.path)
        reached = self.causes(term)
        if known:
            # That an updated object takes two spellings for the same does not mean that this one does.
            reached = [cause for cause in reached if cause.inherited or cause.verdict is not Verdict.SPURIOUS]
        if known and not reached:
            return []
        former = self._origins.stored.former(term)
        fit = self._origins.fits(change, difference.before, difference.path, former)
        if known and not fit:
            # Someone pointed it elsewhere or edited the text around the reference; that is the policies' matter.
            reached = [cause for cause in reached if cause.verdict is Verdict.GENUINE]
        elif fit is False and worst(cause.verdict for cause in reached) is not Verdict.GENUINE:
            text = "is not known until apply, but its expression no longer fits the stored value: it was edited"
            reached.append(Cause("edited", Verdict.GENUINE, text))
        elif fit is None and reached and worst(cause.verdict for cause in reached) in UNASKED:
            text = "cannot be worked out from the sources at hand, so an edit to it would not show"
            reached.append(Cause("unknown-value", Verdict.UNPROVEN, text, inherited=all(r.inherited for r in reached)))
        return [_placed(cause, difference) for cause in reached]

    def causes(self, term: Term, triggers: bool = False) -> list[Cause]:
        """One for each change that reaches the term. Any change to an object sets off a trigger that names it."""
        reaching = dict(self._reaching(term, set()))
        questions = {key: self._questions(*key, triggers) for key in reaching}
        answers = iter(self._answers.to([question for asked in questions.values() for question in asked]))
        found = [self._cause(*key, [next(answers) for _ in asked], reaching[key]) for key, asked in questions.items()]
        return list({(cause.root, cause.verdict, cause.routine): cause for cause in found}.values())

    def _reaching(self, term: Term, seen: set[str]) -> Iterator[tuple[tuple[Change, str], bool]]:
        """Each changing attribute that the term reads, and whether it does so through a deferred read."""
        for reference in within(term, Reference):
            change = self._plan.current.get(str(reference.address))
            if not change or change.actions == ("no-op",):
                continue
            if reference.address.mode != "managed":
                if change.address not in seen:
                    seen.add(change.address)
                    arguments = self._origins.tracer.arguments(reference.address)
                    yield from ((key, True) for key, _ in self._reaching(arguments, seen))
            elif self._differs(change, reference):
                attribute = str(reference.path[0]) if reference.path else ""
                yield (change, _UNTOUCHED if _copies_same_value(change, reference) else attribute), False

    def _differs(self, change: Change, reference: Reference) -> bool:
        stored = self._origins.stored.stored_as(change)
        return stored is None or not equal(at(stored, reference.path), at(change.after, reference.path))

    def _questions(self, change: Change, attribute: str, triggers: bool) -> list[Question]:
        if self._origins.stored.stored_as(change) is None or attribute == _UNTOUCHED:
            return []
        argument = _COPIES.get((change.type, attribute), attribute)
        written = bool(argument) and not self._origins.tracer.is_omitted(
            self._origins.term(change, change.after, (argument,))
        )
        if change.actions == ("update",):
            whole = (triggers and not attribute) or bool(_CHANGES_WITH_EACH_UPDATE.search(attribute))
            return [(change, argument)] if written else [(change, None)] if whole else []
        source = self._origins.moves.predecessors.get(change) or change
        forcing = source is not change or any(path[:1] == (argument,) for path in change.forcing_paths)
        # An argument that changes beside the forcing ones would change even if the object were kept.
        return [
            (source, None),
            *([(change, argument)] if written and not forcing and is_known(_value(change, argument)) else []),
        ]

    def _cause(self, change: Change, attribute: str, answers: list[Assessment], through_read: bool) -> Cause:
        if self._origins.stored.stored_as(change) is None:
            verdict = Verdict.UNPROVEN if through_read else Verdict.GENUINE
            return Cause("new-upstream", verdict, f"comes from {change.address}, a new object", root=change.address)
        if attribute == _UNTOUCHED:
            text = f"is unknown while {change.address} is updated, although that leaves this part of it as it is"
            return Cause("updated-upstream", Verdict.AVOIDABLE, text, root=change.address)
        if not answers:
            text = f"comes from {change.address}, whose update leaves it unknown; it may or may not change"
            return Cause("updated-upstream", Verdict.UNPROVEN, text, root=change.address)
        verdict, root = worst(answer.verdict for answer in answers), answers[0].root
        inherited = root in self._plan.current and not self._plan.current[root].keeps_object
        behind = [cause for answer in answers for cause in answer.causes]
        mistake = next((cause.mistake for cause in behind if cause.mistake and cause.verdict is verdict), "")
        if change.actions == ("update",):
            name, text = "updated-upstream", f"follows the update of {change.address}"
            if through_read and verdict is Verdict.GENUINE:
                verdict = Verdict.UNPROVEN
        else:
            source = self._origins.moves.predecessors.get(change) or change
            name, text, inherited = "cascade", f"follows the replacement of {source.address}", True
        return Cause(name, verdict, text, root=root, inherited=inherited, routine=is_routine(behind), mistake=mistake)


def _copies_same_value(change: Change, reference: Reference) -> bool:
    source = _COPIES.get((change.type, str(reference.path[0]))) if reference.path else None
    path = (source or "", *reference.path[1:])
    return bool(source) and change.actions == ("update",) and equal(at(change.before, path), at(change.after, path))


def _value(change: Change, argument: str) -> Value:
    return change.after.get(argument, UNKNOWN)


def _placed(cause: Cause, difference: Difference) -> Cause:
    curable_here = cause.verdict in UNASKED and not cause.inherited
    return replace(
        cause,
        path=difference.path,
        stored=difference.stored,
        planned=difference.planned,
        after=difference.after,
        remedies=(difference.ignore(),) if curable_here else (),
    )

"""One assessment for each object that a plan destroys, replaces or forgets."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial

from msgspec.structs import replace

from tfguard.hcl.syntax import elements
from tfguard.judge.assessment import Action, Assessment, Cause, worst
from tfguard.judge.causes import lifecycle
from tfguard.judge.causes.answers import Answers, Question, Unanswered
from tfguard.judge.causes.comparison import Comparison, Subject, has_trait
from tfguard.judge.causes.data_sources import DataSources
from tfguard.judge.causes.origins import Origins
from tfguard.judge.causes.upstream import Upstream
from tfguard.judge.causes.who_asked import WhoAsked
from tfguard.judge.moves.explain import move_causes
from tfguard.judge.moves.pairing import Pairing
from tfguard.plan.model import Change
from tfguard.plan.secrets import Secrets
from tfguard.plan.values import AttributePath, Value, equal
from tfguard.policy import Policy, Verdict
from tfguard.providers.resource_types import is_disposable
from tfguard.terraform.stack import Stack
from tfguard.trace.terms import Items
from tfguard.trace.tracer import Tracer

_ROUTINE = frozenset({"taint", "trigger", "new-result", "newest-lookup"})
"""With an argument that exists to force a replacement, the ways in which routine releases are made."""


class Judge:
    """Finds the causes of each replacement, and from them its verdict."""

    def __init__(
        self,
        stack: Stack,
        tracer: Tracer,
        policies: Sequence[Policy],
        data_sources: DataSources,
        secrets: Secrets,
        earlier_errors: Mapping[str, str],
    ) -> None:
        self._moves = Pairing(tracer, data_sources).find()
        self.origins = Origins(tracer, policies, data_sources, self._moves)
        self._tracer = tracer
        self._plan = tracer.plan
        self._earlier_errors = earlier_errors
        self._answers = Answers()
        self._upstream = Upstream(self.origins, self._answers)
        self._who_asked = WhoAsked(stack, self.origins, secrets)

    def assessments(self) -> list[Assessment]:
        changes = [change for change in self._plan.changes if not change.keeps_object]
        # A deposed object goes first, so that whoever reads findings by address ends on the current object's.
        changes.sort(key=lambda change: not change.deposed)
        with closing(self._who_asked):
            return [self._answer((change, None)) for change in changes]

    def with_mistake(self, assessment: Assessment) -> Assessment:
        """Names the variable file that would keep a destroyed instance, if there is one."""
        if assessment.change.actions != ("delete",) or assessment.verdict is Verdict.REQUESTED:
            return assessment
        if not (mistake := self._who_asked.mistake_behind_destroy(assessment.change)):
            return assessment
        return replace(assessment, causes=tuple(replace(cause, mistake=mistake) for cause in assessment.causes))

    def _answer(self, question: Question) -> Assessment:
        """Answers first whatever lies upstream of it."""
        waiting, given = [question], self._answers.given
        while waiting:
            current = waiting[-1]
            try:
                if current not in given:
                    self._answers.begun.add(current)
                    given[current] = self._assess(*current)
                waiting.pop()
            except Unanswered as first:
                waiting += first.questions
        return given[question]

    def _assess(self, change: Change, argument: str | None) -> Assessment:
        if argument or change.actions == ("update",):
            causes = self._compare(change, change.before, [(argument,)] if argument else self._edited(change))
            return _conclude(change, "replace", [self._of_update(change, cause) for cause in causes])
        pair = self._moves.pairs.get(change)
        if pair and (causes := move_causes(change, pair, partial(self._compare, pair.new, change.before))):
            return _conclude(change, "move", causes, pair.new)
        if change.replaces:
            return self._replacement(change)
        if change.actions not in (("delete",), ("forget",)):
            text = f"the plan's action {'+'.join(change.actions)!r} is not one that tfguard knows"
            return _conclude(change, "unknown", [Cause("unknown-action", Verdict.UNPROVEN, text)])
        current = self._plan.current.get(change.address)
        if change.deposed and change.actions == ("delete",) and current and current.actions != ("delete",):
            verdict = Verdict.GENUINE if is_disposable(change.type) else Verdict.UNPROVEN
            text = "an earlier replacement stopped half-way, and this plan destroys the old object that it left"
            return _conclude(change, "replace", [Cause("deposed", verdict, text)])
        return Assessment(change, "destroy", Verdict.GENUINE, change.address)

    def _replacement(self, change: Change) -> Assessment:
        if change.action_reason == "replace_by_request":
            return _conclude(change, "replace", [Cause("requested", Verdict.REQUESTED, "-replace names it")])
        if change.action_reason == "replace_because_tainted":
            return _conclude(change, "replace", self._taint(change))
        compared = self._compare(change, change.before, change.forcing_paths)
        causes = [self._who_asked.amend(change, cause) for cause in compared]
        if change.action_reason == "replace_by_triggers":
            causes += self._triggers(change)
        if (newcomer := self._moves.predecessors.get(change)) and newcomer.parsed.block == change.parsed.block:
            text = f"its own item is gone from the list, and that of {newcomer.address} moves into its place"
            causes.insert(0, Cause("move", Verdict.GENUINE, text))
        if not causes:
            text = "the plan names no attribute that forces it"
            causes = [Cause("no-difference", Verdict.UNPROVEN, text)]
        block = self._tracer.configuration.declaration(change.parsed)
        return _conclude(change, "replace", lifecycle.annotate(change, block, causes))

    def _of_update(self, change: Change, cause: Cause) -> Cause:
        """An update loses nothing itself, so history only says who asked for it, and adds no doubt."""
        amended = self._who_asked.amend(change, cause)
        return amended if amended.verdict is Verdict.GENUINE or amended.policy == "new-result" else cause

    def _taint(self, change: Change) -> list[Cause]:
        block = self._tracer.configuration.declaration(change.parsed)
        paths = lifecycle.edited_paths(change, self._edited(change), block)
        written = [path for path in paths if not self.origins.origin(change, change.before, change.after, path).omitted]
        edits = self._compare(change, change.before, written)
        return lifecycle.taint(change, edits, self._earlier_errors.get(change.address))

    def _compare(self, change: Change, before: Value, paths: Sequence[AttributePath]) -> list[Cause]:
        if not (isinstance(before, dict) and isinstance(change.after, dict)):
            return []
        drift = self._plan.drift.get(change.address)
        subject = Subject(
            address=change.address,
            type=change.type,
            before=before,
            after=change.after,
            origin=partial(self.origins.origin, change, before),
            upstream=partial(self._upstream.of_difference, change),
            imported=change.importing,
            last_applied=drift.before if drift else None,
        )
        causes = Comparison(subject, self.origins.policies).causes(paths)
        return [item for cause in causes for item in self._with_cascade(change, cause)]

    def _with_cascade(self, change: Change, cause: Cause) -> list[Cause]:
        """A respelling that comes from a replaced object is fixed there, and shares that object's verdict."""
        if not cause.patch:
            return [cause]
        reached = self._upstream.causes(self.origins.term(change, cause.after, cause.path))
        if not (cascade := [item for item in reached if item.policy == "cascade"]):
            return [cause]
        others = (replace(item, path=cause.path) for item in cascade if item.verdict is not cause.verdict)
        return [replace(cause, root=cascade[0].root, inherited=True), *others]

    def _triggers(self, change: Change) -> list[Cause]:
        block = self._tracer.configuration.declaration(change.parsed)
        listed = block.lifecycle("replace_triggered_by") if block else None
        reached = []
        if block and listed:
            scope = self._tracer.scope(change.parsed.module)
            bindings = scope.instance(block, change.parsed.key)
            terms = tuple(scope.term(entry, bindings) for entry in elements(listed.expr))
            reached = self._upstream.causes(Items(terms), triggers=True)
        return [
            replace(cause, policy="trigger", explanation=f"replace_triggered_by {cause.explanation}")
            for cause in reached
        ] or [Cause("trigger", Verdict.UNPROVEN, "replace_triggered_by fired, and the sources do not show for what")]

    def _edited(self, change: Change) -> list[AttributePath]:
        """The arguments that differ: those the configuration sets, or all if it is not at hand."""
        before, after = change.before or {}, change.after or {}
        names = self._tracer.argument_names(change.parsed) or sorted(after)
        return [(name,) for name in names if name in after and not equal(before.get(name), after[name])]


def _is_routine(change: Change, cause: Cause) -> bool:
    routine = cause.routine or cause.policy in _ROUTINE or has_trait(change.type, cause.path, "trigger")
    return routine and cause.verdict is Verdict.AVOIDABLE


def _conclude(change: Change, action: Action, causes: list[Cause], successor: Change | None = None) -> Assessment:
    causes = [replace(cause, routine=_is_routine(change, cause)) for cause in causes]
    verdict = worst(cause.verdict for cause in causes)
    followed = sorted((cause for cause in causes if cause.root), key=lambda cause: cause.verdict is not verdict)
    root = followed[0].root if followed else None
    return Assessment(change, action, verdict, root or change.address, tuple(causes), successor)

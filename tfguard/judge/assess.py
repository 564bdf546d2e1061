"""One assessment for each object that a plan destroys, replaces or forgets."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from tfguard.hcl.syntax import elements
from tfguard.judge.assessment import Action, Assessment, Cause, worst
from tfguard.judge.causes import lifecycle
from tfguard.judge.causes.comparison import Comparison, Subject
from tfguard.judge.causes.data_sources import DataSources
from tfguard.judge.causes.origins import Origins
from tfguard.judge.causes.upstream import Question, Upstream
from tfguard.judge.moves.explain import move_causes
from tfguard.judge.moves.pairing import Pairing
from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath, Value, equal
from tfguard.policy import Policy, Verdict
from tfguard.providers.catalogue import is_disposable
from tfguard.terraform.stack import Stack
from tfguard.trace.terms import Items
from tfguard.trace.tracer import Tracer

_SERVERLESS = ("random_", "null_", "terraform_", "tls_", "time_", "local_")
"""Types whose stored arguments can only be what the configuration once said."""


class _NotYet(Exception):
    """These must be answered first. A cascade can be deeper than Python's stack, so it is not recursed into."""

    def __init__(self, questions: list[Question]) -> None:
        self.questions = questions


class Judge:
    """Finds the causes of each replacement, and from them its verdict."""

    def __init__(
        self,
        stack: Stack,
        tracer: Tracer,
        policies: Sequence[Policy],
        data_sources: DataSources,
        earlier_errors: Mapping[str, str],
    ) -> None:
        self._moves = Pairing(tracer, data_sources).find()
        self.origins = Origins(tracer, policies, data_sources, self._moves)
        self._stack = stack
        self._tracer = tracer
        self._plan = tracer.plan
        self._earlier_errors = earlier_errors
        self._upstream = Upstream(self.origins, self._ask)
        self._answers: dict[Question, Assessment] = {}
        self._open: set[Question] = set()

    def assessments(self) -> list[Assessment]:
        changes = [change for change in self._plan.changes if not change.keeps_object]
        # A deposed object goes first, so that whoever reads findings by address ends on the current object's.
        return [self._answer((change, None)) for change in sorted(changes, key=lambda change: not change.deposed)]

    def _answer(self, question: Question) -> Assessment:
        stack = [question]
        while stack:
            current = stack[-1]
            try:
                if current not in self._answers:
                    self._open.add(current)
                    self._answers[current] = self._assess(*current)
                    self._open.remove(current)
                stack.pop()
            except _NotYet as first:
                stack += first.questions
        return self._answers[question]

    def _ask(self, questions: list[Question]) -> list[Assessment]:
        if missing := [
            question for question in questions if question not in self._answers and question not in self._open
        ]:
            raise _NotYet(missing)
        # A question that is still open can only come back through a reference cycle.
        return [self._answers.get(question) or _conclude(question[0], "replace", []) for question in questions]

    def _assess(self, change: Change, argument: str | None) -> Assessment:
        if argument or change.actions == ("update",):
            causes = self._compare(change, change.before, [(argument,)] if argument else self._edited(change))
            return _conclude(change, "replace", causes)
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
            paths = lifecycle.edited_paths(change, self._edited(change))
            written = [
                path for path in paths if not self.origins.origin(change, change.before, change.after, path).omitted
            ]
            edits = self._compare(change, change.before, written)
            return _conclude(
                change, "replace", lifecycle.taint(change, edits, self._earlier_errors.get(change.address))
            )
        causes = self._compare(change, change.before, change.forcing_paths)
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
            local=change.type.startswith(_SERVERLESS),
        )
        causes = Comparison(subject, self.origins.policies).causes(paths)
        return [item for cause in causes for item in self._with_cascade(change, cause)]

    def _with_cascade(self, change: Change, cause: Cause) -> list[Cause]:
        """A respelling that comes from a replaced object is cured there, and shares that object's verdict."""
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


def _conclude(change: Change, action: Action, causes: list[Cause], successor: Change | None = None) -> Assessment:
    verdict = worst(cause.verdict for cause in causes)
    followed = sorted((cause for cause in causes if cause.root), key=lambda cause: cause.verdict is not verdict)
    root = followed[0].root if followed else None
    return Assessment(change, action, verdict, root or change.address, tuple(causes), successor)

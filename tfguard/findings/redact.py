"""The one place where an assessment's raw values become something that may be shown or written."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from tfguard.findings.excerpt import GAP, Excerpt
from tfguard.findings.finding import Finding, ShownAsked, ShownCause, ShownRemedy
from tfguard.findings.locations import Places
from tfguard.findings.plan_patch import Operation, PlanPatcher
from tfguard.findings.public_text import PublicText
from tfguard.gate.decision import Decision
from tfguard.judge.allowed_remedies import allowed_remedies
from tfguard.judge.assessment import UNASKED, Asked, Assessment, Cause
from tfguard.plan.credentials import credentials_in, suspects_in
from tfguard.plan.model import Change
from tfguard.plan.secrets import HIDDEN, Secrets, has_secret_name, marked_depth
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, path_text, value_text
from tfguard.policy import Ignore, NarrowDependsOn, Remedy, RenameArgument, SetValue, Wrap, ignoring
from tfguard.trace.terms import Given, Reference, Term, within
from tfguard.trace.tracer import Tracer

_SHORTEST_QUOTE = 6
"""A shorter part of a value is in a sentence by chance."""


class _View(Struct, frozen=True):
    """What may be shown of one cause's path and values."""

    path: AttributePath
    stored: str | None = None
    planned: str | None = None
    secret: bool = False
    """A value is or holds a secret."""
    left_out: tuple[str, ...] = ()
    """The parts that are the same in both values, the longest first."""

    def unshown(self, texts: Iterable[str]) -> list[str]:
        return [text for text in set(texts) if text not in (self.stored or "") and text not in (self.planned or "")]


class Redactor:
    """Turns an assessment into a finding, which holds no secret and no more of a value than Terraform's plan."""

    def __init__(self, tracer: Tracer, secrets: Secrets, base: Path, program: str) -> None:
        self._tracer = tracer
        self._secrets = secrets
        self._program = program
        self._places = Places(tracer, base)
        self._patcher = PlanPatcher(tracer.plan, secrets)

    def hides_a_value(self, assessment: Assessment) -> bool:
        """Whether a secret is in one of the values that force the change, or one of them is made from a secret."""
        return any(self._view(assessment, cause).secret for cause in assessment.causes)

    def remedies(self, assessment: Assessment, cause: Cause) -> list[Remedy]:
        """Those that suit the verdict and put no part of a secret into a summary, a command or a file."""
        suited = allowed_remedies(assessment.verdict, cause.remedies)
        return self._safe(suited, cause, self._view(assessment, cause))

    def finding(self, assessment: Assessment, decision: Decision) -> Finding:
        causes: list[ShownCause] = []
        remedies: list[ShownRemedy] = []
        operations: list[Operation] = []
        withheld = False
        for cause in assessment.causes:
            view = self._view(assessment, cause)
            # One line for each hidden key would tell how many there are.
            alike = (it for it in causes if (it.path, it.verdict) == (path_text(view.path), cause.verdict))
            if view.path == cause.path or not any(alike):
                causes.append(self._shown_cause(assessment, cause, view))
            if _is_worth_mending(assessment, cause):
                safe = self._safe(allowed_remedies(assessment.verdict, cause.remedies), cause, view)
                remedies += [self._shown_remedy(remedy, view) for remedy in safe]
            if cause.patch:
                shown = None if view.secret else self._patcher.operations(assessment, cause)
                withheld = withheld or shown is None
                operations += shown or []
        return Finding(
            address=assessment.change.address,
            type=assessment.change.type,
            action=assessment.action,
            verdict=assessment.verdict,
            decision=decision,
            root=assessment.root,
            location=self._places.of_assessment(assessment),
            causes=tuple(dict.fromkeys(causes)),
            remedies=tuple(dict.fromkeys(remedies)),
            new_address=assessment.successor.address if assessment.successor else None,
            deposed=assessment.change.deposed,
            normalisation=tuple(operations),
            normalisation_withheld=withheld,
        )

    def _view(self, assessment: Assessment, cause: Cause) -> _View:
        if not cause.path:
            return _View(())
        sides = [side for side in (assessment.change, assessment.successor) if side]
        depths = [depth for side in sides if (depth := marked_depth(side, cause.path)) is not None]
        depths += [depth for depth, step in enumerate(cause.path) if depth and self._secrets.within(step)]
        if depths:
            return _hidden(cause, cause.path[: max(min(depths), 1)])
        if self._secrets.copied_into([cause.stored, cause.planned]) or self._made_from_secret(sides[-1], cause):
            return _hidden(cause, cause.path)
        named = any(has_secret_name(side, cause.path) for side in sides)
        old, new = (sorted(credentials_in(value, named=named)) for value in (cause.stored, cause.planned))
        if old != new or (old and named):
            return _hidden(cause, cause.path)
        # Credentials that stay as they are need not hide the change beside them.
        excerpt, scrub = Excerpt(cause.stored, cause.planned), Secrets(old).scrub
        left_out = {text.strip() for text in excerpt.left_out_texts() if len(text.strip()) >= _SHORTEST_QUOTE}
        stored, planned = excerpt.stored, excerpt.planned
        if old:
            stored, planned = scrub(stored), scrub(planned)
        return _View(cause.path, stored, planned, bool(old), tuple(sorted(left_out, key=len, reverse=True)))

    def _made_from_secret(self, change: Change, cause: Cause) -> bool:
        """An unmarked copy of a secret is still one after any function."""
        if not self._secrets or cause.after is None:
            return False
        term = self._tracer.argument(change.parsed, cause.path, cause.after)
        references = [reference for reference in within(term, Reference) if reference.path]
        inputs: list[Term] = [*within(term, Given), *references]
        values = list(map(self._tracer.evaluator.value, inputs))
        for reference in references:
            if upstream := self._tracer.plan.current.get(str(reference.address)):
                values.append(at(upstream.before, reference.path))
        return self._secrets.copied_into(values)

    def _safe(self, remedies: list[Remedy], cause: Cause, view: _View) -> list[Remedy]:
        if view.secret:
            return [safe for remedy in remedies if (safe := _without_values(remedy, cause, view.path))]
        if not cause.path:
            return remedies
        public = (remedy for remedy in remedies if not self._secrets.within(_values_of(remedy)))
        return [remedy for remedy in public if not _copies_a_suspect(remedy, view)]

    def _shown_cause(self, assessment: Assessment, cause: Cause, view: _View) -> ShownCause:
        compared = cause.after is not None
        start = None
        if compared:
            subject = assessment.successor or assessment.change
            start = self._tracer.start(self._tracer.argument(subject.parsed, cause.path, cause.after))
        # Only a policy's explanation can quote a value, and a policy's description never does.
        may_quote = view.secret or any(part in cause.explanation for part in view.left_out)
        return ShownCause(
            path=path_text(view.path),
            policy=cause.policy,
            explanation=self._secrets.scrub(cause.plain if may_quote and cause.plain else cause.explanation),
            verdict=cause.verdict,
            stored=view.stored if compared else None,
            planned=view.planned if compared else None,
            sensitive=view.secret,
            origin=start[0] if start else None,
            origin_location=self._places.of_span(start[1]) if start else None,
            asked=self._shown_asked(assessment.change, cause.path, cause.asked, view) if cause.asked else None,
            mistake=self._secrets.scrub(cause.mistake) or None,
        )

    def _shown_asked(self, change: Change, path: AttributePath, asked: Asked, view: _View) -> ShownAsked:
        because = self._secrets.scrub(asked.because.replace(path_text(path), path_text(view.path)))
        location = self._places.of_line(asked.file, asked.line or 1) if asked.file else None
        names = [change.address, because, path_text(view.path)]
        return ShownAsked(because, asked.commit, self._shown_subject(asked.subject, view, names), location)

    def _shown_subject(self, subject: str | None, view: _View, names: list[str]) -> str | None:
        """The commit that changed a secret may quote an earlier one, which no plan knows."""
        if not subject or view.secret or self._secrets.within(subject):
            return None
        return PublicText([*names, view.stored or "", view.planned or ""]).of_prose(subject)

    def _shown_remedy(self, remedy: Remedy, view: _View) -> ShownRemedy:
        words = remedy.command
        if words[:1] == ("terraform",):
            words = (self._program, *words[1:])
        summary, name = remedy.summary, path_text(view.path)
        for part in view.left_out:
            if part not in name:
                summary = summary.replace(part, GAP)
                words = tuple(word.replace(part, GAP) for word in words)
        return ShownRemedy(self._secrets.scrub(summary), remedy.masking, bool(remedy.edits), words)


def _is_worth_mending(assessment: Assessment, cause: Cause) -> bool:
    """An inherited cause is mended upstream, and a respelling beside a real change keeps no object."""
    return not cause.inherited and (assessment.verdict in UNASKED or cause.verdict not in UNASKED or not cause.path)


def _hidden(cause: Cause, path: AttributePath) -> _View:
    return _View(path, HIDDEN, value_text(UNKNOWN) if cause.planned is UNKNOWN else HIDDEN, secret=True)


def _values_of(remedy: Remedy) -> list[Value]:
    return [*(edit.value for edit in remedy.edits if isinstance(edit, SetValue)), *remedy.command[2:]]


def _copies_a_suspect(remedy: Remedy, view: _View) -> bool:
    """To write a whole script, document or map is to copy its unchanged parts, wherever they came from, into a file."""
    wholes = (value for value in _values_of(remedy) if view.left_out and isinstance(value, str | dict))
    return any(view.unshown(suspects_in(value if isinstance(value, str) else value_text(value))) for value in wholes)


def _without_values(remedy: Remedy, cause: Cause, shown: AttributePath) -> Remedy | None:
    """A policy's own words may quote part of the secret, so the summary is made anew from the edit."""
    wraps = [edit for edit in remedy.edits if isinstance(edit, Wrap)]
    if wraps and len(wraps) == len(remedy.edits):
        secret = value_text([cause.stored, cause.planned]).casefold()
        texts = (str(argument).casefold() for wrap in wraps for argument in wrap.arguments)
        if any(len(text) > 2 and text in secret for text in texts):
            return None
        calls = ", ".join(f"{wrap.function}()" for wrap in wraps)
        return Remedy(f"normalise {path_text(shown)} with {calls}", remedy.edits, remedy.masking)
    match remedy.edits:
        case (Ignore(path),):
            return ignoring(min(path, shown, key=len))
        case (NarrowDependsOn(), *_) | (RenameArgument(),):
            return remedy
    return None if cause.plain or remedy.edits or remedy.command else remedy

"""The one place where an assessment's raw values become something that may be shown or written."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tfguard.findings.finding import Finding, Location, ShownAsked, ShownCause, ShownRemedy
from tfguard.gate.decision import Decision
from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Span
from tfguard.judge.allowed_remedies import allowed_remedies
from tfguard.judge.assessment import Asked, Assessment, Cause
from tfguard.plan.model import Change
from tfguard.plan.secrets import HIDDEN, SECRET_NAME, Secrets, marked_depth
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, leaves, path_text, value_text
from tfguard.policy import Ignore, NarrowDependsOn, Remedy, RenameArgument, SetValue, Wrap, ignoring
from tfguard.trace.terms import Given, Omitted, Reference, Term, bare, way, within
from tfguard.trace.tracer import Tracer
from tfguard.workdir.repository import relative


class Redactor:
    """Turns an assessment into a finding, which holds no secret."""

    def __init__(self, tracer: Tracer, secrets: Secrets, base: Path, program: str) -> None:
        self._tracer = tracer
        self._secrets = secrets
        self._base = base
        self._program = program
        self._positions = {change: index for index, change in enumerate(tracer.plan.changes)}
        self._files: dict[Path, str] = {}

    def remedies(self, assessment: Assessment, cause: Cause) -> list[Remedy]:
        """Those that suit the verdict and put no part of a secret into a summary, a command or a file."""
        remedies = allowed_remedies(assessment.verdict, cause.remedies)
        if (shown := self._secret_path(assessment, cause)) is not None:
            return [safe for remedy in remedies if (safe := _without_values(remedy, cause, shown))]
        values = ([edit.value for edit in item.edits if isinstance(edit, SetValue)] for item in remedies)
        return [
            item
            for item, held in zip(remedies, values, strict=True)
            if not self._secrets.within([*held, *item.command[2:]]) or not cause.path
        ]

    def finding(self, assessment: Assessment, decision: Decision) -> Finding:
        change, causes = assessment.change, assessment.causes
        remedies = (remedy for cause in causes if not cause.inherited for remedy in self.remedies(assessment, cause))
        patched = [cause for cause in causes if cause.patch]
        shown = [cause for cause in patched if self._may_show(assessment, cause)]
        return Finding(
            address=change.address,
            type=change.type,
            action=assessment.action,
            verdict=assessment.verdict,
            decision=decision,
            root=assessment.root,
            location=self._place(assessment),
            causes=tuple(dict.fromkeys(self._cause(assessment, cause) for cause in causes)),
            remedies=tuple(dict.fromkeys(map(self._advice, remedies))),
            new_address=assessment.successor.address if assessment.successor else None,
            deposed=change.deposed,
            normalisation=tuple(op for cause in shown for op in self._on_plan(assessment.successor or change, cause)),
            normalisation_withheld=len(shown) < len(patched),
        )

    def _secret_path(self, assessment: Assessment, cause: Cause) -> AttributePath | None:
        """None if the values may be shown; else as much of the path as may be."""
        if not cause.path:
            return None
        sides = (assessment.change, *([assessment.successor] if assessment.successor else []))
        depths = [depth for side in sides if (depth := marked_depth(side, cause.path)) is not None]
        depths += [depth for depth, step in enumerate(cause.path) if depth and self._secrets.within(step)]
        if depths:
            return cause.path[: max(min(depths), 1)]
        values = [cause.stored, cause.planned]
        steps = {step for path, value in leaves(values, cause.path) if isinstance(value, str) for step in path}
        named = any(isinstance(step, str) and SECRET_NAME.search(step) for step in steps)
        return cause.path if named or self._secrets.within(values) or self._made_from_secret(sides[-1], cause) else None

    def _made_from_secret(self, change: Change, cause: Cause) -> bool:
        """An unmarked copy of a secret is still one after any function."""
        if not self._secrets or cause.after is None:
            return False
        term = self._tracer.argument(change.parsed, cause.path, cause.after)
        inputs: list[Term] = [*within(term, Given), *(ref for ref in within(term, Reference) if ref.path)]
        changes = ((self._tracer.plan.current.get(str(ref.address)), ref.path) for ref in within(term, Reference))
        stored = [at(upstream.before, path) for upstream, path in changes if upstream and path]
        return self._secrets.within([*stored, *map(self._tracer.evaluator.value, inputs)])

    def _may_show(self, assessment: Assessment, cause: Cause) -> bool:
        """A normalisation may touch other paths than the one that it was asked about."""
        touched = (replace(cause, path=(op["path"].split("/")[1],), stored=op.get("value")) for op in cause.patch)
        others = (item for item in touched if item.path != cause.path[:1])
        return all(
            self._secret_path(assessment, item) is None for item in (cause, *others)
        ) and not self._secrets.within([op.get("value") for op in cause.patch])

    def _cause(self, assessment: Assessment, cause: Cause) -> ShownCause:
        shown, scrub = self._secret_path(assessment, cause), self._secrets.scrub
        values: list[str | None] = [None, None]
        start = None
        if cause.after is not None:
            values = [
                HIDDEN if shown and value is not UNKNOWN else _text(value) for value in (cause.stored, cause.planned)
            ]
            subject = assessment.successor or assessment.change
            start = self._tracer.start(self._tracer.argument(subject.parsed, cause.path, cause.after))
        return ShownCause(
            path=path_text(shown or cause.path),
            policy=cause.policy,
            explanation=scrub((shown and cause.plain) or cause.explanation),
            verdict=cause.verdict,
            stored=values[0],
            planned=values[1],
            sensitive=shown is not None,
            origin=start[0] if start else None,
            origin_location=self._location(start[1]) if start else None,
            asked=self._asked(cause.asked) if cause.asked else None,
            mistake=scrub(cause.mistake) or None,
        )

    def _asked(self, asked: Asked) -> ShownAsked:
        scrub = self._secrets.scrub
        location = Location(relative(asked.file, self._base), asked.line or 1) if asked.file else None
        return ShownAsked(scrub(asked.because), asked.commit, asked.subject and scrub(asked.subject), location)

    def _advice(self, remedy: Remedy) -> ShownRemedy:
        words = (self._program, *remedy.command[1:]) if remedy.command[:1] == ("terraform",) else remedy.command
        return ShownRemedy(
            self._secrets.scrub(remedy.summary), remedy.masking, bool(remedy.edits), shlex.join(words) or None
        )

    def _place(self, assessment: Assessment) -> Location | None:
        """The forcing argument if there is one, else the block; for a downloaded module, the user's call of it."""
        address, configuration = (assessment.successor or assessment.change).parsed, self._tracer.configuration
        spans: list[Span | None] = []
        for cause in assessment.causes:
            if cause.after is not None and cause.verdict is assessment.verdict:
                for depth in range(len(cause.path), 0, -1):
                    term = self._tracer.argument(address, cause.path[:depth], cause.after)
                    first = next(way(term), None)
                    if first and first.expr and not first.name and not isinstance(bare(term), Omitted):
                        spans.append(first.expr.span)
        calls = calls_of(address.module)
        blocks = [configuration.declaration(address)]
        blocks += [configuration.block(calls[:depth], "module", calls[depth]) for depth in reversed(range(len(calls)))]
        spans += [block.span for block in blocks if block]
        return self._location(next((span for span in spans if span and span.file.home), None))

    def _location(self, span: Span | None) -> Location | None:
        if span is None:
            return None
        path = span.file.home or span.file.path
        if path not in self._files:
            self._files[path] = relative(path, self._base)
        return Location(self._files[path], span.line)

    def _on_plan(self, change: Change, cause: Cause) -> Iterator[dict[str, Any]]:
        prefix = f"/resource_changes/{self._positions[change]}/change/after"
        for op in cause.patch:
            pointers = {key: prefix + op[key] for key in ("path", "from") if key in op}
            yield op | pointers | ({"value": _as_planned(op["value"])} if "value" in op else {})


def _without_values(remedy: Remedy, cause: Cause, shown: AttributePath) -> Remedy | None:
    """A policy's own words may quote part of the secret, so the summary is made anew from the edit."""
    secret = value_text([cause.stored, cause.planned]).casefold()
    match remedy.edits:
        case (Ignore(path),):
            return ignoring(min(path, shown, key=len))
        case (Wrap(), *_) if len(wraps := [edit for edit in remedy.edits if isinstance(edit, Wrap)]) == len(
            remedy.edits
        ):
            texts = (str(argument).casefold() for wrap in wraps for argument in wrap.arguments)
            if not any(len(text) > 2 and text in secret for text in texts):
                calls = ", ".join(f"{wrap.function}()" for wrap in wraps)
                return Remedy(f"normalise {path_text(shown)} with {calls}", remedy.edits, remedy.masking)
        case (NarrowDependsOn(), *_) | (RenameArgument(),):
            return remedy
    return None if cause.plain or remedy.edits or remedy.command else remedy


def _text(value: Value) -> str:
    return value if isinstance(value, str) else value_text(value)


def _as_planned(value: Value) -> Value:
    """As plan JSON writes a value: an unknown key left out, an unknown element null."""
    if isinstance(value, dict):
        return {key: _as_planned(item) for key, item in value.items() if item is not UNKNOWN}
    if isinstance(value, list):
        return list(map(_as_planned, value))
    return None if value is UNKNOWN else value

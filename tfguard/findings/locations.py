"""Where in the user's files a finding is reported."""

from collections.abc import Iterator
from pathlib import Path

from tfguard.findings.finding import Location
from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Span
from tfguard.judge.assessment import Assessment, Cause
from tfguard.plan.address import Address
from tfguard.trace.terms import Omitted, bare, way
from tfguard.trace.tracer import Tracer
from tfguard.workdir.repository import relative


class Places:
    """Gives locations, relative to the folder that reports start from."""

    def __init__(self, tracer: Tracer, base: Path) -> None:
        self._tracer = tracer
        self._base = base
        self._files: dict[Path, str] = {}

    def of_assessment(self, assessment: Assessment) -> Location | None:
        """The forcing argument if there is one, else the block; for a downloaded module, the user's call of it."""
        return self.of_span(next((span for span in self._candidates(assessment) if span and span.file.home), None))

    def of_span(self, span: Span | None) -> Location | None:
        return self.of_line(span.file.home or span.file.path, span.line) if span else None

    def of_line(self, path: Path, line: int) -> Location:
        if path not in self._files:
            self._files[path] = relative(path, self._base)
        return Location(self._files[path], line)

    def _candidates(self, assessment: Assessment) -> Iterator[Span | None]:
        address, configuration = (assessment.successor or assessment.change).parsed, self._tracer.configuration
        for cause in assessment.causes:
            if cause.after is not None and cause.verdict is assessment.verdict:
                yield from self._arguments(address, cause)
        calls = calls_of(address.module)
        blocks = [configuration.declaration(address)]
        blocks += [configuration.block(calls[:depth], "module", calls[depth]) for depth in reversed(range(len(calls)))]
        yield from (block.span for block in blocks if block)

    def _arguments(self, address: Address, cause: Cause) -> Iterator[Span | None]:
        """What the block writes at the forcing path, and then at each shorter one."""
        for depth in range(len(cause.path), 0, -1):
            term = self._tracer.argument(address, cause.path[:depth], cause.after)
            first = next(way(term), None)
            if first and first.expr and not first.name and not isinstance(bare(term), Omitted):
                yield first.expr.span

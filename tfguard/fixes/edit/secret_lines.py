"""Which lines of the user's files would show a secret. A diff's context lines are raw source."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tfguard.hcl.syntax import Call, File, Span, constant
from tfguard.plan.address import Call as ModuleCall
from tfguard.plan.quoting import unescape
from tfguard.plan.secrets import SECRET_NAME
from tfguard.plan.values import leaves
from tfguard.review import Review
from tfguard.trace.terms import Given, Known, Term, within

_ASSIGNMENT = re.compile(r"""([\w-]+)"?\s*[=:]\s*["']?(?!\$\{|[a-z_][\w-]*\.[a-z_]|(?:null|true|false)\b)[^\s"']""")
"""A name that is given a value of its own, in HCL or in a script or document inside a string; not a reference."""


class Exposure:
    def __init__(self, review: Review) -> None:
        self._review = review
        self._lines: dict[File, set[bytes]] = {}

    def shows_secret(self, file: File, line: bytes) -> bool:
        text = line.decode(errors="replace")
        if self._review.secrets.within([text, unescape(text)]):
            return True
        if any(SECRET_NAME.search(name) for name in _ASSIGNMENT.findall(text)):
            return True
        if file not in self._lines:
            lines = file.data.split(b"\n")
            spans = self._spans.get(file.path, ())
            self._lines[file] = {
                line for span in spans for line in lines[span.line - 1 : span.line + span.text.rstrip().count("\n")]
            }
        return line.removesuffix(b"\n") in self._lines[file]

    @cached_property
    def _spans(self) -> dict[Path, list[Span]]:
        found = defaultdict(list)
        for span in filter(None, (*self._declared(), *self._feeding_secrets())):
            found[span.file.path].append(span)
        return found

    def _declared(self) -> Iterator[Span | None]:
        """Ephemeral values and provider credentials are in no plan."""
        configuration = self._review.configuration
        for calls, module in configuration.walk():
            for block in module.blocks:
                if block.type == "variable" and any(constant(block.expr(flag)) for flag in ("sensitive", "ephemeral")):
                    call = configuration.block(calls[:-1], "module", calls[-1]) if calls else None
                    bodies = [call.body] if call else configuration.variable_files
                    given = (body.attributes.get(block.labels[0]) for body in bodies)
                    exprs = [block.expr("default"), *(attribute.expr for attribute in given if attribute)]
                    yield from (
                        node.span for expr in exprs if expr for node in expr.walk() if constant(node) and node.span
                    )
                for expr in block.expressions():
                    yield from (
                        node.span for node in expr.walk() if isinstance(node, Call) and node.name == "sensitive"
                    )

    def _feeding_secrets(self) -> Iterator[Span | None]:
        """Text that becomes a secret only further on: through a local, a function or a template."""
        for term in (*self._marked(), *self._named()):
            for part in (term, *(place for given in within(term, Given) for place in given.places)):
                texts = (known for known in within(part, Known) if isinstance(known.value, str) and known.value.strip())
                yield from (known.expr.span for known in texts if known.expr)

    def _marked(self) -> Iterator[Term]:
        seen = set()
        for change in self._review.plan.changes:
            if b"true" in bytes(change.change.after_sensitive) and change.parsed.resource not in seen:
                seen.add(change.parsed.resource)
                paths = (path for path, mark in leaves(change.sensitive_marks[1]) if mark is True)
                yield from (self._review.tracer.argument(change.parsed, path, change.after) for path in paths)

    def _named(self) -> Iterator[Term]:
        """Write-only arguments, and those of providers and connections, have no mark: they are not in the plan."""
        for calls, module in self._review.configuration.walk():
            scope = self._review.tracer.scope(tuple(map(ModuleCall, calls)))
            blocks = list(module.blocks)
            while blocks:
                body = blocks.pop().body
                blocks += body.blocks
                yield from (
                    scope.term(item.expr, {}) for name, item in body.attributes.items() if SECRET_NAME.search(name)
                )

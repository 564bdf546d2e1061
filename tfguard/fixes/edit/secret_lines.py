"""Which lines of the user's files would show a secret. The lines of a diff are raw source."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tfguard.fixes.edit.context import context_lines
from tfguard.hcl.syntax import Access, Block, Call, Expr, File, Object, Span, Tuple, constant
from tfguard.plan.address import Call as ModuleCall
from tfguard.plan.credentials import credential_spans, is_secret_name, looks_generated, suspects_in
from tfguard.plan.quoting import unescape
from tfguard.plan.secrets import marked_depth
from tfguard.plan.values import leaves
from tfguard.review import Review
from tfguard.settings.model import FILE_NAME
from tfguard.trace.terms import Given, Known, Term, within

_STRING = re.compile(r'"([^"]*)"')
_ENTRY_VALUE = re.compile(r'[,{] *"?value"? *[=:] *"([^"$]{6,})"')
"""Of an entry such as a container's environment variable, when the whole list stands on the edited line."""
_MODULE_SOURCE = re.compile(r"\s*(source|version)\s*=")
_INTERPOLATION = re.compile(r'\$\{[^{}"]*\}')
_COMMENT = re.compile(r"(?:#|\s//)(.*)")
_CODE = re.compile(r'\s*(?:[\w-]+ +=|"|[\]\[{}()]|for |[\w-]+(?: +"?[\w-]+"?)* *\{|[\w-]+(?:\.\w|\())')
"""How a line of HCL starts, unlike one of a script."""
_NAMED = re.compile(r"\b(?:var|local)\.([\w-]+)")
_OPERAND = re.compile(r'[,?:] *"([^"$]+)"')
_NEIGHBOURS = re.compile(r'"([\w-]+)", *(?="([^"$]+)")')
_WORD = re.compile(r"[^\W_]{5,}")


class Exposure:
    """Tells the lines of the user's files that a diff must not show."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._lines: dict[File, set[bytes]] = {}
        self._words: dict[File, set[str]] = {}
        self._ordinary: dict[File, set[tuple[bytes, ...]]] = {}

    def shows_secret(self, file: File, line: bytes) -> bool:
        text = line.decode(errors="replace")
        strings = _STRING.findall(text)
        if self._review.secrets.within([text, unescape(text), *strings]) or any(map(self._is_key, strings)):
            return True
        if self._holds_suspect(unescape(text)) and not self._is_ordinary(file, line):
            return True
        words = _words_beside_a_secret(text) | self._restored_words(file, text)
        if words and not words <= self._shown_words:
            return True
        if file not in self._lines:
            self._lines[file] = self._secret_lines(file)
        return line.removesuffix(b"\n") in self._lines[file]

    def _restored_words(self, file: File, line: str) -> set[str]:
        """Free text that the file does not have today. It comes from history, where nothing marks a secret."""
        if file.path.name == FILE_NAME or _MODULE_SOURCE.match(line):
            return set()
        if file not in self._words:
            self._words[file] = _words_in(file.data.decode(errors="replace"))
        code = _INTERPOLATION.sub(" ", line)
        texts = [*_STRING.findall(code), *_COMMENT.findall(code)] if _CODE.match(code) else [code]
        return _words_in(" ".join(map(unescape, texts))) - self._words[file]

    @cached_property
    def _shown_words(self) -> set[str]:
        """Those of the addresses, and of the values that are no secret, in the objects that the plan changes."""
        texts = [self._reported]
        for change in self._review.plan.changes:
            sides = (change.before, change.after) if change.actions != ("no-op",) else ()
            for path, value in (leaf for side in sides for leaf in leaves(side)):
                if isinstance(value, str) and marked_depth(change, path) is None:
                    texts += [*map(str, path), value]
        return _words_in(" ".join(texts))

    def _holds_suspect(self, text: str) -> bool:
        return any(suspect not in self._reported for suspect in (*suspects_in(text), *_ENTRY_VALUE.findall(text)))

    def _is_ordinary(self, file: File, line: bytes) -> bool:
        """Whether it could be context. An edit may align such a line anew."""
        if file not in self._ordinary:
            lines = file.data.split(b"\n")
            self._ordinary[file] = {tuple(lines[index].split()) for index in context_lines(file)}
        return tuple(line.split()) in self._ordinary[file]

    def _is_key(self, text: str) -> bool:
        """What looks drawn at random may be a key under any name, unless a report shows it anyway."""
        return looks_generated(text) and text not in self._reported

    @cached_property
    def _reported(self) -> str:
        """The values that reports show, and the names in the plan's addresses."""
        causes = (cause for finding in self._review.report.findings for cause in finding.causes)
        texts = {text for cause in causes for text in (cause.path, cause.stored, cause.planned) if text}
        return "\n".join(texts | {change.address for change in self._review.plan.changes})

    def _secret_lines(self, file: File) -> set[bytes]:
        """Those that only the rest of the file gives away, such as the body of a private key."""
        text, lines = file.data.decode(errors="replace"), file.data.split(b"\n")
        ends = [match.start() for match in re.finditer("\n", text)]
        ranges = [(bisect_left(ends, start), bisect_left(ends, end - 1)) for start, end in credential_spans(text)]
        for span in self._spans.get(file.path, ()):
            ranges.append((span.line - 1, span.line - 1 + span.text.rstrip().count("\n")))
        return {line for first, last in ranges for line in lines[first : last + 1]}

    @cached_property
    def _spans(self) -> dict[Path, list[Span]]:
        found = defaultdict(list)
        for span in filter(None, (*self._declared(), *self._feeding_secrets())):
            found[span.file.path].append(span)
        return found

    def _declared(self) -> Iterator[Span | None]:
        """Ephemeral values and provider credentials are in no plan."""
        for calls, module in self._review.configuration.walk():
            for block in module.blocks:
                if _is_secret_variable(block):
                    yield from (span for expr in self._values_of(calls, block) for span in _texts(expr))
                yield from (span for expr in block.expressions() for span in _secret_parts(expr))
        for body in self._review.configuration.variable_files:
            yield from (span for item in body.attributes.values() for span in _secret_parts(item.expr))

    def _values_of(self, calls: tuple[str, ...], variable: Block) -> list[Expr]:
        """Its default, and what the module's call or the variable files give it."""
        configuration = self._review.configuration
        call = configuration.block(calls[:-1], "module", calls[-1]) if calls else None
        bodies = [call.body] if call else configuration.variable_files
        given = (body.attributes.get(variable.labels[0]) for body in bodies)
        return list(filter(None, [variable.expr("default"), *(attribute.expr for attribute in given if attribute)]))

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
        """Write-only arguments, those of providers and connections, and a module's outputs are not in the plan."""
        for calls, module in self._review.configuration.walk():
            scope = self._review.tracer.scope(tuple(map(ModuleCall, calls)))
            blocks = list(module.blocks)
            while blocks:
                block = blocks.pop()
                body = block.body
                if block.type == "output" and constant(block.expr("sensitive")) and (value := block.expr("value")):
                    yield scope.term(value, {})
                blocks += body.blocks
                yield from (scope.term(item.expr, {}) for name, item in body.attributes.items() if is_secret_name(name))


def _words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _words_beside_a_secret(line: str) -> set[str]:
    """As in `coalesce(var.password, "…")`, `["X-Api-Key", "…"]` and `# the password is …`."""
    words = set[str]()
    if any(map(is_secret_name, _NAMED.findall(line))):
        words |= _words_in(" ".join(_OPERAND.findall(line)))
    for name, value in _NEIGHBOURS.findall(line):
        if name == "-p" or is_secret_name(name):
            words |= _words_in(value)
    for comment in _COMMENT.findall(_STRING.sub("", line)):
        if any(map(is_secret_name, comment.split())):
            words |= _words_in(comment)
    return words


def _secret_parts(expr: Expr) -> Iterator[Span | None]:
    """Calls of `sensitive`, and whatever is written under a key that names a secret."""
    for node in expr.walk():
        if isinstance(node, Call) and node.name == "sensitive":
            yield node.span
        elif isinstance(node, Object):
            for key, value in node.items:
                if isinstance(name := constant(key), str) and is_secret_name(name):
                    yield from _texts(value)


def _texts(expr: Expr) -> Iterator[Span | None]:
    """The literals that an expression's value is made of. The names in a reference are none."""
    if isinstance(expr, Object):
        yield from (span for _, value in expr.items for span in _texts(value))
    elif isinstance(expr, Tuple):
        yield from (span for item in expr.items for span in _texts(item))
    elif not isinstance(expr, Access):
        yield from (node.span for node in expr.walk() if constant(node) not in (None, "", True, False))


def _is_secret_variable(block: Block) -> bool:
    if block.type != "variable":
        return False
    return is_secret_name(block.labels[0]) or any(constant(block.expr(flag)) for flag in ("sensitive", "ephemeral"))

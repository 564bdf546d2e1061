"""What one version of the sources says about one argument, and whether that is the stored value."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec import Struct

from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Span, traversal
from tfguard.history.reach import Definition, Reach
from tfguard.history.versions import Release, releases_behind
from tfguard.plan.address import Address, parse_address
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, is_empty, is_known, is_reordering, value_text
from tfguard.trace.evaluator import Evaluator
from tfguard.trace.terms import Apply, Given, Known, Reference, Term, Via, within
from tfguard.trace.tracer import Tracer

_PARTS_FOR_EACH_ARGUMENT = 200
_WORKSPACE = (("terraform", "workspace"), ("tofu", "workspace"))

Same = Callable[[Change, AttributePath, Value], bool]
"""Whether a value is another spelling of the one that is stored at the path."""


class Argument(Struct, frozen=True):
    """One forcing path of one object."""

    change: Change
    path: AttributePath

    @property
    def stored(self) -> Value:
        return at(self.change.before, self.path)

    @property
    def planned(self) -> Value:
        return at(self.change.after, self.path)


class Sources:
    """One version of the configuration and its inputs, worked out with every other object as the state holds it."""

    def __init__(self, tracer: Tracer, resolve: Callable[[Reference], Value], same: Same) -> None:
        self.tracer = tracer
        self.evaluator = Evaluator(resolve)
        self.same = same
        self.reach = Reach(tracer.configuration)
        self._resolve = resolve
        self._readings: dict[Argument, Reading | None] = {}

    def like(self, tracer: Tracer) -> "Sources":
        return Sources(tracer, self._resolve, self.same)

    def read(self, argument: Argument) -> "Reading | None":
        """None if these sources do not declare the object."""
        if argument not in self._readings:
            self._readings[argument] = self._reading(argument)
        return self._readings[argument]

    def _reading(self, argument: Argument) -> "Reading | None":
        change = argument.change
        addresses = (change.parsed, parse_address(change.previous_address or change.address))
        declared = next((address for address in addresses if self.tracer.configuration.declaration(address)), None)
        return Reading(self, declared, argument) if declared else None


class Today(Sources):
    """The sources as they were planned.

    Many instances may each pass through all of one large collection. To keep the work linear, the parts that are read
    beyond an argument's own share come out of one allowance, and an argument that exceeds it is not read.
    """

    _spare_parts = 50_000

    def _reading(self, argument: Argument) -> "Reading | None":
        reading = super()._reading(argument)
        stack, seen = [reading.term] if reading else [], set[Term]()
        while stack:
            if len(seen) + len(stack) > _PARTS_FOR_EACH_ARGUMENT + self._spare_parts:
                self._spare_parts = 0
                return None
            if (term := stack.pop()) not in seen:
                seen.add(term)
                stack += term.inputs()
        self._spare_parts -= max(len(seen) - _PARTS_FOR_EACH_ARGUMENT, 0)
        return reading


class Reading:
    """An argument in one version of the sources: its value, and the text that the value passes through."""

    def __init__(self, sources: Sources, address: Address, argument: Argument) -> None:
        self.tracer = sources.tracer
        self.address = address
        self.argument = argument
        self._sources = sources
        self.term = self.tracer.argument(address, argument.path, argument.change.after)
        self.omitted = self.tracer.is_omitted(self.term) or self._is_absent()
        self.value = None if self.omitted else sources.evaluator.value(self.term)

    def _is_absent(self) -> bool:
        """Whether it is a key that its map lacks, or lies in a nested block that is not there."""
        path, planned = self.argument.path, self.argument.change.after
        if len(path) == 1 or self._sources.evaluator.value(self.term) is not UNKNOWN:
            return False
        outer = self.tracer.argument(self.address, path[:-1], planned)
        return at(self._sources.evaluator.value(outer), path[-1:]) is None

    @cached_property
    def gives_stored(self) -> bool:
        stored, planned = self.argument.stored, self.argument.planned
        if not is_known(self.value):
            return False
        if is_written_as(stored, self.value, in_order=is_reordering(stored, planned)):
            return True
        if self.omitted:
            return False
        return self._sources.same(self.argument.change, self.argument.path, self.value)

    @property
    def gives_planned(self) -> bool:
        argument = self.argument
        return is_known(self.value) and is_written_as(argument.planned, self.value)

    @property
    def resembles_stored(self) -> bool:
        """The one holds the other, whatever their letter case and punctuation, as a provider's own form would."""
        shorter, longer = sorted((_letters(self.argument.stored), _letters(self.argument.planned)), key=len)
        return shorter in longer

    @property
    def date_formats(self) -> list[str]:
        calls = (call for call in within(self.term, Apply) if call.function == "formatdate" and call.arguments)
        return [str(self._sources.evaluator.value(call.arguments[0])) for call in calls]

    @cached_property
    def references(self) -> list[Reference]:
        return list(within(self.term, Reference))

    @property
    def data_source_arguments(self) -> frozenset[tuple[Address, str]]:
        read = {item.address for item in self.references if item.address.mode == "data"}
        return frozenset((address, name) for address in read for name in self.tracer.argument_names(address) or ())

    @cached_property
    def named_terms(self) -> list[tuple[str, Term]]:
        """Its own, and the arguments of each data source that it reads."""
        terms, seen = [("", self.term)], set[Address]()
        for _, term in terms:
            read = dict.fromkeys(item.address for item in within(term, Reference) if item.address.mode == "data")
            new = (address for address in read if address not in seen)
            terms += [(f"data.{address.type}.{address.name}", self.tracer.arguments(address)) for address in new]
            seen.update(read)
        return terms

    @cached_property
    def meaning(self) -> str:
        """Differs between two readings if an edit changed what the argument asks for, and not for a refactoring."""
        parts: list[Value] = [[item.address.type, list(item.path)] for item in self.references]
        for _, term in self.named_terms:
            value = self._sources.evaluator.value(term) if term is not self.term else self.value
            parts.append(value)
            if not is_known(value):
                parts += [known.value for known in within(term, Known)]
                parts += [given.value for given in within(term, Given)]
                parts += [call.function for call in within(term, Apply)]
        blocks = (item.block for item in self.definitions if item.block and item.block.type == "data")
        parts += [list(traversal(provider)) for block in blocks if (provider := block.expr("provider"))]
        # git may hold a file with other line endings than the checkout has.
        return value_text(parts).replace("\\r\\n", "\\n")

    @cached_property
    def definitions(self) -> list[Definition]:
        block = self.tracer.configuration.declaration(self.address)
        calls, name = calls_of(self.address.module), str(self.argument.path[0])
        return self._sources.reach.of(calls, block, name) if block else []

    @cached_property
    def variables(self) -> list[str]:
        """The root variables that have a say in it."""
        return [item.root_variable for item in self.definitions if item.root_variable]

    @property
    def reads_workspace(self) -> bool:
        return any(name[:2] in _WORKSPACE for item in self.definitions for name in item.names)

    @cached_property
    def spans(self) -> list[Span]:
        return [span for item in self.definitions for span in item.spans]

    @cached_property
    def expressions(self) -> list[tuple[str, Span]]:
        """Each that the value passes through, and the local, variable or data source that it is part of."""
        found = []
        stack, seen = list(self.named_terms), set[Term]()
        while stack:
            name, term = stack.pop()
            if term in seen:
                continue
            seen.add(term)
            expr = term.expr if isinstance(term, Via | Known) else None
            if expr and expr.span:
                found.append((name, expr.span))
            inner = term.name if isinstance(term, Via) and term.name else name
            stack += [(inner, part) for part in self._parts(term)]
        return found

    @cached_property
    def releases(self) -> dict[tuple[str, ...], Release]:
        """Of the downloaded modules that it passes through, by their calls."""
        paths = {span.file.path for span in self.spans if not span.file.home}
        return releases_behind(self.tracer.configuration, calls_of(self.address.module), paths)

    @cached_property
    def files(self) -> set[Path]:
        """The user's own configuration files that it passes through."""
        return {path for path, _ in self.passages}

    @cached_property
    def passages(self) -> set[tuple[Path, bytes]]:
        """The text of the user's own blocks that it passes through, with their files."""
        spans = [*self.spans, *self._blocks()]
        return {(span.file.home, _block_around(span)) for span in spans if span and span.file.home}

    @property
    def declared_at(self) -> Span | None:
        """The object's block; for a downloaded module, the user's call of it."""
        return next((span for span in self._blocks() if span and span.file.home), None)

    def _blocks(self) -> Iterator[Span | None]:
        configuration, calls = self.tracer.configuration, calls_of(self.address.module)
        blocks = [configuration.declaration(self.address)]
        blocks += [configuration.block(calls[:depth], "module", calls[depth]) for depth in reversed(range(len(calls)))]
        yield from (block.span for block in blocks if block)
        yield from (release.span for release in self.releases.values())

    def _parts(self, term: Term) -> tuple[Term, ...]:
        if isinstance(term, Given):
            place = self.tracer.written(term)
            return (place,) if place else ()
        return term.inputs()


def is_written_as(held: Value, written: Value, in_order: bool = False, in_list: bool = False) -> bool:
    """Whether a provider that is given the written value would hold this one. It converts types, and fills blocks."""
    if is_empty(written):
        return not held or (in_list and isinstance(held, dict))
    if isinstance(written, dict) and isinstance(held, dict):
        keys = [key for key in written if written[key] is not None] if in_list else list(written | held)
        return all(is_written_as(held.get(key), written.get(key), in_order) for key in keys)
    if isinstance(written, list) and isinstance(held, list):
        return len(written) == len(held) and _is_list_written_as(held, written, in_order)
    return _text(held) == _text(written)


def _is_list_written_as(held: list[Value], written: list[Value], in_order: bool) -> bool:
    if all(is_written_as(*pair, in_order, in_list=True) for pair in zip(held, written, strict=True)):
        return True
    return not in_order and sorted(map(_text, held)) == sorted(map(_text, written))


@lru_cache(maxsize=1024)
def _block_around(span: Span) -> bytes:
    """From the brace that closes the block before, in the first column, to the one that closes its own."""
    data = span.file.data
    start, end = data.rfind(b"\n}", 0, span.start), data.find(b"\n}", max(span.end - 2, span.start))
    return data[start + 2 if start >= 0 else 0 : end + 2 if end >= 0 else len(data)]


def _letters(value: Value) -> str:
    return "" if value is None else "".join(filter(str.isalnum, _text(value).casefold()))


def _text(value: Value) -> str:
    return value if isinstance(value, str) else value_text(value)

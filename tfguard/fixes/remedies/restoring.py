"""Candidates that put back text which git's history has: a block, an item of a list or a map, or an argument."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from tfguard.fixes.edit.operations import AddArgument, AddBlock, AddItem, Operation, Operations, Splice
from tfguard.fixes.remedies.candidate import Candidate
from tfguard.fixes.remedies.lost_items import LostItem, lost_items, text_of
from tfguard.fixes.remedies.past_text import PastText
from tfguard.fixes.remedies.written_arguments import WrittenArgument, written_arguments
from tfguard.hcl.modules import calls_of, is_override
from tfguard.hcl.syntax import Block, Object
from tfguard.plan.address import Address, Key, ModulePath
from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath, leaves
from tfguard.review import Review

_MOST_CANDIDATES = 3


class Restorer:
    """For `fix --keep`. It writes no text that holds a secret."""

    def __init__(self, review: Review, past: PastText) -> None:
        self._review = review
        self._configuration = review.configuration
        self._past = past
        self._lost: dict[WrittenArgument, dict[str, list[LostItem]]] = {}

    def block(self, module: ModulePath, identity: tuple[str, ...]) -> Iterator[Candidate]:
        """A resource block or a module call that is gone from that module."""
        found = self._configuration.module(calls_of(module))
        files = [file for file in found.files if not file.is_json and not is_override(file)] if found else []
        homes = {file.home: file for file in files if file.home}
        for folder in dict.fromkeys(home.parent for home in homes):
            span = self._past.block(folder, identity)
            if span and not self._review.secrets.within(span.text):
                file = homes.get(span.file.path) or next(homes[home] for home in homes if home.parent == folder)
                name = ".".join(identity).removeprefix("resource.")
                yield _restoring(
                    f"put {name} back, as {span.file.path.name} last had it", AddBlock.at_end(file, text_of(span))
                )

    def items(self, change: Change, module: ModulePath, block: Block, key: Key) -> Iterator[Candidate]:
        """The item that gave the block this key. Entries under the same key in its other inputs come back with it."""
        repeated = self._repeated_over(module, block)
        inputs = written_arguments(self._configuration, calls_of(module), block, block.body.attributes)
        entries = (item for it in inputs for item in self._lost_from(it).get(str(key), ())[:1])
        alongside = [AddItem(item.container, item.text) for item in entries if isinstance(item.container, Object)]
        words = _words_of(change, key)
        found = (item for word in words for it in repeated for item in self._lost_from(it).get(word, ()))
        for item in list(dict.fromkeys(found))[:_MOST_CANDIDATES]:
            if item.edited_into:
                yield _restoring(
                    "undo the edit of its item, as git's history has it", Splice(item.edited_into, item.text)
                )
                continue
            others = (other for other in alongside if other.container is not item.container)
            yield _restoring("put its item back, as git's history has it", AddItem(item.container, item.text), *others)

    def whole_inputs(self, module: ModulePath, block: Block) -> Iterator[Candidate]:
        """An input that the block is repeated over, and that its module's call no longer has."""
        missing = [argument for argument in self._repeated_over(module, block) if argument.expr is None]
        return (candidate for _, candidate in self._earlier(missing))

    def arguments(self, address: Address, path: AttributePath) -> Iterator[Candidate]:
        """For a value that passes through functions, and so cannot be worked back from the stored one."""
        block, calls = self._configuration.declaration(address), calls_of(address.module)
        if block is None:
            return
        read = {name: written_arguments(self._configuration, calls, block, [name]) for name in block.body.attributes}
        written = [argument for argument in read.pop(str(path[0]), []) if argument not in read.get("for_each", ())]
        for argument, candidate in self._earlier(written):
            others = [name for name, arguments in read.items() if argument in arguments]
            note = f"; its {', '.join(others)} may go back with it" if others else ""
            yield replace(candidate, summary=candidate.summary + note, paths=tuple(zip(others)))

    def _repeated_over(self, module: ModulePath, block: Block) -> list[WrittenArgument]:
        name = "count" if block.expr("count") else "for_each"
        return written_arguments(self._configuration, calls_of(module), block, [name])

    def _earlier(self, arguments: list[WrittenArgument]) -> Iterator[tuple[WrittenArgument, Candidate]]:
        versions = [(argument, past) for argument in arguments for past in self._past.versions(argument)[:1]]
        for argument, past in versions[:_MOST_CANDIDATES]:
            if past.span and not self._review.secrets.within(past.span.text):
                summary = f"put {argument.identity[-1]} back as git's history has it"
                yield argument, _restoring(summary, *_written_as(argument, text_of(past.span)))

    def _lost_from(self, argument: WrittenArgument) -> dict[str, list[LostItem]]:
        """By each of their words, the latest version first."""
        if argument not in self._lost:
            found = self._lost[argument] = defaultdict(list)
            versions = self._past.versions(argument)
            items = (item for past in versions if argument.expr for item in lost_items(argument.expr, past))
            for item in items:
                if not self._review.secrets.within(item.text):
                    for word in item.words:
                        found[word].append(item)
        return self._lost[argument]


def _restoring(summary: str, *operations: Operation) -> Candidate:
    return Candidate(summary, operations, masking=True, from_state=True)


def _written_as(argument: WrittenArgument, text: str) -> Operations:
    if argument.expr and argument.expr.span:
        return (Splice(argument.expr.span, text),)
    assert argument.block
    return (AddArgument(argument.block, argument.identity[-1], text),)


def _words_of(change: Change, key: Key) -> list[str]:
    """What the instance's item may hold, the most telling first: its key, or for an index a stored text, or a part."""
    texts = [key] if isinstance(key, str) else [value for _, value in leaves(change.before) if isinstance(value, str)]
    parts = (
        part for separators in ("[/:.|, ]", r"[\W_]") for text in texts for part in re.split(separators, text)[::-1]
    )
    return list(dict.fromkeys(filter(None, (*texts, *parts))))

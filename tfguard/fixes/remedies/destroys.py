"""Candidates that keep an object which the plan destroys, and for which no successor is proven."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property
from pathlib import Path

from tfguard.fixes.edit.literals import literal
from tfguard.fixes.edit.operations import AddBlock, AddItem, Operations, editable
from tfguard.fixes.remedies.candidate import Candidate
from tfguard.fixes.remedies.inputs import written_as
from tfguard.fixes.remedies.moving import Mover
from tfguard.fixes.remedies.past_blocks import PastBlocks
from tfguard.fixes.remedies.restating import corrections
from tfguard.fixes.verify.comparison import state_address
from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Block, Call, Expr, Tuple, traversal
from tfguard.judge.assessment import Assessment
from tfguard.plan.address import Address, Key, ModulePath
from tfguard.plan.model import Change
from tfguard.plan.values import at, leaves
from tfguard.review import Review

_MOST_GUESSES = 2
_MOST_SWITCHES = 4


class Destroys:
    """For `fix --keep`: a move, the instance declared again, or at the last a `removed` block."""

    def __init__(self, review: Review, mover: Mover, kept: Set[str]) -> None:
        self._review = review
        self._tracer = review.tracer
        self._mover = mover
        self._kept = kept
        self._taken: set[Change] = set()
        self._past: dict[Path, PastBlocks] = {}

    def candidates(self, assessment: Assessment) -> Iterator[Candidate]:
        change, successor = assessment.change, assessment.successor
        if successor and successor not in self._taken:
            self._taken.add(successor)
            yield from self._mover.candidates(change, successor.parsed)
            return
        if change.replaces:
            return
        for operations in self._declared_again(change.parsed):
            yield Candidate("declare the instance again", operations, masking=True, from_state=True)
        guesses = self._guesses(change)
        self._taken.update(guesses[:1])
        for guess in guesses:
            yield from self._mover.candidates(change, guess.parsed, guessed=True)
        if not successor:  # What takes its place could not be made while the object holds its name.
            yield from self._restored(change.parsed)
            yield from self._forgotten(change)

    def _guesses(self, old: Change) -> list[Change]:
        """New objects of its type, the most alike first. An object whose block is still there was not renamed."""

        def likeness(new: Change) -> tuple[int, bool, bool]:
            same = sum(1 for path, value in leaves(new.after) if value and at(old.before, path) == value)
            return same, new.parsed.name == old.parsed.name, new.parsed.keys == old.parsed.keys

        declared = self._review.configuration.declaration(old.parsed)
        free = (new for new in self._created[old.type] if new not in self._taken)
        possible = [new for new in free if not declared or new.parsed.block == old.parsed.block]
        return sorted(possible, key=likeness, reverse=True)[:_MOST_GUESSES]

    def _declared_again(self, address: Address) -> Iterator[Operations]:
        configuration = self._review.configuration
        levels: list[tuple[ModulePath, Block | None, Key]] = [
            (
                address.module[:depth],
                configuration.block(calls_of(address.module[:depth]), "module", call.name),
                call.key,
            )
            for depth, call in enumerate(address.module)
        ]
        for module, block, key in (*levels, (address.module, configuration.declaration(address), address.key)):
            repetition = (block.expr("count") or block.expr("for_each")) if block else None
            if repetition is None:
                continue
            place = address._replace(module=module)
            term = self._tracer.scope(module).term(repetition, {})
            value = self._tracer.evaluator.value(term)
            if isinstance(value, int) and isinstance(key, int) and key < value:
                continue
            if isinstance(value, list | dict) and key in value:
                continue
            yield from list(dict.fromkeys(self._switched_on(place, repetition)))[:_MOST_SWITCHES]
            if isinstance(key, int) and not (isinstance(repetition, Call) and repetition.name == "?"):
                yield from corrections(self._tracer, place, term, value, max(key, self._last_index(address)) + 1)
            elif isinstance(key, str):
                yield from self._key_added(module, repetition, key)

    def _switched_on(self, place: Address, expr: Expr) -> Iterator[Operations]:
        """Each true or false that the expression reads, turned round."""
        module = self._review.configuration.module(calls_of(place.module))
        for node in expr.walk():
            steps = traversal(node)
            if len(steps) < 2 or steps[0] not in ("var", "local"):
                continue
            term = self._tracer.scope(place.module).term(node, {})
            if isinstance(value := self._tracer.evaluator.value(term), bool):
                yield from reversed(corrections(self._tracer, place, term, value, not value))
            if module and len(steps) == 2 and steps[0] == "local" and steps[1] in module.locals:
                yield from self._switched_on(place, module.locals[steps[1]].expr)

    def _key_added(self, module: ModulePath, for_each: Expr, key: str) -> Iterator[Operations]:
        """To a set. A map's entry also had a value, which the state does not hold."""
        listed = for_each.arguments[0] if isinstance(for_each, Call) and for_each.name == "toset" else for_each
        source = written_as(self._tracer, self._tracer.scope(module).term(listed, {}))
        if isinstance(source, Tuple) and (span := editable(source)):
            yield (AddItem(source, literal(key, span.file)),)

    def _last_index(self, address: Address) -> int:
        keys = (change.parsed.key for change in self._by_block[address.block] if state_address(change) in self._kept)
        return max((key for key in keys if isinstance(key, int)), default=0)

    def _restored(self, address: Address) -> Iterator[Candidate]:
        """A resource block that is gone, as the repository last had it."""
        module = self._review.configuration.module(calls_of(address.module))
        files = [file for file in module.files if file.home and not file.is_json] if module else []
        if self._review.configuration.declaration(address) or not files or not files[0].home:
            return
        folder = files[0].home.parent
        if folder not in self._past:
            self._past[folder] = PastBlocks(folder)
        found = self._past[folder].find("resource", address.type, address.name)
        if found and not self._review.secrets.within(found[1]):
            file = next((file for file in files if file.path.name == found[0]), files[0])
            summary = f"put its block back, as {found[0]} last had it"
            yield Candidate(summary, (AddBlock.at_end(file, found[1]),), masking=True, from_state=True)

    def _forgotten(self, change: Change) -> Iterator[Candidate]:
        """A `removed` block names a whole resource that is no longer declared, so one instance is moved out first."""
        address = change.parsed
        whole = not self._review.configuration.declaration(address) and all(
            state_address(other) in self._kept for other in self._by_block[address.block]
        )
        name = "_".join(("kept", *re.findall(r"\w+", change.address.replace(f"{address.type}.", ""))))
        alone = Address((), "managed", address.type, name)
        blocks = [self._mover.removed(address.block)]
        if not whole:
            blocks = [self._mover.moved_in_root(address, alone), self._mover.removed(alone)]
        summary = "add a removed block: the object stays as it is, and Terraform no longer manages it"
        if all(blocks):
            yield Candidate(summary, tuple(filter(None, blocks)), masking=True, from_state=not whole, forgets=True)

    @cached_property
    def _created(self) -> dict[str, list[Change]]:
        spoken_for = {item.successor for item in self._review.assessments if item.verdict == "spurious"}
        found = defaultdict(list)
        for change in self._review.plan.changes:
            if change.actions == ("create",) and change not in spoken_for:
                found[change.type].append(change)
        return found

    @cached_property
    def _by_block(self) -> dict[Address, list[Change]]:
        found = defaultdict(list)
        for change in self._review.plan.current.values():
            found[change.parsed.block].append(change)
        return found

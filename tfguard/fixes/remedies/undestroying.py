"""Candidates that keep an object which the plan destroys, and for which no successor is proven."""

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property

from msgspec.structs import replace

from tfguard.fixes.edit.literals import literal
from tfguard.fixes.edit.operations import AddItem, Operations, Splice
from tfguard.fixes.remedies.candidate import Candidate
from tfguard.fixes.remedies.guesses import Guesses
from tfguard.fixes.remedies.levels import Level, levels_of
from tfguard.fixes.remedies.moving import Mover
from tfguard.fixes.remedies.restating import corrections
from tfguard.fixes.remedies.restoring import Restorer
from tfguard.fixes.remedies.switches import switches
from tfguard.fixes.remedies.written_arguments import written_arguments
from tfguard.fixes.verify.both_ways import state_address
from tfguard.fixes.verify.screening import listed
from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import Block, Call, Expr, For, Object, Tuple, constant, traversal
from tfguard.judge.assessment import Assessment
from tfguard.plan.address import Address, Key, ModulePath
from tfguard.plan.model import Change
from tfguard.review import Review


class Destroys:
    """For `fix --keep`: a move, the instance declared again, or at the last a `removed` block."""

    def __init__(self, review: Review, mover: Mover, restorer: Restorer, guesses: Guesses, kept: Set[str]) -> None:
        self._review = review
        self._tracer = review.tracer
        self._mover = mover
        self._restorer = restorer
        self._guesses = guesses
        self._kept = kept

    def candidates(self, assessment: Assessment) -> Iterator[Candidate]:
        change = assessment.change
        if change.replaces:
            return
        guess = self._guesses.of(change)
        moves = list(self._moves(assessment, guess.new)) if guess else []
        restored = list(self._restored(change.parsed))
        alike = self._guesses.most_alike(change)
        again = [*self._declared_again(change, [alike] if alike else []), *restored]
        yield from (*moves, *again) if guess and guess.backed else (*again, *moves)
        # If it is one of several like objects, a removed block would cast off what a moved block should keep.
        if not assessment.successor:
            yield from self._forgotten(change, in_history=bool(restored))

    def _moves(self, assessment: Assessment, new: Change) -> Iterator[Candidate]:
        note = "; that is a guess, as no argument shows that it is the same object, and no new one is made there"
        for move in self._mover.candidates(assessment.change, new.parsed, guessed=new is not assessment.successor):
            yield replace(move, summary=move.summary + note, masking=True)

    def _declared_again(self, change: Change, most_alike: list[Change]) -> Iterator[Candidate]:
        for level in levels_of(change.parsed):
            block = self._block(level)
            repetition = (block.expr("count") or block.expr("for_each")) if block else None
            if not (block and repetition) or self._has_key(level, repetition):
                continue
            restored = list(self._restorer.items(change, level.module, block, level.key))
            for candidate in restored:
                undoes = isinstance(candidate.operations[0], Splice)
                yield self._with_companions(candidate, level, most_alike if undoes else [])
            edited = self._repeated_again(change.parsed, level, block, repetition)
            for candidate in (*self._restorer.whole_inputs(level.module, block), *edited):
                if all(candidate.operations != other.operations for other in restored):
                    yield self._with_companions(candidate, level, [])

    def _has_key(self, level: Level, repetition: Expr) -> bool:
        value = self._tracer.evaluator.value(self._tracer.scope(level.module).term(repetition, {}))
        if isinstance(value, int) and isinstance(level.key, int):
            return level.key < value
        return isinstance(value, list | dict) and level.key in value

    def _repeated_again(self, address: Address, level: Level, block: Block, repetition: Expr) -> Iterator[Candidate]:
        """With no help from the history."""
        place, key = address._replace(module=level.module), level.key
        edits = [(f"{summary} again", edit) for summary, edit in switches(self._tracer, place, repetition)]
        if isinstance(key, int) and not (isinstance(repetition, Call) and repetition.name == "?"):
            term, count = self._tracer.scope(level.module).term(repetition, {}), max(key, self._last_index(address)) + 1
            raised = corrections(self._tracer, place, term, self._tracer.evaluator.value(term), count)
            edits += [("raise its count again", edit) for edit in raised]
        elif isinstance(key, str):
            added = [("add its key to the set again", edit) for edit in self._key_added(level, block, key)]
            edits = [*edits, *added] if self._is_empty(level, repetition) else [*added, *edits]
        yield from (Candidate(summary, edit, masking=True, from_state=True) for summary, edit in edits)

    def _is_empty(self, level: Level, repetition: Expr) -> bool:
        return self._tracer.evaluator.value(self._tracer.scope(level.module).term(repetition, {})) in ([], {})

    def _key_added(self, level: Level, block: Block, key: str) -> Iterator[Operations]:
        """To a list of names. A map's entry also had a value, which only the history holds."""
        arguments = written_arguments(self._review.configuration, calls_of(level.module), block, ["for_each"])
        nodes = (node for argument in arguments if argument.expr for node in argument.expr.walk())
        if any(isinstance(node, For) and node.key and traversal(node.key) != (node.value_name,) for node in nodes):
            return  # The keys are made from the items, or from their indexes, and are not the items.
        for argument in arguments:
            source = argument.expr
            if isinstance(source, Call) and source.name == "toset" and source.arguments:
                source = source.arguments[0]
            if not isinstance(source, Tuple):
                continue
            names = [constant(item) for item in source.items]
            if key not in names and not any(isinstance(item, Object | Tuple) for item in source.items):
                yield (AddItem(source, literal(key)),)

    def _with_companions(self, candidate: Candidate, level: Level, instead_of: list[Change]) -> Candidate:
        """What went with the object comes back with it, and what an edited item would make is not made."""
        back = self._sharing("delete", level.module, level.identity, level.key)
        summary = candidate.summary
        if unnamed := back - self._kept:
            summary += f"; that may also keep {listed(tuple(sorted(unnamed)))}"
        for new in (levels_of(change.parsed) for change in instead_of):
            key = next(
                (other.key for other in new if (other.module, other.identity) == (level.module, level.identity)), None
            )
            if key is not None and (unmade := self._sharing("create", level.module, level.identity, key)):
                summary += f"; the plan then no longer creates {listed(tuple(sorted(unmade)))}"
                back |= unmade
        return replace(candidate, summary=summary, takes_back=back)

    def _sharing(self, action: str, module: ModulePath, identity: tuple[str, ...], key: Key) -> frozenset[str]:
        """The objects in that block; or with a key, in any instance of that key in the module."""
        return self._by_level.get((action, module, identity if key is None else key), frozenset())

    def _last_index(self, address: Address) -> int:
        keys = (change.parsed.key for change in self._by_block[address.block] if state_address(change) in self._kept)
        return max((key for key in keys if isinstance(key, int)), default=0)

    def _restored(self, address: Address) -> Iterator[Candidate]:
        """The outermost block that is gone."""
        if gone := next((level for level in levels_of(address) if not self._block(level)), None):
            for candidate in self._restorer.block(gone.module, gone.identity):
                yield self._with_companions(candidate, replace(gone, key=None), [])

    def _block(self, level: Level) -> Block | None:
        return self._review.configuration.block(calls_of(level.module), *level.identity)

    def _forgotten(self, change: Change, *, in_history: bool) -> Iterator[Candidate]:
        """A `removed` block may name the whole resource only if that is gone, and all of it is to be kept."""
        address = change.parsed
        whole = not self._review.configuration.declaration(address) and all(
            state_address(other) in self._kept for other in self._by_block[address.block]
        )
        blocks = self._mover.forgetting(address, whole=whole)
        summary = "add a removed block: the object stays as it is, and Terraform no longer manages it"
        if in_history:
            summary += "; to go on managing it, take its block from git's history instead and run init"
        if blocks:
            yield Candidate(summary, blocks, masking=True, from_state=not whole, forgets=True)

    @cached_property
    def _by_block(self) -> dict[Address, list[Change]]:
        found = defaultdict(list)
        for change in self._review.plan.current.values():
            found[change.parsed.block].append(change)
        return found

    @cached_property
    def _by_level(self) -> dict[tuple[str, ModulePath, object], frozenset[str]]:
        found: dict[tuple[str, ModulePath, object], set[str]] = defaultdict(set)
        for change in self._review.plan.current.values():
            if change.actions in (("delete",), ("create",)):
                for level in levels_of(change.parsed):
                    found[change.actions[0], level.module, level.identity].add(change.address)
                    found[change.actions[0], level.module, level.key].add(change.address)
        return {place: frozenset(addresses) for place, addresses in found.items()}

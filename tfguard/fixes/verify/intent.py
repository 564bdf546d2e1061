"""What a set of candidates says that it does, and the reasons to refuse a candidate that no plan would show."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from tfguard.fixes.edit.operations import (
    AddArgument,
    AddBlock,
    IgnoreInSettings,
    IgnorePath,
    Operation,
    Operations,
    SetLifecycle,
    Surround,
    place_of,
)
from tfguard.fixes.remedies.candidate import Candidate, Choice
from tfguard.fixes.remedies.keeping import forcing_path
from tfguard.fixes.verify.both_ways import Intent, names_of, output_value, overlap, state_address
from tfguard.fixes.verify.readers import REPETITION, Argument, Reader, References, Steps
from tfguard.fixes.verify.unknown_names import UnknownNames
from tfguard.hcl.native import parse_expression
from tfguard.hcl.syntax import traversal
from tfguard.judge.assessment import UNASKED, Assessment
from tfguard.judge.causes.comparison import same_value
from tfguard.judge.ignored_paths import ignored_paths
from tfguard.plan.address import Address, parse_address
from tfguard.plan.model import Change, decode
from tfguard.plan.values import AttributePath, Value, at, equal, is_inside, is_known, leaves
from tfguard.policy import Verdict
from tfguard.review import Review
from tfguard.terraform.flags import parse_flags

_PARTIAL = ("target", "exclude", "target-file", "exclude-file")


class Intents:
    """Knows, for the user's own plan, what each candidate reaches and what a patch may take back."""

    def __init__(self, review: Review, kept: Iterable[Assessment], *, verifying: bool) -> None:
        self._review = review
        self._kept = {state_address(item.change): item for item in kept}
        self._verifying = verifying
        self._readers: dict[int, tuple[Operations, set[Reader]]] = {}
        """By the identity of an edit, which many objects may share."""
        self._unseen: dict[Reader, list[str]] = {}
        self._changing: dict[Reader, bool] = {}
        self._in_step: dict[str, list[Reader]] = {}
        self._paired: dict[Address, str | None] = {}
        self._in_order: dict[Address, set[Reader]] = {}

    def of(self, choices: Iterable[Choice]) -> Intent:
        choices = list(choices)
        claimed = defaultdict(set, {address: set(paths) for address, paths in self._claimed.items()})
        edited: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        ordered: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        reindexed, created_first, followers = set[str](), set[str](), set(self._followers)
        shuffled = set[str]()
        for choice in choices:
            candidate = choice.current
            if any(isinstance(operation, SetLifecycle) for operation in candidate.operations):
                created_first.add(choice.address)
                continue
            claimed[choice.address].update(filter(None, (choice.forcing, *candidate.paths)))
            if candidate.reorders and choice.address not in self._kept:
                for reader in self.readers_of_positions(choice):
                    ordered[reader.block].add(reader.names)
            regaining = self._regaining(candidate)
            for reader in self.readers(choice):
                if reader.block in regaining:
                    followers.add(reader.block)
                else:
                    edited[reader.block].add(reader.names)
        for choice in {choice.current.operations: choice for choice in choices if choice.current.reorders}.values():
            blocks = self._counted_over(self.readers(choice))
            reindexed |= blocks
            shuffled |= set() if choice.current.takes_back else blocks
        return Intent(
            kept={choice.address for choice in choices},
            claimed=claimed,
            edited=edited,
            # An instance that trades its index must find a partner with its very values, priorities and roles too.
            followers=followers - shuffled,
            ordered=ordered,
            reindexed=reindexed,
            successors={address: successor.address for address, successor in self._successors.items()},
            created_first=created_first,
            taken_back=set[str]().union(*{choice.current.takes_back for choice in choices}),
            is_respelling=self._is_respelling,
            may_take_name=UnknownNames(self._review.tracer).may_take,
        )

    def objection(self, choice: Choice, candidate: Candidate) -> str | None:
        """Why the candidate might take back a change that a plan of the patch would not show."""
        readers = self._readers_of(choice, candidate)
        reindexed = self._counted_over(readers) if candidate.reorders else set()
        own = self._successors.get(choice.address) or self._changes[choice.address]
        if candidate.reorders and (block := self._out_of_step(own, readers)):
            return f"{block} pairs the instances with another list, which has changed too"
        if candidate.reorders and choice.address not in self._kept and (block := self._paired_by_index(own)):
            return f"{block} takes something from the instances' indexes, and the old order would undo that"
        meant = [names_of(path) for path in (choice.path, *(candidate.paths if choice.address in self._kept else ()))]
        for reader in sorted(readers - self._shown_to_regain(candidate, readers)):
            in_own_argument = reader.block == str(own.parsed.block) and any(overlap(reader.names, it) for it in meant)
            # A function around an argument, or ignore_changes, treats its other instances as it treats this one.
            wraps = all(
                isinstance(operation, Surround | IgnorePath | IgnoreInSettings) for operation in candidate.operations
            )
            shifts_back = reader.block in reindexed and reader.block in self._unwanted_blocks
            if shifts_back or (in_own_argument and wraps) or reader.names[:1] == ("lifecycle",):
                continue
            unseen = (
                address for address in self._unseen_by(reader) if not (in_own_argument and address == own.address)
            )
            if address := next(unseen, None) or self._follows_and_reads(reader, own):
                return f"{address} reads the same text, and no plan shows what the edit would do there"
            if not (in_own_argument or reader.block in reindexed) and self._changes_in_every_instance(reader):
                return f"the patch would also undo or alter the change to {reader.block}"
        return None

    def _follows_and_reads(self, reader: Reader, own: Change) -> str | None:
        """An object that is replaced along with another. Once that is kept, it must still get the new text itself."""
        following = self._following.get(reader.block, ())
        return next((it.address for it, names in following if it is not own and overlap(names, reader.names)), None)

    def readers_of_positions(self, choice: Choice) -> set[Reader]:
        """Those for which it matters at which indexes the object and its siblings stand."""
        address = self._changes[choice.address].parsed
        if address.block not in self._in_order:
            references = self._references
            kinds = (references.readers_in_order, references.readers_by_index, references.readers_of_pairs)
            self._in_order[address.block] = {reader for readers in kinds for reader in readers(address)}
        return self._in_order[address.block]

    def _paired_by_index(self, change: Change) -> str | None:
        if (block := change.parsed.block) not in self._paired:
            readers = sorted(self._references.readers_of_pairs(change.parsed))
            self._paired[block] = next((it.block for it in readers if it.block in self._instances), None)
        return self._paired[block]

    def _out_of_step(self, change: Change, reordered: Set[Reader]) -> str | None:
        """A block that would match the old order of one list with the new order of another."""
        block = str(change.parsed.block)
        if block not in self._in_step:
            readers = sorted(self._references.readers_in_step(change.parsed))
            self._in_step[block] = list(filter(self._has_known_change, readers))
        return next((reader.block for reader in self._in_step[block] if reader not in reordered), None)

    def _has_known_change(self, reader: Reader) -> bool:
        stored = (change for change in self._instances.get(reader.block, ()) if change.before and change.after)
        return any(
            is_known(value) and not equal(value, at(change.before, path))
            for change in stored
            for path, value in self._unclaimed(change, reader)
        )

    def _shown_to_regain(self, candidate: Candidate, readers: Set[Reader]) -> set[Reader]:
        """A whole plan shows what becomes of these."""
        if not self._verifying or self._is_partial:
            return set()
        regaining = self._regaining(candidate)
        return {reader for reader in readers if reader.planned and reader.block in regaining}

    def _regaining(self, candidate: Candidate) -> set[str]:
        """The blocks that get an instance back, and the outputs that list those. Any other reader keeps its change."""
        if not candidate.takes_back:
            return set()
        blocks = {str(parse_address(address).block) for address in candidate.takes_back}
        return blocks | {block for block in self._followers if block.startswith("output.")}

    def readers(self, choice: Choice) -> set[Reader]:
        return self._readers_of(choice, choice.current)

    def _readers_of(self, choice: Choice, candidate: Candidate) -> set[Reader]:
        if candidate.keeps_values or not candidate.operations:
            return set()
        operations = candidate.operations
        if id(operations) not in self._readers:
            edited = [place for operation in operations for place in self._edited_by(operation)]
            readers = self._references.readers(edited, same_length=candidate.reorders and not candidate.takes_back)
            settings = (item for item in operations if isinstance(item, IgnoreInSettings))
            readers |= {Reader(item.address, _names_in(item.entry)) for item in settings}
            self._readers[id(operations)] = operations, readers
        return self._readers[id(operations)][1] | self._readers_of_order(choice, candidate)

    def _edited_by(self, operation: Operation) -> Iterable[tuple[Argument, Steps]]:
        match operation:
            case AddArgument(block, name):
                return self._references.inside(block, (name,))
            case IgnorePath(block, entry):
                return self._references.inside(block, _names_in(entry))
            case AddBlock(file, _, text) if ".tfvars" in file.path.name:
                return [(Argument((), None, (text.split()[0],)), ())]
            case AddBlock() | SetLifecycle():
                return ()
        span = place_of(operation)
        return self._references.at(span) if span else ()

    def _readers_of_order(self, choice: Choice, candidate: Candidate) -> set[Reader]:
        """An order that means nothing to the object may mean something to whatever reads it from there."""
        change, cause = self._changes.get(choice.address), choice.cause
        if change is None or choice.address in self._kept:
            return set()
        if candidate.reorders:
            return self._references.readers_by_index(change.parsed)
        if cause and cause.verdict is Verdict.SPURIOUS and isinstance(cause.planned, list):
            return self._references.readers_of_attribute(change.parsed, str(cause.path[0]))
        return set()

    def _counted_over(self, readers: Set[Reader]) -> set[str]:
        """The blocks that read a list and have several counted instances, of their own or of their module."""
        return {reader.block for reader in readers if self._is_counted(reader.block)}

    def _is_counted(self, block: str) -> bool:
        instances = self._instances.get(block, ())
        return any(isinstance(key, int) and key > 0 for change in instances for key in change.parsed.keys)

    def _unseen_by(self, reader: Reader) -> list[str]:
        """The instances for which a plan of the patch cannot show that the argument is as it was."""
        if reader not in self._unseen:
            self._unseen[reader] = list(self._find_unseen(reader))[:2]
        return self._unseen[reader]

    def _find_unseen(self, reader: Reader) -> Iterator[str]:
        plan = self._review.plan
        if not reader.planned:
            yield reader.block
        elif reader.block.startswith("output."):
            name = reader.block.removeprefix("output.")
            output, planned = (plan.document.output_changes or {}).get(name), output_value(plan, name)
            if self._is_partial or (output and self._is_hidden(decode(output.before), planned)):
                yield reader.block
        elif (self._is_partial and not self._is_wholly_planned(reader.block)) or (
            reader.names != REPETITION and self._is_dormant(reader)
        ):
            yield reader.block
        elif reader.names != REPETITION:
            yield from (it.address for it in self._instances.get(reader.block, ()) if self._hides(it, reader))

    def _is_dormant(self, reader: Reader) -> bool:
        """It uses the value only when it is next created. A module's unused blocks are mere options."""
        instances = self._instances.get(reader.block)
        if not instances:
            return not reader.block.startswith("module.")
        ignored = ignored_paths(self._review.configuration.declaration(instances[0].parsed))
        return any(is_inside(reader.names, names_of(path)) for path in ignored)

    def _hides(self, change: Change, reader: Reader) -> bool:
        if change.after is None:
            return False
        if reader.names[-1].endswith("_wo"):
            return True  # A write-only argument is null in every plan.
        if self._verifying and change.replaces and state_address(change) in self._kept:
            return False  # Once it is kept, a plan shows what the edit does to it.
        if self._verifying and self._is_unset(change, reader.names[0]):
            return False  # Only the provider makes it unknown, and a plan of the patch shows any value that it gets.
        return any(self._is_hidden(at(change.before, path), value) for path, value in self._unclaimed(change, reader))

    def _is_unset(self, change: Change, name: str) -> bool:
        tracer = self._review.tracer
        term = tracer.argument(change.parsed, (name,), change.after)
        return tracer.is_omitted(term) or tracer.evaluator.value(term) == []

    def _changes_in_every_instance(self, reader: Reader) -> bool:
        """Then the edit is sure to touch a change of the user's, and no plan need be spent on it."""
        if reader not in self._changing:
            instances = [change for change in self._instances.get(reader.block, ()) if change.after is not None]
            self._changing[reader] = bool(instances) and all(self._has_own_change(it, reader) for it in instances)
        return self._changing[reader]

    def _has_own_change(self, change: Change, reader: Reader) -> bool:
        return any(
            value and not equal(value, at(change.before, path)) and not self._is_respelling(change, path)
            for path, value in self._unclaimed(change, reader)
        )

    def _unclaimed(self, change: Change, reader: Reader) -> Iterator[tuple[AttributePath, Value]]:
        """The planned values of the argument, but for those that a patch may take back."""
        claimed = [names_of(path) for path in self._claimed.get(state_address(change), ())]
        for path, value in leaves(at(change.after, reader.names[:1]), reader.names[:1]):
            names = names_of(path)
            if overlap(names, reader.names) and not any(overlap(names, claim) for claim in claimed):
                yield path, value

    def _is_hidden(self, stored: Value, planned: Value) -> bool:
        """With no plan of the patch, what becomes of any pending change is unseen."""
        return not is_known(planned) or not (self._verifying or equal(stored, planned))

    def _is_wholly_planned(self, block: str) -> bool:
        flags = parse_flags(self._review.stack.flags)
        keyed = any("[" in value for name in _PARTIAL for value in flags.values(name))
        instances = self._instances.get(block)
        return bool(instances) and not (keyed and any(change.parsed.keys for change in instances or ()))

    def _is_respelling(self, change: Change, path: AttributePath) -> bool:
        if change.before is None or not path:
            return False
        parts = (path[:length] for length in range(len(path), 0, -1))
        return any(same_value(change, change.before, change.after, part, self._review.policies) for part in parts)

    @cached_property
    def _unwanted(self) -> list[Assessment]:
        """The removals that a patch may end: those to keep, those nobody asked for, and their followers."""
        roots = {item.change.address for item in self._kept.values()}
        roots |= {it.finding.address for it in self._review.judged if it.finding.blocked and _may_end(it.assessment)}
        blocked = {it.finding.root for it in self._review.judged if it.finding.blocked}
        roots |= {
            it.change.address
            for it in self._review.assessments
            if it.verdict in UNASKED and it.change.address in blocked
        }
        others = (item for item in self._review.assessments if item.change.address in roots or item.root in roots)
        return [*self._kept.values(), *others]

    @cached_property
    def _successors(self) -> dict[str, Change]:
        return {state_address(item.change): item.successor for item in self._unwanted if item.successor}

    @cached_property
    def _unwanted_blocks(self) -> set[str]:
        return {str(item.change.parsed.block) for item in self._unwanted}

    @cached_property
    def _claimed(self) -> dict[str, set[AttributePath]]:
        found = defaultdict(set)
        kept = {item.change.address for item in self._kept.values()}
        for item in self._unwanted:
            address = state_address(item.change)
            for cause in item.causes:
                ends = address in self._kept or cause.verdict in UNASKED or (cause.inherited and cause.root in kept)
                if cause.path and item.action == "replace" and ends:
                    found[address].add(forcing_path(item.change, cause.path))
        return found

    @cached_property
    def _following(self) -> dict[str, list[tuple[Change, tuple[str, ...]]]]:
        """By block, the arguments that another object's replacement reaches, of objects that nobody named."""
        found: dict[str, list[tuple[Change, tuple[str, ...]]]] = defaultdict(list)
        for item in self._unwanted:
            paths = (cause.path for cause in item.causes if cause.inherited and cause.path)
            if item.action == "replace" and state_address(item.change) not in self._kept:
                found[str(item.change.parsed.block)] += [(item.change, names_of(path)) for path in paths]
        return found

    @cached_property
    def _followers(self) -> set[str]:
        sides = (side for item in self._unwanted for side in (item.change, item.successor) if side)
        guessed = (it for it in self._review.plan.changes if it.actions == ("create",) and it.type in self._kept_types)
        return self._references.followers({change.parsed.block for change in (*sides, *guessed)})

    @cached_property
    def _kept_types(self) -> set[str]:
        return {item.change.type for item in self._kept.values() if item.action == "destroy"}

    @cached_property
    def _is_partial(self) -> bool:
        return bool(parse_flags(self._review.stack.flags).only(_PARTIAL))

    @cached_property
    def _references(self) -> References:
        return References(self._review.configuration)

    @cached_property
    def _changes(self) -> dict[str, Change]:
        return {state_address(it): it for it in self._review.plan.current.values() if it.actions != ("create",)}

    @cached_property
    def _instances(self) -> dict[str, list[Change]]:
        found = defaultdict(list)
        for change in self._review.plan.current.values():
            found[str(change.parsed.block)].append(change)
        return found


def _may_end(assessment: Assessment) -> bool:
    return assessment.verdict not in (Verdict.GENUINE, Verdict.REQUESTED)


def _names_in(entry: str) -> tuple[str, ...]:
    """Of an `ignore_changes` entry."""
    return tuple(step for step in traversal(parse_expression(entry)) if isinstance(step, str))

"""`moved` blocks: as few as say it, in the module where the move happened."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from tfguard.fixes.edit.literals import literal
from tfguard.fixes.edit.operations import AddBlock, Operations, Splice, editable
from tfguard.fixes.remedies.candidate import Candidate
from tfguard.hcl.modules import calls_of, is_override
from tfguard.hcl.syntax import File, Span
from tfguard.plan.address import Address, Call, ModulePath, parse_address
from tfguard.plan.model import Change
from tfguard.plan.values import at
from tfguard.review import Review
from tfguard.workdir.repository import unit_folder

_NEVER_MOVE_TO_ANOTHER_TYPE = ("kubernetes_",)
"""A plan would only be spent on learning that."""


class Mover:
    """Writes the blocks that give an object another address. `moves` are the pairs that the judge has proven."""

    def __init__(self, review: Review, moves: dict[Address, Address]) -> None:
        self._review = review
        self._plan = review.plan
        self._configuration = review.configuration
        self._unit = unit_folder(review.directory).resolve()
        self._moves = moves
        self._whole: dict[tuple[str, str], bool] = {}
        self._imports: dict[Address, Operations] = {}
        self._new_files: dict[tuple[str, ...], File] = {}

    def candidates(self, change: Change, new: Address, *, guessed: bool = False) -> Iterator[Candidate]:
        """Nothing for a move between addresses that both stay declared: Terraform refuses that."""
        moves = self._moved_blocks(change, new, guessed)
        if change.type == new.type:
            yield from moves
            return
        # Whether the provider can change an object's type does not depend on how the move is written.
        if not change.type.startswith(_NEVER_MOVE_TO_ANOTHER_TYPE):
            yield from islice(moves, 1)
        yield from self._imported_anew(change, new, guessed)

    def _moved_blocks(self, change: Change, new: Address, guessed: bool) -> Iterator[Candidate]:
        old = change.parsed
        for source, target in self._spellings(old, new):
            if not self._moves_whole(source, target):
                continue
            # Keys come from one caller's data. A rename inside a module belongs there, for all its callers.
            rekeyed = "[" in source + target and old.keys != new.keys
            # A block that is still declared may keep its objects in another stack, which such a move would break.
            switched = old.block != new.block and self._configuration.declaration(old) is not None
            is_ours = switched or (rekeyed and any(isinstance(key, str) for key in new.keys))
            depths = range(0 if rekeyed or switched else _shared_depth(old, new, source, target), -1, -1)
            previous = change.previous_address
            if previous and parse_address(previous) == old.resource and source == str(old):
                source = previous  # Terraform implies a move to [0] only if no block names the resource.
            # Another state may have been moved to the address that this one never reached.
            if mistyped := self._mistyped.get(source):
                summary = f"correct the moved block, so that it leads to {target}"
                yield Candidate(summary, (Splice(mistyped, target),), guessed, True, from_state=True, guessed=guessed)
            edit = next(filter(None, (self._block_in(old.module[:n], new, source, target) for n in depths)), None)
            if self._unit_file and (edit is None or (is_ours and not self._is_own(edit))):
                edit = self._in_root(_moved(source, target))
            if edit:
                summary = f"add a moved block from {source} to {target}"
                yield Candidate(summary, (edit,), guessed, keeps_values=True, from_state=is_ours, guessed=guessed)

    def _is_own(self, edit: AddBlock) -> bool:
        return edit.file.home is not None and edit.file.home.parent == self._unit

    def _block_in(self, module: ModulePath, new: Address, source: str, target: str) -> AddBlock | None:
        prefix = "".join(f"{call}." for call in module)
        return self.block(module, new, source.removeprefix(prefix), target.removeprefix(prefix))

    @cached_property
    def _mistyped(self) -> dict[str, Span]:
        """The `to` of each moved block of the root module that this plan carries out, and so was never applied."""
        root = self._configuration.module(())
        moved = [block for block in root.blocks if block.type == "moved"] if root else []
        spans = filter(None, (editable(block.expr("to")) for block in moved))
        return {span.text: span for span in spans if self._leads_nowhere(span)}

    def _leads_nowhere(self, to: Span) -> bool:
        arriving = [self._plan.current[text] for text in self._under.get(to.text, ())]
        return bool(arriving) and not to.file.is_json and all(change.previous_address for change in arriving)

    def _imported_anew(self, change: Change, new: Address, guessed: bool) -> Iterator[Candidate]:
        """For a provider that cannot move an object to another type. A `removed` block takes all instances at once."""
        block = change.parsed.block
        if block not in self._imports:
            self._imports[block] = self._imported([self._retyped(item) for item in self._instances[block]], whole=True)
        edits = [(block, self._imports[block])] if self._retyped(change)[1] == new else []
        if len(self._instances[block]) > 1 or not edits:
            edits.append((change.parsed, self._imported([(change, new)], whole=len(self._instances[block]) == 1)))
        for name, operations in edits:
            summary = f"forget {name} with a removed block, and import it as {new.type}"
            if operations:
                yield Candidate(summary, operations, guessed, True, from_state=True, guessed=guessed, forgets=True)

    def _retyped(self, change: Change) -> tuple[Change, Address | None]:
        new = self._successors.get(change)
        return change, new if new and new.type != change.type else None

    def _imported(self, pairs: list[tuple[Change, Address | None]], *, whole: bool) -> Operations:
        """Empty unless each object has a new address, and an ID that may be written."""
        blocks = []
        for change, new in pairs:
            identifier = at(change.before, ("id",))
            # The ID of a random string is its very result.
            is_secret = change.type.startswith("random_") or self._review.secrets.hides(change, ("id",))
            if new is None or not isinstance(identifier, str) or is_secret:
                return ()
            blocks.append(self._in_root(f"import {{\n  to = {new}\n  id = {literal(identifier)}\n}}"))
        forget = self.forgetting(pairs[0][0].parsed, whole=whole)
        return (*forget, *filter(None, blocks)) if forget else ()

    def forgetting(self, address: Address, *, whole: bool) -> Operations:
        """A `removed` block names a whole resource that is no longer declared, so one instance is moved out first."""
        if whole:
            texts = [_removed(address.block)]
        else:
            name = "_".join(("kept", *re.findall(r"\w+", str(address).replace(f"{address.type}.", ""))))
            alone = Address((), "managed", address.type, name)
            texts = [_moved(str(address), str(alone)), _removed(alone)]
        return tuple(filter(None, map(self._in_root, texts)))

    def _in_root(self, text: str) -> AddBlock | None:
        """At the end of the root module's main file; or of a Terragrunt unit's own."""
        if self._unit_file:
            return AddBlock.at_end(self._unit_file, text)
        root = self._configuration.module(())
        own = [file for file in root.files if file.home] if root else []
        plain = [file for file in own if not file.is_json and not is_override(file)]
        file = min(plain, key=lambda file: file.path.name != "main.tf", default=None)
        file = file or (self._own_file((), own[0]) if own else None)
        return AddBlock.at_end(file, text) if file else None

    @cached_property
    def _unit_file(self) -> File | None:
        """For a unit whose root module lies elsewhere. Terragrunt copies it over that, so its name must be free."""
        root, directory = self._configuration.module(()), self._review.directory
        if self._unit == directory or not root:
            return None
        copied = {file.path.name for file in root.files if not file.home or file.home.parent != self._unit}
        if not copied:
            return None
        name = "unit_moved.tf" if "moved.tf" in copied else "moved.tf"
        home = self._unit / name
        return File(directory / name, home.read_bytes() if home.exists() else b"", home)

    def _own_file(self, calls: tuple[str, ...], beside: File) -> File:
        if calls not in self._new_files:
            assert beside.home
            path, home = (file.with_name("moved.tf") for file in (beside.path, beside.home))
            self._new_files[calls] = File(path, home.read_bytes() if home.exists() else b"", home)
        return self._new_files[calls]

    def block(self, module: ModulePath, near: Address, source: str, target: str) -> AddBlock | None:
        """Below whatever declares `near` in that module; in a file of its own if that is in the JSON form."""
        calls = calls_of(module)
        if len(near.module) > len(module):
            declaration = self._configuration.block(calls, "module", near.module[len(module)].name)
        else:
            declaration = self._configuration.declaration(near)
        span, text = editable(declaration), _moved(source, target)
        if not span:
            return None
        if not span.file.is_json and not is_override(span.file):
            return AddBlock.below(span, f"\n\n{text}")
        file = self._own_file(calls, span.file)
        return AddBlock(file, len(file.data), f"\n{text}\n")

    def _spellings(self, old: Address, new: Address) -> Iterator[tuple[str, str]]:
        """A whole module, a whole resource, then the one instance."""
        if old[1:] == new[1:]:
            was, now = old.module, new.module
            while was and now and was[-1] == now[-1]:
                was, now = was[:-1], now[:-1]
            if was and now and was != now[: len(was)] and now != was[: len(now)]:
                if was[-1].key == now[-1].key is not None:
                    yield _text((*was[:-1], Call(was[-1].name))), _text((*now[:-1], Call(now[-1].name)))
                yield _text(was), _text(now)
        if old.key == new.key is not None:
            yield str(old.resource), str(new.resource)
        yield str(old), str(new)

    def _moves_whole(self, source: str, target: str) -> bool:
        """Nothing under the source stays declared or goes elsewhere, and nothing under the target exists yet."""
        if (source, target) not in self._whole:
            leaving, arriving = self._only_under(source, target), self._only_under(target, source)
            self._whole[source, target] = (
                all(self._plan.current[text].actions == ("delete",) for text in leaving)
                and all(_is_new(self._plan.current[text]) for text in arriving)
                and all(self._targets.get(text, goal := target + text.removeprefix(source)) == goal for text in leaving)
            )
        return self._whole[source, target]

    def _only_under(self, name: str, other: str) -> list[str]:
        """Opposite one of its own instances, a name with no key means only the instance that has none."""
        found = self._under.get(name, [])
        return [text for text in found if not text.startswith(f"{name}[")] if other.startswith(f"{name}[") else found

    @cached_property
    def _successors(self) -> dict[Change, Address]:
        return {item.change: item.successor.parsed for item in self._review.judge.assessments() if item.successor}

    @cached_property
    def _instances(self) -> dict[Address, list[Change]]:
        found = defaultdict(list)
        for change in self._plan.current.values():
            found[change.parsed.block].append(change)
        return found

    @cached_property
    def _targets(self) -> dict[str, str]:
        return {str(old): str(new) for old, new in self._moves.items()}

    @cached_property
    def _under(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for text, change in self._plan.current.items():
            address = change.parsed
            if address.mode == "managed":
                names = {text, str(address.resource)}
                for depth, call in enumerate(address.module):
                    names |= {_text(address.module[: depth + 1]), _text((*address.module[:depth], Call(call.name)))}
                for name in names:
                    found.setdefault(name, []).append(text)
        return found


def _moved(source: str, target: str) -> str:
    return f"moved {{\n  from = {source}\n  to   = {target}\n}}"


def _removed(resource: Address) -> str:
    return f"removed {{\n  from = {resource}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}"


def _is_new(change: Change) -> bool:
    return change.actions == ("create",) or change.importing


def _text(module: ModulePath) -> str:
    return ".".join(map(str, module))


def _shared_depth(old: Address, new: Address, source: str, target: str) -> int:
    depths = range(min(len(old.module), len(new.module)), 0, -1)
    inside = (n for n in depths if all(text.startswith(f"{_text(old.module[:n])}.") for text in (source, target)))
    return next(inside, 0)

"""`moved` blocks: as few as say it, in the module where the move happened."""

from collections.abc import Iterator
from functools import cached_property

from tfguard.fixes.edit.operations import AddBlock, Operations, editable
from tfguard.hcl.modules import Configuration, calls_of, is_override
from tfguard.hcl.syntax import File
from tfguard.plan.address import Address, Call, ModulePath
from tfguard.plan.model import Plan


class Mover:
    def __init__(self, plan: Plan, configuration: Configuration, moves: dict[Address, Address]) -> None:
        self._plan = plan
        self._configuration = configuration
        self._moves = moves
        self._whole: dict[tuple[str, str], bool] = {}
        self._new_files: dict[tuple[str, ...], File] = {}

    def options(self, old: Address, new: Address) -> Iterator[Operations]:
        """Nothing for a move between addresses that both stay declared: Terraform refuses that."""
        for source, target in self._candidates(old, new):
            if self._moves_whole(source, target):
                # A rename inside a module belongs there, for all its callers. Keys come from one caller's data.
                shared = (
                    0 if "[" in source + target and old.keys != new.keys else _shared_depth(old, new, source, target)
                )
                for depth in range(shared, -1, -1):
                    prefix = "".join(f"{call}." for call in old.module[:depth])
                    if block := self.block(
                        old.module[:depth], new, source.removeprefix(prefix), target.removeprefix(prefix)
                    ):
                        yield (block,)
                        break

    def block(self, module: ModulePath, near: Address, source: str, target: str) -> AddBlock | None:
        """Below whatever declares `near` in that module; in a file of its own if that is in the JSON form."""
        calls = calls_of(module)
        if len(near.module) > len(module):
            declaration = self._configuration.block(calls, "module", near.module[len(module)].name)
        else:
            declaration = self._configuration.declaration(near)
        span, text = editable(declaration), f"\n\nmoved {{\n  from = {source}\n  to   = {target}\n}}"
        if not span or not span.file.home:
            return None
        if not span.file.is_json and not is_override(span.file):
            return AddBlock.below(span, text)
        if calls not in self._new_files:
            path, home = (file.with_name("moved.tf") for file in (span.file.path, span.file.home))
            self._new_files[calls] = File(path, home.read_bytes() if home.exists() else b"", home)
        file = self._new_files[calls]
        return AddBlock(file, len(file.data), text.removeprefix("\n") + "\n")

    def _candidates(self, old: Address, new: Address) -> Iterator[tuple[str, str]]:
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
            leaving = self._under.get(source, [])
            self._whole[source, target] = (
                all(self._plan.current[text].actions == ("delete",) for text in leaving)
                and all(self._plan.current[text].actions == ("create",) for text in self._under.get(target, []))
                and all(self._targets.get(text, goal := target + text.removeprefix(source)) == goal for text in leaving)
            )
        return self._whole[source, target]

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


def _text(module: ModulePath) -> str:
    return ".".join(map(str, module))


def _shared_depth(old: Address, new: Address, source: str, target: str) -> int:
    depths = range(min(len(old.module), len(new.module)), 0, -1)
    inside = (n for n in depths if all(text.startswith(f"{_text(old.module[:n])}.") for text in (source, target)))
    return next(inside, 0)

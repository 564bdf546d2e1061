"""The module tree: which files Terraform loads, and the blocks in them. A module is parsed when a trace reaches it."""

import os
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path

import msgspec

from tfguard.hcl.plan_summary import Identity, agrees, summarise
from tfguard.hcl.reader import Reader
from tfguard.hcl.syntax import Attribute, Block, Body, File, constant
from tfguard.plan.address import Address, ModulePath
from tfguard.plan.model import Plan, decode
from tfguard.plan.values import Value
from tfguard.workdir.homes import Homes

_SUFFIXES = {".tf": ".tofu", ".tf.json": ".tofu.json"}


class Module:
    """One folder of configuration, shared by every call of it."""

    def __init__(self, folder: Path, files: list[File], reader: Reader | None = None) -> None:
        self._reader = reader or Reader()
        self.folder = folder
        self.files = sorted(files, key=lambda file: (is_override(file), file.path.name))

    @cached_property
    def bodies(self) -> dict[File, Body]:
        """Without the files that cannot be read; and empty if an override is among those, as it may change anything."""
        parsed = {file: self._reader.parse(file) for file in self.files}
        if any(body is None and is_override(file) for file, body in parsed.items()):
            return {}
        return {file: body for file, body in parsed.items() if body}

    @property
    def is_whole(self) -> bool:
        """Whether it has files, and every one could be read."""
        return bool(self.files) and len(self.bodies) == len(self.files)

    @cached_property
    def blocks(self) -> list[Block]:
        return [block for body in self.bodies.values() for block in body.blocks]

    @cached_property
    def named(self) -> dict[Identity, Block]:
        """With overrides merged in. Each attribute keeps the span of the file that has the last word on it."""
        found: dict[Identity, Block] = {}
        for block in self.blocks:
            if block.labels:
                key = (block.type, *block.labels)
                found[key] = _merge(found[key], block) if key in found else block
        return found

    @cached_property
    def locals(self) -> dict[str, Attribute]:
        blocks = (block for block in self.blocks if block.type == "locals")
        return {name: attribute for block in blocks for name, attribute in block.body.attributes.items()}


class Configuration:
    """The sources behind one plan: from its saved file if there is one, else from the folder, else its own summary."""

    def __init__(
        self,
        plan: Plan | None,
        directory: Path,
        data_dir: Path,
        program: str,
        var_files: tuple[Path, ...] = (),
        without: str = "",
        workspace: str | None = None,
        reader: Reader | None = None,
    ) -> None:
        self.workspace = workspace
        self.reader = reader or Reader()
        self.planned_at = plan.document.timestamp if plan else None
        """Empty if the plan does not say; None if these are the sources of no plan."""
        self._without = without
        self.directory = directory
        self.data_dir = data_dir
        self._plan = plan
        self._snapshot = plan.snapshot if plan else None
        self._tofu = program == "tofu"
        self._var_files = var_files
        self._homes = Homes(directory, data_dir)
        self._folders: dict[Path, Module] = {}
        self._calls: dict[tuple[str, ...], Module | None] = {}
        self._summaries: dict[tuple[str, ...], dict[Identity, Block]] = {}
        self._blocks: dict[tuple[tuple[str, ...], Identity], Block | None] = {}

    def module(self, calls: tuple[str, ...]) -> Module | None:
        if calls not in self._calls:
            folder = self._folder(calls)
            if folder and folder not in self._folders:
                self._folders[folder] = Module(folder, self._files(".".join(calls), folder), self.reader)
            self._calls[calls] = self._folders[folder] if folder else None
        return self._calls[calls]

    def walk(
        self, calls: tuple[str, ...] = (), above: tuple[Module, ...] = ()
    ) -> Iterator[tuple[tuple[str, ...], Module]]:
        """Every module call. This parses everything."""
        module = self.module(calls)
        if module and module not in above:
            yield calls, module
            for identity in module.named:
                if identity[0] == "module":
                    yield from self.walk((*calls, identity[1]), (*above, module))

    def block(self, calls: tuple[str, ...], *identity: str) -> Block | None:
        if (calls, identity) not in self._blocks:
            module = self.module(calls)
            source = module.named.get(identity) if module else None
            if not (source and self._snapshot):
                summary = self._summary(calls).get(identity)
                source = source if source and (not summary or agrees(source, summary)) else summary
            self._blocks[calls, identity] = source
        return self._blocks[calls, identity]

    def declaration(self, address: Address) -> Block | None:
        kind = "resource" if address.mode == "managed" else address.mode
        return self.block(calls_of(address.module), kind, address.type, address.name)

    def output_names(self, calls: tuple[str, ...]) -> list[str]:
        module = self.module(calls)
        identities = module.named if module and module.is_whole else self._summary(calls)
        return [identity[1] for identity in identities if identity[0] == "output"]

    @cached_property
    def variable_files(self) -> list[Body]:
        """The one that has the last word comes first."""
        names = ["terraform.tfvars", "terraform.tfvars.json"]
        present = self.reader.names(self.directory)
        names += [name for name in present if name.endswith((".auto.tfvars", ".auto.tfvars.json"))]
        paths = [*(self.directory / name for name in names), *self._var_files]
        files = self._read(paths[::-1])
        return [body for file in files if (body := self.reader.parse(file, blocks=False))]

    def _summary(self, calls: tuple[str, ...]) -> dict[Identity, Block]:
        if calls not in self._summaries:
            module: Value = self._plan.configuration if self._plan else {}
            for name in calls:
                module = ((module.get("module_calls") or {}).get(name) or {}).get("module") or {}
            self._summaries[calls] = summarise(module)
        return self._summaries[calls]

    def _folder(self, calls: tuple[str, ...]) -> Path | None:
        if not calls:
            return self.directory
        parent = self.module(calls[:-1])
        call = parent.named.get(("module", calls[-1])) if parent else None
        source = constant(call.expr("source")) if call else None
        if parent and isinstance(source, str) and source.startswith(("./", "../")):
            return Path(os.path.normpath(parent.folder / source))
        installed = self._installed.get(".".join(calls))
        return Path(os.path.normpath(self.directory / installed)) if installed else None

    @cached_property
    def _installed(self) -> dict[str, str]:
        if self._snapshot:
            return self._snapshot.module_folders
        try:
            manifest = decode(self.reader.read(self.data_dir / "modules" / "modules.json") or b"")
            return {entry["Key"]: entry["Dir"] for entry in manifest["Modules"]}
        except (msgspec.DecodeError, KeyError, TypeError):
            return {}

    def _files(self, key: str, folder: Path) -> list[File]:
        if self._snapshot and key in self._snapshot.sources:
            return [self._file(folder / name, data) for name, data in self._snapshot.sources[key].items()]
        names = loaded_names(self.reader.names(folder), self._tofu)
        return self._read([folder / name for name in names if name != self._without])

    def _read(self, paths: list[Path]) -> list[File]:
        return [self._file(path, data) for path in paths if (data := self.reader.read(path)) is not None]

    def _file(self, path: Path, data: bytes) -> File:
        return File(path, data, self._homes.of(path, data))


def calls_of(module: ModulePath) -> tuple[str, ...]:
    return tuple(call.name for call in module)


def loaded_names(names: list[str], tofu: bool) -> Iterator[str]:
    for name in names:
        for suffix, preferred in _SUFFIXES.items():
            shadowed = tofu and name.removesuffix(suffix) + preferred in names
            if not name.startswith(".") and (
                (name.endswith(suffix) and not shadowed) or (tofu and name.endswith(preferred))
            ):
                yield name


def is_override(file: File) -> bool:
    stem = file.path.name.removesuffix(".json").rpartition(".")[0]
    return stem == "override" or stem.endswith("_override")


def _merge(base: Block, override: Block) -> Block:
    return msgspec.structs.replace(base, read=partial(_merged_body, base, override))


def _merged_body(base: Block, override: Block) -> Body:
    """Nested blocks are replaced by type; lifecycle alone is merged by argument."""
    added = list(override.body.blocks)
    if (own := base.nested("lifecycle")) and (laid := override.nested("lifecycle")):
        added[added.index(laid[0])] = _merge(own[0], laid[0])
    attributes = dict(override.body.attributes)
    if base.type == "lifecycle":
        attributes.pop("replace_triggered_by", None)
    replaced = {*(block.written_type for block in added), *attributes}
    kept = (block for block in base.body.blocks if block.written_type not in replaced)
    return Body(base.body.attributes | attributes, (*kept, *added))

"""What can be read from a saved plan file without the binary. The file is a zip, unless encrypted or remote."""

import zipfile
import zlib
from pathlib import Path

import msgspec

from tfguard.plan.address import Address, parse_address
from tfguard.plan.model import NULL, Snapshot, decode
from tfguard.plan.values import Value


class _Instance(msgspec.Struct):
    index_key: str | int | None = None
    attributes: msgspec.Raw = NULL
    dependencies: list[str] = msgspec.field(default_factory=list)


class _Resource(msgspec.Struct):
    mode: str
    type: str
    name: str
    module: str = ""
    instances: list[_Instance] = msgspec.field(default_factory=list)

    @property
    def address(self) -> Address:
        mode = "" if self.mode == "managed" else f"{self.mode}."
        return parse_address(f"{self.module}.{mode}{self.type}.{self.name}".removeprefix("."))


class _Lineage(msgspec.Struct):
    lineage: str = ""


class _State(_Lineage):
    serial: int = 0
    resources: list[_Resource] = msgspec.field(default_factory=list)


def read_snapshot(file: Path) -> Snapshot | None:
    """None when the file is not the zip that tfguard knows; the plan is then judged from its JSON alone."""
    try:
        with zipfile.ZipFile(file) as archive:
            state = archive.read("tfstate")
            current = msgspec.json.decode(state, type=_State)
            previous = msgspec.json.decode(archive.read("tfstate-prev"), type=_State)
            folders = {entry["Key"]: entry["Dir"] for entry in decode(archive.read("tfconfig/modules.json"))}
            sources: dict[str, dict[str, bytes]] = {key: {} for key in folders}
            for name in archive.namelist():
                if name.startswith("tfconfig/m-"):
                    key, _, filename = name.removeprefix("tfconfig/m-").partition("/")
                    sources[key][filename] = archive.read(name)
    except (zipfile.BadZipFile, zlib.error, KeyError, msgspec.DecodeError):
        return None
    lookups, dependencies = _lookups(previous), _dependencies(previous)
    return Snapshot(current.lineage, current.serial, lookups, dependencies, sources, folders, state)


def read_lineage(file: Path) -> str:
    """Of the state that the plan was made from. Empty if there was none yet, or the file does not say."""
    try:
        with zipfile.ZipFile(file) as archive:
            return msgspec.json.decode(archive.read("tfstate"), type=_Lineage).lineage
    except (zipfile.BadZipFile, zlib.error, KeyError, msgspec.DecodeError):
        return ""


def _lookups(state: _State) -> dict[Address, Value]:
    return {
        resource.address._replace(key=instance.index_key): decode(instance.attributes)
        for resource in state.resources
        if resource.mode == "data"
        for instance in resource.instances
    }


def _dependencies(state: _State) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for resource in state.resources:
        found.setdefault(str(resource.address.block), set()).update(*(item.dependencies for item in resource.instances))
    return found

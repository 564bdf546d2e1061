"""Cuts a copy of the root module off from the user's backend.

The copy also lacks the backend's settings in the data folder. So if a block were missed here, Terraform would ask for
`init` and stop.
"""

from collections.abc import Iterator
from pathlib import Path

from tfguard.fixes.verify.refreshed_state import encode
from tfguard.hcl.native import parse_native
from tfguard.hcl.syntax import Block, File
from tfguard.plan.model import decode
from tfguard.plan.values import Value

_STORAGE = {"backend", "cloud", "state_store"}
_ENCRYPTED = {"state", "plan"}
"""Of OpenTofu's `encryption` block. Its keys stay, for the states that data sources read."""


def without_backend(path: Path, data: bytes) -> bytes:
    """A configuration file, less what says where the state is kept and how it is encrypted."""
    if path.suffix != ".json":
        body = parse_native(File(path, data, None))
        settings = [block for block in body.blocks if block.type == "terraform"] if body else []
        return _blanked(data, [inner for block in settings for inner in _storage_blocks(block)])
    document = decode(data)
    removed = False
    for block in _as_blocks(document, "terraform"):
        removed |= _remove(block, _STORAGE)
        for encryption in _as_blocks(block, "encryption"):
            removed |= _remove(encryption, _ENCRYPTED)
    return encode(document) if removed else data


def without_encryption(text: str) -> str:
    """For TF_ENCRYPTION, which holds the body of an `encryption` block in either syntax."""
    if text.lstrip().startswith("{"):
        document = decode(text)
        _remove(document, _ENCRYPTED)
        return encode(document).decode()
    data = f"{text}\n".encode()
    body = parse_native(File(Path(), data, None))
    return _blanked(data, [block for block in body.blocks if block.type in _ENCRYPTED]).decode() if body else text


def _storage_blocks(settings: Block) -> Iterator[Block]:
    yield from (block for block in settings.body.blocks if block.type in _STORAGE)
    for encryption in settings.nested("encryption"):
        yield from (block for block in encryption.body.blocks if block.type in _ENCRYPTED)


def _blanked(data: bytes, blocks: list[Block]) -> bytes:
    result = bytearray(data)
    for span in filter(None, (block.span for block in blocks)):
        result[span.start : span.end] = b" " * (span.end - span.start)
    return bytes(result)


def _as_blocks(parent: Value, name: str) -> list[dict[str, Value]]:
    """The JSON form writes blocks as an object, or as a list of objects."""
    value = parent.get(name) if isinstance(parent, dict) else None
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _remove(block: dict[str, Value], names: set[str]) -> bool:
    present = names & block.keys()
    for name in present:
        del block[name]
    return bool(present)

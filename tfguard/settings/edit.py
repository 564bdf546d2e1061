"""Adds blocks to settings files and takes them out again. Every other byte stays."""

import codecs
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from tfguard.settings.parse import parse_blocks
from tfguard.workdir.writes import write_all

_BLANK_LINE_AT_END = re.compile(rb"(?<=\n)\r?\n\Z")
_LINE_END = re.compile(rb"[ \t]*(?:\r\n|\n|\r|\Z)")


def append_blocks(blocks: Mapping[Path, list[str]]) -> None:
    before = {file: file.read_bytes() if file.exists() else None for file in blocks}
    write_all({file: _appended(before[file] or b"", texts) for file, texts in blocks.items()}, before)


def without_allows(file: Path, data: bytes, lines: Collection[int]) -> bytes:
    """Takes out the `allow` blocks that start on these lines, each with the blank line that set it apart."""
    kept, position = bytearray(), 0
    for block in parse_blocks(file, data):
        if block.kind != "allow" or block.line not in lines:
            continue
        kept += data[position : block.start]
        position = block.end
        indent = len(kept) - len(kept.rstrip(b" \t"))
        above = bytes(kept[max(len(kept) - indent - 4, 0) : len(kept) - indent])
        is_first = above in (b"", codecs.BOM_UTF8)
        rest = _LINE_END.match(data, position)
        if not rest or not (is_first or above.endswith((b"\n", b"\r"))):
            continue  # Something else stands on its line.
        position = rest.end()
        blank = _BLANK_LINE_AT_END.search(above)
        below = _LINE_END.match(data, position)
        # Two neighbours that it stood between stay apart.
        del kept[len(kept) - indent - (len(blank[0]) if blank and below else 0) :]
        if is_first and below:
            position = below.end()
    return bytes(kept + data[position:])


def _appended(content: bytes, blocks: list[str]) -> bytes:
    gap = ""
    if content:
        gap = "\n" if content.endswith(b"\n") else "\n\n"
    text = gap + "\n".join(blocks)
    return content + (text.replace("\n", "\r\n") if b"\r\n" in content else text).encode()

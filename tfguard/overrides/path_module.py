"""Rewrites `path.module` in the copy of a module's file, so that its value does not change with the folder."""

import json
import re
from pathlib import Path

import tree_sitter_hcl
from tree_sitter import Language, Parser, Query, QueryCursor

from tfguard.errors import TfguardError
from tfguard.plan.module_copies import PATH_MODULE

_HCL = Language(tree_sitter_hcl.language())
_REFERENCE = """
((variable_expr (identifier) @path) . (get_attr (identifier) @module) (#eq? @path "path") (#eq? @module "module"))
"""
_MENTION = re.compile(rb"\bpath\s*\.\s*module\b")
_JSON_STRING = re.compile(rb'"(?:[^"\\]|\\.)*"')
_OPENING, _CLOSING = b"x = <<TFGUARD_END\n", b"\nTFGUARD_END\n"


def with_lasting_path(file: Path) -> bytes:
    """The file's text. Only references change: the same words in a string or a comment stay."""
    data = file.read_bytes()
    if file.suffix == ".json":
        return _JSON_STRING.sub(lambda string: _in_json_string(string[0], file), data)
    return _in_native(data, file)


def _in_json_string(string: bytes, file: Path) -> bytes:
    if not _MENTION.search(string):
        return string
    template = _in_native(_OPENING + json.loads(string).encode() + _CLOSING, file)
    return json.dumps(template.removeprefix(_OPENING).removesuffix(_CLOSING).decode()).encode()


def _in_native(data: bytes, file: Path) -> bytes:
    if not _MENTION.search(data):
        return data
    root = Parser(_HCL).parse(data).root_node
    if root.has_error:
        raise TfguardError(f"cannot add ignore_changes to the module in {file.parent}: {file.name} cannot be parsed")
    matches = QueryCursor(Query(_HCL, _REFERENCE)).matches(root)
    pieces, position = [], 0
    for start, end in sorted((found["path"][0].start_byte, found["module"][0].end_byte) for _, found in matches):
        pieces += [data[position:start], PATH_MODULE]
        position = end
    return b"".join([*pieces, data[position:]])

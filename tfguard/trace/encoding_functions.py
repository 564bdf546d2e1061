"""Terraform's encodings and digests."""

import base64
import binascii
import csv
import hashlib
import io
import json
import re
import zlib
from urllib.parse import unquote_plus

from tfguard.trace import numbers
from tfguard.trace.conversion import text
from tfguard.trace.typed_values import Mapping, Null, Sequence, Typed, normal_text
from tfguard.trace.types import STRING, Inexact, Invalid, Type

_CHARACTER_SETS = {"utf-8": "utf-8", "utf-16le": "utf-16-le", "utf-16be": "utf-16-be", "iso-8859-1": "latin-1"}
_LARGEST_UNZIPPED = 1 << 24
_CSV = re.compile(r'(?:(?:"(?:[^"\r]|"")*+"|[^",\r\n]*+)(?:,|\n|\Z))*+')


def hex_digest(algorithm: str, data: bytes) -> str:
    return hashlib.new(algorithm, data, usedforsecurity=False).hexdigest()


def base64_digest(algorithm: str, data: bytes) -> str:
    return to_base64(bytes.fromhex(hex_digest(algorithm, data)))


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def from_base64(string: str) -> bytes:
    joined = string.replace("\r", "").replace("\n", "")
    if len(joined) % 4 or not re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", joined):
        raise Invalid
    return binascii.a2b_base64(joined)


def utf8(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Invalid from None


def base64gunzip(string: str) -> str:
    stream = zlib.decompressobj(wbits=31)
    try:
        data = stream.decompress(from_base64(string), _LARGEST_UNZIPPED)
    except zlib.error:
        raise Invalid from None
    if not stream.eof or stream.unused_data:
        raise Inexact
    return data.decode()


def textencodebase64(string: str, character_set: str) -> str:
    return to_base64(string.encode(_CHARACTER_SETS[character_set.lower()]))


def textdecodebase64(string: str, character_set: str) -> str:
    decoded = from_base64(string).decode(_CHARACTER_SETS[character_set.lower()])
    if "\ufffd" in decoded:
        raise Invalid
    return decoded


def urldecode(string: str) -> str:
    if re.search("%(?![0-9a-fA-F]{2})", string):
        raise Invalid
    return unquote_plus(string, errors="strict")


def uuidv5(namespace: str, name: str) -> str:
    import uuid  # It is slow to load.

    named = {
        "dns": uuid.NAMESPACE_DNS,
        "url": uuid.NAMESPACE_URL,
        "oid": uuid.NAMESPACE_OID,
        "x500": uuid.NAMESPACE_X500,
    }
    return str(uuid.uuid5(named.get(namespace) or uuid.UUID(namespace), name))


def jsonencode(value: Typed) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{jsonencode(key)}:{jsonencode(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Sequence):
        return "[" + ",".join(map(jsonencode, value)) + "]"
    if isinstance(value, str):
        encoded = json.dumps(value, ensure_ascii=False)
        return re.sub("[<>&\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", encoded)
    return "null" if isinstance(value, Null) else text(value)


def jsondecode(string: str) -> Typed:
    def refuse(constant: str) -> None:
        raise Invalid

    def entries(pairs: list[tuple[str, Typed]]) -> Mapping:
        found = {normal_text(key): _from_json(item) for key, item in pairs}
        if len(found) < len(pairs):
            raise Inexact
        return Mapping(found)

    decoder = json.JSONDecoder(
        parse_float=numbers.parse, parse_int=numbers.parse, parse_constant=refuse, object_pairs_hook=entries
    )
    try:
        return _from_json(decoder.decode(string))
    except json.JSONDecodeError as error:
        raise Inexact if error.msg == "Extra data" else Invalid from None


def _from_json(value: Typed) -> Typed:
    if isinstance(value, list):
        return Sequence(map(_from_json, value))
    if isinstance(value, str):
        return normal_text(re.sub("[\ud800-\udfff]", "\ufffd", value))
    return Null() if value is None else value


def csvdecode(string: str) -> Sequence:
    lines = string.replace("\r\n", "\n")
    if not _CSV.fullmatch(lines):
        raise Inexact  # Go and Python differ on stray quotes and carriage returns.
    try:
        rows = [row for row in csv.reader(io.StringIO(lines)) if row]
    except csv.Error:
        raise Inexact from None
    if not rows or any(len(row) != len(set(rows[0])) for row in rows):
        raise Invalid
    header = rows[0]
    element = Type("object", (STRING,) * len(header), tuple(sorted(header)))
    return Sequence((Mapping(dict(zip(header, row, strict=True))) for row in rows[1:]), "list", element)

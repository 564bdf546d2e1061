"""Terraform's functions and operators on known values. One that is missing, or raises, has an unknown result."""

import base64
import hashlib
import ipaddress
import json
import operator
import posixpath
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from urllib.parse import quote_plus

from tfguard.plan.values import Value, equal

VOLATILE = frozenset({"timestamp", "plantimestamp", "uuid", "bcrypt"})
"""These give another result in each run."""


def text(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | int | Decimal):
        raise TypeError
    return str(value)


def number(value: Value) -> int | Decimal:
    exact = Decimal(text(value))
    if exact.adjusted() > 100:
        raise ValueError
    return int(exact) if exact == exact.to_integral_value() else exact


def truth(value: Value) -> bool:
    return {"true": True, "false": False}[text(value)]


def _replace(string: str, old: str, new: str) -> str:
    if len(old) > 1 and old[0] == old[-1] == "/":
        # Go's patterns never backtrack; Python's might, so only those with no groups or repeats of them are run.
        if "(" in old or "[:" in old or "$" in new:
            raise ValueError
        return re.sub(old[1:-1], lambda match: new, string)
    return string.replace(old, new)


def _format(template: str, *arguments: Value) -> str:
    remaining = iter(arguments)

    def fill(verb: re.Match[str]) -> str:
        if verb[0] == "%%":
            return "%"
        if not re.fullmatch(r"%[sv]|%\d{0,2}d", verb[0]):
            raise ValueError
        return verb[0] % number(next(remaining)) if verb[0][-1] == "d" else text(next(remaining))

    return re.sub(r"%[^a-zA-Z%]*.", fill, template)


def _formatlist(template: str, *arguments: Value) -> list[str]:
    [length] = {len(argument) for argument in arguments if isinstance(argument, list)}
    rows = zip(
        *(argument if isinstance(argument, list) else [argument] * length for argument in arguments), strict=True
    )
    return [_format(template, *row) for row in rows]


def _substr(string: str, offset: int, length: int) -> str:
    return string[offset:] if length < 0 else string[offset:][:length]


def _cidrsubnet(prefix: str, bits: int, position: int) -> str:
    network = ipaddress.ip_network(prefix, strict=False)
    length = network.prefixlen + bits
    return f"{network.network_address + position * 2 ** (network.max_prefixlen - length)}/{length}"


def _jsonencode(value: Value) -> str:
    encoded = json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    return re.sub("[<>&\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", encoded)


def _range(*bounds: int) -> list[int]:
    return list(range(*bounds)[:1024])


def _digest(name: str, string: str) -> str:
    return hashlib.new(name, string.encode(), usedforsecurity=False).hexdigest()


def _numeric(function: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    return lambda left, right: function(number(left), number(right))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "!": lambda value: not truth(value),
    "!=": lambda left, right: not equal(left, right),
    "%": _numeric(operator.mod),
    "&&": lambda left, right: truth(left) and truth(right),
    "*": _numeric(operator.mul),
    "+": _numeric(operator.add),
    "-": _numeric(operator.sub),
    "/": _numeric(lambda left, right: number(Decimal(left) / right)),
    "<": _numeric(operator.lt),
    "<=": _numeric(operator.le),
    "==": equal,
    ">": _numeric(operator.gt),
    ">=": _numeric(operator.ge),
    "||": lambda left, right: truth(left) or truth(right),
    "?": lambda condition, yes, no: yes if truth(condition) else no,
    "alltrue": lambda values: all(map(truth, values)),
    "anytrue": lambda values: any(map(truth, values)),
    "base64encode": lambda string: base64.b64encode(string.encode()).decode(),
    "basename": lambda path: posixpath.basename(path.rstrip("/")),
    "chomp": lambda string: string.rstrip("\r\n"),
    "cidrhost": lambda prefix, host: str(ipaddress.ip_network(prefix, strict=False)[host]),
    "cidrsubnet": _cidrsubnet,
    "contains": lambda values, wanted: any(equal(value, wanted) for value in values),
    "concat": lambda *lists: [item for items in lists for item in items],
    "dirname": posixpath.dirname,
    "element": lambda items, index: items[index % len(items)],
    "endswith": str.endswith,
    "format": _format,
    "formatlist": _formatlist,
    "index": list.index,
    "join": lambda separator, values: separator.join(map(text, values)),
    "jsondecode": partial(json.loads, parse_float=Decimal),
    "jsonencode": _jsonencode,
    "length": len,
    "lookup": dict.get,
    "lower": lambda value: text(value).lower(),
    "max": max,
    "md5": partial(_digest, "md5"),
    "min": min,
    "negate": lambda value: -number(value),
    "range": _range,
    "replace": _replace,
    "sha1": partial(_digest, "sha1"),
    "sha256": partial(_digest, "sha256"),
    "sha512": partial(_digest, "sha512"),
    "sort": lambda values: sorted(map(text, values)),
    "split": lambda separator, string: string.split(separator),
    "startswith": str.startswith,
    "substr": _substr,
    "title": lambda string: re.sub(r"\b\w", lambda match: match[0].upper(), string),
    "tobool": truth,
    "tonumber": number,
    "tostring": text,
    "trim": str.strip,
    "trimprefix": str.removeprefix,
    "trimspace": str.strip,
    "trimsuffix": str.removesuffix,
    "urlencode": quote_plus,
    "upper": lambda value: text(value).upper(),
}
FAILURES = (ArithmeticError, AttributeError, LookupError, StopIteration, TypeError, ValueError, re.error)
"""What the functions raise when given something that they do not handle."""

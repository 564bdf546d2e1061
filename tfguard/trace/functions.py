"""The one table of Terraform's and OpenTofu's functions and operators. One that is not here has an unknown result.

Those that read files are in `files.py`, and `templatefile`, `templatestring` and `convert` are traced as syntax.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from urllib.parse import quote_plus

from tfguard.hcl.syntax import WHITE_SPACE
from tfguard.plan.values import UNKNOWN
from tfguard.trace import collection_functions as collections
from tfguard.trace import encoding_functions as encodings
from tfguard.trace import formatting, numbers, operators, regular_expressions, yaml_functions
from tfguard.trace import network_functions as networks
from tfguard.trace import number_functions as numeric
from tfguard.trace import string_functions as strings
from tfguard.trace import time_functions as times
from tfguard.trace.conversion import convert
from tfguard.trace.typed_values import Failure, Null, Typed, equals, normal_text, wholly_known
from tfguard.trace.types import ANY, BOOL, NUMBER, STRING, Inexact, Invalid, Type, list_of, map_of, set_of

VOLATILE = frozenset({"timestamp", "plantimestamp", "uuid", "bcrypt"})
"""These give another result in each run."""

PICK = "[]"
"""The name of indexing, as a function."""

_OPERATOR_TYPES = dict.fromkeys(("&&", "||", "!", "==", "!=", "<", "<=", ">", ">="), BOOL)
_OPERATOR_TYPES |= dict.fromkeys(("+", "-", "*", "/", "%", "negate"), NUMBER)
"""An operator has its type even when it fails."""


class Function:
    """Checks and converts its arguments as Terraform does, and then runs."""

    def __init__(
        self,
        run: Callable[..., Typed],
        *parameters: Type,
        rest: Type | None = None,
        nulls: bool = False,
        unknowns: bool = False,
        failures: bool = False,
    ) -> None:
        """`rest` is the type of any further arguments. The flags say what `run` can be given."""
        self._run = run
        self._parameters = parameters
        self._rest = rest
        self._nulls = nulls or failures
        self._unknowns = unknowns or failures
        self._failures = failures

    def __call__(self, arguments: list[Typed]) -> Typed:
        extra = len(arguments) - len(self._parameters)
        if extra < 0 or (extra and self._rest is None):
            raise Invalid
        types = (*self._parameters, *[self._rest or ANY] * extra)
        if not self._failures:
            arguments = list(map(convert, arguments, types))
        for argument, type in zip(arguments, types, strict=True):
            if isinstance(argument, Null) and not (self._nulls and type == ANY):
                raise Invalid
            if argument is UNKNOWN and type != ANY:
                return UNKNOWN
        if not self._unknowns and not all(map(wholly_known, arguments)):
            return UNKNOWN
        result = self._run(*arguments)
        return normal_text(result) if isinstance(result, str) else result


def outcome(work: Callable[..., Typed], *arguments: Typed) -> Typed:
    """The result, or a Failure where Terraform reports an error, or UNKNOWN where neither is certain."""
    try:
        return work(*arguments)
    except Invalid:
        return Failure()
    except (Inexact, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return UNKNOWN


def call(function: str, arguments: list[Typed]) -> Typed:
    try:
        return FUNCTIONS[function](arguments) if function in FUNCTIONS else UNKNOWN
    except Invalid:
        return Failure(_OPERATOR_TYPES.get(function, ANY))


def _of_bytes(run: Callable[..., str], *first: str) -> Function:
    return Function(lambda string: run(*first, string.encode()), STRING)


def _conversion(type: Type) -> Function:
    return Function(lambda value: convert(value, type), ANY, nulls=True, unknowns=True)


def _of_sets(combine: Callable[..., set[Typed]], *parameters: Type, rest: Type | None = None) -> Function:
    return Function(partial(collections.set_operation, combine), *parameters, rest=rest)


_LIST, _SET, _STRINGS = list_of(ANY), set_of(ANY), list_of(STRING)

FUNCTIONS: dict[str, Function] = {
    PICK: Function(operators.pick, ANY, ANY, unknowns=True),
    "?": Function(operators.conditional, ANY, ANY, ANY, failures=True),
    "&&": Function(partial(operators.logic, False), ANY, ANY, failures=True),
    "||": Function(partial(operators.logic, True), ANY, ANY, failures=True),
    "!": Function(operator.not_, BOOL),
    "==": Function(equals, ANY, ANY, nulls=True, unknowns=True),
    "!=": Function(lambda left, right: not equals(left, right), ANY, ANY, nulls=True, unknowns=True),
    "<": Function(operator.lt, NUMBER, NUMBER),
    "<=": Function(operator.le, NUMBER, NUMBER),
    ">": Function(operator.gt, NUMBER, NUMBER),
    ">=": Function(operator.ge, NUMBER, NUMBER),
    "+": Function(numbers.add, NUMBER, NUMBER),
    "-": Function(numbers.subtract, NUMBER, NUMBER),
    "*": Function(numbers.multiply, NUMBER, NUMBER),
    "/": Function(numbers.divide, NUMBER, NUMBER),
    "%": Function(numbers.modulo, NUMBER, NUMBER),
    "negate": Function(numbers.negate, NUMBER),
    "abs": Function(numeric.abs_, NUMBER),
    "alltrue": Function(lambda items: all(item is True for item in items), list_of(BOOL)),
    "anytrue": Function(lambda items: any(item is True for item in items), list_of(BOOL)),
    "base64decode": Function(lambda string: encodings.utf8(encodings.from_base64(string)), STRING),
    "base64encode": _of_bytes(encodings.to_base64),
    "base64gunzip": Function(encodings.base64gunzip, STRING),
    "base64sha256": _of_bytes(encodings.base64_digest, "sha256"),
    "base64sha512": _of_bytes(encodings.base64_digest, "sha512"),
    "basename": Function(strings.basename, STRING),
    "can": Function(operators.can, ANY, failures=True),
    "ceil": Function(math.ceil, NUMBER),
    "chomp": Function(lambda string: string.rstrip("\r\n"), STRING),
    "chunklist": Function(collections.chunklist, _LIST, NUMBER),
    "cidrcontains": Function(networks.cidrcontains, STRING, STRING),
    "cidrhost": Function(networks.cidrhost, STRING, NUMBER),
    "cidrnetmask": Function(networks.cidrnetmask, STRING),
    "cidrsubnet": Function(networks.cidrsubnet, STRING, NUMBER, NUMBER),
    "cidrsubnets": Function(networks.cidrsubnets, STRING, rest=NUMBER),
    "coalesce": Function(collections.coalesce, rest=ANY, nulls=True, unknowns=True),
    "coalescelist": Function(collections.coalescelist, rest=ANY, nulls=True, unknowns=True),
    "compact": Function(collections.compact, _STRINGS),
    "concat": Function(collections.concat, rest=ANY, unknowns=True),
    "contains": Function(collections.contains, ANY, ANY),
    "csvdecode": Function(encodings.csvdecode, STRING),
    "dirname": Function(strings.dirname, STRING),
    "distinct": Function(collections.distinct, _LIST),
    "element": Function(collections.element, ANY, NUMBER, unknowns=True),
    "endswith": Function(str.endswith, STRING, STRING),
    "flatten": Function(collections.flatten, ANY, unknowns=True),
    "floor": Function(math.floor, NUMBER),
    "format": Function(formatting.format_, STRING, rest=ANY, nulls=True),
    "formatdate": Function(times.formatdate, STRING, STRING),
    "formatlist": Function(formatting.formatlist, STRING, rest=ANY, nulls=True),
    "indent": Function(strings.indent, NUMBER, STRING),
    "index": Function(collections.index, ANY, ANY),
    "join": Function(strings.join, STRING, rest=_STRINGS),
    "jsondecode": Function(encodings.jsondecode, STRING),
    "jsonencode": Function(encodings.jsonencode, ANY, nulls=True),
    "keys": Function(collections.keys, ANY, unknowns=True),
    "length": Function(collections.length, ANY, unknowns=True),
    "log": Function(numeric.log, NUMBER, NUMBER),
    "lookup": Function(collections.lookup, ANY, STRING, rest=ANY, nulls=True, unknowns=True),
    "lower": Function(strings.lower, STRING),
    "matchkeys": Function(collections.matchkeys, _LIST, _LIST, _LIST),
    "max": Function(numeric.max_, rest=NUMBER),
    "md5": _of_bytes(encodings.hex_digest, "md5"),
    "merge": Function(collections.merge, rest=ANY, nulls=True, unknowns=True),
    "min": Function(numeric.min_, rest=NUMBER),
    "nonsensitive": _conversion(ANY),
    "one": Function(collections.one, ANY, unknowns=True),
    "parseint": Function(numeric.parseint, ANY, NUMBER),
    "pow": Function(numeric.pow_, NUMBER, NUMBER),
    "range": Function(numeric.range_, rest=NUMBER),
    "regex": Function(regular_expressions.regex, STRING, STRING),
    "regexall": Function(regular_expressions.regexall, STRING, STRING),
    "replace": Function(strings.replace, STRING, STRING, STRING),
    "reverse": Function(collections.reverse, ANY, unknowns=True),
    "sensitive": _conversion(ANY),
    "setintersection": _of_sets(set.intersection, _SET, rest=_SET),
    "setproduct": Function(collections.setproduct, rest=ANY, unknowns=True),
    "setsubtract": _of_sets(set.difference, _SET, _SET),
    "setunion": _of_sets(set.union, _SET, rest=_SET),
    "sha1": _of_bytes(encodings.hex_digest, "sha1"),
    "sha256": _of_bytes(encodings.hex_digest, "sha256"),
    "sha512": _of_bytes(encodings.hex_digest, "sha512"),
    "signum": Function(numeric.signum, NUMBER),
    "slice": Function(collections.slice_, ANY, NUMBER, NUMBER, unknowns=True),
    "sort": Function(collections.sort, _STRINGS),
    "split": Function(strings.split, STRING, STRING),
    "startswith": Function(str.startswith, STRING, STRING),
    "strcontains": Function(operator.contains, STRING, STRING),
    "strrev": Function(lambda string: "".join(reversed(strings.characters(string))), STRING),
    "substr": Function(strings.substr, STRING, NUMBER, NUMBER),
    "sum": Function(numeric.sum_, ANY),
    "textdecodebase64": Function(encodings.textdecodebase64, STRING, STRING),
    "textencodebase64": Function(encodings.textencodebase64, STRING, STRING),
    "timeadd": Function(times.timeadd, STRING, STRING),
    "timecmp": Function(times.timecmp, STRING, STRING),
    "title": Function(strings.title, STRING),
    "tobool": _conversion(BOOL),
    "tolist": _conversion(_LIST),
    "tomap": _conversion(map_of(ANY)),
    "tonumber": _conversion(NUMBER),
    "toset": _conversion(_SET),
    "tostring": _conversion(STRING),
    "transpose": Function(collections.transpose, map_of(_STRINGS)),
    "trim": Function(str.strip, STRING, STRING),
    "trimprefix": Function(str.removeprefix, STRING, STRING),
    "trimspace": Function(lambda string: string.strip(WHITE_SPACE), STRING),
    "trimsuffix": Function(str.removesuffix, STRING, STRING),
    "try": Function(operators.try_, rest=ANY, failures=True),
    "upper": Function(strings.upper, STRING),
    "urldecode": Function(encodings.urldecode, STRING),
    "urlencode": Function(quote_plus, STRING),
    "uuidv5": Function(encodings.uuidv5, STRING, STRING),
    "values": Function(collections.values, ANY, unknowns=True),
    "yamldecode": Function(yaml_functions.yamldecode, STRING),
    "yamlencode": Function(yaml_functions.yamlencode, ANY, nulls=True),
    "zipmap": Function(collections.zipmap, _STRINGS, ANY, unknowns=True),
}

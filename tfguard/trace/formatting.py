"""`format` and `formatlist`."""

import re
from decimal import Context, Decimal

from tfguard.trace import numbers
from tfguard.trace.conversion import number, text, truth
from tfguard.trace.encoding_functions import jsonencode
from tfguard.trace.string_functions import characters
from tfguard.trace.typed_values import Null, Sequence, Typed, strings, type_of
from tfguard.trace.types import NUMBER, Inexact, Invalid

_VERB = re.compile(
    r"%%|%(?P<flags>[-+# 0]*)(?P<width>[1-9][0-9]*)?(?:\.(?P<precision>[0-9]*))?"
    r"(?:\[(?P<argument>[1-9][0-9]*)\])?(?P<mode>[a-zA-Z])?"
)
_WIDEST = 10_000


def format_(template: str, *arguments: Typed) -> str:
    used = [0]

    def fill(verb: re.Match[str]) -> str:
        if verb[0] == "%%":
            return "%"
        used.append(int(verb["argument"] or used[-1] + 1))
        if not verb["mode"] or used[-1] > len(arguments):
            raise Invalid
        if max(int(verb["width"] or 0), int(verb["precision"] or 0)) > _WIDEST:
            raise Inexact
        return _formatted(verb, arguments[used[-1] - 1])

    result = _VERB.sub(fill, template)
    if max(used) < len(arguments):
        raise Invalid
    return result


def formatlist(template: str, *arguments: Typed) -> Sequence:
    lengths = {len(argument) for argument in arguments if isinstance(argument, Sequence)}
    if len(lengths) > 1:
        raise Invalid
    return strings(
        format_(template, *(argument[row] if isinstance(argument, Sequence) else argument for argument in arguments))
        for row in range(max(lengths, default=1))
    )


def _formatted(verb: re.Match[str], value: Typed) -> str:
    mode = verb["mode"]
    if mode == "v":
        return _padded(verb, _as_is(value) if "#" not in verb["flags"] else jsonencode(value))
    if isinstance(value, Null):
        raise Invalid
    if mode == "t":
        return text(truth(value))
    if mode in "sq":
        string = "".join(characters(text(value))[: int(verb["precision"] or 0) or None])
        return _padded(verb, string if mode == "s" else jsonencode(string))
    if mode in "bdoxX":
        return _integer(verb, number(value))
    if mode in "eEfgG":
        return _fraction(verb, number(value))
    raise Invalid


def _as_is(value: Typed) -> str:
    if isinstance(value, str):
        return value
    return _general(Decimal(value)) if not isinstance(value, Null) and type_of(value) == NUMBER else jsonencode(value)


def _general(value: Decimal) -> str:
    """Go's `%g`, with as many digits as the number has."""
    value = value.normalize(Context(prec=200))
    return format(value, "f") if -4 <= value.adjusted() < 6 else _long_exponent(format(value, "e"))


def _long_exponent(numeral: str) -> str:
    return re.sub(r"(e[+-])(\d)$", r"\g<1>0\2", numeral)


def _padded(verb: re.Match[str], string: str) -> str:
    missing = int(verb["width"]) - len(characters(string)) if verb["width"] else 0
    padding = ("0" if "0" in verb["flags"] else " ") * missing
    return string + padding if "-" in verb["flags"] else padding + string


def _integer(verb: re.Match[str], value: numbers.Number) -> str:
    if not isinstance(value, int):
        raise Invalid
    if "#" in verb["flags"] or verb["precision"] is not None:
        raise Inexact
    return _signed(verb, value, format(abs(value), verb["mode"]))


def _fraction(verb: re.Match[str], value: numbers.Number) -> str:
    exact = abs(numbers.binary(value))
    digits = Context(prec=2000).divide(exact.numerator, exact.denominator)
    precision, mode = 6 if verb["precision"] is None else int(verb["precision"] or 0), verb["mode"]
    if mode in "gG":
        if verb["precision"] is not None:
            raise Inexact
        numeral = _general(Decimal(value).copy_abs())
    elif mode == "f":
        numeral = format(digits, f".{precision}f")
    else:
        numeral = _long_exponent(format(digits or 0.0, f".{precision}e"))
    return _signed(verb, value, numeral.upper() if mode.isupper() else numeral)


def _signed(verb: re.Match[str], value: numbers.Number, digits: str) -> str:
    flags, width = verb["flags"], int(verb["width"] or 0)
    if "-" in flags and "0" in flags:
        raise Inexact  # It depends on the release of Go.
    sign = "-" if value < 0 else next((flag for flag in "+ " if flag in flags), "")
    if "0" in flags:
        return sign + digits.rjust(width - len(sign), "0")
    return (sign + digits).ljust(width) if "-" in flags else (sign + digits).rjust(width)

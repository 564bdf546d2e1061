"""Terraform's numbers: binary floating point of 512 bits, held here as the shortest decimal that names each."""

import bisect
import math
import re
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

from tfguard.trace.types import Inexact, Invalid

Number = int | Decimal

_BITS = 512
_SAFE_DIGITS = 150
"""A decimal with no more digits comes back unchanged from 512 bits."""
_LARGEST = 10**_SAFE_DIGITS
_NUMERAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


class Wide(int):
    """A whole number known to have all 512 bits, as a literal has. A length or an index has only 64."""


class Narrow(Decimal):
    """A fraction of 53 bits, as `log` and `pow` give."""


def normal(number: Number) -> Number:
    """A written number, as Terraform holds it."""
    if isinstance(number, int) and abs(number) < _LARGEST:
        return Wide(number)
    exact = Decimal(number)
    if abs(exact.adjusted()) > _SAFE_DIGITS or (exact.is_zero() and exact.is_signed()):
        raise Inexact
    if exact == exact.to_integral_value():
        return Wide(exact)
    if len(exact.as_tuple().digits) > _SAFE_DIGITS:
        return _shortest(_rounded(Fraction(exact)))
    return exact.normalize(Context(prec=_SAFE_DIGITS))


def parse(text: str) -> Number:
    if _NUMERAL.fullmatch(text):
        return normal(Decimal(text))
    raise Inexact if re.fullmatch(r"[+-]?([Ii]nf|[0-9.]+[pP][+-]?[0-9]+)", text) else Invalid


def numeral(number: Number) -> str:
    return format(number, "f") if isinstance(number, Decimal) else str(int(number))


def whole(number: Number) -> int:
    if not isinstance(number, int) or abs(number) >= 1 << 63:
        raise Invalid
    return int(number)


def binary(number: Number) -> Fraction:
    """The very value that Terraform holds."""
    if isinstance(number, Narrow):
        return Fraction(float(number))
    return Fraction(number) if isinstance(number, int) else _rounded(Fraction(number))


def from_float(result: float) -> Number:
    if abs(result) >= 1 << 53 or (result == 0 and math.copysign(1, result) < 0):
        raise Inexact
    return int(result) if result.is_integer() else Narrow(repr(result))


def add(left: Number, right: Number) -> Number:
    return _calculate(Fraction.__add__, left, right)


def subtract(left: Number, right: Number) -> Number:
    return _calculate(Fraction.__sub__, left, right)


def multiply(left: Number, right: Number) -> Number:
    if 0 in (left, right) and min(left, right) < 0:
        raise Inexact  # Negative zero.
    return _calculate(Fraction.__mul__, left, right)


def divide(left: Number, right: Number) -> Number:
    if left == right == 0:
        raise Invalid
    if right == 0 or (left == 0 and right < 0):
        raise Inexact  # Infinity, or negative zero.
    return _calculate(Fraction.__truediv__, left, right)


def modulo(left: Number, right: Number) -> Number:
    if right == 0:
        return left
    if isinstance(left, int) and isinstance(right, int):
        remainder = abs(left) % abs(right)
        return type(left)(-remainder if left < 0 else remainder)
    if not _is_wide(left):
        raise Inexact  # The result has the precision of the left operand.
    return _calculate(lambda a, b: a - _rounded(b * math.trunc(_rounded(a / b))), left, right)


def negate(number: Number) -> Number:
    if number == 0:
        raise Inexact  # Negative zero.
    return type(number)(number.copy_negate() if isinstance(number, Decimal) else -number)


def _is_wide(number: Number) -> bool:
    return isinstance(number, Wide | Decimal) and not isinstance(number, Narrow)


def _calculate(operation: Callable[[Fraction, Fraction], Fraction], left: Number, right: Number) -> Number:
    result = operation(binary(left), binary(right))
    if abs(result) >= _LARGEST:
        raise Inexact
    if _is_wide(left) or _is_wide(right):
        return _shortest(_rounded(result))
    if Fraction(float(result)) != result or (result.denominator > 1024):
        raise Inexact  # It is rounded or printed to a precision that is not known.
    return from_float(float(result))


def _rounded(exact: Fraction) -> Fraction:
    if exact.denominator == 1:
        return exact
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    if abs(exact) >= Fraction(2) ** exponent:
        exponent += 1
    unit = Fraction(2) ** (exponent - _BITS)
    return round(exact / unit) * unit


def _shortest(value: Fraction) -> Number:
    if value.denominator == 1:
        return Wide(value.numerator)

    def to_digits(count: int) -> Decimal:
        return Context(prec=count).divide(value.numerator, value.denominator)

    digits = bisect.bisect_left(range(160), True, lo=1, key=lambda count: _rounded(Fraction(to_digits(count))) == value)
    if digits > _SAFE_DIGITS and abs(value.numerator).bit_count() == 1:
        raise Inexact  # At a power of two the gap below is narrower than the gap above, which Go's printing ignores.
    return to_digits(digits)

"""Terraform's numeric functions."""

import functools
import math
import string
from fractions import Fraction

from tfguard.trace import numbers
from tfguard.trace.conversion import number
from tfguard.trace.numbers import Number
from tfguard.trace.typed_values import Sequence, Typed
from tfguard.trace.types import NUMBER, Inexact, Invalid

_MOST_IN_RANGE = 1024


def abs_(value: Number) -> Number:
    return numbers.negate(value) if value < 0 else value


def signum(value: Number) -> int:
    whole = numbers.whole(value)
    return (whole > 0) - (whole < 0)


def max_(*values: Number) -> Number:
    if not values:
        raise Invalid
    return max(values)


def min_(*values: Number) -> Number:
    if not values:
        raise Invalid
    return min(values)


def sum_(values: Typed) -> Number:
    if not isinstance(values, Sequence) or not values:
        raise Invalid
    return functools.reduce(numbers.add, map(number, values))


def pow_(base: Number, exponent: Number) -> Number:
    """Only a result that needs no rounding is the same on every machine."""
    if float(exponent) == 0.5 and base >= 0:
        return numbers.from_float(math.sqrt(base))
    if not isinstance(exponent, int) or abs(exponent) > 1024:
        raise Inexact
    exact = Fraction(float(base)) ** exponent
    if Fraction(float(exact)) != exact:
        raise Inexact
    return numbers.from_float(float(exact))


def log(value: Number, base: Number) -> Number:
    if value <= 0 or base <= 0:
        raise Inexact
    return numbers.from_float(_natural_log(float(value)) / _natural_log(float(base)))


def _natural_log(value: float) -> float:
    """By the series that Go uses, whose last digit may differ from that of Python's."""
    fraction, exponent = math.frexp(value)
    if fraction < math.sqrt(2) / 2:
        fraction, exponent = fraction * 2, exponent - 1
    f = fraction - 1
    s = f / (2 + f)
    s2 = s * s
    s4 = s2 * s2
    odd = 0.6666666666666735 + s4 * (0.2857142874366239 + s4 * (0.1818357216161805 + s4 * 0.14798198605116586))
    even = 0.3999999999940942 + s4 * (0.22222198432149784 + s4 * 0.15313837699209373)
    half_square = 0.5 * f * f
    small = s * (half_square + (s2 * odd + s4 * even)) + exponent * 1.9082149292705877e-10
    return exponent * 0.6931471803691238 - ((half_square - small) - f)


def parseint(numeral: Typed, base: Number) -> int:
    radix = numbers.whole(base)
    if not isinstance(numeral, str) or not 2 <= radix <= 62:
        raise Invalid
    alphabet = (string.digits + string.ascii_lowercase + string.ascii_uppercase)[:radix]
    digits = numeral[1:] if numeral.startswith(("+", "-")) else numeral
    if radix <= 36 and digits.isascii():
        digits = digits.lower()
    if not digits or not set(digits) <= set(alphabet):
        raise Invalid
    result = functools.reduce(lambda total, digit: total * radix + alphabet.index(digit), digits, 0)
    return -result if numeral.startswith("-") else result


def range_(*bounds: Number) -> Sequence:
    if not 1 <= len(bounds) <= 3:
        raise Invalid
    current, end = (0, bounds[0]) if len(bounds) == 1 else bounds[:2]
    step = bounds[2] if len(bounds) == 3 else -1 if end < current else 1
    if step == 0:
        raise Inexact
    if end > current if step < 0 else end < current:
        raise Invalid
    items: list[Number] = []
    while current > end if step < 0 else current < end:
        if len(items) == _MOST_IN_RANGE:
            raise Invalid
        items.append(current)
        current = numbers.add(current, step)
    return Sequence(items, "list", NUMBER)

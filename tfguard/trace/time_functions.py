"""Terraform's functions on timestamps."""

import re
from datetime import datetime, timedelta
from fractions import Fraction

from tfguard.trace.types import Inexact, Invalid

DATE_FIELD = re.compile(r"'((?:[^']|'')*)'|([a-zA-Z])\2*|'")
"""Quoted text, a run of one letter, or a quote that is never closed."""

_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d{1,9})?(Z|[+-]\d\d:[0-5]\d)", re.ASCII)
_DURATION_PART = r"([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|ms|s|m|h)"
_SECONDS = {"ns": Fraction(1, 10**9), "us": Fraction(1, 10**6), "µs": Fraction(1, 10**6), "ms": Fraction(1, 1000)}
_SECONDS |= {"s": Fraction(1), "m": Fraction(60), "h": Fraction(3600)}
_MONTHS = "January February March April May June July August September October November December"
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def formatdate(layout: str, timestamp: str) -> str:
    fields = _fields(_parse(timestamp)[0])

    def fill(match: re.Match[str]) -> str:
        if match[1] is not None:
            if match[1].startswith("'"):
                raise Inexact
            return quoted_text(match)
        if match[0] not in fields:
            raise Invalid if match[2] else Inexact
        return fields[match[0]]

    return DATE_FIELD.sub(fill, layout)


def quoted_text(field: re.Match[str]) -> str:
    return field[1].replace("''", "'") or "'"


def timeadd(timestamp: str, duration: str) -> str:
    moment, fraction = _parse(timestamp)
    if not re.fullmatch(f"[+-]?(0|({_DURATION_PART})+)", duration):
        raise Invalid if duration.isascii() else Inexact
    parts = [Fraction(amount) * _SECONDS[unit] for amount, unit in re.findall(_DURATION_PART, duration)]
    if sum(parts) * 10**9 >= 1 << 63:
        raise Invalid
    if any((part * 10**9).denominator > 1 for part in parts):
        raise Inexact
    seconds = fraction + (-sum(parts) if duration.startswith("-") else sum(parts))
    return (moment + timedelta(seconds=seconds // 1)).isoformat().replace("+00:00", "Z")


def timecmp(left: str, right: str) -> int:
    first, second = _parse(left), _parse(right)
    return (first > second) - (first < second)


def _parse(timestamp: str) -> tuple[datetime, Fraction]:
    """The whole second, and the fraction beyond it."""
    match = _TIMESTAMP.fullmatch(timestamp)
    if not match:
        raise Inexact if re.match(r"\d{4}-\d\d-\d\dT\d.*[Z+-]", timestamp) else Invalid
    return datetime.fromisoformat(match[1] + match[3]), Fraction(match[2] or 0)


def _fields(moment: datetime) -> dict[str, str]:
    month, day, offset = _MONTHS.split()[moment.month - 1], _DAYS[moment.weekday()], moment.isoformat()[-6:]
    half = "AM" if moment.hour < 12 else "PM"
    fields = {"YYYY": f"{moment.year:04}", "YY": f"{moment.year % 100:02}", "AA": half, "aa": half.lower()}
    fields |= {"MMMM": month, "MMM": month[:3], "EEEE": day, "EEE": day[:3]}
    fields |= {"ZZZZZ": offset, "ZZZZ": offset.replace(":", "")}
    fields |= {"Z": "Z", "ZZZ": "UTC"} if offset == "+00:00" else {"Z": offset, "ZZZ": fields["ZZZZ"]}
    counts = (moment.month, moment.day, moment.hour, moment.hour % 12 or 12, moment.minute, moment.second)
    for letter, count in zip("MDhHms", counts, strict=True):
        fields |= {letter: str(count), letter * 2: f"{count:02}"}
    return fields

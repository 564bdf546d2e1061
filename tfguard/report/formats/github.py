"""Annotations for GitHub Actions, as workflow commands."""

from collections.abc import Sequence

from tfguard.report.escaping import printable
from tfguard.report.outcome import Outcome
from tfguard.report.remarks import Remark, remarks_of

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render(outcomes: Sequence[Outcome]) -> str:
    return "".join(map(annotation, remarks_of(outcomes)))


def annotation(remark: Remark) -> str:
    place = f"file={_property(remark.location.file)},line={remark.location.line}," if remark.location else ""
    return f"::{_COMMANDS[remark.level]} {place}title={_property(f'tfguard: {remark.rule}')}::{_data(remark.message)}\n"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")

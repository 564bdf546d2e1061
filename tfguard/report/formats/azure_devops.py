"""Issues for Azure Pipelines, as logging commands."""

from collections.abc import Sequence
from pathlib import Path

from tfguard.report.escaping import printable
from tfguard.report.outcome import Outcome
from tfguard.report.remarks import Remark, remarks_of


def render(outcomes: Sequence[Outcome]) -> str:
    return "".join(map(annotation, remarks_of(outcomes)))


def annotation(remark: Remark) -> str:
    if remark.level == "note":
        # An issue is an error or a warning, and what passes is neither.
        return f"tfguard: {remark.message}\n"
    location = remark.location
    place = f"sourcepath={_property(location.file)};linenumber={location.line};" if location else ""
    return f"##vso[task.logissue type={remark.level};{place}code={remark.rule};]{_data(remark.message)}\n"


def upload_summary(file: Path) -> str:
    return f"##vso[task.uploadsummary]{_data(str(file))}\n"


def _data(text: str) -> str:
    return printable(text).replace("%", "%AZP25")


def _property(text: str) -> str:
    return _data(text).replace(";", "%3B").replace("]", "%5D")

"""One-off `allow` blocks, as `tfguard allow` writes them and a blocked CI run prints them."""

from datetime import date
from pathlib import Path

from tfguard.gate import pin
from tfguard.judge.assessment import Assessment
from tfguard.plan.quoting import quote
from tfguard.review import Review
from tfguard.settings.model import FILE_NAME
from tfguard.workdir.repository import relative, unit_folder


def scheme_for(review: Review, assessment: Assessment) -> str:
    return pin.scheme_for(assessment.change, review.secrets)


def entries_for(
    review: Review, assessment: Assessment, reason: str, *, expires: date | None = None, scheme: str | None = None
) -> dict[Path, str]:
    """The block for each file that needs it: the stack's own, or every file that protects the object."""
    change = assessment.change
    unit = unit_folder(review.directory)
    files = [protect.file for protect in review.gate.protecting(assessment)] or [unit / FILE_NAME]
    digest = pin.pin_of(change, scheme or pin.scheme_for(change, review.secrets))
    arguments = {"reason": quote(reason), "pin": quote(digest)}
    remark = ""
    if not pin.is_distinct(change):
        if state := pin.state_version(review.plan):
            arguments["state"] = quote(state)
        else:
            remark = "  # Remove this after the apply: plan JSON cannot tell this object from its successor.\n"
        if expires:
            arguments["expires"] = quote(expires.isoformat())

    def block(file: Path) -> str:
        limit = {} if file.parent == unit else {"stacks": f"[{quote(relative(unit, file.parent))}]"}
        width = max(map(len, arguments | limit))
        body = "".join(f"  {name:{width}} = {value}\n" for name, value in (arguments | limit).items())
        return f"allow {quote(change.address)} {{\n{remark}{body}}}\n"

    return {file: block(file) for file in files}

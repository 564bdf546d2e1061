"""`allow` blocks, as `tfguard allow` writes them and a blocked CI run prints them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tfguard.gate import pin
from tfguard.gate.one_offs import may_come_again
from tfguard.judge.assessment import Assessment
from tfguard.plan.quoting import quote
from tfguard.review import Review
from tfguard.settings.model import FILE_NAME
from tfguard.settings.places import holds_configuration
from tfguard.workdir.repository import folders_below, relative, unit_folder

LIFETIME = timedelta(days=14)
"""Of a one-off whose object's successor would look the same. It bounds what a fresh checkout cannot see."""

_FROM_JSON = "Remove this after the apply: plan JSON cannot tell this object from its successor."


def scheme_for(review: Review, assessment: Assessment) -> str:
    """The slow digest for any value that a report would hide."""
    if review.redactor.hides_a_value(assessment):
        return pin.SLOW
    return pin.scheme_for(assessment.change, review.secrets)


def entries_for(review: Review, assessment: Assessment, reason: str, *, scheme: str | None = None) -> dict[Path, str]:
    """The one-off block for each file that needs it: the stack's own, or every file that protects the object."""
    change, unit = assessment.change, unit_folder(review.directory)
    arguments = {"reason": reason}
    arguments |= review.gate.one_offs.arguments(assessment, scheme or scheme_for(review, assessment))
    if not pin.is_distinct(change):
        arguments["expires"] = (datetime.now(UTC).date() + LIFETIME).isoformat()
    quoted = {name: quote(value) for name, value in arguments.items()}
    remark = _FROM_JSON if "state" not in arguments and may_come_again(assessment) else None

    files = [protect.file for protect in review.gate.protections.of(assessment)] or [unit / FILE_NAME]
    return {file: _block(change.address, quoted | _limit(review, file), remark) for file in files}


def standing_entries(review: Review, attributes: dict[str, list[str]], reason: str) -> list[str]:
    """For the stack's own file, by address. What is routine here need not be in other stacks and workspaces."""
    unit, workspace = unit_folder(review.directory), review.stack.workspace
    limits = {}
    if any(holds_configuration(folder) for folder in folders_below(unit) if folder != unit):
        limits["stacks"] = _list(["."])
    if workspace and workspace != "default":
        limits["workspaces"] = _list([workspace])
    return [
        _block(address, {"reason": quote(reason), "attributes": _list(sorted(set(names))), **limits}, None)
        for address, names in attributes.items()
    ]


def _limit(review: Review, file: Path) -> dict[str, str]:
    """An entry in a shared file names its stack, by the path that leads from that file."""
    path = review.gate.protections.route_below(file.parent) or unit_folder(review.directory)
    return {} if path == file.parent else {"stacks": _list([relative(path, file.parent)])}


def _list(items: Sequence[str]) -> str:
    return f"[{', '.join(map(quote, items))}]"


def _block(address: str, arguments: dict[str, str], remark: str | None) -> str:
    width = max(map(len, arguments))
    lines = [f"# {remark}"] if remark else []
    lines += [f"{name:{width}} = {value}" for name, value in arguments.items()]
    return f"allow {quote(address)} {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"

"""The report formats by name. A renderer is imported only when asked for."""

from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import TYPE_CHECKING

from tfguard.errors import TfguardError
from tfguard.plan.quoting import quote
from tfguard.report.outcome import Outcome

if TYPE_CHECKING:
    from tfguard.report.rollout import Rollout

FORMATS = {
    "text": "text",
    "json": "json_report",
    "json-patch": "json_patch",
    "markdown": "markdown",
    "sarif": "sarif",
    "github": "github",
    "gitlab": "gitlab",
    "azure-devops": "azure_devops",
}


def require_format(name: str, plans: int = 1) -> None:
    if name not in FORMATS:
        close = "".join(f' Did you mean "{other}"?' for other in get_close_matches(name.lower(), FORMATS, n=1))
        raise TfguardError(f"{quote(name)} is not a report format.{close} The formats are {', '.join(FORMATS)}.")
    if name == "json-patch" and plans > 1:
        raise TfguardError("A JSON patch applies to one plan. Check the plans one by one.")


def render(name: str, outcomes: Sequence[Outcome], rollout: "Rollout | None" = None) -> str:
    """Annotations and scanners' formats are about the latest runs, and have no place for a rollout."""
    renderer = import_module(f"tfguard.report.formats.{FORMATS[name]}").render
    return str(renderer(outcomes, rollout=rollout) if name in ("text", "markdown", "json") else renderer(outcomes))

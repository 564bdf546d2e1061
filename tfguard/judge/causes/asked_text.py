"""What a report says of who asked: an edit, an upgrade or another input."""

import re
import shlex
from pathlib import Path

from tfguard.history.edit_search import Edit, Upgrade
from tfguard.history.inputs import Input
from tfguard.judge.assessment import Asked
from tfguard.plan.values import value_text
from tfguard.workdir.repository import relative

NEVER = "no commit ever asked for the stored value"

_PLAIN_VALUE = re.compile(r"[\w./:@-]{1,60}")
_MOST_NAMES = 3


def of_edit(edit: Edit, argument: str, from_stored: bool) -> Asked:
    who = "a commit" if edit.commit else "an uncommitted edit"
    what = (edit.line and edit.line.name) or argument
    if not from_stored:
        return _at(edit, f"{what} was last changed by {who}")
    return _at(edit, f"{who} {'took out' if edit.line and edit.line.removed else 'changed'} {what}")


def of_upgrade(upgrade: Upgrade, default: str | None = None) -> Asked:
    text = f"{upgrade.name} went from {upgrade.old or 'any version'} to {upgrade.new or 'any version'}"
    if upgrade.old == upgrade.new:
        text = f"{upgrade.name} got another source"
    if default:
        text += f", and the value is its default for {default}"
    return _at(upgrade.edit, text if upgrade.edit.commit else f"{text}, in an uncommitted edit")


def of_input(other: Input, directory: Path, workspace: str | None, hidden: bool) -> str:
    """One sentence, the same for every object that the input explains."""
    names = [f"var.{name}" for name in sorted(other.variables)]
    listed = ", ".join(names[:_MOST_NAMES])
    if len(names) > _MOST_NAMES:
        listed += f" and {len(names) - _MOST_NAMES} more"
    if other.workspace:
        name = "another one" if hidden else other.workspace
        return f"The workspace is {workspace}, but the state fits {name}: select that workspace."
    if other.file:
        flag = shlex.quote(f"-var-file={relative(other.file, directory)}")
    else:
        [(name, value)] = other.variables.items()
        text = value if isinstance(value, str) else value_text(value)
        flag = "-var " + shlex.quote(f"{name}={'VALUE' if hidden or not _PLAIN_VALUE.fullmatch(text) else text}")
    values = "another value" if len(names) == 1 else "other values"
    if workspace in (None, "default"):
        return f"The state fits {values} of {listed}: to keep it as it is, plan with {flag}."
    return (
        f"The state of the workspace {workspace} fits {values} of {listed}: "
        f"plan with {flag}, or select the workspace that you meant."
    )


def _at(edit: Edit, because: str) -> Asked:
    commit, line = edit.commit, edit.line
    return Asked(
        because,
        commit=commit.id[:7] if commit else None,
        subject=commit.subject if commit else None,
        file=line.file if line else None,
        line=line.number if line else None,
    )

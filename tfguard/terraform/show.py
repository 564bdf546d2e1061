"""`show -json`, of a plan or of the state."""

from pathlib import Path

from tfguard.errors import TfguardError
from tfguard.terraform.diagnostics import errors_in_stream, errors_in_text
from tfguard.terraform.flags import VARIABLES, parse_flags
from tfguard.terraform.process import ask
from tfguard.terraform.release import release_in
from tfguard.terraform.stack import Stack


def show_json(stack: Stack, file: Path | None, what: str) -> bytes:
    """With no file, the backend's state."""
    variables = parse_flags(stack.flags).only(VARIABLES) if release_in(stack.directory).shows_with_variables else []
    shown = ask(stack.directory, ["show", "-json", "-no-color", *variables, *([str(file.absolute())] if file else [])])
    if shown.returncode == 0:
        return shown.stdout
    # Only summaries: a detail can quote a value, and without the plan nobody knows which values are secret.
    errors = errors_in_text(shown.stderr) or errors_in_stream(shown.stdout)
    if any("admin permissions" in f"{error.summary} {error.detail}" for error in errors):
        raise TfguardError(
            'the plan\'s JSON cannot be read: that takes the "Admin" permission on the workspace, '
            "with a user's or a team's token"
        )
    cause = "; ".join(dict.fromkeys(error.summary for error in errors)) or f"exit status {shown.returncode}"
    cause = cause.replace(str(file), file.name) if file else cause
    raise TfguardError(f"`{stack.program} show -json` cannot read the {what}: {cause}")

"""Creates that failed after the cloud had accepted them: what they left behind, and the way on."""

import math
import re
from collections.abc import Iterator, Sequence

from tfguard.faults.note import Note
from tfguard.faults.record import FailedCreate
from tfguard.faults.refusals import INCONSISTENT_RESULT, subject_of
from tfguard.findings.commands import Commands
from tfguard.plan.model import Change, Plan
from tfguard.plan.secrets import secrets_of
from tfguard.terraform.diagnostics import Diagnostic
from tfguard.terraform.release import release_in
from tfguard.terraform.stack import Stack
from tfguard.terraform.state import read_taints

_STATES = r"'[A-Za-z_, -]{0,80}'"
_WAITS = re.compile(
    "|".join(
        (
            # terraform-plugin-sdk, helper/retry/error.go
            rf"timeout while waiting for state to become {_STATES}( \((last state: {_STATES}, )?timeout: [\dhms.]+\))?",
            rf"unexpected state {_STATES}, wanted target {_STATES}",
            r"couldn't find resource \(\d+ retries\)",
            # Go's context package, which ends the polling of the Azure SDK and of the plugin framework
            r"context deadline exceeded",
            r"\b(?:timeout|timed out)(?: while)? waiting\b",
            r"\bexceeded max wait time\b|\b(?:operation|polling) timed out\b",
        )
    ),
    re.IGNORECASE,
)
"""Only the match is ever kept or shown: the rest of a provider's error can hold a secret that no plan knows."""

_DELETING = re.compile(r"(?i)\b(delet|destroy|terminat)")
_SHORTEST_TIMEOUT_MINUTES = 60


def may_leave_object(error: Diagnostic) -> bool:
    return error.summary == INCONSISTENT_RESULT or bool(_WAITS.search(f"{error.summary} {error.detail}"))


def failed_creates_in(errors: Sequence[Diagnostic], stack: Stack, plan: Plan) -> list[FailedCreate]:
    causes = {}
    for error in errors:
        change = plan.current.get(subject_of(error).address or "")
        if change and "create" in change.actions and (cause := _cause(error, change)):
            causes[change.address] = cause
    if not causes:
        return []
    taints, secrets = read_taints(stack), secrets_of(plan)
    return [
        FailedCreate(address, stack.workspace, secrets.scrub(cause), saved=taints.get(address, False))
        for address, cause in causes.items()
        # With create_before_destroy, the old object takes its place again when the new one is not saved.
        if taints.get(address, True) or plan.current[address].actions[:2] == ("create", "delete")
    ]


def failed_create_note(failure: FailedCreate, stack: Stack, plan: Plan, seconds: float) -> Note:
    """`seconds` is how long the apply took, which no wait in it can have exceeded."""
    change, commands = plan.current[failure.address], Commands(stack, plan)
    if failure.saved:
        headline, lines = "was created, but is tainted", _tainted(change, commands)
    else:
        headline, lines = "is not in the state, but may exist", _unsaved(change, stack, commands)
    longer = _longer_timeout(change, seconds) if re.search(r"(?i)time|deadline", failure.error) else ()
    return Note(f"{failure.address} {headline}: {failure.error}", (*lines, *longer))


def reminders(failures: Sequence[FailedCreate], stack: Stack, plan: Plan) -> Iterator[Note]:
    """For a plan that creates what an earlier apply may have left outside the state."""
    for failure in failures:
        change = plan.current.get(failure.address)
        if change and not failure.saved and "create" in change.actions and not change.importing:
            headline = f"{failure.address} may exist already: its last create failed with {failure.error}"
            yield Note(headline, tuple(_unsaved(change, stack, Commands(stack, plan))))


def _cause(error: Diagnostic, change: Change) -> str | None:
    if error.summary == INCONSISTENT_RESULT:
        return error.summary
    text = f"{error.summary} {error.detail}"
    wait = _WAITS.search(text)
    # In a replacement, the wait may have been for the old object to go.
    return wait[0] if wait and not (change.replaces and _DELETING.search(text[: wait.end()])) else None


def _tainted(change: Change, commands: Commands) -> Iterator[str]:
    yield "It may be healthy. The next apply would replace it, and is blocked unless that is justified."
    yield "If it is healthy, keep it:"
    yield f"  {commands.untaint(change.address)}"
    yield "If it is not, replace it:"
    yield f"  {commands.apply(f'-replace={change.address}')}"


def _unsaved(change: Change, stack: Stack, commands: Commands) -> Iterator[str]:
    if change.actions == ("create", "delete"):
        yield "The state holds the old object. Look for the new one and delete it, or an apply makes another."
        return
    yield "Look for it before an apply makes a second one. If it is there, import it:"
    if release_in(stack.directory).version < (1, 5):
        yield f"  {commands.import_(change.address)}"
    else:
        yield from ("  import {", f"    to = {change.address}", '    id = "ITS ID"', "  }")


def _longer_timeout(change: Change, seconds: float) -> Iterator[str]:
    if "timeouts" in change.after:
        minutes = max(_SHORTEST_TIMEOUT_MINUTES, 10 * math.ceil(2 * seconds / 600))
        yield f"To wait longer next time, set this in {change.parsed.block}:"
        yield from ("  timeouts {", f'    create = "{minutes}m"', "  }")

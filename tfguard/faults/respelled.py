"""Warns, right after an apply, of values that were stored in another spelling than the configured one.

Providers hide many such differences from later plans, and their schemas do not say which. So a narrow plan decides.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tfguard.faults.note import Note
from tfguard.faults.tolerated import Tolerated
from tfguard.findings.commands import Commands
from tfguard.findings.excerpt import Excerpt
from tfguard.plan.model import Change, Plan
from tfguard.plan.secrets import Secrets, secrets_of
from tfguard.plan.values import at, equal, is_known
from tfguard.terraform.flags import MODES, SELECTING, parse_flags
from tfguard.terraform.stack import Stack
from tfguard.terraform.state import state_file

_LONGEST = 400


def respelled_notes(
    suspects: Sequence[Tolerated], stack: Stack, applied: Plan, following: Plan | None
) -> Iterator[Note]:
    """`following` is the plan of `stack_for_next_plan`."""
    # The next plan is a whole one, whatever this apply selected.
    whole = replace(stack, flags=tuple(parse_flags(stack.flags).without(SELECTING | MODES)))
    fix = Commands(whole, applied).own().fix()
    if following is None or following.errored:
        for suspect in suspects:
            line = f"{suspect.attribute} {suspect.kind}. Plan again to see; `{fix}` patches a replacement."
            yield Note(f"{suspect.address}: the next plan may change or replace it", (line,))
        return
    secrets = secrets_of(applied), secrets_of(following)
    for address in dict.fromkeys(suspect.address for suspect in suspects):
        change = following.current.get(address)
        if not change or not (change.replaces or change.actions == ("update",)):
            continue
        lasting = [suspect for suspect in suspects if suspect.address == address and _differs(change, suspect)]
        if not lasting:
            continue
        lines = [line for suspect in lasting for line in _difference(change, suspect, secrets)]
        if change.replaces:
            lines.append(f"Run `{fix}` for a patch, checked by a new plan.")
        else:
            lines.append("Write the value as it is stored, or every plan will show this change.")
        verb = "replace" if change.replaces else "change"
        yield Note(f"{address}: the next plan will want to {verb} it", tuple(lines))


def stack_for_next_plan(suspects: Sequence[Tolerated], stack: Stack, applied: Plan, folder: Path) -> Stack:
    """With the flags for a plan of the suspects alone, with no refresh."""
    # A value that was typed at a prompt, or given only when a saved plan was made, is in the plan and nowhere else.
    variables = folder / "applied.tfvars.json"
    given = applied.document.variables or {}
    variables.write_bytes(msgspec.json.encode({name: variable.value for name, variable in given.items()}))
    flags = parse_flags(stack.flags).without(SELECTING | MODES | {"lock"})
    flags += ["-refresh=false", f"-var-file={variables}", *{f"-target={suspect.address}" for suspect in suspects}]
    if name := state_file(stack):
        flags.append(f"-state={name}")
    return replace(stack, flags=tuple(flags))


def _differs(change: Change, suspect: Tolerated) -> bool:
    planned = at(change.after, suspect.path)
    # What the provider computes is unknown in a replacement, whatever forces it.
    return is_known(planned) and not equal(at(change.before, suspect.path), planned)


def _difference(change: Change, suspect: Tolerated, secrets: Sequence[Secrets]) -> Iterator[str]:
    yield f"the provider stored another value of {suspect.attribute} than the configured one"
    # Another spelling of a secret gives it away too, so either side hides both.
    if any(known.hides(change, suspect.path) for known in secrets):
        return
    excerpt = Excerpt(at(change.before, suspect.path), at(change.after, suspect.path))
    if max(len(excerpt.stored), len(excerpt.planned)) <= _LONGEST:
        yield from (f"  state   {excerpt.stored}", f"  config  {excerpt.planned}")

"""`fix --keep`: a person says that an object must stay, so any remedy may be tried, whatever the verdict."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tfguard.errors import TfguardError
from tfguard.fixes.verify.both_ways import state_address
from tfguard.judge.assessment import UNASKED, Assessment, Cause
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, Value, at, equal, is_empty, is_inside, path_text
from tfguard.policy import Ignore, Remedy, SetValue, Verdict, ignoring
from tfguard.review import Review
from tfguard.settings.patterns import matches_address

_DIGEST = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128}")


def objects_to_keep(review: Review, patterns: Sequence[str]) -> list[Assessment]:
    """Those that the patterns name and the plan removes, and what they follow if nobody asked for that either."""
    for pattern in patterns:
        if not any(_names(pattern, change) for change in review.plan.changes):
            raise TfguardError(
                f"--keep {pattern} matches no object of this plan. Give an address as the plan prints it."
            )
    removed = [item for item in review.judge.assessments() if item.change.actions != ("forget",)]
    named = {
        item.change
        for item in removed
        if any(_names(pattern, side) for pattern in patterns for side in (item.change, item.successor) if side)
    }
    roots = {cause.root for item in removed if item.change in named for cause in item.causes if cause.inherited}
    return [
        item for item in removed if item.change in named or (item.change.address in roots and item.verdict in UNASKED)
    ]


def as_unwanted(assessment: Assessment) -> Assessment:
    """The same causes, each with every remedy that could stop it, under a verdict that allows them all."""
    causes = tuple(
        replace(cause, remedies=tuple(_remedies(assessment.change, cause))) if cause.path else cause
        for cause in assessment.causes
    )
    return replace(assessment, verdict=Verdict.AVOIDABLE, causes=causes)


def forcing_path(change: Change, path: AttributePath) -> AttributePath:
    """The one that the path lies in. It stops at a set, a map or a plain list."""
    return next((forcing for forcing in change.forcing_paths if is_inside(path, forcing)), path)


def _remedies(change: Change, cause: Cause) -> Iterator[Remedy]:
    offered = [remedy for remedy in cause.remedies if remedy.edits and not _only_pins(remedy, cause)]
    ignores = [remedy for remedy in offered if any(isinstance(edit, Ignore) for edit in remedy.edits)]
    yield from (remedy for remedy in offered if remedy not in ignores)
    for path in dict.fromkeys((cause.path, forcing_path(change, cause.path))):
        stored, planned = at(change.before, path), at(cause.after, path)
        if not _can_be_written(stored, planned):
            continue
        if is_empty(stored):
            yield Remedy(f"leave {path_text(path)} unset, as the object has it", (SetValue(path, None),), masking=True)
        else:
            yield Remedy(f"set {path_text(path)} to the value that the object has", (SetValue(path, stored),), True)
    yield from ignores
    yield ignoring(cause.path)


def _only_pins(remedy: Remedy, cause: Cause) -> bool:
    return remedy.masking and remedy.edits == (SetValue(cause.path, cause.stored),)


def _can_be_written(stored: Value, planned: Value) -> bool:
    """Not a digest that a provider stores in place of the text, and not blocks, which are no value."""
    if isinstance(stored, str) and _DIGEST.fullmatch(stored):
        return not (planned is UNKNOWN or planned is None or _DIGEST.fullmatch(str(planned)))
    is_blocks = isinstance(stored, list) and any(isinstance(item, dict) for item in stored)
    return not is_blocks and not equal(stored, planned)


def _names(pattern: str, change: Change) -> bool:
    return any(matches_address(pattern, address) for address in {change.address, state_address(change)})

"""Standing allows: whether one covers a change, and the narrowest one that would."""

import re
from collections.abc import Iterator

from tfguard.judge.assessment import Assessment, is_routine
from tfguard.plan.credentials import suspects_in
from tfguard.plan.model import Change
from tfguard.plan.secrets import Secrets, marked_depth
from tfguard.plan.values import AttributePath, Step, at, equal, is_inside, path_text
from tfguard.policy import Verdict
from tfguard.providers.resource_types import row_of
from tfguard.settings.model import Allow
from tfguard.settings.patterns import matches, matches_path, names_resource

_PLAIN_KEY = re.compile(r"[\w ./:@-]+", re.ASCII)
_TRIGGER = "replace_triggered_by"
_REPETITION = {"delete_because_count_index": "count", "delete_because_each_key": "for_each"}


def fault(allow: Allow, assessment: Assessment, *, loses_data: bool) -> str | None:
    """Completes "the allow …"; None if it covers the change."""
    change = assessment.change
    if not matches(allow.address, change.address):
        return "names a whole resource or module; add [*] or .* to take in what it holds"
    if loses_data and not names_resource(allow.address, change.address):
        return "has a wildcard outside instance keys, so it covers no loss of data; name the resource"
    if not allow.attributes:
        return None
    meta_argument = _meta_argument(assessment)
    if not change.forcing_paths:
        return None if meta_argument in allow.attributes else "lists attributes, and none of them causes this"
    if not all(_covered(allow.attributes, change, path) for path in change.forcing_paths):
        return "does not list every attribute that forces this"
    return None


def narrowest_attributes(assessment: Assessment, secrets: Secrets) -> list[str]:
    """Empty if only an allow for any cause would cover the change."""
    change = assessment.change
    paths = (inner for path in change.forcing_paths for inner in _differing_parts(change, path))
    names = [path_text(_nameable(change, path, secrets)) for path in paths]
    if meta_argument := _meta_argument(assessment):
        names.append(meta_argument)
    return list(dict.fromkeys(names))


def is_rotation(assessment: Assessment) -> bool:
    """Whether the replacement comes from something that exists to cause one, time after time."""
    change, row = assessment.change, row_of(assessment.change.type)
    if assessment.action != "replace" or assessment.verdict in (Verdict.SPURIOUS, Verdict.REQUESTED):
        return False
    if any(cause.policy == "move" for cause in assessment.causes):
        return False  # A shifted index changes `keepers` too.
    if not change.forcing_paths:
        return _meta_argument(assessment) == _TRIGGER
    if assessment.verdict is Verdict.AVOIDABLE and is_routine(assessment.causes):
        return True
    triggers = row.paths_with("trigger") if row else []
    return all(any(is_inside(path, trigger) for trigger in triggers) for path in change.forcing_paths)


def _meta_argument(assessment: Assessment) -> str | None:
    """The argument of Terraform's own that causes the change. `attributes` may list it."""
    reason = assessment.change.action_reason
    if assessment.action == "destroy" and assessment.verdict is Verdict.GENUINE:
        return _REPETITION.get(reason or "")
    return _TRIGGER if reason == "replace_by_triggers" else None


def _covered(attributes: tuple[str, ...], change: Change, path: AttributePath) -> bool:
    """Whether the attributes name the path, something around it, or every part of it that differs."""
    if any(matches_path(name, path[:length]) for name in attributes for length in range(1, len(path) + 1)):
        return True
    steps = _differing_steps(change, path)
    return bool(steps) and all(_covered(attributes, change, (*path, step)) for step in steps)


def _differing_parts(change: Change, path: AttributePath) -> Iterator[AttributePath]:
    """Goes into maps and single blocks. The positions in a longer list mean nothing next time."""
    stored, planned = at(change.before, path), at(change.after, path)
    steps = _differing_steps(change, path)
    if steps and (isinstance(stored, dict) or (len(stored) == len(planned) == 1 and isinstance(stored[0], dict))):
        for step in steps:
            yield from _differing_parts(change, (*path, step))
    else:
        yield path


def _differing_steps(change: Change, path: AttributePath) -> list[Step]:
    stored, planned = at(change.before, path), at(change.after, path)
    steps: list[Step] = []
    if isinstance(stored, dict) and isinstance(planned, dict):
        steps = sorted(stored.keys() | planned.keys())
    elif isinstance(stored, list) and isinstance(planned, list):
        steps = list(range(max(len(stored), len(planned))))
    return [step for step in steps if not equal(at(stored, (step,)), at(planned, (step,)))]


def _nameable(change: Change, path: AttributePath, secrets: Secrets) -> AttributePath:
    """Ends before a key that is secret, or that a pattern would not take literally."""
    if (shown := marked_depth(change, path)) is not None:
        path = path[: max(shown, 1)]
    for depth, step in enumerate(path[1:], start=1):
        if isinstance(step, str) and (secrets.within(step) or any(suspects_in(step)) or not _PLAIN_KEY.fullmatch(step)):
            return path[:depth]
    return path

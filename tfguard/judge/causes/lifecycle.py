"""Taints, and what a block's lifecycle has to do with its replacement."""

from msgspec.structs import replace

from tfguard.hcl.syntax import Block
from tfguard.judge.assessment import UNASKED, Cause, worst
from tfguard.judge.ignored_paths import ignored_paths
from tfguard.plan.model import Change
from tfguard.plan.values import UNKNOWN, AttributePath, at, equal, is_empty, is_inside, leaves, path_text
from tfguard.policy import Remedy, Verdict
from tfguard.providers.resource_types import holds_data, is_disposable, is_rerun, name_paths

_NEVER_FORCING = frozenset({"tags", "tags_all", "labels", "timeouts"})


def edited_paths(change: Change, arguments: list[AttributePath], block: Block | None) -> list[AttributePath]:
    """Inside these arguments, the values that the configuration now gives otherwise; not what a new object lacks."""
    ignored = ignored_paths(block)
    return [
        path
        for argument in arguments
        if argument[0] not in _NEVER_FORCING
        for path, value in leaves(at(change.after, argument), argument)
        if not is_empty(value) and (value or at(change.before, path))
        if not equal(value, at(change.before, path)) and not any(is_inside(path, outer) for outer in ignored)
    ]


def taint(change: Change, edits: list[Cause], earlier_error: str | None) -> list[Cause]:
    text = "it is tainted, as after a create that failed while waiting; the object itself may be healthy"
    if earlier_error:
        text += f". The earlier apply said: {earlier_error}"
    remedies = (
        Remedy("keep it, if it is healthy", command=("terraform", "untaint", change.address)),
        Remedy("replace it, if it is not", command=("terraform", "apply", f"-replace={change.address}")),
    )
    doubt = "differs too; for a tainted object the plan does not say whether that alone would replace it"
    changed = [edit for edit in edits if edit.verdict not in UNASKED]
    if not is_disposable(change.type):  # A disposable object passes whether or not the edit forces it.
        changed = [
            replace(it, policy="taint", verdict=Verdict.UNPROVEN, explanation=doubt, remedies=()) for it in changed
        ]
    return [Cause("taint", Verdict.AVOIDABLE, text, remedies=remedies), *changed]


def annotate(change: Change, block: Block | None, causes: list[Cause]) -> list[Cause]:
    """Say that an `ignore_changes` misses the forcing path, and how to make a genuine replacement safer."""
    ignored = [
        path_text(tuple(step for step in path if isinstance(step, str))) for path in ignored_paths(block) if path
    ]
    first, *rest = causes
    editable = block is None or block.span is None or block.span.file.home is not None
    if editable and ignored and first.path:
        note = f"; ignore_changes lists {', '.join(ignored)}, which does not stop this"
        first = replace(first, explanation=first.explanation + note, plain=first.plain and first.plain + note)
    if editable and worst(cause.verdict for cause in causes) is Verdict.GENUINE and not is_rerun(change.type):
        if holds_data(change.type):
            advice = "back up its data first; `lifecycle { prevent_destroy = true }` guards it afterwards"
        elif can_create_first(change):
            advice = "`lifecycle { create_before_destroy = true }` avoids the gap; `tfguard fix --harden` adds it"
        else:
            return [first, *rest]
        first = replace(first, remedies=(*first.remedies, Remedy(advice)))
    return [first, *rest]


def can_create_first(change: Change) -> bool:
    """Whether the new object can exist beside the old one: it has another name, or none."""
    if change.actions != ("delete", "create") or holds_data(change.type) or is_rerun(change.type):
        return False
    names = [path for path in name_paths(change.type) if not is_empty(at(change.before, path))]
    if not names:
        return change.type in _NAMELESS
    stored, planned = at(change.before, names[0]), at(change.after, names[0])
    generated = planned is UNKNOWN and not any(is_inside(names[0], path) for path in change.forcing_paths)
    renamed = isinstance(planned, str) and planned.casefold() != str(stored).casefold()
    return (generated or renamed) and not is_disposable(change.type)


_NAMELESS = frozenset({"aws_acm_certificate", "aws_api_gateway_deployment", "aws_instance", "tls_private_key"})
"""Types with no name to collide on. Others without one, such as a subnet or an association, claim something else."""

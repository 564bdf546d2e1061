"""Whether an object's whole content comes from the configuration, so that destroying it loses nothing."""

from tfguard.judge.ignored_paths import ignored_paths
from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath, any_marked, at, equal, is_empty, is_inside
from tfguard.trace.tracer import Tracer

_DIGESTS: list[AttributePath] = [("etag",), ("md5hash",), ("content_md5",)]
"""Providers do not read a file's content back, so only these show that it was overwritten."""


def may_be_set_outside(tracer: Tracer, change: Change, planned: Change, paths: list[AttributePath]) -> bool:
    """Whether an import, the refresh or `ignore_changes` shows that Terraform is not the content's only writer.

    `paths` are the arguments that can hold the content. `planned` is the change itself, or the one that creates a
    moved object again.
    """
    if change.importing or _has_drifted(tracer, change, [*paths, *_DIGESTS]):
        return True
    ignored = ignored_paths(tracer.configuration.declaration(planned.parsed))
    return any(is_inside(path, entry) or is_inside(entry, path) for path in paths for entry in ignored)


def is_configured(tracer: Tracer, change: Change, planned: Change, paths: list[AttributePath]) -> bool:
    """Whether the configuration gave the stored object one of the arguments that can hold its content."""
    block = tracer.configuration.declaration(planned.parsed)
    stored = [path for path in paths if not is_empty(at(change.before, path))]
    if block and block.body.complete:
        # An instance that is gone has no `each` or `count` to work its arguments out with.
        arguments = (tracer.argument_names(planned.parsed) or []) if planned.after else block.body.attributes
        write_only = [path for path in paths if str(path[0]).endswith("_wo")]
        return any(path[0] in arguments for path in stored + write_only)
    if planned.after is not None:
        # The lifecycle is not at hand. A new object disregards ignore_changes, so what it hid shows as a difference.
        forced = [path for path in stored if any(is_inside(forcing, path) for forcing in change.forcing_paths)]
        return bool(stored) and all(path in forced or _is_planned_again(change, planned, path) for path in stored)
    # The block is gone. A secret is often a placeholder there, with its real value set by hand.
    return bool(stored) and not any(any_marked(at(change.sensitive_marks[0], path)) for path in stored)


def _has_drifted(tracer: Tracer, change: Change, paths: list[AttributePath]) -> bool:
    """Someone changed the content outside Terraform. A refresh that turns null into an empty value is no change."""
    drift = tracer.plan.drift.get(change.address)
    if drift is None:
        return False
    return any(not equal(at(drift.before, path) or None, at(drift.after, path) or None) for path in paths)


def _is_planned_again(change: Change, planned: Change, path: AttributePath) -> bool:
    return equal(at(change.before, path), at(planned.after, path))

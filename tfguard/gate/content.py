"""Whether an object's whole content comes from the configuration, so that destroying it loses nothing."""

import base64
import hashlib
import re
from functools import cached_property

from tfguard.hcl.syntax import Block
from tfguard.history.former_blocks import former_blocks
from tfguard.judge.ignored_paths import ignored_paths
from tfguard.plan.address import Address
from tfguard.plan.model import Change
from tfguard.plan.values import AttributePath, Value, any_marked, at, equal, is_empty, is_inside
from tfguard.providers.resource_types import row_of
from tfguard.trace.tracer import Tracer

_DIGESTS: list[AttributePath] = [("etag",), ("md5hash",), ("content_md5",)]
"""Providers do not read a file's content back, so only these show that it was overwritten."""


class Content:
    """Tells who wrote the content of the objects that one plan destroys.

    `paths` are the arguments that can hold the content. `planned` is the change itself, or the one that creates a
    moved object again.
    """

    def __init__(self, tracer: Tracer, program: str) -> None:
        self._tracer = tracer
        self._program = program

    def may_be_set_outside(self, change: Change, planned: Change, paths: list[AttributePath]) -> bool:
        """Whether an import, the refresh, a digest or `ignore_changes` shows that Terraform is not its only writer."""
        if change.importing or self._has_drifted(change, [*paths, *_DIGESTS]) or _fits_digest(change.before) is False:
            return True
        ignored = ignored_paths(self._block(planned) or self._former.get(change.parsed.block))
        return any(is_inside(path, entry) or is_inside(entry, path) for path in paths for entry in ignored)

    def is_configured(self, change: Change, planned: Change, paths: list[AttributePath]) -> bool:
        """Whether the configuration gave the stored object one of the arguments that can hold its content."""
        stored = [path for path in paths if not is_empty(at(change.before, path))]
        if block := self._block(planned):
            # An instance that is gone has no `each` or `count` to work its arguments out with.
            arguments = (self._tracer.argument_names(planned.parsed) or []) if planned.after else block.body.attributes
            write_only = [path for path in paths if str(path[0]).endswith("_wo")]
            return any(path[0] in arguments for path in stored + write_only)
        if planned.after is not None:
            # The lifecycle is not at hand. A new object disregards ignore_changes, so what that hid now differs.
            forced = [path for path in stored if any(is_inside(forcing, path) for forcing in change.forcing_paths)]
            return bool(stored) and all(path in forced or _is_planned_again(change, planned, path) for path in stored)
        # The block is gone, and its ignore_changes with it. The state may hold the last copy of a secret.
        if any(any_marked(at(change.sensitive_marks[0], path)) for path in stored):
            return False
        if former := self._former.get(change.parsed.block):
            return any(path[0] in former.body.attributes for path in stored)
        return bool(_fits_digest(change.before))

    def _block(self, change: Change) -> Block | None:
        """Only from the sources: the plan's own summary of a block has no lifecycle."""
        block = self._tracer.configuration.declaration(change.parsed)
        return block if block and block.body.complete else None

    @cached_property
    def _former(self) -> dict[Address, Block]:
        deletes = (change for change in self._tracer.plan.changes if change.actions == ("delete",))
        gone = [change.parsed for change in deletes if content_paths(change.type) and not self._block(change)]
        return former_blocks(self._tracer.configuration, self._program, gone)

    def _has_drifted(self, change: Change, paths: list[AttributePath]) -> bool:
        """A refresh that turns null into an empty value is no change."""
        drift = self._tracer.plan.drift.get(change.address)
        if drift is None:
            return False
        return any(not equal(at(drift.before, path) or None, at(drift.after, path) or None) for path in paths)


def content_paths(type: str) -> list[AttributePath]:
    row = row_of(type)
    return row.paths_with("content") if row else []


def _fits_digest(values: Value) -> bool | None:
    """Whether the cloud's digest of a file is that of what Terraform uploaded. None if the state does not show it."""
    etag, md5hash, content = (at(values, (name,)) for name in ("etag", "md5hash", "content"))
    if etag and etag == at(values, ("source_hash",)):
        return True
    if not content or not isinstance(content, str):
        return None
    digest = hashlib.md5(content.encode(errors="replace"), usedforsecurity=False)
    if md5hash:
        return bool(md5hash == base64.b64encode(digest.digest()).decode())
    # S3's ETag is no digest of the content after an upload in parts, which adds a suffix, or under a KMS key.
    if re.fullmatch("[0-9a-f]{32}", str(etag)) and "kms" not in str(at(values, ("server_side_encryption",))):
        return bool(etag == digest.hexdigest())
    return None


def _is_planned_again(change: Change, planned: Change, path: AttributePath) -> bool:
    return equal(at(change.before, path), at(planned.after, path))

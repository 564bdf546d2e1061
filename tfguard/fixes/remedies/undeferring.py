"""Lets a data source be read during the plan."""

import re
from collections.abc import Iterable, Iterator

from tfguard.fixes.edit.operations import AddBlock, Operation, RemoveItem, Splice, editable
from tfguard.fixes.remedies.levels import levels_of
from tfguard.hcl.modules import calls_of
from tfguard.hcl.syntax import traversal
from tfguard.judge.causes.waits import Deferral
from tfguard.plan.model import Change
from tfguard.plan.values import at, equal, is_known, leaves
from tfguard.review import Review


def undefer(deferrals: Iterable[Deferral]) -> Iterator[Operation]:
    """A data source waits for every resource that it names, but not for one behind a local."""
    for deferral in deferrals:
        span, block, steps = editable(deferral.expr), editable(deferral.block), traversal(deferral.expr)
        if span and deferral.listed:
            yield RemoveItem(deferral.block.body.attributes["depends_on"], deferral.expr)
        elif span and block and not span.file.is_json and None not in steps:
            name = re.sub(r"\W", "_", "_".join(map(str, steps[1:])))
            note = "# Read through a local, this does not make the data source above wait for the resource's changes."
            yield Splice(span, f"local.{name}")
            yield AddBlock.below(block, f"\n\nlocals {{\n  {note}\n  {name} = {span.text}\n}}")


def orders_other_work(review: Review, deferral: Deferral) -> bool:
    """Whether a module's `depends_on` also holds back an object that this plan creates, or edits after a new one."""
    if deferral.block.type != "module":
        return False
    waits_for_new = any("create" in review.plan.current[address].actions for address in deferral.pending)
    held_back = (
        change
        for change in review.plan.current.values()
        if change.actions == ("create",) or (waits_for_new and _is_edited(change))
    )
    calls = {(calls_of(it.module), it.identity) for change in held_back for it in levels_of(change.parsed)}
    return any(review.configuration.block(module, *identity) is deferral.block for module, identity in calls)


def _is_edited(change: Change) -> bool:
    """Unlike an object that only has an unknown value from the deferred read."""
    values = leaves(change.after) if change.actions == ("update",) else ()
    return any(value and is_known(value) and not equal(value, at(change.before, path)) for path, value in values)

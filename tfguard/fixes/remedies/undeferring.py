"""Lets a data source be read during the plan."""

import re
from collections.abc import Iterable, Iterator

from tfguard.fixes.edit.operations import AddBlock, Operation, RemoveItem, Splice, editable
from tfguard.hcl.syntax import traversal
from tfguard.judge.causes.data_sources import Deferral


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

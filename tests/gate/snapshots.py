"""What a plan file holds beside its JSON."""

from tfguard.plan.model import Snapshot


def snapshot_of(lineage, serial):
    return Snapshot(lineage, serial, {}, {}, {"": {}}, {"": "."})

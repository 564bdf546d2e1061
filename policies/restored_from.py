"""comes from the snapshot or source that the object was made from

A restored database or a replica takes its user, database name and encryption from its source, whatever the
configuration says, and so would a new one. Taking the source out of the configuration afterwards is unproven: it may
be tidying up, or a wish to start empty.

Another snapshot is how a restore is asked for, and is left alone.

Source: hashicorp/terraform-provider-aws#14972 and #34434.
"""

from tfguard.policy import UNKNOWN, Answer, Difference, Example, Origin, Verdict, equal, is_empty, is_known

from ._attributes import Attributes

INHERITED = Attributes(
    {
        "aws_db_instance": "db_name username",
        "aws_docdb_cluster": "master_username",
        "aws_rds_cluster": "database_name master_username",
        "aws_redshift_cluster": "master_username",
    }
)
# Asking for encryption can be a real change; leaving it out cannot undo the source's.
INHERITED_IF_OMITTED = Attributes(
    {
        "aws_db_instance": "storage_encrypted",
        "aws_docdb_cluster": "storage_encrypted",
        "aws_neptune_*": "storage_encrypted",
    }
)
SOURCE_NAMES = ("snapshot_identifier", "replicate_source_db", "restore_to_point_in_time")


def explain(difference: Difference) -> Answer | None:
    if is_empty(difference.stored) or not is_known(difference.planned):
        return None
    if difference.birth and is_empty(difference.planned):
        explanation = "only says what the object was first made from; without it, the new object would start empty"
        return difference.unproven(explanation, difference.ignore(), difference.pin())
    if not (difference in INHERITED or difference in INHERITED_IF_OMITTED) or not _keeps_its_source(difference):
        return None
    if difference in INHERITED_IF_OMITTED and not difference.origin.omitted:
        return None
    # These engines take a new database name on a restore.
    if difference.attribute == "db_name" and "oracle" in str(difference.before.get("engine")):
        return None
    explanation = "comes from the database's snapshot or source, so a new one would have the stored value too"
    return difference.avoidable(explanation, difference.pin(), difference.ignore())


def _keeps_its_source(difference: Difference) -> bool:
    sources = [(difference.before.get(name), difference.after.get(name)) for name in SOURCE_NAMES]
    return any(not is_empty(stored) and equal(stored, planned) for stored, planned in sources)


_USER, _RESTORED = ("aws_db_instance", "username", "admin", "app"), {"snapshot_identifier": "nightly"}
_ENCRYPTED, _REPLICA = ("aws_db_instance", "storage_encrypted"), {"replicate_source_db": "orders"}

EXAMPLES = (
    Example(*_USER, Verdict.AVOIDABLE, before=_RESTORED),
    Example(*_ENCRYPTED, True, None, Verdict.AVOIDABLE, before=_REPLICA, origin=Origin(omitted=True)),
    Example("aws_redshift_cluster", "snapshot_identifier", "nightly", None, Verdict.UNPROVEN),
)
LOOK_ALIKES = (
    Example(*_USER),
    Example(*_USER, before=_RESTORED, after={"snapshot_identifier": UNKNOWN}),
    Example(*_ENCRYPTED, False, True, before=_RESTORED),
    Example("aws_db_instance", "snapshot_identifier", "nightly", "weekly"),
)

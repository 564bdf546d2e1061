"""is built from a function such as timestamp(), so it is new in every plan.

`timestamp()`, `plantimestamp()` and `uuid()` give another result in each run. The value is unknown until apply, so
the plan would not show an edit beside the call: it counts as avoidable only if the rest of the expression fits the
stored value. `bcrypt()`, a digest of the time and something else, or `timeadd()` with its duration,
hides such an edit and stays unproven.
"""

from tfguard.policy import UNKNOWN, Answer, Difference, Example, Origin, Verdict, is_known


def explain(difference: Difference) -> Answer | None:
    if not difference.leaf or difference.stored is None:
        return None
    origin = difference.origin
    if not origin.functions or origin.fits is False:
        return None
    calls = " and ".join(f"{name}()" for name in sorted(origin.functions))
    if not origin.fits or (is_known(difference.planned) and "plantimestamp" not in origin.functions):
        text = f"passes through {calls}, which is new in every plan and would hide an edit to the rest of it"
        return difference.unproven(text, difference.ignore())
    return difference.avoidable(
        f"is built from {calls}, so it is new in every plan", difference.ignore(), difference.pin()
    )


_TIMESTAMP = frozenset({"timestamp"})
EXAMPLES = [
    Example(
        "aws_s3_bucket",
        "bucket",
        "logs-20260105",
        UNKNOWN,
        Verdict.AVOIDABLE,
        origin=Origin(False, _TIMESTAMP, (), True),
    ),
]
LOOK_ALIKES = [
    Example("aws_s3_bucket", "bucket", "blue-20260105", UNKNOWN, origin=Origin(functions=_TIMESTAMP, fits=False)),
    Example("random_id", "keepers.hash", "$2a$10$abc", UNKNOWN, origin=Origin(functions=frozenset({"bcrypt"}))),
]

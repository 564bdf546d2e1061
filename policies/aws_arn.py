"""names the same AWS object, once by ARN and once by name or ID

Many arguments take either form, and AWS returns the one it prefers. This covers a name or ID against the ARN of that
kind of object in the stored object's own account and region, and an account ID against its root ARN. Where the state
does not show the account, a name is unproven.

It leaves alone an ARN in another account or region, and one with a version or alias added. A log group's ARN with
`:*` is not the one without it: CloudWatch Logs can invoke a function only if its permission has the `:*`.

Source: hashicorp/terraform-provider-aws#6695, #12901, #30722, #31896 and #48985.
"""

from tfguard.policy import Answer, Difference, Example, Remedy, Verdict

from ._arn import parse, stands_for
from ._attributes import AWS, interpreted_texts, leaf
from ._remedies import respelled
from ._samples import ACCOUNT, GUID, IN_ACCOUNT, KMS, OTHER_GUID


def explain(difference: Difference) -> Answer | None:
    if not (texts := interpreted_texts(difference, AWS)):
        return None
    stored, planned = map(parse, texts)
    if stored and planned:
        return None
    if not (arn := stored or planned):
        return None
    short = texts[1] if stored else texts[0]
    if arn[1:] == ("iam", "", short, "root") and "principal" in leaf(difference):
        return respelled(difference, "names the same account, once by its ID and once by its root ARN")
    same = stands_for(difference, short, arn, leaf(difference))
    if same is None:
        check = Remedy("see whether the ARN is in this account", command=("aws", "sts", "get-caller-identity"))
        explanation = "is a name on one side and an ARN on the other, and the plan does not show the object's account"
        return difference.unproven(explanation, check, difference.pin())
    form = "its name or ID, where the state has its ARN" if stored else "its ARN, where the state has its name or ID"
    return respelled(difference, f"names the same object by {form}") if same else None


_KEY = ("aws_instance", "root_block_device.0.kms_key_id")
_BUS = ("aws_cloudwatch_event_rule", "event_bus_name")
_BUS_ARN = f"arn:aws:events:eu-west-1:{ACCOUNT}:event-bus/orders"
_FUNCTION = f"arn:aws:lambda:eu-west-1:{ACCOUNT}:function:resize"
_SECRET = ("aws_secretsmanager_secret_version", "secret_id")
_SECRETS = f"arn:aws:secretsmanager:eu-west-1:{ACCOUNT}:secret"
_LOGS = f"arn:aws:logs:eu-west-1:{ACCOUNT}:log-group:/shop/app"
_FOR_BUS = {"region": "eu-west-1", "source_arn": _BUS_ARN}

EXAMPLES = (
    Example(*_KEY, f"{KMS}:key/{GUID}", GUID, before=IN_ACCOUNT),
    Example(*_BUS, "orders", _BUS_ARN, before=IN_ACCOUNT),
    Example(*_SECRET, f"{_SECRETS}:db-Ab3dEf", "db", before=IN_ACCOUNT),
    Example("aws_lambda_permission", "function_name", "resize", _FUNCTION, before=_FOR_BUS),
    Example("aws_lambda_permission", "principal", f"arn:aws:iam::{ACCOUNT}:root", ACCOUNT),
    Example(*_BUS, "orders", _BUS_ARN, Verdict.UNPROVEN, before={"region": "eu-west-1"}),
)
LOOK_ALIKES = (
    Example(*_KEY, f"{KMS}:key/{GUID}", OTHER_GUID, before=IN_ACCOUNT),
    Example(*_KEY, f"{KMS}:alias/data", "data", before=IN_ACCOUNT),
    Example(*_BUS, "orders", _BUS_ARN.replace(ACCOUNT, "444455556666"), before=IN_ACCOUNT),
    Example(*_BUS, "orders", _BUS_ARN.replace("eu-west-1", "us-east-1"), before=IN_ACCOUNT),
    Example(*_BUS, "orders", _BUS_ARN.replace("event-bus", "rule"), before=IN_ACCOUNT),
    Example("aws_cloudwatch_event_target", "event_bus_name", "orders", _BUS_ARN, before={"arn": _BUS_ARN}),
    Example(*_SECRET, "db", f"{_SECRETS}:db-backup", before=IN_ACCOUNT),
    Example("aws_lambda_permission", "source_arn", _LOGS, f"{_LOGS}:*", before=IN_ACCOUNT),
    Example("aws_lambda_alias", "function_name", "resize", f"{_FUNCTION}:7", before=IN_ACCOUNT),
)

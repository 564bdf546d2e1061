"""The awscc and azapi providers manage the objects that aws and azurerm do, so those rows give their loss."""

from functools import cache
from pathlib import Path

from tfguard.plan.values import Value, at
from tfguard.providers.resource_types import row_of

FILE = Path(__file__).with_name("azure_types.tsv")
_AWS_PREFIXES = {
    "apigateway": ("api_gateway_",),
    "certificatemanager": ("acm_",),
    "ec2": ("ec2_", "", "ebs_"),
    "elasticloadbalancingv2": ("lb_",),
    "events": ("cloudwatch_", "cloudwatch_event_"),
    "kinesisfirehose": ("kinesis_firehose_",),
    "logs": ("cloudwatch_", "cloudwatch_log_"),
    "opensearchservice": ("opensearch_",),
    "rds": ("rds_", ""),
    "stepfunctions": ("sfn_",),
}
"""How aws starts the types of a service, where that is not with awscc's name for it."""


def counterpart(type: str, values: Value) -> str:
    """The type whose row describes this object. That is its own, unless it has none and another fits."""
    if row_of(type):
        return type
    if type == "azapi_resource":
        return _azure_types().get(str(at(values, ("type",))).partition("@")[0].lower(), type)
    if type == "awscc_cloudformation_stack_set":
        return "aws_cloudformation_stack"  # Unlike its namesake, it deletes its stacks.
    if type.startswith("awscc_"):
        service, _, name = type.removeprefix("awscc_").partition("_")
        others = (f"aws_{prefix}{name}" for prefix in _AWS_PREFIXES.get(service, (f"{service}_",)))
        return next(filter(row_of, others), type)
    return type


@cache
def _azure_types() -> dict[str, str]:
    lines = (line.partition("\t") for line in FILE.read_text(encoding="utf-8").splitlines()[1:])
    return {azure_type: type for azure_type, _, type in lines}

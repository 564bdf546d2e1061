"""Helpers for testing a policy module, with no Terraform."""

from collections.abc import Sequence
from types import ModuleType

from tfguard.judge.assessment import UNASKED, Cause, worst
from tfguard.judge.causes.comparison import Comparison, Subject
from tfguard.judge.registry import load_policies, policy_of
from tfguard.plan.values import parse_dotted, put
from tfguard.policy import Example, Policy, Verdict


def judge_example(example: Example, policies: Sequence[Policy] | None = None) -> tuple[Verdict, list[Cause]]:
    """The verdict on one forcing difference, by default from all the policies that tfguard loads."""
    path = example.path
    if isinstance(path, str):
        path = parse_dotted(path)
    subject = Subject(
        address=f"{example.type}.example",
        type=example.type,
        before=put(example.before, path, example.stored),
        after=put(example.before | example.after, path, example.planned),
        origin=lambda after, path: example.origin,
        imported=example.imported,
        last_applied=example.last_applied,
    )
    causes = Comparison(subject, load_policies() if policies is None else policies).causes([path])
    return worst(cause.verdict for cause in causes), causes


def check_policy(module: ModuleType) -> None:
    """Fail unless the module answers each of its EXAMPLES as stated and none of its LOOK_ALIKES comes out harmless.

    It runs beside the other policies, as it will in use.
    """
    own = policy_of(module)
    policies = load_policies()
    if not any(policy.explain is own.explain for policy in policies):
        policies = [own, *(policy for policy in policies if policy.name != own.name)]
    if not own.examples or not own.look_alikes:
        raise AssertionError(f"{own.name} needs both EXAMPLES and LOOK_ALIKES")
    for example in own.examples:
        verdict, causes = judge_example(example, policies)
        names = [cause.policy for cause in causes]
        if verdict is not example.verdict or own.name not in names:
            raise AssertionError(f"{own.name}: {verdict} by {names}, expected {example.verdict}, on {example}")
    for example in own.look_alikes:
        verdict, causes = judge_example(example, policies)
        if verdict in UNASKED:
            names = [cause.policy for cause in causes]
            raise AssertionError(f"{own.name}: a real change came out {verdict} by {names}, on {example}")

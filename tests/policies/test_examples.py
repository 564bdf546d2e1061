import importlib
import re

import pytest

from tfguard.judge.registry import load_policies
from tfguard.testing import check_policy

BUILT_IN = [policy for policy in load_policies() if policy.builtin]
each_policy = pytest.mark.parametrize("policy", BUILT_IN, ids=lambda policy: policy.name)


@each_policy
def test_examples_are_answered_and_look_alikes_are_not_harmless(policy):
    check_policy(importlib.import_module(policy.explain.__module__))


@each_policy
def test_the_first_line_can_follow_an_attribute_path(policy):
    assert re.fullmatch(r"[a-z].*", policy.description.splitlines()[0])

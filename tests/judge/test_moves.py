"""Destroys and creates that claim one cloud name, and deposed objects."""

import json

import pytest

from tests.gate.plans import plan_of, replacement
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json


def judged(tmp_path, *changes):
    findings = review(plan_of(*changes), stack_of_json(tmp_path)).report.findings
    return [(finding.address, str(finding.verdict), finding.blocked) for finding in findings]


def renamed(old, new, before, after):
    return replacement(old, before, actions=["delete"], paths=None), {
        "address": new,
        "change": {"actions": ["create"], "after": after},
    }


@pytest.mark.parametrize(
    ("new", "after", "verdict"),
    [
        ("aws_lb.b", {"name": "edge", "internal": True}, "spurious"),
        ("aws_lb.b", {"name": "edge", "internal": False}, "unproven"),
        ("aws_alb.b", {"name": "edge", "internal": True}, "unproven"),
        ("aws_lb.b", {"name": "other", "internal": True}, "unproven"),
        ("aws_sqs_queue.b", {"name": "edge", "internal": True}, "genuine"),
    ],
)
def test_the_same_cloud_name_is_one_object(tmp_path, new, after, verdict):
    changes = renamed("aws_lb.a", new, {"name": "edge", "internal": True}, after)
    assert judged(tmp_path, *changes) == [("aws_lb.a", verdict, verdict != "genuine")]


@pytest.mark.parametrize(
    ("group", "expected"),
    [("NET", [("azurerm_route_table.a", "spurious", True)]), ("app", [("azurerm_route_table.a", "unproven", True)])],
)
def test_a_name_is_unique_only_within_its_scope(tmp_path, group, expected):
    before = {"name": "rt", "resource_group_name": "net"}
    changes = renamed("azurerm_route_table.a", "azurerm_route_table.b", before, before | {"resource_group_name": group})
    assert judged(tmp_path, *changes) == expected


def test_a_deposed_object_ends_a_replacement_unless_everything_is_destroyed(tmp_path):
    deposed = replacement("aws_db_instance.a", actions=["delete"], paths=None, deposed="00000001")
    current = json.loads(json.dumps(deposed)) | {"deposed": None}
    assert judged(tmp_path, current, deposed) == [("aws_db_instance.a", "genuine", True)] * 2
    current["change"]["actions"] = ["no-op"]
    assert judged(tmp_path, current, deposed) == [("aws_db_instance.a", "unproven", True)]

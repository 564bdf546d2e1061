"""Terraform never prints a variable's value as such, so a printed command repeats only a plain one."""

import json

import pytest
from msgspec.structs import replace

from tests.gate.plans import plan_text, replacement
from tfguard.findings.commands import Commands
from tfguard.plan.read import parse_plan
from tfguard.terraform.stack import stack_of_json

DOCUMENT = json.dumps({"note": "unchanged"})
HELD = {"image": "registry/app:2", "env": {"DB_PASSWORD": "held-as-password"}, "policy": DOCUMENT}
HELD |= {"script": "#!/bin/sh\nregister in-a-script\n", "colour": "deep-blue"}


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("env", "prod", True),
        ("image", "registry/app:2", True),
        ("db_url", "postgres://admin:Hunter2Hunter2@db/prod", False),
        ("db_pass", "short", False),
        ("for_the_provider", "in-no-resource", False),
        ("p", "held-as-password", False),
        ("policy", DOCUMENT, False),
        ("word", "hunter2", False),
        ("digits", "[739145]", False),
        ("agent", "in-a-script", False),
        ("part", "as-password", False),
        ("key", "deep-blue", False),
        ("colour", "blue", True),
        ("replicas", "3", True),
    ],
)
def test_which_values_are_repeated(tmp_path, monkeypatch, name, value, shown):
    monkeypatch.chdir(tmp_path)
    plan = parse_plan(plan_text(replacement(after=HELD), variables={name: {"value": value}}).encode(), "plan", None)
    stack = replace(stack_of_json(tmp_path), flags=("-var", f"{name}={value}"))
    assert Commands(stack, plan).own().end == ("--", f"-var={name}={value if shown else '…'}")


def test_a_value_that_only_an_unchanged_argument_holds_is_not_repeated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    change = replacement(
        before={"name": "old", "community": "bluehorse"}, after={"name": "new", "community": "bluehorse"}
    )
    plan = parse_plan(plan_text(change, variables={"k": {"value": "bluehorse"}}).encode(), "plan", None)
    stack = replace(stack_of_json(tmp_path), flags=("-var", "k=bluehorse"))
    assert Commands(stack, plan).own().end == ("--", "-var=k=…")

"""A report shows no more of a value than Terraform's plan does."""

import json

import jsonpatch
import pytest

from tests.gate.plans import plan_of, plan_text, replacement
from tfguard.findings.excerpt import Excerpt
from tfguard.plan.values import UNKNOWN
from tfguard.report.formats.by_name import FORMATS, render
from tfguard.report.prepare import outcome_of
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json


@pytest.mark.parametrize(
    ("stored", "planned", "shown"),
    [
        ("a", "b", ("a", "b")),
        ('{"a": 1, "b": "same"}', '{"b": "same", "a": 2}', ('{"a": 1, …}', '{"a": 2, …}')),
        ('{"a": 1}', '{ "a" : 1 }', ("{…}", "{…}")),
        ({"a": '{"b": [1, 2]}'}, {"a": '{"b": [1, 3]}'}, ('{"a": {"b": […, 2]}}', '{"a": {"b": […, 3]}}')),
        ("one\ntwo\nthree\n", "one\n2\nthree\n", ("…\ntwo\n…", "…\n2\n…")),
        ("one\ntwo\n", "one\r\ntwo\r\n", ("…\n…", "…\r\n…")),
        (["a", "b"], ["new", "a", "b"], ("[…]", '["new", …]')),
        (["a", "b", "c"], ["a", "c", "b"], ('[…, "b", "c"]', '[…, "c", "b"]')),
        ([{"a": 1, "b": 2}], [{"a": 3, "b": 2}, {"c": 4}], ('[{"a": 1, …}]', '[{"a": 3, …}, {"c": 4}]')),
        ({"a": 1, "id": "x"}, {"a": 2, "id": UNKNOWN}, ('{"a": 1, …}', '{"a": 2, …}')),
        ({"a": 1, "id": "x"}, {"a": 1, "id": UNKNOWN}, ('{"id": "x", …}', '{"id": (known after apply), …}')),
        ({"a": 1, "b": ""}, {"a": 1, "b": None}, ('{"b": "", …}', '{"b": null, …}')),
        ("one\ntwo\n", UNKNOWN, ("…", "(known after apply)")),
    ],
)
def test_only_what_differs_is_kept(stored, planned, shown):
    excerpt = Excerpt(stored, planned)
    assert (excerpt.stored, excerpt.planned) == shown


def reports(folder, change):
    outcome = outcome_of(review(plan_of(change), stack_of_json(folder)), FORMATS)
    return {name: render(name, [outcome]) for name in FORMATS}


def task(image, note="Canary-one", password="Canary-two"):
    return json.dumps([{"image": image, "note": note, "environment": [{"name": "DB_PASSWORD", "value": password}]}])


@pytest.mark.parametrize(
    ("stored", "planned", "difference"),
    [
        (task("app:1"), task("app:2"), "app:2"),
        (task("app:1"), task("app:1", password="Canary-new"), "(sensitive value)"),
        ("run Canary-one\nstart app:1\n", "run Canary-one\nstart app:2\n", "app:2"),
        ("postgres://app:Canary-one@blue/shop", "postgres://app:Canary-one@green/shop", "green"),
        ("postgres://app:Canary-one@db/shop", "postgres://app:Canary-two@db/shop", "(sensitive value)"),
    ],
)
def test_no_format_shows_what_is_unchanged_or_a_credential(tmp_path, stored, planned, difference):
    written = reports(tmp_path, replacement(before={"name": stored}, after={"name": planned}))
    assert [name for name, text in written.items() if "Canary" in text] == []
    assert difference in written["text"]


@pytest.mark.parametrize(
    ("type", "name", "stored", "planned"),
    [
        ("aws_emr_security_configuration", "configuration", '{"a":"Canary"}', '{ "a": "Canary" }'),
        ("aws_security_group_rule", "cidr_blocks", ["Canary", "b", "c"], ["Canary", "c", "b"]),
    ],
)
def test_the_json_patch_restores_a_value_without_holding_it(tmp_path, type, name, stored, planned):
    change = replacement(f"{type}.a", {name: stored}, {name: planned}, [[name]])
    patch = reports(tmp_path, change)["json-patch"]
    assert "Canary" not in patch
    patched = jsonpatch.apply_patch(json.loads(plan_text(change)), json.loads(patch))
    assert patched["resource_changes"][0]["change"]["after"] == {name: stored}


def test_a_policy_cannot_quote_what_is_unchanged(tmp_path, monkeypatch):
    (tmp_path / "nosy.py").write_text(
        "'''is told apart by a nosy policy.'''\n"
        "from tfguard.policy import Remedy\n"
        "def explain(difference):\n"
        "    return difference.avoidable(f'was {difference.stored}', Remedy(f'restore {difference.stored}'))\n"
    )
    monkeypatch.setenv("TFGUARD_POLICY_DIR", str(tmp_path))
    change = replacement(before={"name": '{"a": "Canary", "b": 1}'}, after={"name": '{"a": "Canary", "b": 2}'})
    written = reports(tmp_path, change)["json"]
    assert ("nosy" in written, "Canary" in written) == (True, False)

"""What the plan itself shows, on a provider of which tfguard knows nothing. Each sign stands beside its look-alikes."""

import pytest

from tests.gate.plans import replacement
from tests.history.repositories import box
from tfguard.judge.assessment import is_routine
from tfguard.policy import Example
from tfguard.testing import judge_example

BOX, MYSQL = "acme_box", "azurerm_mysql_flexible_server"
RULE = {"stored": [{"allow": [{}], "block": []}], "planned": [{"allow": [], "block": [{}]}]}
FIELDS = [{"name": "a"}, {"name": "b"}]


@pytest.mark.parametrize(
    ("example", "verdict", "name"),
    [
        (Example(BOX, "size", 4, 8, imported=True), "avoidable", "import"),
        (Example(BOX, "size", 4, 8), "genuine", "changed"),
        (Example(BOX, "size", 4, 8, last_applied={"size": 8}), "avoidable", "drift"),
        (Example(BOX, "size", 4, 8, last_applied={"size": 6}), "genuine", "changed"),
        (Example(BOX, "options", [], [{"rules": [], "note": None}]), "avoidable", "empty-form"),
        (Example(BOX, "options", [""], []), "avoidable", "empty-form"),
        (Example(BOX, "options", [], [{"enabled": False}]), "genuine", "changed"),
        (Example(BOX, "options", {}, {"key": ""}), "genuine", "changed"),
        (Example(BOX, "action", **RULE), "genuine", "changed"),
        (Example(BOX, "note", "kept", ""), "unproven", "omitted"),
        (Example("random_id", "prefix", "kept", ""), "genuine", "changed"),
        (Example(BOX, "hosts", ["b", "a"], ["a", "b"]), "unproven", "order"),
        (Example(BOX, "fields", FIELDS, FIELDS[::-1]), "unproven", "order"),
        (Example(BOX, "hosts", ["b", "a"], ["a", "c"]), "genuine", "changed"),
        (Example("random_shuffle", "input", ["b", "a"], ["a", "b"]), "genuine", "changed"),
        (Example(BOX, "mount", "bill", "billing", before={"id": "billing/config"}), "unproven", "own-id"),
        (Example(BOX, "name", "api-v2", "api", before={"id": "api-v2"}), "genuine", "changed"),
        (Example(BOX, "name", "api", "shop", before={"id": "shop/api"}), "genuine", "changed"),
        (Example(MYSQL, "create_mode", "Replica", "Default"), "unproven", "made-with"),
        (Example(MYSQL, "source_server_id", "one", "two"), "genuine", "changed"),
    ],
)
def test_signs_and_their_look_alikes(example, verdict, name):
    found, causes = judge_example(example)
    assert (found, {cause.policy for cause in causes if cause.verdict is found}) == (verdict, {name})


def test_a_taint_blames_no_argument_that_is_null_empty_or_ignored_and_what_follows_it_is_routine(repo):
    lines = ("zone = null", "groups = []", 'image = "new"', "lifecycle {", "  ignore_changes = [image]", "}")
    repo.write({"main.tf": box(*lines) + box("name = acme_box.a.id", name="b")})
    before = {"id": "box-1", "zone": "west", "groups": ["default"], "image": "old"}
    tainted = replacement("acme_box.a", before, {"image": "new"}, None, action_reason="replace_because_tainted")
    follower = replacement("acme_box.b", {"id": "box-2", "name": "box-1"}, {})
    found = repo.review(tainted, follower).assessments
    assert [(item.verdict, is_routine(item.causes)) for item in found] == [("avoidable", True)] * 2


@pytest.mark.parametrize(("argument", "routine"), [("keepers", True), ("prefix", False)])
def test_timestamp_is_routine_only_in_an_argument_that_exists_to_force_a_replacement(repo, argument, routine):
    repo.write({"main.tf": box(f"{argument} = timestamp()", type="random_id")})
    change = replacement("random_id.a", {"id": "1", argument: "2026-01-05T10:00:00Z"}, {}, [[argument]])
    cause = repo.cause(change)
    assert (cause.verdict, cause.routine) == ("avoidable", routine)

import pytest

from tests.gate.plans import change_of, plan_of, replacement
from tfguard.gate.pin import FAST, SLOW, is_distinct, pin_of, scheme_for
from tfguard.plan.secrets import Secrets, secrets_of

BEFORE = {"id": "i-0123456789abcdef0", "name": "old", "etag": "1", "tags": {"a": "1"}}
PIN = pin_of(change_of(before=BEFORE), FAST)


def fits(pin, change):
    return pin == pin_of(change, pin.partition(":")[0])


@pytest.mark.parametrize(
    "fields",
    [
        {"before": dict(reversed(BEFORE.items()))},
        {"before": BEFORE | {"etag": "2", "tags": {}, "last_seen": "now"}},
        {"after": {"name": "new", "tags": {"b": "2"}}},
        {"actions": ["create", "delete"]},
    ],
)
def test_it_survives_what_is_beside_the_point(fields):
    assert fits(PIN, change_of(**{"before": BEFORE} | fields))


@pytest.mark.parametrize(
    "fields",
    [
        {"address": "acme_box.b"},
        {"deposed": "00000001"},
        {"before": BEFORE | {"id": "i-0123456789abcdef1"}},
        {"before": BEFORE | {"name": "older"}},
        {"before": BEFORE | {"created_at": "2027-01-01T00:00:00Z"}},
        {"after": {"name": "newer"}},
        {"after": {}},
        {"paths": [["name"], ["tags"]]},
        {"action_reason": "replace_because_tainted"},
        {"actions": ["delete"]},
    ],
)
def test_it_covers_no_other_object_or_change(fields):
    assert not fits(PIN, change_of(**{"before": BEFORE} | fields))


def test_two_passwords_differ_only_in_their_secret_and_get_the_slow_digest():
    first, second = (
        change_of("random_password.a", {"id": "none", "result": result}, {}, (), sensitive=["result"])
        for result in ("hunter2", "hunter3")
    )
    assert scheme_for(first, Secrets()) == SLOW
    pin = pin_of(first, SLOW)
    assert fits(pin, first)
    assert not fits(pin, second)


@pytest.mark.parametrize(
    ("name", "value", "marked", "scheme"),
    [
        ("name", "plain", [], FAST),
        ("name", "plain", ["name"], SLOW),
        ("admin_password", "plain", [], SLOW),
        ("settings", {"db": {"token": "plain"}}, [], SLOW),
        ("script", "login -p copied-secret", [], SLOW),
    ],
)
def test_only_a_secret_that_goes_in_costs_the_slow_digest(name, value, marked, scheme):
    before = {"id": "box-1", "key": "copied-secret", name: value}
    plan = plan_of(replacement(before=before, after={}, paths=[[name]], sensitive=["key", *marked]))
    assert scheme_for(plan.changes[0], secrets_of(plan)) == scheme


UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


@pytest.mark.parametrize(
    ("before", "distinct"),
    [
        ({"id": "i-0123456789abcdef0"}, True),
        ({"id": UUID}, True),
        ({"id": "/subscriptions/x/vm", "virtual_machine_id": UUID}, True),
        ({"id": "projects/p/disks/d", "creation_timestamp": "2027-01-01T10:00:00.000-08:00"}, True),
        ({"id": f"/subscriptions/{UUID}/resourceGroups/net"}, False),
        ({"id": "logs", "bucket": "logs"}, False),
        ({"id": "vpc-0123456789abcdef0", "vpc_id": "vpc-0123456789abcdef0"}, False),
        ({"id": "123456789012"}, False),
        ({}, False),
    ],
)
def test_only_a_drawn_identifier_tells_an_object_from_its_successor(before, distinct):
    assert is_distinct(change_of(before=before, after={})) == distinct

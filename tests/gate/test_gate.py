from datetime import date
from pathlib import Path

import pytest

from tests.gate.plans import change_of, plan_of
from tests.gate.snapshots import snapshot_of
from tfguard.gate.gate import Gate
from tfguard.gate.pin import FAST, object_of, pin_of
from tfguard.gate.table import Table
from tfguard.hcl.modules import Configuration
from tfguard.judge.assessment import Assessment
from tfguard.policy import Verdict
from tfguard.settings.model import Allow, Disposable, Protect, Settings
from tfguard.trace.tracer import Tracer

TODAY = date(2027, 3, 1)
ROOT, STACK = Path("/r/.tfguard.hcl"), Path("/r/stack/.tfguard.hcl")
DISPOSABLE, RERUN, OTHER = "aws_route_table_association.a", "terraform_data.a", "acme_box.a"
TAINTED, REQUESTED = "replace_because_tainted", "replace_by_request"


def gate(snapshot=None, **blocks):
    settings, plan = Settings(**{kind: tuple(items) for kind, items in blocks.items()}), plan_of(snapshot=snapshot)
    tracer = Tracer(plan, Configuration(plan, Path("/nowhere"), Path("/nowhere/.terraform"), "terraform"))
    return Gate(settings, plan, Table(settings, tracer), TODAY)


def assess(change, verdict="genuine", action="replace", successor=None):
    return Assessment(change, action, Verdict(verdict), change.address, successor=successor)


def one_off(change, file=STACK, **fields):
    return Allow(change.address, "once", file, 1, pin=pin_of(change, FAST), object=object_of(change, FAST), **fields)


@pytest.mark.parametrize("verdict", list(Verdict))
@pytest.mark.parametrize("cause", [None, TAINTED, REQUESTED])
@pytest.mark.parametrize("address", [DISPOSABLE, RERUN, OTHER])
def test_the_verdict_table(address, cause, verdict):
    passing = {
        (DISPOSABLE, None): ["genuine", "requested"],
        (DISPOSABLE, TAINTED): ["avoidable", "genuine", "requested"],
    }.get((address, cause), list(Verdict) if address == RERUN or cause == REQUESTED else [])
    assert gate().decide(assess(change_of(address, action_reason=cause), verdict)).blocked == (verdict not in passing)


@pytest.mark.parametrize("address", [DISPOSABLE, RERUN, OTHER])
def test_an_unknown_action_needs_an_allow(address):
    change = change_of(address, actions=["melt"], action_reason=REQUESTED)
    assert gate().decide(assess(change, action="unknown")).blocked
    assert not gate(allows=[one_off(change)]).decide(assess(change, action="unknown")).blocked


@pytest.mark.parametrize("actions", [["delete"], ["forget"]])
def test_a_destroy_is_blocked_only_by_protect(actions):
    destroy = assess(change_of(actions=actions, paths=()), action="destroy")
    assert not gate().decide(destroy).blocked
    assert gate(protects=[Protect(OTHER, "data", ROOT, 1)]).decide(destroy).basis == "protected"


@pytest.mark.parametrize("address", [DISPOSABLE, RERUN, OTHER])
def test_protect_beats_the_table_and_standing_allows(address):
    guarded = gate(protects=[Protect("*", "data", ROOT, 1)], allows=[Allow("*", "always", ROOT, 5)])
    decision = guarded.decide(assess(change_of(address, action_reason=REQUESTED)))
    assert (decision.blocked, decision.basis, decision.reason) == (True, "protected", "data")


def test_protect_follows_the_object_to_and_from_its_address():
    guarded = gate(protects=[Protect("module.db", "data", ROOT, 1)])
    inside = "module.db.acme_box.a"
    assert guarded.decide(assess(change_of(RERUN, previous_address=inside))).blocked
    assert guarded.decide(assess(change_of(RERUN), action="move", successor=change_of(inside))).blocked
    assert not guarded.decide(assess(change_of(RERUN))).blocked


@pytest.mark.parametrize(
    ("protected_in", "allowed_in", "blocked"),
    [([ROOT], [ROOT], False), ([ROOT], [STACK], True), ([ROOT, STACK], [ROOT], True), ([ROOT, STACK],) * 2 + (False,)],
)
def test_each_file_lifts_only_its_own_protection(protected_in, allowed_in, blocked):
    change = change_of()
    protects = [Protect(OTHER, "data", file, 1) for file in protected_in]
    allows = [one_off(change, file) for file in allowed_in]
    assert gate(protects=protects, allows=allows).decide(assess(change)).blocked == blocked


BEFORE = {"ami": "1", "keepers": {"a": "1", "b": "1"}, "disk": [{"size": 1}]}


@pytest.mark.parametrize(
    ("attributes", "changed", "blocked"),
    [
        ((), {"ami": "2"}, False),
        ((), {}, False),
        (("ami",), {"ami": "2"}, False),
        (("am",), {"ami": "2"}, True),
        (("ami",), {}, True),
        (("ami",), {"ami": "2", "disk": []}, True),
        (('keepers["a"]',), {"keepers": {"a": "2", "b": "1"}}, False),
        (('keepers["a"]',), {"keepers": {"a": "2", "b": "2"}}, True),
        (('keepers["a"]',), {"keepers": {"a": "1", "b": "1"}}, True),
        (("disk[*].size",), {"disk": [{"size": 2}]}, False),
        (("disk[*].size",), {"disk": []}, True),
    ],
)
def test_attributes_must_cover_every_forcing_path(attributes, changed, blocked):
    change = change_of(before=BEFORE, after=BEFORE | changed, paths=[[name] for name in changed])
    decision = gate(allows=[Allow(OTHER, "fine", ROOT, 3, attributes)]).decide(assess(change))
    assert decision.blocked == blocked
    assert "line 3" in decision.reason if blocked else decision.reason == "fine"


def test_a_standing_allow_reaches_no_further_than_it_says():
    instance = assess(change_of("acme_box.a[0]"))
    decision = gate(allows=[Allow("acme_box.a", "fine", ROOT, 1)]).decide(instance)
    assert decision.blocked
    assert "[*]" in decision.reason
    assert not gate(allows=[Allow("acme_box.a[*]", "fine", ROOT, 1)]).decide(instance).blocked


def test_an_allow_counts_through_its_last_day_and_is_then_stale():
    current, expired = (Allow(OTHER, "fine", ROOT, 1, expires=day) for day in (TODAY, date(2027, 2, 28)))
    unused = Allow("acme_box.b", "fine", ROOT, 9)
    assert "expired on 2027-02-28" in gate(allows=[expired]).decide(assess(change_of())).reason
    guarded = gate(allows=[expired, current, unused])
    assert not guarded.decide(assess(change_of())).blocked
    assert guarded.unneeded() == [expired, unused]


@pytest.mark.parametrize(("serial", "blocked"), [(7, False), (8, True), (None, False)])
def test_a_one_off_ends_with_its_state_where_the_state_is_known(serial, blocked):
    change = change_of()
    snapshot = serial and snapshot_of("abcdef0123", serial)
    assert gate(snapshot, allows=[one_off(change, state="abcdef01:7")]).decide(assess(change)).blocked == blocked


def test_a_wildcard_does_not_make_a_data_store_disposable():
    wide, exact = (gate(disposables=[Disposable(name, "r", ROOT, 1)]) for name in ("aws_*", "aws_db_instance"))
    assert wide.table.disposable("aws_new_thing")
    assert not wide.table.disposable("aws_db_instance")
    assert exact.table.disposable("aws_db_instance")

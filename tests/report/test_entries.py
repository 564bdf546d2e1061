"""What is one entry, what it says, and which ways on it offers."""

import json

import pytest
from msgspec.structs import replace

from tests.report.samples import CASE, DATA, finding, follower, outcome
from tfguard.findings.finding import Location, ShownAsked, ShownCause, ShownRemedy
from tfguard.gate.decision import Decision
from tfguard.policy import Verdict
from tfguard.report.formats import text
from tfguard.report.formats.by_name import FORMATS, render
from tfguard.report.way_forward import commands

READABLE = sorted(FORMATS.keys() - {"json-patch"})
FOR_PEOPLE = [name for name in READABLE if name != "json"]
UPGRADE = ShownAsked("module.db went from v6 to v7", "4f1c2aa", "Update modules", Location("prod/main.tf", 12))
ENCRYPTED = ShownCause("storage_encrypted", "changed", "changes", Verdict.GENUINE, "false", "true", asked=UPGRADE)


def genuine(address="acme_db.this[0]", **fields):
    usual = {"verdict": Verdict.GENUINE, "causes": (ENCRYPTED,), "remedies": (), "loss": DATA, "location": None}
    return finding(address, **usual | fields)


def destroy(address, **fields):
    cause = ShownCause("", "requested", "this is a destroy plan", Verdict.REQUESTED)
    usual = {"action": "destroy", "verdict": Verdict.REQUESTED, "decision": Decision(False, "requested")}
    return finding(address, **usual | {"causes": (cause,), "remedies": ()} | fields)


def steps(*findings):
    return [command for command, _ in commands([outcome(*findings)])]


def test_a_block_says_what_is_lost_who_asked_and_how_to_keep_it():
    assert text.render([outcome(genuine())], blocking="apply") == (
        """\
✗ acme_db.this[0] would be replaced: genuine
    loses its data, with no final snapshot
    storage_encrypted   false → true
    because module.db went from v6 to v7
      4f1c2aa "Update modules" (prod/main.tf:12)

Apply blocked: 1 replacement is not justified. Nothing was changed.
  tfguard fix --keep 'acme_db.this[0]'            keep it: a patch, checked by a new plan
  tfguard allow 'acme_db.this[0]' --reason "…"    replace it, this once
"""
    )


@pytest.mark.parametrize("name", READABLE)
def test_every_format_has_the_loss_and_who_asked(name):
    report = render(name, [outcome(genuine())])
    assert all(words in report for words in ("with no final snapshot", "went from v6", "4f1c2aa", "Update modules"))


@pytest.mark.parametrize("name", FOR_PEOPLE)
def test_only_the_paths_that_decide_the_verdict_are_shown(name):
    report = render(name, [outcome(genuine(causes=(CASE, ENCRYPTED)))])
    assert ("storage_encrypted" in report, "route_table_id" in report) == (True, False)


@pytest.mark.parametrize("name", FOR_PEOPLE)
def test_one_mistake_is_one_entry(name):
    cause = replace(ENCRYPTED, mistake="the state fits another variable file")
    findings = [genuine(f"acme_db.n{number}", causes=(cause,)) for number in range(200)]
    outcomes = [outcome(*findings, follower("acme_rule.in", "acme_db.n7", verdict=Verdict.GENUINE))]
    report = render(name, outcomes)
    assert report.count("another variable file") == 1
    assert "200 objects would be replaced" in report
    assert len(json.loads(render("json", outcomes))["findings"]) == 201


@pytest.mark.parametrize("name", FOR_PEOPLE)
def test_destroys_that_were_asked_for_take_one_line_that_names_the_data(name):
    findings = [*(destroy(f"acme_link.n{number}") for number in range(50)), destroy("acme_db.orders", loss=DATA)]
    lines = [line for line in render(name, [outcome(*findings)]).splitlines() if "acme" in line]
    assert len(lines) == 1
    assert "51 objects would be destroyed, as requested" in lines[0]
    assert "orders" in lines[0]


def test_a_destroy_is_counted_as_one():
    blocked = destroy("acme_db.old", verdict=Verdict.GENUINE, decision=Decision(True, "unjustified"), loss=DATA)
    assert "1 replacement and 1 destroy are not justified." in render("text", [outcome(blocked, finding())])
    assert steps(blocked) == ["tfguard fix --keep acme_db.old", 'tfguard allow acme_db.old --reason "…"']


@pytest.mark.parametrize("name", READABLE)
def test_what_is_loosened_is_reported_once_even_with_no_finding(name):
    outcomes = [outcome(name=plan, loosened=("the protection of the orders is removed",)) for plan in "ab"]
    assert render(name, outcomes).count("the orders is removed") == (3 if name == "json" else 1)


@pytest.mark.parametrize("name", FOR_PEOPLE)
def test_a_report_opens_with_what_is_loosened(name):
    report = render(name, [outcome(finding(), loosened=("an allow is added",))])
    assert report.index("an allow is added") < report.index("acme_link.db")


def test_a_standing_allow_is_offered_only_where_the_replacement_recurs():
    assert steps(genuine("a.b", recurs=True))[2:] == ['tfguard allow a.b --always --reason "…"']
    assert len(steps(genuine("a.b"))) == 2


def test_a_cascade_is_kept_by_its_root():
    assert steps(genuine("a.b"), follower("c.d", "a.b", verdict=Verdict.GENUINE))[0] == "tfguard fix --keep a.b"


def test_many_instances_are_named_by_a_pattern():
    assert steps(*(genuine(f"a.b[{number}]") for number in range(9)))[0] == "tfguard fix --keep 'a.b[*]'"


def test_a_tainted_object_is_kept_by_untaint():
    remedy = ShownRemedy("keep it", False, words=("terraform", "untaint", "a.b"))
    assert steps(finding("a.b", verdict=Verdict.AVOIDABLE, remedies=(remedy,)))[0] == "terraform untaint a.b"


def test_no_patch_is_offered_against_a_destroy_plan():
    assert steps(destroy("a.b", decision=Decision(True, "protected", "data"))) == ['tfguard allow a.b --reason "…"']

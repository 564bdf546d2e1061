"""Entries as `tfguard allow` writes them, held against later plans."""

import pytest

from tests.gate.plans import plan_of, replacement
from tests.gate.snapshots import snapshot_of
from tfguard.audit.allows import prune, unneeded_allows
from tfguard.cli.allowing import record
from tfguard.errors import TfguardError
from tfguard.review import review
from tfguard.settings.load import load_settings
from tfguard.settings.spent import spend
from tfguard.terraform.stack import stack_of_json

BOX, DATABASE = "acme_box.a", "aws_db_instance.main"
DROPPED = "delete_because_no_resource_config"


@pytest.fixture
def judge(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "main.tf").touch()
    monkeypatch.chdir(tmp_path)

    def judge(*changes, serial=1, lineage="aaaaaaaa", workspace="default"):
        plan = plan_of(*changes, snapshot=snapshot_of(lineage, serial) if lineage else None)
        return review(plan, stack_of_json(tmp_path, workspace))

    return judge


def edit(stored, planned, address=BOX, **fields):
    """Of an object whose ID comes back the same."""
    return replacement(address, {"id": "box", "size": stored}, {"size": planned}, [["size"]], **fields)


def untouched(size):
    return replacement(BOX, {"id": "box", "size": size}, {"id": "box", "size": size}, (), ["no-op"])


def taint():
    return replacement(BOX, {"id": "box", "size": 1}, {"size": 1}, (), action_reason="replace_because_tainted")


def destroy(address=DATABASE, reason=DROPPED):
    return replacement(address, {"id": "db", "identifier": "orders"}, None, (), ["delete"], action_reason=reason)


def create(address):
    detail = {"actions": ["create"], "before": None, "after": {"identifier": "orders"}, "after_unknown": {"id": True}}
    return {"address": address, "change": detail}


def allow(result, address=BOX, **options):
    record(result, [address], "wanted", False, **options)


def decision(result):
    return result.report.findings[0].decision


def test_an_asked_for_change_survives_unrelated_applies_but_not_its_own(judge, tmp_path):
    allow(judge(edit(1, 2)))
    later = judge(edit(1, 2), serial=9)
    assert not later.report.blocked
    spend(tmp_path, later.gate.to_spend)
    assert "used by an earlier apply" in decision(judge(edit(1, 2), serial=11)).reason


def test_a_change_that_could_come_again_ends_with_the_state(judge):
    allow(judge(taint()))
    assert not judge(taint()).report.blocked
    assert "another version of the state" in decision(judge(taint(), serial=2)).reason


def test_a_change_that_was_undone_needs_a_new_entry_in_a_fresh_checkout_too(judge):
    allow(judge(edit(1, 2)))
    allow(judge(edit(2, 1), serial=2))
    assert "used by an earlier apply" in decision(judge(edit(1, 2), serial=3)).reason
    allow(judge(edit(1, 2), serial=3))
    assert not judge(edit(1, 2), serial=3).report.blocked


def test_two_waiting_entries_do_not_end_each_other(judge):
    allow(judge(edit(1, 2)))
    allow(judge(edit(1, 3)))
    assert not judge(edit(1, 2)).report.blocked
    assert not judge(edit(1, 3)).report.blocked


def test_an_entry_is_for_one_state(judge):
    allow(judge(edit(1, 2)))
    assert "another state" in decision(judge(edit(1, 2), lineage="bbbbbbbb")).reason


def test_a_waiting_entry_is_named_in_a_finding_and_a_used_one_is_not(judge):
    allow(judge(edit(1, 2)))
    assert "made for another change" in decision(judge(edit(1, 3))).reason
    assert decision(judge(edit(2, 3), serial=2)).reason is None


def test_a_destroy_can_be_allowed(judge):
    assert judge(destroy()).report.blocked
    allow(judge(destroy()), DATABASE)
    assert decision(judge(destroy(), serial=5)).basis == "allowed"


def test_an_entry_for_a_rename_covers_no_plain_destroy(judge, tmp_path):
    (tmp_path / ".tfguard.hcl").write_text(f'protect "{DATABASE}" {{ reason = "data" }}\n')
    rename = (destroy(), create("aws_db_instance.new"))
    allow(judge(*rename), DATABASE)
    assert not judge(*rename).report.blocked
    assert "again as aws_db_instance.new" in decision(judge(destroy())).reason
    assert judge(destroy(), create("aws_db_instance.other")).report.blocked
    assert judge(destroy(reason=None)).report.blocked


@pytest.mark.parametrize(
    ("made_for", "plan", "state", "standing"),
    [
        (edit(1, 2), [untouched(1)], {"serial": 5}, "waiting"),
        (edit(1, 2), [untouched(2)], {"serial": 5}, "used"),
        (edit(1, 2), [], {"serial": 5}, "used"),
        (edit(1, 2), [untouched(2)], {"lineage": "bbbbbbbb"}, "waiting"),
        (taint(), [untouched(1)], {"serial": 1}, "waiting"),
        (taint(), [untouched(1)], {"serial": 2}, "used"),
    ],
)
def test_only_evidence_makes_an_entry_used(judge, made_for, plan, state, standing):
    allow(judge(made_for))
    assert [found for _, found in unneeded_allows(judge(*plan, **state))] == [standing]


@pytest.mark.parametrize(("workspace", "standing"), [("default", "used"), ("dev", "waiting")])
def test_an_entry_from_plan_json_may_be_another_workspace_s(judge, workspace, standing):
    allow(judge(edit(1, 2), lineage=None))
    assert [found for _, found in unneeded_allows(judge(untouched(2), workspace=workspace))] == [standing]


@pytest.mark.parametrize(
    ("pattern", "covers"),
    [
        ("*", False),
        ("module.db[*].*", False),
        ("module.*.aws_db_instance.main[*]", False),
        ("module.db[*].aws_db_instance.m*", False),
        ("module.db[*].aws_db_instance.main*", False),
        ("module.db[*]", False),
        ("module.db[*].aws_db_instance.main[*]", True),
        ('module.db[\\"eu-*\\"].aws_db_instance.main[0]', True),
        ('module.db[\\"eu-1\\"].aws_db_instance.main[*', True),
    ],
)
@pytest.mark.parametrize("action", [lambda address: edit(1, 2, address), destroy], ids=["replace", "destroy"])
def test_a_standing_allow_covers_data_only_by_the_resource_s_name(judge, tmp_path, pattern, covers, action):
    (tmp_path / ".tfguard.hcl").write_text(f'allow "{pattern}" {{ reason = "r" }}\n')
    assert judge(action('module.db["eu-1"].aws_db_instance.main[0]')).report.blocked != covers


def rotation(address="random_password.api", length=20, **keepers):
    before = {"id": "none", "length": 20, "keepers": {"release": "1", "owner": "a"}}
    after = {"length": length, "keepers": before["keepers"] | keepers}
    return replacement(address, before, after, [["keepers"], *([["length"]] if length != 20 else [])])


def test_always_writes_the_narrowest_standing_allow(judge, tmp_path):
    blocked = judge(rotation(release="2"))
    assert blocked.report.findings[0].recurs
    allow(blocked, "random_password.api", always=True)
    assert (tmp_path / ".tfguard.hcl").read_text() == (
        'allow "random_password.api" {\n  reason     = "wanted"\n  attributes = ["keepers.release"]\n}\n'
    )
    assert not judge(rotation(release="3"), serial=7).report.blocked
    assert judge(rotation(release="3", owner="b")).report.blocked
    longer = judge(rotation(release="3", length=8))
    assert (longer.report.blocked, longer.report.findings[0].recurs) == (True, False)


def test_an_item_that_leaves_a_list_is_no_rotation(judge):
    def login(index, user, following=None):
        before = {"id": "none", "keepers": {"user": user}}
        address = f"random_password.login[{index}]"
        if following:
            return replacement(address, before, {"keepers": {"user": following}}, [["keepers"]])
        return replacement(address, before, None, None, ["delete"], action_reason="delete_because_count_index")

    findings = judge(login(0, "ann", "bob"), login(1, "bob")).report.findings
    assert [(item.action, item.recurs) for item in findings] == [("replace", False), ("move", False)]


@pytest.mark.parametrize(("typed", "later_too"), [("random_password.api[*]", True), ("*", False)])
def test_always_keeps_a_pattern_only_if_it_names_the_resource(judge, typed, later_too):
    allow(judge(rotation("random_password.api[0]", release="2")), typed, always=True)
    assert not judge(rotation("random_password.api[0]", release="3")).report.blocked
    assert judge(rotation("random_password.api[1]", release="3")).report.blocked != later_too


def test_always_stays_in_its_workspace_and_may_follow_a_one_off(judge):
    allow(judge(edit(1, 2), workspace="dev"))
    allow(judge(edit(1, 2), workspace="dev"), always=True)
    assert [judge(edit(2, 3), workspace=name).report.blocked for name in ("dev", "prod")] == [False, True]


@pytest.mark.parametrize("key", ["app.io/name", 'a"b', "*", "é ü", "${x}", "7"])
def test_always_covers_the_change_whatever_its_key(judge, key):
    allow(judge(rotation(**{key: "2"})), "random_password.api", always=True)
    assert not judge(rotation(**{key: "3"})).report.blocked


def test_always_names_the_meta_argument_behind_a_change(judge):
    triggered = replacement(BOX, paths=(), action_reason="replace_by_triggers")
    allow(judge(triggered), always=True)
    assert (judge(triggered).report.blocked, judge(taint()).report.blocked) == (False, True)
    fewer = destroy(f"{DATABASE}[1]", "delete_because_count_index")
    allow(judge(fewer), f"{DATABASE}[*]", always=True)
    assert (judge(fewer).report.blocked, judge(destroy(f"{DATABASE}[1]")).report.blocked) == (False, True)


@pytest.mark.parametrize(
    ("change", "settings", "words"),
    [(taint(), "", "every cause"), (edit(1, 2), 'protect "*" { reason = "r" }', "is protected")],
)
def test_always_refuses_what_it_cannot_keep_narrow(judge, tmp_path, change, settings, words):
    (tmp_path / ".tfguard.hcl").write_text(settings)
    with pytest.raises(TfguardError, match=words):
        allow(judge(change), always=True)
    assert (tmp_path / ".tfguard.hcl").read_text() == settings


def test_always_does_not_reach_the_stacks_below(judge, tmp_path):
    (tmp_path / "prod").mkdir()
    (tmp_path / "prod/main.tf").touch()
    allow(judge(edit(1, 2)), always=True)
    assert not judge(edit(2, 3)).report.blocked
    assert not load_settings(tmp_path / "prod", "default").allows


def test_pruning_stops_if_the_file_was_edited_meanwhile(judge, tmp_path):
    allow(judge(edit(1, 2)))
    dead = [found for found, _ in unneeded_allows(judge(untouched(2)))]
    file = tmp_path / ".tfguard.hcl"
    edited = 'allow "a.b" { reason = "new" }\n' + file.read_text()
    file.write_text(edited)
    with pytest.raises(TfguardError, match="changed since it was read"):
        prune(dead)
    assert file.read_text() == edited

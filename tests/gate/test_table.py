"""What passes with no allow, by the plan's action and the object's loss."""

import pytest

from tests.gate.plans import creation, deletion, findings_of, replacement, unchanged

NOTHING, DOWNTIME, IDENTITY, UNKNOWN, DATA = TYPES = (
    "aws_iam_role_policy",
    "aws_lb_target_group",
    "aws_iam_role",
    "acme_box",
    "aws_sqs_queue",
)
CREATE_FIRST = ["create", "delete"]


def passing(tmp_path, changes_of, **fields):
    found = {type: findings_of(tmp_path, *changes_of(f"{type}.a"), **fields) for type in TYPES}
    return [type for type in TYPES if not any(finding.blocked for finding in found[type].values())]


@pytest.mark.parametrize(
    ("changes_of", "expected"),
    {
        "replaced": (lambda a: [replacement(a)], [NOTHING]),
        "created first": (lambda a: [replacement(a, actions=CREATE_FIRST)], [NOTHING, DOWNTIME]),
        "-replace": (lambda a: [replacement(a, action_reason="replace_by_request")], list(TYPES)),
        "unproven": (lambda a: [replacement(a, after={"name": "old"}, actions=CREATE_FIRST)], []),
        "tainted": (
            lambda a: [replacement(a, {}, {}, None, CREATE_FIRST, action_reason="replace_because_tainted")],
            [NOTHING, DOWNTIME],
        ),
        "destroyed": (lambda a: [deletion(a)], [NOTHING, DOWNTIME, IDENTITY, UNKNOWN]),
        "beside another kind": (
            lambda a: [deletion(a), creation("acme_pipe.b")],
            [NOTHING, DOWNTIME, IDENTITY, UNKNOWN],
        ),
        "beside its kind": (lambda a: [deletion(a), creation(f"{a}2", {"name": "other"})], [NOTHING]),
        "beside an import": (lambda a: [deletion(a), unchanged(f"{a}2", {"id": "2"}, importing=True)], [NOTHING]),
        "renamed": (lambda a: [deletion(a, {"name": "old"}), creation(f"{a}2", {"name": "old"})], []),
        "forgotten": (lambda a: [replacement(a, actions=["forget"]), creation(f"{a}2")], list(TYPES)),
        "replaced and forgotten": (lambda a: [replacement(a, actions=["create", "forget"])], [NOTHING, DOWNTIME]),
        "deposed": (lambda a: [deletion(a, reason=None, deposed="01"), unchanged(a, {"id": "2"})], [NOTHING, DOWNTIME]),
    }.values(),
)
def test_the_table(tmp_path, changes_of, expected):
    assert passing(tmp_path, changes_of) == expected


def test_a_destroy_is_a_finding_if_it_loses_something(tmp_path):
    found = findings_of(tmp_path, *(deletion(f"{type}.a") for type in TYPES))
    assert [finding.loss.kind for finding in found.values()] == ["downtime", "identity", "unknown", "data"]


def removed(source, lifecycle="lifecycle { destroy = true }"):
    return f"removed {{\n  from = {source}\n  {lifecycle}\n}}\n"


@pytest.mark.parametrize(
    ("address", "source", "requested"),
    [
        (f"{DATA}.a", removed(f"{DATA}.a"), True),
        (f'{DATA}.a["x"]', removed(f"{DATA}.a"), True),
        (f"module.m[0].module.n.{DATA}.a", removed("module.m"), True),
        (f"module.m.{DATA}.a", removed(f"module.m.{DATA}.a"), True),
        (f"{DATA}.a", removed(f"{DATA}.a", ""), False),
        (f"{DATA}.a", removed(f"{DATA}.a", "lifecycle { destroy = false }"), False),
        (f"{DATA}.ab", removed(f"{DATA}.a"), False),
        (f"module.m.{DATA}.a", removed(f"{DATA}.a"), False),
    ],
)
def test_a_removed_block_asks_for_a_destroy(tmp_path, address, source, requested):
    finding = findings_of(tmp_path, deletion(address), source=source)[address]
    assert (finding.verdict, finding.blocked) == (("requested", False) if requested else ("genuine", True))


def test_a_removed_block_in_the_json_form(tmp_path):
    block = f'{{"removed": [{{"from": "{DATA}.a", "lifecycle": {{"destroy": true}}}}]}}'
    (tmp_path / "gone.tf.json").write_text(block)
    assert findings_of(tmp_path, deletion(f"{DATA}.a"))[f"{DATA}.a"].verdict == "requested"


DECLARED = {"root_module": {"resources": [{"address": f"{DATA}.a", "mode": "managed", "type": DATA, "name": "a"}]}}


@pytest.mark.parametrize(
    ("reason", "others", "fields", "blocked"),
    [
        (None, [], {"configuration": DECLARED}, False),
        (None, [], {}, True),
        (None, [], {"configuration": DECLARED, "format_version": "0.2"}, True),
        (None, [unchanged("acme_box.b", {"id": "1"})], {"configuration": DECLARED}, True),
        ("delete_because_count_index", [], {"configuration": DECLARED}, True),
    ],
)
def test_only_a_destroy_plan_passes_as_one(tmp_path, reason, others, fields, blocked):
    found = findings_of(tmp_path, deletion(f"{DATA}.a[0]", reason=reason), *others, **fields)
    assert found[f"{DATA}.a[0]"].blocked == blocked


@pytest.mark.parametrize(
    ("pattern", "type", "values", "blocked"),
    [
        ("*", IDENTITY, {}, False),
        ("*", UNKNOWN, {}, False),
        ("*", DATA, {}, True),
        ("*", UNKNOWN, {"force_destroy": False}, True),
        (DATA, DATA, {}, False),
    ],
)
def test_only_an_exact_name_makes_data_disposable(tmp_path, pattern, type, values, blocked):
    change = replacement(f"{type}.a", {"name": "old", **values}, {"name": "new", **values})
    found = findings_of(tmp_path, change, settings=f'disposable "{pattern}" {{\n  reason = "scratch"\n}}\n')
    assert found[f"{type}.a"].blocked == blocked


@pytest.mark.parametrize(("root", "blocked"), [("aws_ecs_task_definition", False), ("aws_vpc", True)])
def test_what_follows_a_taint_is_routine_only_if_its_root_passes(tmp_path, root, blocked):
    source = f'resource "{root}" "a" {{}}\nresource "aws_route" "b" {{\n  target = {root}.a.id\n}}\n'
    tainted = replacement(f"{root}.a", {"id": "1"}, {}, None, action_reason="replace_because_tainted")
    follower = replacement("aws_route.b", {"target": "1"}, {}, [["target"]])
    finding = findings_of(tmp_path, tainted, follower, source=source)["aws_route.b"]
    assert (finding.verdict, finding.blocked) == ("avoidable", blocked)

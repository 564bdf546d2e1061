"""Which destroyed objects are paired with created ones, and what is said of the pair."""

import json

import pytest
from msgspec.structs import replace

from tests.gate.plans import creation, deletion, findings_of, replacement, unchanged
from tests.gate.snapshots import snapshot_of
from tests.history.repositories import Repository

EDGE = {"name": "edge", "internal": True}
MACHINE = {"ami": "ami-1", "instance_type": "t3.micro", "tags": {"Name": "orders"}}
CREDITS = "credit_specification"
PAY = {"metadata": [{"name": "pay"}]}
ROUTES = {"name": "rt", "resource_group_name": "net"}

# The old address and values, the new ones, the verdict, and whether the two are paired with a patch.
PAIRS = {
    "rename": ("aws_lb.a", EDGE, "aws_lb.b", EDGE, "spurious", True),
    "one name, another argument": ("aws_lb.a", EDGE, "aws_lb.b", EDGE | {"internal": False}, "unproven", True),
    "one name, another type": ("aws_lb.a", EDGE, "aws_alb.b", EDGE, "unproven", True),
    "another name": ("aws_lb.a", EDGE, "aws_lb.b", EDGE | {"name": "other"}, "unproven", False),
    "another kind": ("aws_lb.a", EDGE, "aws_sqs_queue.b", EDGE, "genuine", False),
    "nested name": ("kubernetes_namespace.a", PAY, "kubernetes_namespace_v1.a", PAY, "unproven", True),
    "scope in another case": (
        *("azurerm_route_table.a", ROUTES, "azurerm_route_table.b", ROUTES | {"resource_group_name": "NET"}),
        *("spurious", True),
    ),
    "another scope": (
        *("azurerm_route_table.a", ROUTES, "azurerm_route_table.b", ROUTES | {"resource_group_name": "app"}),
        *("unproven", False),
    ),
    "block filled in": (
        *("aws_instance.a", MACHINE | {CREDITS: [{"cpu_credits": "standard"}]}),
        *("aws_instance.b", MACHINE | {CREDITS: []}, "spurious", True),
    ),
    "argument of a block filled in": (
        *("aws_instance.a", MACHINE | {CREDITS: [{"cpu_credits": "standard"}]}),
        *("aws_instance.b", MACHINE | {CREDITS: [{"cpu_credits": None}]}, "spurious", True),
    ),
    "block removed": (
        *("aws_instance.a", MACHINE | {"launch_template": [{"name": "web"}]}),
        *("aws_instance.b", MACHINE | {"launch_template": []}, "unproven", True),
    ),
    "argument of a block removed": (
        *("aws_lb.a", EDGE | {"access_logs": [{"bucket": "logs", "prefix": "edge"}]}),
        *("aws_lb.b", EDGE | {"access_logs": [{"bucket": "logs", "prefix": None}]}, "unproven", True),
    ),
    "block edited": (
        *("aws_instance.a", MACHINE | {CREDITS: [{"cpu_credits": "standard"}]}),
        *("aws_instance.b", MACHINE | {CREDITS: [{"cpu_credits": "unlimited"}]}, "unproven", True),
    ),
    "rename and edit": ("aws_instance.a", MACHINE, "aws_instance.b", MACHINE | {"ami": "ami-2"}, "unproven", True),
    "for_each and edit": ("aws_ebs_volume.a", {"size": 1}, 'aws_ebs_volume.a["x"]', {"size": 2}, "unproven", True),
    "another label": (
        "aws_instance.a",
        MACHINE,
        "aws_instance.b",
        MACHINE | {"tags": {"Name": "x"}},
        "unproven",
        False,
    ),
    "new key and edit": (
        *('aws_instance.a["blue"]', MACHINE, 'aws_instance.a["green"]', MACHINE | {"ami": "ami-2"}),
        *("unproven", False),
    ),
    "nothing telling": ("random_password.a", {"length": 9}, "random_password.b", {"length": 9}, "unproven", False),
}


def is_patchable(finding):
    return any(remedy.patchable for remedy in finding.remedies)


@pytest.mark.parametrize(("old", "before", "new", "after", "verdict", "patchable"), PAIRS.values(), ids=PAIRS)
def test_pairs(tmp_path, old, before, new, after, verdict, patchable):
    finding = findings_of(tmp_path, deletion(old, before), creation(new, after))[old]
    assert (finding.verdict, is_patchable(finding)) == (verdict, patchable)
    assert finding.blocked == (verdict != "genuine")


@pytest.mark.parametrize(("ignored", "verdict"), [("length", "spurious"), ("special", "unproven")])
def test_what_ignore_changes_hides_is_no_difference(tmp_path, ignored, verdict):
    values = {"length": 16, "keepers": {"name": "orders"}}
    source = f'resource "random_password" "b" {{\n  lifecycle {{ ignore_changes = [{ignored}] }}\n}}\n'
    changes = deletion("random_password.a", values), creation("random_password.b", values | {"length": 24})
    assert findings_of(tmp_path, *changes, source=source)["random_password.a"].verdict == verdict


def test_an_argument_that_is_null_is_left_to_the_provider(tmp_path):
    source = 'locals {\n  unset = null\n}\nresource "aws_vpc" "b" {\n  ipv6_cidr_block = local.unset\n}\n'
    old = deletion("aws_vpc.a", {"cidr_block": "10.0.0.0/16", "ipv6_cidr_block": "2001:db8::/56"})
    new = creation("aws_vpc.b", {"cidr_block": "10.0.0.0/16"}, unknown=["ipv6_cidr_block"])
    assert findings_of(tmp_path, old, new, source=source)["aws_vpc.a"].verdict == "spurious"


@pytest.mark.parametrize(("account", "verdict"), [("1", "spurious"), ("2", "unproven")])
def test_an_import_of_the_object_that_is_destroyed(tmp_path, account, verdict):
    old = deletion("aws_iam_role.a", {"id": "ci", "arn": "arn:aws:iam::1:role/ci"})
    new = unchanged("aws_iam_role.b", {"id": "ci", "arn": f"arn:aws:iam::{account}:role/ci"}, importing=True)
    finding = findings_of(tmp_path, old, new)["aws_iam_role.a"]
    assert (finding.verdict, finding.blocked) == (verdict, True)


def role(account, name="ci"):
    return {"name": name, "arn": f"arn:aws:iam::{account}:role/{name}"}


def using(**providers):
    block = {"mode": "managed", "type": "aws_iam_role", "expressions": {"name": {"constant_value": "ci"}}}
    blocks = [
        block | {"address": f"aws_iam_role.{name}", "name": name, "provider_config_key": key}
        for name, key in providers.items()
    ]
    return {"root_module": {"resources": blocks}}


ROLE_RENAMED = deletion("aws_iam_role.a", role(1)), creation("aws_iam_role.b", {"name": "ci"}, ["arn"])


@pytest.mark.parametrize(("account", "verdict"), [(1, "spurious"), (2, "unproven")])
def test_an_object_does_not_move_to_another_account(tmp_path, account, verdict):
    kept = unchanged("aws_iam_role.c", role(account, "audit"))
    findings = findings_of(tmp_path, *ROLE_RENAMED, kept, configuration=using(b="aws.audit", c="aws.audit"))
    finding = findings["aws_iam_role.a"]
    assert (finding.verdict, is_patchable(finding)) == (verdict, verdict == "spurious")


@pytest.mark.parametrize(("alias", "verdict"), [(".audit", "spurious"), ("", "unproven")])
def test_a_saved_plan_shows_which_provider_configuration_an_object_had(tmp_path, alias, verdict):
    provider = f'provider["registry.terraform.io/hashicorp/aws"]{alias}'
    state = {"resources": [{"mode": "managed", "type": "aws_iam_role", "name": "a", "provider": provider}]}
    snapshot = replace(snapshot_of("lineage", 1), state=json.dumps(state).encode())
    review = Repository(tmp_path).review(*ROLE_RENAMED, snapshot=snapshot, configuration=using(b="aws.audit"))
    assert review.report.findings[0].verdict == verdict


def test_a_mistyped_moved_target(tmp_path):
    old = deletion(
        "random_password.nwe", {"length": 9}, "delete_because_no_move_target", previous_address="random_password.a"
    )
    finding = findings_of(tmp_path, old, creation("random_password.new", {"length": 9}))["random_password.nwe"]
    assert (finding.verdict, finding.new_address) == ("spurious", "random_password.new")
    assert "correct the moved block" in finding.remedies[0].summary


@pytest.mark.parametrize(
    ("type", "argument", "given", "verdict"),
    [
        ("aws_instance", "tags", '"prod"', "unproven"),
        ("aws_instance", "tags", "each.value", "spurious"),
        ("random_password", "keepers", '"prod"', "unproven"),
        ("random_password", "keepers", "each.value", "unproven"),
    ],
)
def test_a_new_module_key_inherits_only_what_names_its_object(tmp_path, type, argument, given, verdict):
    (tmp_path / "m").mkdir()
    (tmp_path / "m/main.tf").write_text(
        'variable "of" {}\nlocals {\n  of = var.of\n}\n'
        f'resource "{type}" "a" {{\n  {argument} = {{ of = local.of }}\n}}\n'
    )
    source = f'module "t" {{\n  source = "./m"\n  for_each = {{ globex = "prod" }}\n  of = {given}\n}}\n'
    values, old = {argument: {"of": "prod"}}, f'module.t["acme"].{type}.a'
    found = findings_of(
        tmp_path, deletion(old, values), creation(f'module.t["globex"].{type}.a', values), source=source
    )
    assert found[old].verdict == verdict


def test_a_renamed_module_is_one_mistake(tmp_path):
    objects = {"aws_lb.a": EDGE, "random_password.a": {"length": 9}, "random_password.b": {"length": 9}}
    changes = [deletion(f"module.old.{name}", values) for name, values in objects.items()]
    changes += [creation(f"module.new.{name}", values) for name, values in objects.items()]
    changes += [
        deletion("module.old.aws_ebs_volume.a", {"size": 1}),
        creation("module.new.aws_ebs_volume.a", {"size": 2}),
    ]
    found = findings_of(tmp_path, *changes).values()
    assert [finding.verdict for finding in found] == ["spurious", "spurious", "spurious", "unproven"]
    assert {finding.causes[0].mistake for finding in found} == {"module.old is now module.new, with no moved block"}
    assert {finding.remedies[0].summary for finding in found} == {"add a moved block from module.old to module.new"}


def test_no_moved_block_is_advised_for_a_module_that_stays(tmp_path):
    old, new = "module.old.aws_lb.a", "module.new.aws_lb.a"
    changes = deletion(old, EDGE), creation(new, EDGE), unchanged("module.old.aws_vpc.a", {})
    assert findings_of(tmp_path, *changes)[old].remedies[0].summary == f"add a moved block from {old} to {new}"


def counted(block, before, after):
    """The changes for a list of queue names, one letter each."""
    for index in range(max(len(before), len(after))):
        address, old, new = f"{block}[{index}]", before[index : index + 1], after[index : index + 1]
        if not old:
            yield creation(address, {"name": new})
        elif not new:
            yield deletion(address, {"name": old}, "delete_because_count_index")
        elif old != new:
            yield replacement(address, {"name": old}, {"name": new})


@pytest.mark.parametrize(
    ("after", "edit"),
    [
        ("bac", "was reordered"),
        ("xabc", "was added to at the front"),
        ("axbc", "was added to before its end"),
        ("bc", "lost an item before its end"),
    ],
)
def test_a_list_whose_items_changed_places_is_one_mistake(tmp_path, after, edit):
    source = 'resource "aws_sqs_queue" "q" {\n  count = length(var.names)\n  name = var.names[count.index]\n}\n'
    found = findings_of(tmp_path, *counted("aws_sqs_queue.q", "abc", after), source=source)
    finding = found["aws_sqs_queue.q[1]"]
    assert finding.causes[0].mistake == f"the list var.names {edit}, so its items have other indexes"
    assert "for_each" in finding.remedies[0].summary


@pytest.mark.parametrize("modules", [("module.x", "module.y"), ('module.x["eu"]', 'module.x["us"]')])
def test_like_lists_in_two_modules_each_shift_within_their_own(tmp_path, modules):
    changes = [change for module in modules for change in counted(f"{module}.aws_sqs_queue.q", "ab", "zab")]
    found = findings_of(tmp_path, *changes)
    for module in modules:
        assert found[f"{module}.aws_sqs_queue.q[1]"].new_address == f"{module}.aws_sqs_queue.q[2]"


def test_a_downloaded_module_gets_no_advice_to_edit_it(tmp_path):
    found = findings_of(tmp_path, *counted("module.m.aws_sqs_queue.q", "ab", "xab"))
    finding = found["module.m.aws_sqs_queue.q[0]"]
    assert finding.causes[0].mistake.startswith("a list given to module.m was added to at the front")
    assert finding.remedies[0].summary == "put the list back in its old order, with new items last"

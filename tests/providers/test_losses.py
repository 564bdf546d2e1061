"""The loss of one object, from its own values, its configuration and what belongs to it."""

import pytest

from tests.gate.plans import deletion, findings_of, replacement, unchanged
from tests.history.repositories import Repository, box

PROTECTED = 'protect "*" {\n  reason = "shows every destroy"\n}\n'
MOUNTED = {"container_path": "/etc", "host_path": "/etc"}


def loss_of(tmp_path, change, *others, **fields):
    return findings_of(tmp_path, change, *others, settings=PROTECTED, **fields)[change["address"]].loss


def retention(when_deleted):
    return {"spec": [{"persistent_volume_claim_retention_policy": [{"when_deleted": when_deleted}]}]}


@pytest.mark.parametrize(
    ("type", "values", "kind"),
    [
        ("aws_sns_topic_subscription", {"protocol": "sqs"}, "nothing"),
        ("aws_sns_topic_subscription", {"protocol": "email"}, "identity"),
        ("aws_eks_access_entry", {"type": "STANDARD"}, "nothing"),
        ("aws_eks_access_entry", {"type": "EC2_LINUX"}, "downtime"),
        ("aws_volume_attachment", {"force_detach": False}, "downtime"),
        ("aws_volume_attachment", {"force_detach": True}, "data"),
        ("aws_lambda_event_source_mapping", {"starting_position": "LATEST"}, "data"),
        ("aws_lambda_event_source_mapping", {"event_source_arn": "arn:aws:sqs:eu-west-1:1:jobs"}, "nothing"),
        ("aws_db_instance", {"replicate_source_db": "orders"}, "downtime"),
        ("aws_db_instance", {"replicate_source_db": ""}, "data"),
        ("aws_cloudwatch_log_group", {"skip_destroy": True}, "nothing"),
        ("aws_cloudwatch_log_group", {"skip_destroy": False}, "data"),
        ("aws_ssm_parameter", {"type": "String", "version": 1}, "nothing"),
        ("aws_ssm_parameter", {"type": "String", "version": 12}, "data"),
        ("google_sql_database", {"deletion_policy": "ABANDON"}, "nothing"),
        ("google_bigquery_table", {"type": "VIEW"}, "nothing"),
        ("google_bigquery_table", {"type": "TABLE"}, "data"),
        ("azurerm_subscription_policy_assignment", {"identity": [{"type": "SystemAssigned"}]}, "identity"),
        ("azurerm_subscription_policy_assignment", {"identity": []}, "nothing"),
        ("azurerm_storage_account", {"identity": [{"type": "SystemAssigned"}]}, "data"),
        ("kubernetes_manifest", {"manifest": {"kind": "RoleBinding"}}, "nothing"),
        ("kubernetes_manifest", {"manifest": {"kind": "PersistentVolumeClaim"}}, "data"),
        ("kubernetes_stateful_set_v1", retention("Retain"), "downtime"),
        ("kubernetes_stateful_set_v1", retention("Delete"), "data"),
        ("docker_container", {"remove_volumes": True, "volumes": [{"container_path": "/db"}]}, "data"),
        ("acme_box", {"size": 1}, "unknown"),
        ("acme_box", {"deletion_protection": False}, "data"),
        ("acme_volume", {}, "data"),
        ("acme_volume_attachment", {}, "unknown"),
        ("acme_nosql_table", {}, "data"),
        ("acme_route_table", {}, "unknown"),
        ("acme_virtual_disk_v2", {}, "data"),
        ("acme_auth_server", {}, "unknown"),
        ("acme_box", {"is_deletion_protected": False}, "data"),
        ("acme_box", {"spec": [{"storage_size_gb": 100}]}, "data"),
        ("acme_box", {"disk": [], "backup_retention_period": 0, "tags": {"disk": "none"}}, "unknown"),
        ("acme_box", {"private_key_pem": "made by the provider"}, "data"),
        ("awscc_logs_log_group", {}, "data"),
        ("awscc_ec2_volume", {}, "data"),
        ("awscc_cloudformation_stack_set", {}, "data"),
        ("awscc_iam_role", {}, "identity"),
        ("awscc_ecs_task_definition", {}, "nothing"),
        ("azapi_resource", {"type": "Microsoft.Insights/components@2020-02-02"}, "data"),
        ("azapi_resource", {"type": "Microsoft.Network/publicIPAddresses@2024-01-01"}, "identity"),
        ("azapi_resource", {"type": "Microsoft.Authorization/roleAssignments@2022-04-01"}, "nothing"),
        ("azapi_resource", {"type": "Acme.Boxes/boxes@2024-01-01"}, "unknown"),
        ("azapi_resource", {"type": "Acme.Boxes/boxes@1", "body": {"properties": {"dataDisks": [1]}}}, "data"),
        ("docker_container", {"remove_volumes": True, "volumes": [MOUNTED]}, "downtime"),
        ("docker_container", {"remove_volumes": True, "volumes": [MOUNTED, {"container_path": "/db"}]}, "data"),
        ("azurerm_virtual_machine_scale_set", {"storage_profile_data_disk": [{"lun": 0}]}, "data"),
    ],
)
def test_own_values_adjust_the_row(tmp_path, type, values, kind):
    assert loss_of(tmp_path, deletion(f"{type}.a", {"id": "1", **values})).kind == kind


@pytest.mark.parametrize(("settings", "advised"), [(None, True), (PROTECTED, False)])
def test_a_removed_block_is_advised_only_where_it_would_pass(tmp_path, settings, advised):
    [finding] = findings_of(tmp_path, deletion("aws_db_instance.a"), settings=settings).values()
    assert any("removed block" in remedy.summary for remedy in finding.remedies) == advised


def test_the_line_says_what_makes_it_worse(tmp_path):
    loss = loss_of(tmp_path, deletion("aws_db_instance.a", {"skip_final_snapshot": True}))
    assert loss.text == "loses its data, with no final snapshot"


PARAMETER = "aws_ssm_parameter.a"
STORED = {"name": "old", "value": "set by hand"}


def parameter(*lines):
    return 'resource "aws_ssm_parameter" "a" {\n' + "".join(f"  {line}\n" for line in lines) + "}\n"


@pytest.mark.parametrize(
    ("source", "planned", "kind"),
    [
        (parameter('value = "x"'), "x", "nothing"),
        (parameter('value = "x"', "lifecycle { ignore_changes = [tags] }"), "x", "nothing"),
        (parameter('value = "x"', "lifecycle { ignore_changes = [value] }"), "x", "data"),
        (parameter('value = "x"', "lifecycle { ignore_changes = all }"), "x", "data"),
        (parameter(), None, "data"),
        ("", "set by hand", "nothing"),
        ("", "x", "data"),
    ],
)
def test_content_counts_only_if_the_configuration_gives_it(tmp_path, source, planned, kind):
    change = replacement(PARAMETER, STORED, {"name": "new", "value": planned})
    assert loss_of(tmp_path, change, source=source).kind == kind


def test_ignore_changes_outweighs_values_that_say_nothing_is_lost(tmp_path):
    values = STORED | {"type": "String", "version": 1}
    source = parameter('value = "x"', "lifecycle { ignore_changes = [value] }")
    assert loss_of(tmp_path, replacement(PARAMETER, values, values | {"name": "new"}), source=source).kind == "data"


def test_a_name_that_changes_only_in_letter_case_is_no_release(tmp_path):
    change = replacement(PARAMETER, STORED, STORED | {"name": "OLD"})
    assert loss_of(tmp_path, change, source=parameter('value = "x"')).kind == "identity"


def test_content_that_was_changed_outside_is_data(tmp_path):
    drift = replacement(PARAMETER, STORED | {"value": "x"}, STORED, actions=["update"])
    change = replacement(PARAMETER, STORED, {"name": "new", "value": "x"})
    assert loss_of(tmp_path, change, source=parameter('value = "x"'), resource_drift=[drift]).kind == "data"


MD5_OF_X, ANOTHER_MD5 = "9dd4e461268c8034f5c8564e155c67a6", "0" * 32


@pytest.mark.parametrize(
    ("values", "sensitive", "kind"),
    [
        ({"content": "x"}, (), "data"),
        ({"content": "x", "etag": MD5_OF_X}, (), "nothing"),
        ({"content": "x", "etag": MD5_OF_X}, ("content",), "data"),
        ({"source": "x.zip", "etag": MD5_OF_X}, (), "data"),
        ({"source": "x.zip", "etag": MD5_OF_X, "source_hash": MD5_OF_X}, (), "nothing"),
    ],
)
def test_content_whose_block_is_gone_needs_a_digest_that_fits(tmp_path, values, sensitive, kind):
    assert loss_of(tmp_path, deletion("aws_s3_object.a", values, sensitive=sensitive)).kind == kind


@pytest.mark.parametrize(
    ("etag", "encryption", "kind"),
    [(MD5_OF_X, "AES256", "nothing"), (ANOTHER_MD5, "AES256", "data"), (ANOTHER_MD5, "aws:kms", "nothing")],
)
def test_a_file_that_was_overwritten_long_ago_is_data(tmp_path, etag, encryption, kind):
    values = {"name": "old", "content": "x", "etag": etag, "server_side_encryption": encryption}
    change = replacement("aws_s3_object.a", values, {"name": "new", "content": "x"})
    assert loss_of(tmp_path, change, source=box('content = "x"', type="aws_s3_object")).kind == kind


@pytest.mark.parametrize("folder", ["", "app/"])
@pytest.mark.parametrize(("ignored", "blocked"), [("metadata", False), ("data", True)])
def test_history_shows_the_ignore_changes_of_a_block_that_is_gone(tmp_path, folder, ignored, blocked):
    repo = Repository(tmp_path)
    block = box("data = {}", f"lifecycle {{ ignore_changes = [{ignored}] }}", type="kubernetes_config_map")
    repo.commit({"main.tf": 'module "app" { source = "./app" }\n'} | {f"{folder}main.tf": block})
    repo.commit({"main.tf": ""})
    repo.commit({"main.tf": box(name="later")})
    address = "module.app.kubernetes_config_map.a" if folder else "kubernetes_config_map.a"
    findings = repo.review(deletion(address, {"data": {"mode": "on"}})).report.findings
    assert [finding.blocked for finding in findings] == ([True] if blocked else [])


@pytest.mark.parametrize(("service", "blocked"), [("service/shop/api", True), ("service/shop/web", False)])
def test_children_that_the_plan_keeps_are_lost_too(tmp_path, service, blocked):
    own = {"resource_id": "service/shop/api", "scalable_dimension": "count"}
    target = replacement(
        "aws_appautoscaling_target.a", own | {"name": "a"}, own | {"name": "b"}, actions=["create", "delete"]
    )
    policy = unchanged("aws_appautoscaling_policy.cpu", own | {"resource_id": service})
    finding = findings_of(tmp_path, target, policy)["aws_appautoscaling_target.a"]
    assert finding.blocked == blocked
    assert ("aws_appautoscaling_policy.cpu" in finding.loss.text) == blocked


def test_a_child_is_lost_too_if_it_is_forgotten_or_outside_the_target(tmp_path):
    own, child = {"resource_id": "service/shop/api", "scalable_dimension": "count"}, "aws_appautoscaling_policy.cpu"
    target = deletion("aws_appautoscaling_target.a", own)
    state = {"values": {"root_module": {"resources": [{"address": child, "values": own}]}}}
    assert child in loss_of(tmp_path, target, replacement(child, own, actions=["forget"])).text
    assert child in loss_of(tmp_path, target, prior_state=state).text
    assert child not in loss_of(tmp_path, target, deletion(child, own), prior_state=state).text


def test_a_child_is_found_by_its_id_but_not_under_a_borrowed_one(tmp_path):
    account = "/subscriptions/1/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/shop"
    child = unchanged("azurerm_storage_container.c", {"id": f"{account}/blobServices/default/containers/c"})
    owner = deletion("azurerm_storage_account.a", {"id": account, "name": "shop"})
    assert "azurerm_storage_container.c" in loss_of(tmp_path, owner, child).text
    assert (
        loss_of(tmp_path, deletion("azurerm_storage_account_network_rules.a", {"id": account}), child).kind
        == "downtime"
    )

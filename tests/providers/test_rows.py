"""The rows and their two side tables are well formed, and fit the pinned providers."""

import json
import subprocess
import sys

import pytest

from tests.providers.schemas import PROVIDERS, has_path, pinned_schemas
from tests.support.tools import ROOT
from tfguard.providers import counterparts
from tfguard.providers.adjustments import all_adjustments
from tfguard.providers.children import all_links
from tfguard.providers.resource_types import FOLDER, kind_of, name_of, row_of

TYPES = [line.partition("\t")[0] for file in FOLDER.glob("*.tsv") for line in file.read_text().splitlines()[1:]]


def paths_of(row):
    traits = (path for trait in ("trigger", "birth", "content", "filled") for path in row.paths_with(trait))
    return [*row.names, *row.scopes, *traits]


def test_every_row_is_well_formed():
    assert len(TYPES) == len(set(TYPES)) > 5000
    for row in map(row_of, TYPES):
        assert bool(row.what) == (row.loss not in ("nothing", "unknown")), row.type
        assert row_of(row.kind).kind == row.kind, row.type
        traits = {trait.partition("=")[0] for trait in row.traits}
        assert traits <= {"rerun", "trigger", "birth", "content", "filled"}, row.type
        assert set(row.source.split("+")) <= {"schema", "docs", "api", "code", "removed"}, row.type
        assert row.loss == "nothing" or "rerun" not in row.traits, row.type


def test_every_type_of_a_pinned_provider_has_a_row():
    assert sorted(pinned_schemas().keys() - set(TYPES)) == [], "run scripts/add_rows.py"


def test_every_row_names_only_what_its_schema_has():
    schemas = pinned_schemas()
    rows = [row_of(type) for type in TYPES if type.partition("_")[0] in PROVIDERS]
    assert [row.type for row in rows if row.type not in schemas and "schema" in row.source] == []
    named = [(row.type, path) for row in rows if row.type in schemas for path in paths_of(row)]
    assert [(type, path) for type, path in named if not has_path(schemas[type]["block"], path)] == []


def test_every_adjustment_fits_a_type_and_every_link_its_types():
    schemas = pinned_schemas()
    misfits = []
    for adjustment in all_adjustments():
        assert adjustment.loss in ("kept", "note", "nothing", "downtime", "identity", "data")
        if adjustment.types[0].startswith("unknown:"):
            continue
        assert all(name in TYPES for name in adjustment.types if "*" not in name), adjustment.types
        blocks = [schemas[type]["block"] for type in schemas if adjustment.names(type)]
        paths = [condition.path for condition in adjustment.conditions]
        if blocks and not any(all(has_path(block, path) for path in paths) for block in blocks):
            misfits.append((adjustment.types, paths))
    for link in all_links():
        for type, names in ((link.parent, link.parent_attributes), (link.child, link.child_attributes)):
            misfits += [(type, name) for name in names if not has_path(schemas[type]["block"], (name,))]
    assert misfits == []


@pytest.mark.parametrize(
    ("loss", "types"),
    {
        "data": """
            aws_db_instance aws_dynamodb_table aws_ebs_volume aws_fsx_data_repository_association aws_instance
            aws_kms_key aws_s3_bucket aws_sqs_queue azurerm_key_vault azurerm_resource_group azurerm_storage_account
            cloudflare_r2_bucket databricks_catalog docker_volume github_repository google_bigquery_dataset
            google_project google_sql_database_instance helm_release kubernetes_namespace_v1 mongodbatlas_cluster
            postgresql_database snowflake_table tls_private_key vault_mount
        """,
        "identity": """
            aws_codepipeline_webhook aws_eip aws_iam_role aws_kms_grant azuread_application
            azurerm_eventhub_authorization_rule azurerm_public_ip google_compute_forwarding_rule
            google_compute_interconnect_attachment google_service_account random_password
        """,
        "downtime": """
            aws_acm_certificate aws_appautoscaling_target aws_autoscaling_lifecycle_hook aws_config_config_rule
            aws_ec2_transit_gateway_vpc_attachment aws_eks_node_group aws_iam_policy_attachment
            aws_lambda_event_source_mapping aws_lb_target_group aws_security_group aws_volume_attachment
            azurerm_storage_account_network_rules azurerm_virtual_machine_data_disk_attachment
            google_compute_attached_disk google_project_iam_binding
        """,
        "nothing": """
            aws_ecs_task_definition aws_iam_role_policy_attachment aws_route53_record azuread_group_member
            azurerm_role_assignment cloudflare_dns_record google_storage_bucket_iam_member kubernetes_role_binding_v1
            local_file vault_policy
        """,
    }.items(),
    ids=lambda value: value.split()[0],
)
def test_well_known_types(loss, types):
    assert {type: row_of(type).loss for type in types.split()} == dict.fromkeys(types.split(), loss)


def test_every_azure_type_leads_to_a_row():
    lines = counterparts.FILE.read_text().splitlines()[1:]
    assert len(lines) > 700
    assert [line for line in lines if not row_of(line.split("\t")[1])] == []


def test_names_and_kinds():
    assert row_of("acme_rule") is None
    assert name_of("aws_db_instance", {"identifier": "orders", "db_name": "shop"}) == "orders"
    assert name_of("kubernetes_namespace", {"metadata": [{"name": "pay"}]}) == "pay"
    assert name_of("acme_widget", {"name": "a"}) == "a"
    assert name_of("random_pet", {"name": "a"}) is None
    assert [kind_of(type) for type in ("aws_alb", "kubernetes_secret", "acme_box_v2")] == [
        "aws_lb",
        "kubernetes_secret_v1",
        "acme_box",
    ]


def add_rows(folder, text):
    command = [sys.executable, ROOT / "scripts/add_rows.py", "--rows", folder]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def test_the_script_adds_unknown_rows_and_keeps_decided_ones(tmp_path):
    header = "type\tloss\twhat\tnames\tscopes\tkind\ttraits\tsource"
    decided = "acme_disk\tdata\tits data\t\t\t\t\tdocs"
    (tmp_path / "acme.tsv").write_text(f"{header}\n{decided}\n")
    schema = {"block": {"attributes": {"name": {"required": True}, "region": {"optional": True}}}}
    result = add_rows(
        tmp_path,
        json.dumps({"provider_schemas": {"acme": {"resource_schemas": {"acme_box": schema, "acme_disk": schema}}}}),
    )
    assert result.stdout == "acme_box\n"
    added = "acme_box\tunknown\t\tname\tregion\t\t\tschema"
    assert (tmp_path / "acme.tsv").read_text().splitlines() == [header, added, decided]
    assert "terraform providers schema" in add_rows(tmp_path, "{}").stderr

import pytest

from tfguard.providers.catalogue import holds_data, is_disposable, is_rerun, name_attributes, type_names
from tfguard.providers.data_stores import DATA_STORES


@pytest.mark.parametrize(
    "type",
    [
        "aws_ecs_task_definition",
        "aws_iam_role_policy_attachment",
        "azuread_group_member",
        "azurerm_role_assignment",
        "google_storage_bucket_iam_member",
        "kubernetes_role_binding_v1",
        "local_file",
    ],
)
def test_routine_work_is_disposable(type):
    assert is_disposable(type)


@pytest.mark.parametrize(
    "type",
    [
        "acme_rule",
        "acme_iam_member",
        "aws_ec2_transit_gateway_vpc_attachment",
        "aws_fsx_data_repository_association",
        "aws_lambda_event_source_mapping",
        "azurerm_eventhub_authorization_rule",
        "google_compute_forwarding_rule",
        "google_compute_interconnect_attachment",
        "random_password",
        "tls_private_key",
    ],
)
def test_a_suffix_proves_nothing_and_secrets_are_not_disposable(type):
    assert not is_disposable(type)


def test_no_data_store_passes_the_gate_by_its_type():
    stores = type_names(DATA_STORES)
    assert all(map(holds_data, stores))
    assert [type for type in stores if is_disposable(type) or is_rerun(type)] == []


def test_names_come_from_the_table_or_the_providers_rule():
    assert name_attributes("aws_db_instance") == (("identifier",), ("region",))
    assert name_attributes("acme_widget") == (("name",), ())
    assert name_attributes("random_pet")[0] == ()
    names, scopes = name_attributes("azurerm_subnet")
    assert names == ("name",)
    assert {"resource_group_name", "virtual_network_name"} <= set(scopes)
    assert "location" not in scopes

"""was never read from the cloud, so the state of an imported object lacks it

Clouds do not return passwords, boot data or the source an object was made from, so an import leaves them empty and any
configured value looks new. That is avoidable when there is evidence of an import: an `import` block, the provider's
own marker, or a gap in an argument without which the object cannot be created.

Without evidence, someone may just as well have added the argument, so it is unproven.

Source: hashicorp/terraform-provider-azurerm, internal/services/compute/virtual_machine_import.go;
hashicorp/terraform-provider-google, website/docs/r/compute_instance.html.markdown.
"""

from tfguard.policy import Answer, Difference, Example, Verdict, at, is_empty, is_known

from ._attributes import Attributes, in_map

REQUIRED = Attributes(
    {
        "aws_directory_service_directory": "password",
        "aws_iam_server_certificate": "private_key",
        "aws_key_pair": "public_key",
        "aws_service_discovery_private_dns_namespace": "vpc",
        "azurerm_app_service_public_certificate": "blob",
        "azurerm_automation_certificate": "base64",
        "azurerm_dev_test_windows_virtual_machine": "password",
        "azurerm_windows_virtual_machine_scale_set": "admin_password",
        "google_compute_region_ssl_certificate": "private_key",
        "google_compute_ssl_certificate": "private_key",
        "google_compute_vpn_tunnel": "shared_secret",
    }
)
# Beside the arguments that only say how an object was made, which the rows of types list.
NEVER_READ = Attributes(
    {
        "aws_cloudformation_stack": "on_failure",
        "aws_eks_cluster": "bootstrap_self_managed_addons access_config.bootstrap_cluster_creator_admin_permissions",
        "aws_emr_cluster": "additional_info configurations kerberos_attributes.kdc_admin_password",
        "aws_fsx_*": "backup_id security_group_ids",
        "aws_iam_access_key": "pgp_key",
        "aws_iam_user_login_profile": "password_length pgp_key",
        "aws_lambda_layer_version": "filename s3_bucket s3_key s3_object_version source_code_hash",
        "aws_organizations_account": "iam_user_access_to_billing role_name",
        "azurerm_container_group": """
            container.secure_environment_variables container.volume.secret container.volume.storage_account_key
            diagnostics.log_analytics.workspace_key image_registry_credential.password
            init_container.secure_environment_variables init_container.volume.storage_account_key
        """,
        "azurerm_linux_virtual_machine": "admin_password custom_data",
        "azurerm_linux_virtual_machine_scale_set": "admin_password",
        "azurerm_machine_learning_compute_cluster": "ssh.admin_password",
        "azurerm_oracle_autonomous_database_clone_from_backup": "admin_password",
        "azurerm_oracle_autonomous_database_clone_from_database": "admin_password",
        "azurerm_orchestrated_virtual_machine_scale_set": """
            os_profile.linux_configuration.admin_password os_profile.windows_configuration.additional_unattend_content
            os_profile.windows_configuration.admin_password
        """,
        "azurerm_qumulo_file_system": "admin_password",
        "azurerm_system_center_virtual_machine_manager_virtual_machine_instance": "operating_system.admin_password",
        "azurerm_virtual_machine": "os_profile.custom_data",
        "azurerm_windows_virtual_machine": "additional_unattend_content admin_password custom_data",
        "azurerm_windows_virtual_machine_scale_set": "additional_unattend_content admin_password",
        "azurerm_app_service_certificate": "password pfx_blob",
        "azurerm_container_app_environment": "dapr_application_insights_connection_string",
        "azurerm_hdinsight_*": "password storage_account_key",
        "azurerm_key_vault_certificate": "certificate",
        "azurerm_role_assignment": "skip_service_principal_aad_check",
        "azurerm_storage_blob": "source source_content source_uri",
        "google_*": "disk_encryption_key_raw raw_key resource_manager_tags rsa_encrypted_key",
        "google_compute_image": "raw_disk",
        "google_compute_instance": "metadata_startup_script params",
        "google_compute_instance_template": "metadata_startup_script",
        "google_project": "tags",
        "google_sql_database_instance": "replica_configuration.password root_password",
        "google_storage_bucket_object": "source",
        "random_*": "keepers seed",
    }
)
# An import cannot know how the value was generated, so it stores the provider's defaults.
GUESSED = Attributes(
    {"random_*": "lower min_lower min_numeric min_special min_upper number numeric override_special special upper"}
)
MARKER = "ignored-as-imported"


def explain(difference: Difference) -> Answer | None:
    stored, planned = difference.stored, difference.planned
    if is_empty(planned) or not is_known(planned):
        return None
    imported = difference.imported or difference.before.get("admin_password") == MARKER
    if imported and difference in GUESSED:
        explanation = "is not known to an import, which stores the provider's default instead"
        return difference.avoidable(explanation, difference.ignore())
    # The legacy SDK stores false or zero for what it has not read.
    is_gap = is_empty(stored) or stored == MARKER or (imported and not stored)
    if not is_gap or in_map(difference) or not isinstance(at(difference.before, difference.path[:-1]), dict):
        return None
    never_read = difference.birth or difference in NEVER_READ
    if difference in REQUIRED or (imported and never_read):
        explanation = "is missing from the state because an import cannot read it from the cloud"
        return difference.avoidable(explanation, difference.ignore())
    if (never_read or imported) and difference.origin.omitted:
        return None  # A provider's default: omitted-argument explains it.
    if never_read and not difference.type.startswith("random_"):
        explanation = "is missing from the state: either it is new, or the object was imported, which cannot read it"
        return difference.unproven(explanation, difference.ignore())
    if imported and stored is None:
        explanation = "is missing from the state of an imported object: either it is new, or the import did not read it"
        return difference.unproven(explanation, difference.ignore())
    return None


_BOOT = ("azurerm_linux_virtual_machine", "custom_data")

EXAMPLES = (
    Example("aws_key_pair", "public_key", None, "ssh-ed25519 AAAA", Verdict.AVOIDABLE),
    Example(*_BOOT, None, "dXA=", Verdict.AVOIDABLE, before={"admin_password": MARKER}),
    Example("aws_db_instance", "snapshot_identifier", None, "nightly", Verdict.AVOIDABLE, imported=True),
    Example("random_password", "special", True, False, Verdict.AVOIDABLE, imported=True),
    Example(*_BOOT, None, "dXA=", Verdict.UNPROVEN),
)
LOOK_ALIKES = (
    Example(*_BOOT, "dXA=", "ZG93bg=="),
    Example("aws_db_instance", "snapshot_identifier", None, "nightly"),
    Example("aws_db_instance", "storage_encrypted", False, True),
    Example("aws_db_instance", "kms_key_id", "", "key"),
    Example("random_password", "length", 12, 16),
)

"""differs only in letter case, which this service ignores

Covers a table of arguments that the service folds: RDS, ElastiCache, Redshift and DMS identifiers, Oracle database
names, Azure SKUs and other enumerations, character sets, Google locations.

Any other name is taken to be case-sensitive, as most on AWS and Google Cloud are.

Source: hashicorp/terraform#4255; hashicorp/terraform-provider-aws#84, #2016 and #20939;
hashicorp/terraform-provider-azurerm#4706.
"""

from tfguard.policy import Answer, Difference, Example

from ._attributes import Attributes, same_but_for_case
from ._azure_case import BUILT_IN_NAMES, ENUMERATIONS
from ._remedies import respelled

FOLDED = Attributes(
    {
        "aws_db_*": """
            db_cluster_identifier db_cluster_snapshot_identifier db_instance_identifier db_snapshot_identifier
            db_subnet_group_name engine engine_name family identifier
        """,
        "aws_db_option_group": "name",
        "aws_db_parameter_group": "name",
        "aws_db_subnet_group": "name",
        "aws_dax_cluster": "cluster_name",
        "aws_dms_*": """
            endpoint_id replication_instance_id replication_subnet_group_id replication_task_id
        """,
        "aws_docdb_*": "cluster_identifier db_subnet_group_name global_cluster_identifier identifier",
        "aws_elasticache_*": "cluster_id engine replication_group_id subnet_group_name user_group_id user_id",
        "aws_elasticache_parameter_group": "name",
        "aws_elasticache_serverless_cache": "name",
        "aws_elasticache_subnet_group": "name",
        "aws_fsx_ontap_storage_virtual_machine": "active_directory_configuration.netbios_name",
        "aws_glue_catalog_database": "name",
        "aws_glue_catalog_table": "name database_name",
        "aws_iam_group_policy": "group",
        "aws_iam_group_policy_attachment": "group",
        "aws_iam_role_policy": "role",
        "aws_iam_role_policy_attachment": "role",
        "aws_iam_user_policy": "user",
        "aws_iam_user_policy_attachment": "user",
        "aws_lb_target_group": "protocol protocol_version",
        "aws_memorydb_cluster": "name subnet_group_name",
        "aws_mq_*": "engine_type deployment_mode storage_type authentication_strategy",
        "aws_neptune_*": "cluster_identifier identifier neptune_subnet_group_name",
        "aws_rds_*": "cluster_identifier db_subnet_group_name engine family global_cluster_identifier identifier",
        "aws_rds_cluster_parameter_group": "name",
        "aws_redshift_*": "cluster_identifier cluster_subnet_group_name",
        "aws_sagemaker_user_profile": "user_profile_name",
        "azurerm_mssql_database": "collation",
        "azurerm_mssql_managed_instance": "collation",
        "azurerm_mysql_flexible_database": "collation",
        "azurerm_synapse_sql_pool": "collation",
        "google_artifact_registry_repository": "format",
        "google_bigquery_*": "location",
        "google_compute_*": "ip_protocol",
        "google_storage_bucket": "location custom_placement_config.data_locations",
    }
)
# RDS turns it into capitals for Oracle alone; PostgreSQL and MySQL tell the cases apart.
ORACLE_NAME = ("aws_db_instance", "db_name")


def explain(difference: Difference) -> Answer | None:
    if not difference.texts or not same_but_for_case(*difference.texts):
        return None
    on_oracle = "oracle" in str(difference.before.get("engine"))
    listed = any(difference in table for table in (FOLDED, ENUMERATIONS, BUILT_IN_NAMES))
    if listed or (on_oracle and (difference.type, difference.attribute) == ORACLE_NAME):
        return respelled(difference, "differs only in letter case, which this service ignores")
    return None


EXAMPLES = (
    Example("aws_rds_cluster", "db_subnet_group_name", "private", "Private"),
    Example("aws_db_instance", "db_name", "ORDERS", "orders", before={"engine": "oracle-ee"}),
    Example("azurerm_maps_account", "sku_name", "S1", "s1"),
    Example("google_bigquery_dataset", "location", "EU", "eu"),
)
LOOK_ALIKES = (
    Example("aws_dynamodb_table", "name", "carts", "Carts"),
    Example("aws_db_instance", "db_name", "ORDERS", "orders", before={"engine": "postgres"}),
    Example("aws_db_instance", "username", "app", "App"),
    Example("google_bigquery_dataset", "dataset_id", "sales", "Sales"),
    Example("azurerm_linux_virtual_machine", "plan.0.publisher", "fortinet", "Fortinet"),
    Example("azurerm_application_insights", "application_type", "Web", "web"),
    Example("azurerm_container_group", "tags.sku", "a", "A"),
)

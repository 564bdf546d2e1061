"""The arguments that name an object in its cloud, and those that say where that name is unique.

Taken from the providers' schemas. Entries are words in a string; a type may lack any that the general rule lists.
"""

NAMES = {"random": "", "tls": "", "null": "", "terraform": "", "time": "", "azuread": "", "local": "filename"}
"""By provider, where it is not `name`."""

SCOPES = {
    "aws": """
        region api_id application application_id autoscaling_group_name bucket catalog_id cluster cluster_name
        database_name detector_id event_bus_name group_name instance_id log_group_name mesh_name namespace rest_api_id
        user_pool_id workspace_id
    """,
    # No `location`: a name in a resource group is taken whatever the region.
    "azurerm": """
        resource_group_name account_name api_management_id api_management_name automation_account_id
        automation_account_name azure_firewall_name cdn_frontdoor_origin_group_id cdn_frontdoor_profile_id cluster_id
        cluster_name cognitive_account_id container_name container_registry_id container_registry_name data_factory_id
        database_name eventhub_name firewall_policy_id iothub_id iothub_name key_vault_id cassandra_keyspace_id
        kubernetes_cluster_id loadbalancer_id logic_app_id management_group_id namespace_id namespace_name
        network_manager_id network_security_group_name parent_id pool_name private_dns_zone_name profile_id
        profile_name recovery_vault_id recovery_vault_name redis_cache_id resource_group_id resource_id
        route_table_name scope server_id server_name service_name spring_cloud_app_id spring_cloud_service_id
        storage_account_id storage_account_name storage_container_id storage_container_name stream_analytics_job_name
        subscription_id synapse_workspace_id topic_id vault_id virtual_hub_id virtual_machine_id virtual_network_name
        workspace_id zone_name
    """,
    "azapi": "parent_id",
    "google": """
        project location region zone bucket cluster dataset firewall_policy folder instance instance_name key_ring
        namespace org_id parent router
    """,
}
"""By provider."""

NAMED_BY = {
    # The cloud makes up the identifier, and a name is only a label.
    "aws_api_gateway_rest_api": ("", ""),
    "aws_apigatewayv2_api": ("", ""),
    "aws_cognito_user_pool": ("", ""),
    "aws_cognito_user_pool_client": ("", ""),
    "aws_route53_zone": ("", ""),
    "aws_cloudwatch_metric_alarm": ("alarm_name", "region"),
    "aws_codeartifact_domain": ("domain", "region"),
    "aws_codeartifact_repository": ("repository", "region domain"),
    "aws_codecommit_repository": ("repository_name", "region"),
    "aws_db_instance": ("identifier", "region"),
    "aws_db_snapshot": ("db_snapshot_identifier", "region"),
    "aws_docdb_cluster": ("cluster_identifier", "region"),
    "aws_docdb_cluster_instance": ("identifier", "region"),
    "aws_ecrpublic_repository": ("repository_name", ""),
    "aws_efs_file_system": ("creation_token", "region"),
    "aws_eks_addon": ("addon_name", "region cluster_name"),
    "aws_eks_fargate_profile": ("fargate_profile_name", "region cluster_name"),
    "aws_eks_node_group": ("node_group_name", "region cluster_name"),
    "aws_elasticache_cluster": ("cluster_id", "region"),
    "aws_elasticache_replication_group": ("replication_group_id", "region"),
    "aws_elasticsearch_domain": ("domain_name", "region"),
    "aws_iam_group_policy": ("name", "group"),
    "aws_iam_role_policy": ("name", "role"),
    "aws_iam_user_policy": ("name", "user"),
    "aws_key_pair": ("key_name", "region"),
    "aws_keyspaces_table": ("table_name", "region keyspace_name"),
    "aws_lambda_alias": ("name", "region function_name"),
    "aws_lambda_function": ("function_name", "region"),
    "aws_lambda_permission": ("statement_id", "region function_name qualifier"),
    "aws_lightsail_database": ("relational_database_name", "region"),
    "aws_mq_broker": ("broker_name", "region"),
    "aws_msk_cluster": ("cluster_name", "region"),
    "aws_msk_serverless_cluster": ("cluster_name", "region"),
    "aws_msk_topic": ("name", "cluster_arn"),
    "aws_neptune_cluster": ("cluster_identifier", "region"),
    "aws_neptune_cluster_instance": ("identifier", "region"),
    "aws_opensearch_domain": ("domain_name", "region"),
    "aws_rds_cluster": ("cluster_identifier", "region"),
    "aws_rds_cluster_instance": ("identifier", "region"),
    "aws_rds_global_cluster": ("global_cluster_identifier", ""),
    "aws_redshift_cluster": ("cluster_identifier", "region"),
    "aws_redshiftserverless_namespace": ("namespace_name", "region"),
    "aws_redshiftserverless_workgroup": ("workgroup_name", "region"),
    "aws_route53_record": ("name", "zone_id type set_identifier"),
    "aws_s3_bucket": ("bucket", ""),
    "aws_s3_bucket_object": ("key", "bucket"),
    "aws_s3_directory_bucket": ("bucket", ""),
    "aws_s3_object": ("key", "bucket"),
    "aws_sagemaker_feature_group": ("feature_group_name", "region"),
    "aws_security_group": ("name", "region vpc_id"),
    "aws_subnet": ("cidr_block", "vpc_id"),
    "aws_timestreamwrite_database": ("database_name", "region"),
    "aws_timestreamwrite_table": ("table_name", "region database_name"),
    # These Azure names are host names, unique in the whole cloud.
    "azurerm_container_registry": ("name", ""),
    "azurerm_cosmosdb_account": ("name", ""),
    "azurerm_eventhub_namespace": ("name", ""),
    "azurerm_key_vault": ("name", ""),
    "azurerm_linux_function_app": ("name", ""),
    "azurerm_linux_web_app": ("name", ""),
    "azurerm_mssql_server": ("name", ""),
    "azurerm_mysql_flexible_server": ("name", ""),
    "azurerm_postgresql_flexible_server": ("name", ""),
    "azurerm_redis_cache": ("name", ""),
    "azurerm_search_service": ("name", ""),
    "azurerm_servicebus_namespace": ("name", ""),
    "azurerm_storage_account": ("name", ""),
    "azurerm_windows_function_app": ("name", ""),
    "azurerm_windows_web_app": ("name", ""),
    "azurerm_monitor_diagnostic_setting": ("name", "target_resource_id"),
    "azurerm_storage_data_lake_gen2_path": ("path", "storage_account_id filesystem_name"),
    "google_alloydb_cluster": ("cluster_id", "project location"),
    "google_alloydb_instance": ("instance_id", "cluster"),
    "google_artifact_registry_repository": ("repository_id", "project location"),
    "google_bigquery_dataset": ("dataset_id", "project"),
    "google_bigquery_table": ("table_id", "project dataset_id"),
    "google_dataproc_metastore_service": ("service_id", "project location"),
    "google_dns_record_set": ("name", "project managed_zone type"),
    "google_firestore_database": ("name", "project"),
    "google_firestore_document": ("document_id", "project database collection"),
    "google_iam_workload_identity_pool": ("workload_identity_pool_id", "project"),
    "google_logging_project_bucket_config": ("bucket_id", "project location"),
    "google_managed_kafka_cluster": ("cluster_id", "project location"),
    "google_managed_kafka_topic": ("topic_id", "project location cluster"),
    "google_memorystore_instance": ("instance_id", "project location"),
    "google_project": ("project_id", ""),
    "google_project_iam_custom_role": ("role_id", "project"),
    "google_secret_manager_regional_secret": ("secret_id", "project location"),
    "google_secret_manager_secret": ("secret_id", "project"),
    "google_service_account": ("account_id", "project"),
    "google_sql_database_instance": ("name", "project"),
    "google_sql_user": ("name", "project instance host"),
    "google_storage_bucket": ("name", ""),
}
"""By type: its names, then its scopes."""

"""Types whose destruction takes data with it: stores, their backups, keys, and the containers that hold those.

Chosen from the providers' schemas. Each key is a prefix, and its words complete the type names.
"""

DATA_STORES = {
    "aws_": """
        ami athena_database backup_logically_air_gapped_vault backup_vault cloudformation_stack cloudhsm_v2_cluster
        cloudtrail_event_data_store cloudwatch_event_archive cloudwatch_log_group cloudwatch_log_stream
        codeartifact_domain codeartifact_repository codecommit_repository cognito_identity_pool cognito_user_pool
        db_cluster_snapshot db_instance db_snapshot directory_service_directory docdb_cluster docdb_cluster_snapshot
        docdb_global_cluster docdbelastic_cluster dsql_cluster dynamodb_global_table dynamodb_table
        dynamodb_table_replica ebs_snapshot ebs_volume ecr_repository ecrpublic_repository efs_file_system
        eks_cluster elasticache_cluster elasticache_replication_group elasticache_serverless_cache
        elasticsearch_domain fsx_backup fsx_lustre_file_system fsx_ontap_file_system fsx_ontap_volume
        fsx_openzfs_file_system fsx_openzfs_volume fsx_windows_file_system glacier_vault glue_catalog_database
        glue_catalog_table instance kendra_index keyspaces_keyspace keyspaces_table kinesis_stream
        kinesis_video_stream kms_external_key kms_key kms_replica_key lightsail_bucket lightsail_database
        lightsail_disk lightsail_instance memorydb_cluster mq_broker msk_cluster msk_serverless_cluster msk_topic
        neptune_cluster neptune_cluster_snapshot neptunegraph_graph opensearch_domain
        opensearchserverless_collection prometheus_workspace qldb_ledger rds_cluster rds_global_cluster
        redshift_cluster redshift_cluster_snapshot redshiftserverless_namespace route53_zone s3_bucket
        s3_bucket_object s3_directory_bucket s3_object s3tables_table s3tables_table_bucket s3vectors_index
        s3vectors_vector_bucket sagemaker_domain sagemaker_feature_group sagemaker_notebook_instance
        secretsmanager_secret sqs_queue ssm_parameter timestreaminfluxdb_db_instance timestreamwrite_database
        timestreamwrite_table workspaces_workspace
    """,
    "azurerm_": """
        app_configuration application_insights container_registry cosmosdb_account cosmosdb_cassandra_cluster
        cosmosdb_cassandra_keyspace cosmosdb_cassandra_table cosmosdb_gremlin_database cosmosdb_gremlin_graph
        cosmosdb_mongo_collection cosmosdb_mongo_database cosmosdb_postgresql_cluster cosmosdb_sql_container
        cosmosdb_sql_database cosmosdb_table data_protection_backup_vault databricks_workspace dns_zone
        elastic_san_volume eventhub eventhub_namespace healthcare_dicom_service healthcare_fhir_service iothub
        key_vault key_vault_certificate key_vault_key key_vault_managed_hardware_security_module key_vault_secret
        kubernetes_cluster kusto_cluster kusto_database linux_virtual_machine log_analytics_workspace
        machine_learning_workspace managed_disk managed_lustre_file_system managed_redis mongo_cluster
        monitor_workspace mssql_database mssql_managed_database mssql_managed_instance mssql_server
        mysql_flexible_database mysql_flexible_server netapp_volume oracle_autonomous_database postgresql_database
        postgresql_flexible_server postgresql_flexible_server_database postgresql_server recovery_services_vault
        redis_cache redis_enterprise_cluster redis_enterprise_database resource_group search_service
        servicebus_namespace servicebus_queue servicebus_subscription servicebus_topic snapshot storage_account
        storage_blob storage_container storage_data_lake_gen2_filesystem storage_data_lake_gen2_path storage_queue
        storage_share storage_table synapse_sql_pool synapse_workspace virtual_machine windows_virtual_machine
    """,
    "google_": """
        alloydb_backup alloydb_cluster artifact_registry_repository backup_dr_backup_vault bigquery_dataset
        bigquery_table bigtable_instance bigtable_table compute_disk compute_image compute_instance
        compute_region_disk compute_snapshot container_cluster dataproc_metastore_service dns_managed_zone
        filestore_backup filestore_instance firestore_database firestore_document healthcare_dataset
        healthcare_dicom_store healthcare_fhir_store healthcare_hl7_v2_store kms_crypto_key kms_crypto_key_version
        logging_project_bucket_config lustre_instance managed_kafka_cluster managed_kafka_topic memorystore_instance
        netapp_volume oracle_database_autonomous_database parallelstore_instance project pubsub_subscription
        pubsub_topic redis_cluster redis_instance secret_manager_regional_secret secret_manager_secret
        secret_manager_secret_version sourcerepo_repository spanner_database spanner_instance sql_database
        sql_database_instance storage_bucket storage_bucket_object vertex_ai_featurestore workbench_instance
    """,
    "kubernetes_": """
        namespace namespace_v1 persistent_volume persistent_volume_claim persistent_volume_claim_v1
        persistent_volume_v1 secret secret_v1
    """,
}

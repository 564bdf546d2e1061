"""The arguments of each Azure type in which letter case makes no difference.

Source: each type's page under website/docs/r in hashicorp/terraform-provider-azurerm. An argument is left out where
its page calls it case-sensitive, as it does `application_type`, and so is every part of a Marketplace `plan`.
"""

from ._attributes import Attributes

# The page lists the values that the argument takes, so two spellings of one word name the same member of that list.
ENUMERATIONS = Attributes(
    {
        "azurerm_arc_machine": "kind",
        "azurerm_batch_pool": "network_configuration.endpoint_configuration.protocol",
        "azurerm_bot_channels_registration": "sku",
        "azurerm_bot_service_azure_bot": "sku",
        "azurerm_bot_web_app": "sku",
        "azurerm_cdn_frontdoor_firewall_policy": "sku_name",
        "azurerm_cdn_frontdoor_profile": "sku_name",
        "azurerm_cdn_profile": "sku",
        "azurerm_cognitive_account": "kind",
        "azurerm_cognitive_deployment": "sku.tier",
        "azurerm_container_group": "container.ports.protocol os_type restart_policy sku",
        "azurerm_container_registry_agent_pool": "tier",
        "azurerm_cosmosdb_account": "create_mode kind",
        "azurerm_dashboard_grafana": "sku",
        "azurerm_data_protection_backup_policy_data_lake_storage": "time_zone",
        "azurerm_data_share": "kind",
        "azurerm_database_migration_service": "sku_name",
        "azurerm_databox_edge_device": "sku_name",
        "azurerm_dedicated_hardware_security_module": "sku_name",
        "azurerm_dedicated_host": "sku_name",
        "azurerm_firewall": "sku_name",
        "azurerm_firewall_policy": "sku",
        "azurerm_hdinsight_hadoop_cluster": """
            roles.edge_node.vm_size roles.head_node.vm_size roles.worker_node.vm_size roles.zookeeper_node.vm_size tier
        """,
        "azurerm_hdinsight_hbase_cluster": """
            roles.head_node.vm_size roles.worker_node.vm_size roles.zookeeper_node.vm_size tier
        """,
        "azurerm_hdinsight_interactive_query_cluster": """
            roles.head_node.vm_size roles.worker_node.vm_size roles.zookeeper_node.vm_size tier
        """,
        "azurerm_hdinsight_kafka_cluster": """
            roles.head_node.vm_size roles.kafka_management_node.vm_size roles.worker_node.vm_size
            roles.zookeeper_node.vm_size tier
        """,
        "azurerm_hdinsight_spark_cluster": """
            roles.head_node.vm_size roles.worker_node.vm_size roles.zookeeper_node.vm_size tier
        """,
        "azurerm_healthcare_fhir_service": "kind",
        "azurerm_iothub_device_update_account": "sku",
        "azurerm_key_vault_managed_hardware_security_module": "sku_name",
        "azurerm_kubernetes_cluster": "network_profile.load_balancer_sku",
        "azurerm_kubernetes_cluster_node_pool": "os_type",
        "azurerm_kusto_cluster_principal_assignment": "principal_type",
        "azurerm_kusto_database_principal_assignment": "principal_type",
        "azurerm_lb": "sku sku_tier",
        "azurerm_linux_virtual_machine": "os_disk.storage_account_type",
        "azurerm_linux_virtual_machine_scale_set": "data_disk.storage_account_type os_disk.storage_account_type",
        "azurerm_managed_application": "kind",
        "azurerm_managed_devops_pool": "azure_devops_organization.permission.kind",
        "azurerm_managed_disk": "create_option hyper_v_generation",
        "azurerm_managed_lustre_file_system": "sku_name",
        "azurerm_maps_account": "sku_name",
        "azurerm_mongo_cluster": "create_mode",
        "azurerm_mongo_cluster_user": "principal_type",
        "azurerm_mssql_database": "create_mode",
        "azurerm_mysql_flexible_server": "create_mode",
        "azurerm_nat_gateway": "sku_name",
        "azurerm_orchestrated_virtual_machine_scale_set": """
            data_disk.storage_account_type os_disk.storage_account_type
            os_profile.windows_configuration.winrm_listener.protocol
        """,
        "azurerm_postgresql_flexible_server_active_directory_administrator": "principal_type",
        "azurerm_private_endpoint": "private_service_connection.subresource_names",
        "azurerm_public_ip": "sku sku_tier",
        "azurerm_public_ip_prefix": "sku sku_tier",
        "azurerm_role_assignment": "principal_type",
        "azurerm_route_server": "sku",
        "azurerm_service_fabric_managed_cluster": "sku",
        "azurerm_service_plan": "os_type",
        "azurerm_shared_image": "hyper_v_generation os_type",
        "azurerm_spring_cloud_service": "sku_name sku_tier",
        "azurerm_stack_hci_marketplace_gallery_image": "os_type",
        "azurerm_storage_account": "account_replication_type account_tier",
        "azurerm_synapse_role_assignment": "principal_type",
        "azurerm_synapse_sql_pool": "create_mode storage_account_type",
        "azurerm_virtual_hub": "sku",
        "azurerm_virtual_machine_implicit_data_disk_from_source": "create_option",
        "azurerm_virtual_machine_packet_capture": "filter.protocol",
        "azurerm_virtual_machine_scale_set_packet_capture": "filter.protocol",
        "azurerm_vmware_cluster": "sku_name",
        "azurerm_vmware_private_cloud": "sku_name",
        "azurerm_windows_virtual_machine": "os_disk.storage_account_type winrm_listener.protocol",
        "azurerm_windows_virtual_machine_scale_set": """
            data_disk.storage_account_type os_disk.storage_account_type winrm_listener.protocol
        """,
    }
)
# The page shows that the argument names a built-in image, size, role or character set, or is a hexadecimal digest.
BUILT_IN_NAMES = Attributes(
    {
        "azurerm_app_service_custom_hostname_binding": "thumbprint",
        "azurerm_app_service_slot_custom_hostname_binding": "thumbprint",
        "azurerm_batch_pool": """
            storage_image_reference.offer storage_image_reference.publisher storage_image_reference.sku vm_size
        """,
        "azurerm_linux_virtual_machine": """
            source_image_reference.offer source_image_reference.publisher source_image_reference.sku
        """,
        "azurerm_linux_virtual_machine_scale_set": """
            source_image_reference.offer source_image_reference.publisher source_image_reference.sku
        """,
        "azurerm_machine_learning_compute_cluster": "vm_size",
        "azurerm_machine_learning_compute_instance": "virtual_machine_size",
        "azurerm_marketplace_role_assignment": "role_definition_name",
        "azurerm_mysql_flexible_database": "charset",
        "azurerm_orchestrated_virtual_machine_scale_set": """
            source_image_reference.offer source_image_reference.publisher source_image_reference.sku
        """,
        "azurerm_postgresql_flexible_server_database": "charset",
        "azurerm_private_endpoint": "ip_configuration.subresource_name",
        "azurerm_role_assignment": "role_definition_name",
        "azurerm_virtual_machine": """
            storage_image_reference.offer storage_image_reference.publisher storage_image_reference.sku
        """,
        "azurerm_windows_virtual_machine": """
            source_image_reference.offer source_image_reference.publisher source_image_reference.sku
        """,
        "azurerm_windows_virtual_machine_scale_set": """
            source_image_reference.offer source_image_reference.publisher source_image_reference.sku
        """,
    }
)
# The page shows that the argument names another Resource Manager resource, most often the parent.
RESOURCE_NAMES = Attributes(
    {
        "azurerm_api_management_api": "api_management_name",
        "azurerm_api_management_api_diagnostic": "api_management_name",
        "azurerm_api_management_api_operation": "api_management_name",
        "azurerm_api_management_api_operation_policy": "api_management_name",
        "azurerm_api_management_api_policy": "api_management_name",
        "azurerm_api_management_api_schema": "api_management_name",
        "azurerm_api_management_api_version_set": "api_management_name",
        "azurerm_api_management_authorization_server": "api_management_name",
        "azurerm_api_management_backend": "api_management_name",
        "azurerm_api_management_certificate": "api_management_name",
        "azurerm_api_management_diagnostic": "api_management_name",
        "azurerm_api_management_email_template": "api_management_name",
        "azurerm_api_management_global_schema": "api_management_name",
        "azurerm_api_management_group": "api_management_name",
        "azurerm_api_management_group_user": "api_management_name",
        "azurerm_api_management_identity_provider_aad": "api_management_name",
        "azurerm_api_management_identity_provider_aadb2c": "api_management_name",
        "azurerm_api_management_identity_provider_facebook": "api_management_name",
        "azurerm_api_management_identity_provider_google": "api_management_name",
        "azurerm_api_management_identity_provider_microsoft": "api_management_name",
        "azurerm_api_management_identity_provider_twitter": "api_management_name",
        "azurerm_api_management_logger": "api_management_name",
        "azurerm_api_management_named_value": "api_management_name",
        "azurerm_api_management_openid_connect_provider": "api_management_name",
        "azurerm_api_management_product": "api_management_name",
        "azurerm_api_management_product_api": "api_management_name",
        "azurerm_api_management_product_group": "api_management_name",
        "azurerm_api_management_product_policy": "api_management_name",
        "azurerm_api_management_product_tag": "api_management_name",
        "azurerm_api_management_subscription": "api_management_name",
        "azurerm_api_management_user": "api_management_name",
        "azurerm_app_service_custom_hostname_binding": "app_service_name",
        "azurerm_app_service_public_certificate": "app_service_name",
        "azurerm_automation_certificate": "automation_account_name",
        "azurerm_automation_connection": "automation_account_name",
        "azurerm_automation_connection_certificate": "automation_account_name",
        "azurerm_automation_connection_classic_certificate": "automation_account_name",
        "azurerm_automation_connection_service_principal": "automation_account_name",
        "azurerm_automation_connection_type": "automation_account_name",
        "azurerm_automation_credential": "automation_account_name",
        "azurerm_automation_dsc_configuration": "automation_account_name",
        "azurerm_automation_dsc_nodeconfiguration": "automation_account_name",
        "azurerm_automation_hybrid_runbook_worker": "automation_account_name",
        "azurerm_automation_hybrid_runbook_worker_group": "automation_account_name",
        "azurerm_automation_job_schedule": "automation_account_name runbook_name schedule_name",
        "azurerm_automation_module": "automation_account_name",
        "azurerm_automation_python3_package": "automation_account_name",
        "azurerm_automation_runbook": "automation_account_name",
        "azurerm_automation_schedule": "automation_account_name",
        "azurerm_automation_variable_bool": "automation_account_name",
        "azurerm_automation_variable_datetime": "automation_account_name",
        "azurerm_automation_variable_int": "automation_account_name",
        "azurerm_automation_variable_object": "automation_account_name",
        "azurerm_automation_variable_string": "automation_account_name",
        "azurerm_automation_webhook": "automation_account_name",
        "azurerm_backup_container_storage_account": "recovery_vault_name",
        "azurerm_backup_policy_file_share": "recovery_vault_name",
        "azurerm_backup_policy_vm": "recovery_vault_name",
        "azurerm_backup_policy_vm_workload": "recovery_vault_name",
        "azurerm_backup_protected_file_share": "recovery_vault_name",
        "azurerm_backup_protected_vm": "recovery_vault_name",
        "azurerm_firewall_application_rule_collection": "azure_firewall_name",
        "azurerm_firewall_nat_rule_collection": "azure_firewall_name",
        "azurerm_firewall_network_rule_collection": "azure_firewall_name",
        "azurerm_iothub_certificate": "iothub_name",
        "azurerm_iothub_consumer_group": "iothub_name",
        "azurerm_iothub_enrichment": "iothub_name",
        "azurerm_iothub_fallback_route": "iothub_name",
        "azurerm_iothub_route": "iothub_name",
        "azurerm_iothub_shared_access_policy": "iothub_name",
        "azurerm_network_interface_application_gateway_backend_address_pool_association": "ip_configuration_name",
        "azurerm_network_interface_backend_address_pool_association": "ip_configuration_name",
        "azurerm_network_interface_nat_rule_association": "ip_configuration_name",
        "azurerm_network_security_rule": "network_security_group_name",
        "azurerm_network_watcher_flow_log": "network_watcher_name",
        "azurerm_private_endpoint": "custom_network_interface_name",
        "azurerm_route": "route_table_name",
        "azurerm_site_recovery_fabric": "recovery_vault_name",
        "azurerm_site_recovery_network_mapping": "recovery_vault_name source_recovery_fabric_name",
        "azurerm_site_recovery_protection_container": "recovery_vault_name",
        "azurerm_site_recovery_protection_container_mapping": "recovery_vault_name",
        "azurerm_site_recovery_replicated_vm": """
            recovery_vault_name source_recovery_fabric_name source_recovery_protection_container_name
        """,
        "azurerm_site_recovery_replication_policy": "recovery_vault_name",
        "azurerm_stream_analytics_function_javascript_udf": "stream_analytics_job_name",
        "azurerm_stream_analytics_output_blob": "stream_analytics_job_name",
        "azurerm_stream_analytics_output_eventhub": "stream_analytics_job_name",
        "azurerm_stream_analytics_output_function": "stream_analytics_job_name",
        "azurerm_stream_analytics_output_mssql": "stream_analytics_job_name",
        "azurerm_stream_analytics_output_servicebus_queue": "stream_analytics_job_name",
        "azurerm_stream_analytics_output_servicebus_topic": "stream_analytics_job_name",
        "azurerm_stream_analytics_output_synapse": "stream_analytics_job_name",
        "azurerm_stream_analytics_output_table": "stream_analytics_job_name",
        "azurerm_stream_analytics_reference_input_blob": "stream_analytics_job_name",
        "azurerm_stream_analytics_reference_input_mssql": "stream_analytics_job_name",
        "azurerm_stream_analytics_stream_input_blob": "stream_analytics_job_name",
        "azurerm_stream_analytics_stream_input_eventhub": "stream_analytics_job_name",
        "azurerm_stream_analytics_stream_input_iothub": "stream_analytics_job_name",
        "azurerm_subnet": "virtual_network_name",
        "azurerm_virtual_network_peering": "virtual_network_name",
    }
)

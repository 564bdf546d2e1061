"""Types that hold no data and no identity: the configuration alone brings one back as it was.

Chosen one by one from the providers' schemas, since a suffix proves nothing: an interconnect attachment has a pairing
key, a transit gateway attachment has an ID that routes name, and an event source mapping has a position in its stream.
Each key is a prefix, and its words complete the type names.
"""

DISPOSABLE = {
    "aws_": """
        accessanalyzer_archive_rule account_alternate_contact acm_certificate_validation acmpca_permission
        acmpca_policy alb_listener alb_listener_certificate alb_listener_rule alb_target_group_attachment
        ami_launch_permission app_cookie_stickiness_policy appautoscaling_policy appautoscaling_scheduled_action
        appautoscaling_target appconfig_deployment appconfig_deployment_strategy appconfig_extension_association
        appconfig_hosted_configuration_version appmesh_gateway_route appmesh_route
        apprunner_auto_scaling_configuration_version apprunner_deployment apprunner_observability_configuration
        appstream_fleet_stack_association appstream_user_stack_association appsync_datasource
        appsync_domain_name_api_association appsync_function appsync_resolver appsync_source_api_association
        appsync_type athena_named_query athena_prepared_statement autoscaling_attachment autoscaling_group_tag
        autoscaling_lifecycle_hook autoscaling_notification autoscaling_policy autoscaling_schedule
        autoscaling_traffic_source_attachment backup_selection backup_vault_notifications backup_vault_policy
        batch_job_definition bedrockagent_agent_knowledge_base_association budgets_budget_action
        cloudfront_cache_policy cloudfront_function cloudfront_monitoring_subscription
        cloudfront_origin_request_policy cloudfront_response_headers_policy codeartifact_domain_permissions_policy
        codeartifact_repository_permissions_policy codebuild_resource_policy codebuild_webhook
        codecommit_approval_rule_template_association codecommit_trigger codedeploy_deployment_config
        codepipeline_webhook codestarnotifications_notification_rule cognito_identity_pool_roles_attachment
        cognito_user_in_group cognito_user_pool_ui_customization config_aggregate_authorization config_config_rule
        config_configuration_recorder_status config_remediation_configuration connect_bot_association
        connect_lambda_function_association dax_parameter_group db_event_subscription db_instance_role_association
        db_parameter_group db_proxy_target db_subnet_group dms_event_subscription docdb_cluster_parameter_group
        docdb_event_subscription docdb_subnet_group dynamodb_contributor_insights dynamodb_resource_policy
        dynamodb_tag ecr_lifecycle_policy ecr_pull_through_cache_rule ecr_registry_policy
        ecr_registry_scanning_configuration ecr_repository_policy ecrpublic_repository_policy
        ecs_account_setting_default ecs_cluster_capacity_providers ecs_tag ecs_task_definition efs_backup_policy
        efs_file_system_policy eip_association eks_access_entry eks_access_policy_association
        eks_pod_identity_association elastic_beanstalk_application_version elasticache_parameter_group
        elasticache_subnet_group elasticache_user_group_association elasticsearch_domain_policy elb_attachment
        emr_managed_scaling_policy emr_security_configuration emr_studio_session_mapping flow_log glue_classifier
        glue_resource_policy glue_security_configuration glue_trigger grafana_role_association
        guardduty_detector_feature guardduty_filter identitystore_group_membership imagebuilder_component
        imagebuilder_container_recipe imagebuilder_image_recipe imagebuilder_workflow internet_gateway_attachment
        iot_policy_attachment iot_thing_group_membership iot_thing_principal_attachment iot_topic_rule
        kinesis_resource_policy kms_alias kms_grant lakeformation_permissions lakeformation_resource_lf_tag
        lakeformation_resource_lf_tags lambda_alias lambda_function_event_invoke_config
        lambda_function_recursion_config lambda_invocation lambda_layer_version lambda_layer_version_permission
        lambda_permission lambda_provisioned_concurrency_config lambda_runtime_management_config
        launch_configuration lb_cookie_stickiness_policy lb_listener lb_listener_certificate lb_listener_rule
        lb_ssl_negotiation_policy lb_target_group_attachment licensemanager_association
        lightsail_container_service_deployment_version lightsail_disk_attachment lightsail_domain_entry
        lightsail_instance_public_ports lightsail_lb_attachment lightsail_lb_certificate_attachment
        lightsail_static_ip_attachment load_balancer_backend_server_policy load_balancer_listener_policy
        load_balancer_policy main_route_table_association memorydb_parameter_group msk_cluster_policy
        msk_scram_secret_association msk_single_scram_secret_association mskconnect_worker_configuration
        neptune_cluster_parameter_group neptune_event_subscription neptune_parameter_group network_acl_association
        network_acl_rule network_interface_attachment network_interface_permission network_interface_sg_attachment
        networkfirewall_logging_configuration networkfirewall_resource_policy oam_sink_policy
        opensearch_domain_policy opensearch_package_association opensearchserverless_access_policy
        organizations_policy_attachment organizations_resource_policy organizations_tag
        prometheus_alert_manager_definition prometheus_rule_group_namespace proxy_protocol_policy
        quicksight_folder_membership quicksight_group_membership quicksight_role_membership
        ram_principal_association ram_resource_association rds_cluster_parameter_group rds_cluster_role_association
        redshift_cluster_iam_roles redshift_event_subscription redshift_logging redshift_parameter_group
        redshift_scheduled_action redshift_snapshot_schedule_association resourcegroups_resource route
        route_table_association route53_query_log route53_record route53_resolver_firewall_rule
        route53_resolver_firewall_rule_group_association route53_resolver_query_log_config_association
        route53_resolver_rule_association route53_vpc_association_authorization route53_zone_association
        route53profiles_association route53profiles_resource_association s3_account_public_access_block
        s3control_access_point_policy s3control_bucket_policy s3tables_table_bucket_policy s3tables_table_policy
        sagemaker_endpoint_configuration sagemaker_model scheduler_schedule secretsmanager_secret_policy
        secretsmanager_tag security_group_rule securityhub_configuration_policy_association
        securityhub_product_subscription securityhub_standards_control securityhub_standards_control_association
        servicecatalog_budget_resource_association servicecatalog_constraint
        servicecatalog_principal_portfolio_association servicecatalog_product_portfolio_association
        servicecatalog_tag_option_resource_association ses_domain_identity_verification ses_event_destination
        ses_identity_notification_topic ses_identity_policy ses_receipt_filter ses_receipt_rule ses_template
        sesv2_configuration_set_event_destination sesv2_email_identity_policy sfn_alias
        shield_protection_health_check_association signer_signing_profile_permission
        snapshot_create_volume_permission sns_topic_policy sns_topic_subscription sqs_queue_policy
        sqs_queue_redrive_allow_policy sqs_queue_redrive_policy ssm_association ssm_maintenance_window_target
        ssm_maintenance_window_task ssm_patch_group ssoadmin_account_assignment ssoadmin_application_assignment
        ssoadmin_customer_managed_policy_attachment ssoadmin_managed_policy_attachment
        ssoadmin_permission_set_inline_policy ssoadmin_permissions_boundary_attachment synthetics_group_association
        transfer_ssh_key transfer_tag volume_attachment vpclattice_access_log_subscription vpclattice_auth_policy
        vpclattice_listener_rule vpclattice_resource_policy vpclattice_target_group_attachment vpn_connection_route
        vpn_gateway_attachment vpn_gateway_route_propagation wafregional_web_acl_association
        wafv2_web_acl_association wafv2_web_acl_logging_configuration wafv2_web_acl_rule
        wafv2_web_acl_rule_group_association xray_sampling_rule
    """,
    "aws_api_gateway_": """
        authorizer base_path_mapping deployment documentation_part gateway_response integration integration_response
        method method_response method_settings model request_validator resource rest_api_policy usage_plan_key
    """,
    "aws_apigatewayv2_": """
        api_mapping authorizer deployment integration integration_response model route route_response routing_rule
    """,
    "aws_cloudwatch_": """
        composite_alarm dashboard event_bus_policy event_permission event_rule event_target log_destination_policy
        log_metric_filter log_resource_policy log_subscription_filter metric_alarm query_definition
    """,
    "aws_ec2_": """
        client_vpn_authorization_rule client_vpn_network_association client_vpn_route local_gateway_route
        managed_prefix_list_entry network_insights_analysis tag traffic_mirror_filter_rule
        transit_gateway_default_route_table_association transit_gateway_default_route_table_propagation
        transit_gateway_policy_table_association transit_gateway_prefix_list_reference transit_gateway_route
        transit_gateway_route_table_association transit_gateway_route_table_propagation
    """,
    "aws_iam_": """
        group_membership group_policies_exclusive group_policy group_policy_attachment
        group_policy_attachments_exclusive policy policy_attachment role_policies_exclusive role_policy
        role_policy_attachment role_policy_attachments_exclusive user_group_membership user_policies_exclusive
        user_policy user_policy_attachment user_policy_attachments_exclusive
    """,
    "aws_s3_bucket_": """
        accelerate_configuration acl analytics_configuration cors_configuration intelligent_tiering_configuration
        inventory lifecycle_configuration logging metric notification ownership_controls policy public_access_block
        request_payment_configuration server_side_encryption_configuration website_configuration
    """,
    "aws_vpc_": """
        dhcp_options dhcp_options_association endpoint_connection_notification endpoint_policy
        endpoint_route_table_association endpoint_security_group_association endpoint_service_allowed_principal
        endpoint_subnet_association peering_connection_options security_group_egress_rule
        security_group_ingress_rule security_group_vpc_association
    """,
    "azurerm_": """
        advanced_threat_protection app_service_certificate_binding app_service_custom_hostname_binding
        app_service_slot_custom_hostname_binding app_service_slot_virtual_network_swift_connection
        app_service_virtual_network_swift_connection application_insights_smart_detection_rule
        application_insights_standard_web_test application_insights_web_test
        application_load_balancer_subnet_association automation_job_schedule automation_schedule
        cdn_frontdoor_custom_domain_association cdn_frontdoor_origin cdn_frontdoor_route cdn_frontdoor_rule
        cdn_frontdoor_security_policy communication_service_email_domain_association
        consumption_budget_management_group consumption_budget_resource_group consumption_budget_subscription
        container_registry_cache_rule container_registry_task_schedule_run_now container_registry_webhook
        cosmosdb_postgresql_firewall_rule cosmosdb_sql_role_assignment cost_anomaly_alert
        data_factory_trigger_schedule databricks_virtual_network_peering dev_test_global_vm_shutdown_schedule
        federated_identity_credential firewall_application_rule_collection firewall_nat_rule_collection
        firewall_network_rule_collection firewall_policy_rule_collection_group ip_group_cidr key_vault_access_policy
        key_vault_managed_hardware_security_module_role_assignment kubernetes_cluster_trusted_access_role_binding
        kusto_cluster_principal_assignment kusto_database_principal_assignment lb_backend_address_pool_address
        lb_nat_rule lb_outbound_rule lb_probe lb_rule log_analytics_data_export_rule log_analytics_saved_search
        maintenance_assignment_dedicated_host maintenance_assignment_dynamic_scope
        maintenance_assignment_virtual_machine maintenance_assignment_virtual_machine_scale_set
        managed_redis_access_policy_assignment management_group_policy_assignment management_group_policy_exemption
        management_group_policy_remediation management_group_subscription_association marketplace_role_assignment
        mongo_cluster_firewall_rule mssql_database_extended_auditing_policy mssql_firewall_rule
        mssql_outbound_firewall_rule mssql_server_extended_auditing_policy mssql_server_security_alert_policy
        mssql_virtual_network_rule mysql_flexible_server_configuration mysql_flexible_server_firewall_rule
        nat_gateway_public_ip_association nat_gateway_public_ip_prefix_association pim_active_role_assignment
        pim_eligible_role_assignment policy_virtual_machine_configuration_assignment postgresql_configuration
        postgresql_firewall_rule postgresql_flexible_server_configuration postgresql_flexible_server_firewall_rule
        postgresql_virtual_network_rule private_endpoint_application_security_group_association
        redis_cache_access_policy_assignment redis_firewall_rule resource_group_policy_assignment
        resource_group_policy_exemption resource_group_policy_remediation resource_policy_assignment
        resource_policy_exemption resource_policy_remediation role_assignment route sentinel_alert_rule_nrt
        sentinel_alert_rule_scheduled sentinel_automation_rule servicebus_subscription_rule
        storage_account_network_rules storage_blob_inventory_policy storage_management_policy
        subnet_nat_gateway_association subnet_network_security_group_association subnet_route_table_association
        subscription_policy_assignment subscription_policy_exemption subscription_policy_remediation
        synapse_firewall_rule synapse_role_assignment traffic_manager_azure_endpoint
        traffic_manager_external_endpoint traffic_manager_nested_endpoint
        virtual_desktop_scaling_plan_host_pool_association virtual_desktop_workspace_application_group_association
        virtual_hub_route_table_route virtual_machine_data_disk_attachment virtual_machine_extension
        virtual_machine_gallery_application_assignment virtual_machine_run_command
        virtual_machine_scale_set_extension virtual_network_dns_servers virtual_network_gateway_nat_rule
        virtual_network_peering vpn_gateway_nat_rule
    """,
    "azurerm_api_management_": """
        api_diagnostic api_operation api_operation_policy api_operation_tag api_policy api_schema api_tag diagnostic
        gateway_api group_user policy product_api product_group product_policy product_tag
    """,
    "azurerm_dns_": """
        a_record aaaa_record caa_record cname_record mx_record ns_record ptr_record srv_record txt_record
    """,
    "azurerm_monitor_": """
        aad_diagnostic_setting activity_log_alert alert_processing_rule_action_group
        alert_processing_rule_suppression alert_prometheus_rule_group autoscale_setting
        data_collection_rule_association diagnostic_setting metric_alert private_link_scoped_service
        scheduled_query_rules_alert scheduled_query_rules_alert_v2 scheduled_query_rules_log
        smart_detector_alert_rule
    """,
    "azurerm_network_": """
        interface_application_gateway_backend_address_pool_association
        interface_application_security_group_association interface_backend_address_pool_association
        interface_nat_rule_association interface_security_group_association manager_admin_rule manager_routing_rule
        manager_static_member security_perimeter_access_rule security_perimeter_association security_rule
        watcher_flow_log
    """,
    "azurerm_private_dns_": """
        a_record aaaa_record cname_record mx_record ptr_record resolver_forwarding_rule
        resolver_virtual_network_link srv_record txt_record zone_virtual_network_link
    """,
    "azuread_": """
        administrative_unit_member administrative_unit_role_member app_role_assignment application_api_access
        application_federated_identity_credential application_owner application_pre_authorized
        application_redirect_uris directory_role_assignment directory_role_member group_member
        service_principal_delegated_permission_grant
    """,
    "google_": """
        access_context_manager_service_perimeter_egress_policy
        access_context_manager_service_perimeter_ingress_policy access_context_manager_service_perimeter_resource
        apigee_envgroup_attachment apigee_instance_attachment app_engine_firewall_rule artifact_registry_rule
        bigquery_dataset_access bigquery_reservation_assignment billing_budget
        certificate_manager_certificate_map_entry cloud_identity_group_membership cloud_scheduler_job
        cloudbuild_trigger dns_record_set dns_response_policy_rule essential_contacts_contact firebaserules_release
        firebaserules_ruleset folder_organization_policy gke_hub_membership_binding gke_hub_scope_rbac_role_binding
        logging_billing_account_exclusion logging_folder_exclusion logging_organization_exclusion
        logging_project_exclusion monitoring_alert_policy monitoring_dashboard monitoring_monitored_project
        monitoring_uptime_check_config network_connectivity_policy_based_route
        network_security_gateway_security_policy_rule org_policy_policy organization_policy
        project_organization_policy storage_bucket_access_control storage_bucket_acl
        storage_default_object_access_control storage_default_object_acl storage_notification
        storage_object_access_control storage_object_acl tags_location_tag_binding tags_tag_binding
    """,
    "google_compute_": """
        attached_disk autoscaler disk_resource_policy_attachment firewall firewall_policy_association
        firewall_policy_rule global_network_endpoint health_check http_health_check https_health_check
        instance_group_membership instance_group_named_port instance_template network_endpoint network_endpoints
        network_firewall_policy_association network_firewall_policy_rule network_peering_routes_config
        organization_security_policy_association organization_security_policy_rule project_metadata_item
        region_autoscaler region_disk_resource_policy_attachment region_health_check region_instance_template
        region_network_endpoint region_network_firewall_policy_association region_network_firewall_policy_rule
        region_security_policy_rule region_ssl_policy region_url_map resource_policy_attachment route
        router_route_policy security_policy_rule ssl_policy url_map
    """,
    "kubernetes_": """
        annotations cluster_role cluster_role_binding cluster_role_binding_v1 cluster_role_v1
        horizontal_pod_autoscaler horizontal_pod_autoscaler_v1 horizontal_pod_autoscaler_v2 job job_v1 labels
        limit_range limit_range_v1 network_policy network_policy_v1 pod_disruption_budget pod_disruption_budget_v1
        resource_quota resource_quota_v1 role role_binding role_binding_v1 role_v1
    """,
    "archive_": """
        file
    """,
    "local_": """
        file sensitive_file
    """,
    "tls_": """
        cert_request
    """,
}

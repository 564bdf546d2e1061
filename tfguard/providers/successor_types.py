"""Resource types that manage the same kind of cloud object, so that changing the type destroys and recreates it."""

import re

_SUCCESSORS = {
    "aws_alb": "aws_lb",
    "aws_alb_target_group": "aws_lb_target_group",
    "aws_elasticsearch_domain": "aws_opensearch_domain",
    "aws_s3_bucket_object": "aws_s3_object",
    "azurerm_app_service": "azurerm_linux_web_app",
    "azurerm_app_service_plan": "azurerm_service_plan",
    "azurerm_function_app": "azurerm_linux_function_app",
    "azurerm_sql_database": "azurerm_mssql_database",
    "azurerm_sql_server": "azurerm_mssql_server",
    "azurerm_virtual_machine": "azurerm_linux_virtual_machine",
}
"""Aliases and deprecated types. Both names of each row are in a provider's schema, or were until its last major."""


def kind_of(type: str) -> str:
    """The Kubernetes provider has most types twice, with and without a version."""
    return _SUCCESSORS.get(type) or re.sub(r"_v\d+$", "", type).replace("azurerm_windows_", "azurerm_linux_")

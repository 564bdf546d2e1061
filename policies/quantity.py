"""is the same amount in another notation

Covers a table of amounts that providers hold as text: ECS task sizes in units, vCPUs or gigabytes, spot prices with
trailing zeros, Google's durations in seconds, Azure's ISO 8601 durations up to weeks.

It leaves alone versions, which only look like numbers, and months and years, which have no fixed length.

Source: for Azure's durations, hashicorp/terraform-provider-azurerm,
website/docs/r/data_protection_backup_policy_disk.html.markdown and .release/provider-schema.json.
"""

import re
from decimal import Decimal

from tfguard.policy import Answer, Difference, Example

from ._attributes import Attributes
from ._remedies import respelled

NUMBER = r"\d{1,12}(?:\.\d{1,9})?"
# Each unit, in lower case, and what it is worth.
UNITS = (
    (Attributes({"aws_apprunner_service": "instance_configuration.cpu", "aws_ecs_*": "cpu"}), {"": 1, "vcpu": 1024}),
    (Attributes({"aws_ecs_*": "memory"}), {"": 1, "gb": 1024}),
    (Attributes({"aws_*": "bid_price max_price spot_price"}), {"": 1}),
    (Attributes({"google_*": "destroy_scheduled_duration lifetime max_run_duration timeout ttl"}), {"s": 1}),
)
ISO_DURATIONS = Attributes(
    {
        "azurerm_automation_software_update_configuration": "duration",
        "azurerm_data_protection_backup_policy_blob_storage": """
            operational_default_retention_duration retention_rule.life_cycle.duration vault_default_retention_duration
        """,
        "azurerm_data_protection_backup_policy_data_lake_storage": "default_retention_duration retention_rule.duration",
        "azurerm_data_protection_backup_policy_disk": "default_retention_duration retention_rule.duration",
        "azurerm_data_protection_backup_policy_kubernetes_cluster": """
            default_retention_rule.life_cycle.duration retention_rule.life_cycle.duration
        """,
        "azurerm_data_protection_backup_policy_mysql_flexible_server": """
            default_retention_rule.life_cycle.duration retention_rule.life_cycle.duration
        """,
        "azurerm_data_protection_backup_policy_postgresql": "default_retention_duration retention_rule.duration",
        "azurerm_data_protection_backup_policy_postgresql_flexible_server": """
            default_retention_rule.life_cycle.duration retention_rule.life_cycle.duration
        """,
        "azurerm_linux_virtual_machine_scale_set": "spot_restore.timeout",
        "azurerm_resource_deployment_script_azure_cli": "retention_interval timeout",
        "azurerm_resource_deployment_script_azure_power_shell": "retention_interval timeout",
        "azurerm_sentinel_watchlist": "default_duration",
        "azurerm_windows_virtual_machine_scale_set": "spot_restore.timeout",
    }
)
ISO_FORM = r"P(?:(\d{1,9})W)?(?:(\d{1,9})D)?(?:T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})S)?)?"
ISO_SECONDS = (604800, 86400, 3600, 60, 1)


def explain(difference: Difference) -> Answer | None:
    if not difference.texts:
        return None
    stored, planned = (_amount(difference, text) for text in difference.texts)
    if stored is None or stored != planned:
        return None
    return respelled(difference, "is the same amount in another notation")


def _amount(difference: Difference, text: str) -> Decimal | int | None:
    if difference in ISO_DURATIONS and (parts := re.fullmatch(ISO_FORM, text)):
        return sum(int(count) * worth for count, worth in zip(parts.groups("0"), ISO_SECONDS, strict=True))
    for attributes, units in UNITS:
        if difference in attributes and (found := re.fullmatch(rf"({NUMBER}) ?([a-z]*)", text.lower())):
            return Decimal(found[1]) * units[found[2]] if found[2] in units else None
    return None


_RETENTION = ("azurerm_data_protection_backup_policy_disk", "default_retention_duration")

EXAMPLES = (
    Example("aws_ecs_task_definition", "cpu", "512", "0.5 vCPU"),
    Example("aws_ecs_task_definition", "memory", "2048", "2GB"),
    Example("aws_launch_configuration", "spot_price", "0.050000", "0.05"),
    Example(*_RETENTION, "P7D", "P1W"),
)
LOOK_ALIKES = (
    Example("aws_ecs_task_definition", "memory", "2000", "2GB"),
    Example("aws_msk_cluster", "kafka_version", "3.1", "3.10"),
    Example(*_RETENTION, "PT1M", "P1M"),
    Example(*_RETENTION, "P30D", "P1M"),
)

"""lists the same elements in another order

Covers lists that the cloud treats as sets: address ranges, subnets, security groups, zones, scopes, a certificate's
names. It also lines up the elements of a set when one of them is respelled and so sorts to another place; whether that
element is the same is then for the other policies to say.

Every other list is taken to be ordered, as index fields, commands, DNS servers and network interfaces are.

Source: hashicorp/terraform-provider-aws#15113; hashicorp/terraform-provider-awscc#1384; for Azure, the
lists that force a replacement in hashicorp/terraform-provider-azurerm, .release/provider-schema.json.
"""

import re
from collections.abc import Callable

from tfguard.policy import (
    Answer,
    AttributePath,
    Difference,
    Example,
    Remedy,
    SetValue,
    Value,
    Wrap,
    at,
    equal,
    is_known,
)

from ._attributes import CLOUDS, Attributes, in_map, is_verbatim, leaf

UNORDERED = Attributes(
    {
        "aws_*": """
            availability_zones cidr_blocks client_subnets ipv6_cidr_blocks non_key_attributes prefix_list_ids
            requires_compatibilities security_group_ids security_groups subject_alternative_names subnet_ids subnets
            validation_record_fqdns vpc_security_group_ids
        """,
        "aws_codedeploy_deployment_group": "autoscaling_groups",
        "aws_emr_cluster": "applications",
        "aws_iam_openid_connect_provider": "client_id_list thumbprint_list",
        "aws_lakeformation_permissions": "permissions permissions_with_grant_option",
        "aws_lambda_layer_version": "compatible_architectures compatible_runtimes",
        "awscc_*": "availability_zones security_group_ids subnet_ids vpc_zone_identifier",
        "azurerm_data_factory_managed_private_endpoint": "fqdns",
        "azurerm_data_protection_backup_instance_kubernetes_cluster": """
            backup_datasource_parameters.excluded_namespaces backup_datasource_parameters.excluded_resource_types
            backup_datasource_parameters.included_namespaces backup_datasource_parameters.included_resource_types
        """,
        "azurerm_oracle_cloud_vm_cluster": "ssh_public_keys",
        "azurerm_oracle_exadata_infrastructure": "maintenance_window.days_of_week maintenance_window.weeks_of_month",
        "azurerm_private_endpoint": "private_service_connection.subresource_names",
        "azurerm_virtual_machine_scale_set": "zones",
        "azurerm_cosmosdb_sql_container": "unique_key.paths",
        "azurerm_key_vault_certificate": "certificate_policy.x509_certificate_properties.extended_key_usage",
        "google_*": """
            dns_authorizations guest_os_features instance_owners licenses local_traffic_selector oauth_scopes ports
            remote_traffic_selector replica_zones resource_policies scopes service_account_scopes source_ip_ranges
            storage_locations tags zones
        """,
        "google_certificate_manager_certificate": "managed.domains",
        "google_compute_managed_ssl_certificate": "managed.domains",
        "tls_*": "allowed_uses dns_names ip_addresses uris",
    }
)
# Blocks whose order means nothing, and the argument that tells them apart.
BLOCKS = {
    ("aws_dynamodb_table", "local_secondary_index"): "name",
    ("aws_instance", "ebs_block_device"): "device_name",
    ("aws_launch_configuration", "ebs_block_device"): "device_name",
    ("azurerm_linux_virtual_machine", "admin_ssh_key"): "public_key",
    ("azurerm_private_endpoint", "ip_configuration"): "name",
    ("azurerm_site_recovery_replicated_vm", "managed_disk"): "disk_id",
    ("google_compute_disk", "guest_os_features"): "type",
    ("google_compute_image", "guest_os_features"): "type",
    ("google_secret_manager_secret", "replication.user_managed.replicas"): "location",
}
# Ordered lists of IDs or addresses, which could pass for sets when both sides happen to be sorted.
ORDERED = ("network_interface_ids", "servers", "nameservers", "dns_ips", "search_domains", "layers", "cidr_ranges")


def _address(text: str) -> object:
    from ipaddress import ip_interface

    try:
        return ip_interface(text).network
    except ValueError:
        return text


# Ever looser ways to recognise an element. They only choose an order: none of them proves two elements the same.
LIKENESSES: tuple[Callable[[str], object], ...] = (
    lambda text: text,
    lambda text: text.lower().strip().strip("/."),
    lambda text: text.split()[:2],
    _address,
    lambda text: re.split("[/:]", text.lower().rstrip("/"))[-1],
)


def explain(difference: Difference) -> Answer | None:
    # A forcing path goes down to a leaf inside a list of blocks, so the list may be further up.
    for length in range(1, len(difference.path) + 1):
        path = difference.path[:length]
        attribute = ".".join(step for step in path if isinstance(step, str))
        key = BLOCKS.get((difference.type, attribute))
        if key or UNORDERED.has(difference.type, attribute):
            if isinstance(path[-1], str) and (answer := _reordered(difference, path, key)):
                return answer
        elif path == difference.path and _is_set(difference):
            return _reordered(difference, path, None)
    return None


def _is_set(difference: Difference) -> bool:
    """Plan JSON writes a set of strings in sorted order."""
    return (
        all(_are_texts(side) and side == sorted(side) for side in (difference.stored, difference.planned))
        and difference.type.startswith(CLOUDS)
        and not is_verbatim(difference)
        and not leaf(difference).endswith(ORDERED)
    )


def _are_texts(value: Value) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _reordered(difference: Difference, path: AttributePath, key: str | None) -> Answer | None:
    stored, planned = at(difference.before, path), at(difference.after, path)
    if not isinstance(stored, list) or not isinstance(planned, list) or len(stored) != len(planned):
        return None
    old, new = ([at(item, (key,)) if key else item for item in side] for side in (stored, planned))
    if in_map(difference) or not _are_texts(old + new) or not (order := _pairing(old, new)) or order == sorted(order):
        return None
    aligned = [planned[index] for index in order]
    remedies = [difference.ignore(path)]
    if equal(aligned, stored) and not key and stored == sorted(old):
        remedies.insert(0, Remedy("sort the list, as the state has it", (Wrap(path, "sort"),)))
    if is_known(aligned):
        remedies.insert(0, Remedy("list the elements in the order that the state has", (SetValue(path, aligned),)))
    what = "the same elements" if equal(aligned, stored) else "its elements"
    return difference.normalise({path: aligned}, f"lists {what} in another order, which means nothing here", *remedies)


def _pairing(old: list[str], new: list[str]) -> list[int] | None:
    """For each stored element, the index of the planned one that is most like it."""
    paired: dict[int, int] = {}
    for likeness in LIKENESSES:
        free = {index: likeness(text) for index, text in enumerate(new) if index not in paired.values()}
        for position in (position for position in range(len(old)) if position not in paired):
            wanted = likeness(old[position])
            if (match := next((index for index, like in free.items() if like == wanted), None)) is not None:
                paired[position] = match
                del free[match]
        if len(paired) == len(old):
            return [paired[position] for position in range(len(old))]
    return None


_RULE = ("aws_security_group_rule", "cidr_blocks")

EXAMPLES = (
    Example(*_RULE, ["10.1.0.0/16", "10.2.0.0/16"], ["10.2.0.0/16", "10.1.0.0/16"]),
    Example("tls_cert_request", "dns_names", ["a.example", "b.example"], ["b.example", "a.example"]),
)
LOOK_ALIKES = (
    Example(*_RULE, ["10.1.0.0/16", "10.2.0.0/16"], ["10.3.0.0/16", "10.1.0.0/16"]),
    Example(*_RULE, ["10.1.0.0/16", "10.1.0.0/16", "10.2.0.0/16"], ["10.2.0.0/16", "10.2.0.0/16", "10.1.0.0/16"]),
    Example("aws_vpc_dhcp_options", "domain_name_servers", ["10.0.0.2", "10.0.0.3"], ["10.0.0.3", "10.0.0.2"]),
    Example("azurerm_cosmosdb_sql_container", "partition_key_paths", ["/a", "/b"], ["/b", "/a"]),
    Example("random_shuffle", "input", ["a", "b"], ["b", "a"]),
)

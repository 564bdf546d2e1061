"""is not set in the configuration, so the provider's default displaces the stored value

That happens after an import, when a provider changes a default or gains an argument, and when the cloud picks a value
that the provider does not expect. It is avoidable for an imported object, for a table of arguments where it is known
to happen, and for a switch that the state does not have yet.

Any other omitted argument stays unproven, since someone may have deleted it on purpose.

Source: the defaults in the azurerm provider's documentation and the google provider's source;
hashicorp/terraform-provider-aws#34434.
"""

from tfguard.policy import Answer, Difference, Example, Origin, Remedy, SetValue, Verdict, at, is_empty, is_known

from ._attributes import CLOUDS, Attributes, in_map, leaf

DISPLACED = Attributes(
    {
        "aws_eks_cluster": "bootstrap_self_managed_addons access_config.bootstrap_cluster_creator_admin_permissions",
        "aws_iam_instance_profile": "path",
        "aws_iam_policy": "path",
        "aws_iam_role": "path",
        "aws_instance": "ebs_optimized",
        "aws_launch_configuration": "enable_monitoring",
        "azurerm_container_app_environment": "infrastructure_resource_group_name",
        "azurerm_container_group": "dns_name_label_reuse_policy",
        "azurerm_kubernetes_cluster": "network_profile.network_data_plane",
        "azurerm_lb": "sku",
        "azurerm_managed_disk": "hyper_v_generation",
        "azurerm_postgresql_flexible_server_database": "charset collation",
        "azurerm_public_ip": "ip_tags sku",
        "google_bigquery_dataset": "location",
        "google_compute_disk": "type",
        "google_compute_instance": "key_revocation_action_type",
        "google_compute_network": "auto_create_subnetworks",
        "google_compute_region_disk": "type",
        "google_container_cluster": "network",
    }
)
# These come from the provider's block or from other arguments, so they can change although the resource omits them.
DERIVED = ("project", "region", "zone", "tags_all", "effective_labels", "effective_annotations", "terraform_labels")


def explain(difference: Difference) -> Answer | None:
    stored, planned, name = difference.stored, difference.planned, leaf(difference)
    if not is_known(planned) or name in DERIVED or in_map(difference) or not isinstance(difference.path[-1], str):
        return None
    if not all(isinstance(at(side, difference.path[:-1]), dict) for side in (difference.before, difference.after)):
        return None
    if is_empty(stored):
        is_new = stored is None and isinstance(planned, bool) and difference.type.startswith(CLOUDS)
        if (is_new or (difference.imported and not is_empty(planned))) and difference.origin.omitted:
            explanation = "is not in the state yet, and is not set; the provider's default looks like a change"
            return difference.avoidable(explanation, difference.ignore())
        return None
    is_description = name == "description" and difference.type.startswith(CLOUDS)
    if not (difference.imported or is_description or difference in DISPLACED) or not difference.origin.omitted:
        return None
    state = Remedy(
        f"set {name} to the value that the object has; that undoes the change if someone deleted it on purpose",
        (SetValue(difference.path, stored),),
        masking=True,
    )
    explanation = "is not set in the configuration, so the provider's default displaces the stored value"
    return difference.avoidable(explanation, state, difference.ignore())


_OMITTED, _AVOIDABLE = Origin(omitted=True), Verdict.AVOIDABLE

EXAMPLES = (
    Example("aws_security_group", "description", "edge", "Managed by Terraform", _AVOIDABLE, origin=_OMITTED),
    Example("azurerm_public_ip", "sku", "Basic", "Standard", _AVOIDABLE, origin=_OMITTED),
    Example("aws_eks_cluster", "bootstrap_self_managed_addons", None, True, _AVOIDABLE, origin=_OMITTED),
    Example("google_redis_instance", "tier", "STANDARD_HA", "BASIC", _AVOIDABLE, origin=_OMITTED, imported=True),
)
LOOK_ALIKES = (
    Example("aws_security_group", "description", "edge", "Managed by Terraform"),
    Example("google_redis_instance", "tier", "STANDARD_HA", "BASIC", origin=_OMITTED),
    Example("google_redis_instance", "project", "shop", "other", origin=_OMITTED),
    Example("random_password", "special", False, True, origin=_OMITTED),
)

"""is the same DNS name, but for letter case or the final dot

Covers the names of zones, records and custom domains, and any attribute that is called a domain or host name and
holds one. A Route 53 record's short name is matched with the full name in its state.

It leaves alone a final dot on a single label or on an Azure record's name, which are relative to their zone.

Source: RFC 4343; hashicorp/terraform-provider-aws#22276.
"""

import re

from tfguard.policy import Answer, Difference, Example, Remedy, Verdict

from ._attributes import Attributes, interpreted_texts, leaf, same_but_for_case
from ._remedies import respelled

ENDINGS = (
    *("domain", "domains", "domain_name", "domain_names", "dns_name", "dns_names", "dns_suffix", "fqdn", "fqdns"),
    *("host_name", "host_names", "hostname", "hostnames", "alternative_names", "zone_name"),
)
ABSOLUTE = Attributes(
    {
        "aws_directory_service_directory": "name",
        "aws_route53_record": "name",
        "aws_route53_traffic_policy_instance": "name",
        "aws_route53_zone": "name",
        "aws_service_discovery_private_dns_namespace": "name",
        "aws_service_discovery_public_dns_namespace": "name",
        "aws_sesv2_email_identity": "email_identity",
        "azurerm_container_app_custom_domain": "name",
        "azurerm_dns_zone": "name",
        "azurerm_private_dns_zone": "name",
        "google_cloud_run_domain_mapping": "name",
        "google_dns_record_set": "name",
    }
)
RELATIVE = Attributes(
    {
        "azurerm_ai_services": "custom_subdomain_name",
        "azurerm_cognitive_account": "custom_subdomain_name",
        "azurerm_container_group": "dns_name_label",
        "azurerm_kubernetes_cluster": "dns_prefix dns_prefix_private_cluster",
        "azurerm_kubernetes_fleet_manager": "hub_profile.dns_prefix",
        "azurerm_linux_virtual_machine_scale_set": """
            network_interface.ip_configuration.public_ip_address.domain_name_label
        """,
        "azurerm_orchestrated_virtual_machine_scale_set": """
            network_interface.ip_configuration.public_ip_address.domain_name_label
        """,
        "azurerm_public_ip": "domain_name_label",
        "azurerm_virtual_machine_scale_set": """
            network_profile.ip_configuration.public_ip_address_configuration.domain_name_label
        """,
        "azurerm_windows_virtual_machine_scale_set": """
            network_interface.ip_configuration.public_ip_address.domain_name_label
        """,
        "azurerm_traffic_manager_profile": "dns_config.relative_name",
    }
)
RECORD = ("aws_route53_record", "name")
NAME = r"(\*|[a-z0-9_-]+)(\.[a-z0-9_-]+)+"


def explain(difference: Difference) -> Answer | None:
    if not (texts := interpreted_texts(difference)):
        return None
    is_record = (difference.type, difference.attribute) == RECORD
    if same_but_for_case(*texts) and (is_record or difference in RELATIVE):
        return respelled(difference, "differs only in letter case, which DNS ignores")
    if not (leaf(difference).endswith(ENDINGS) or difference in ABSOLUTE) or not "".join(texts).isascii():
        return None
    stored, planned = map(_absolute, texts)
    if stored == planned and re.fullmatch(NAME, stored):
        way = "letter case" if same_but_for_case(*texts) else "ways of writing one name, such as the final dot"
        return respelled(difference, f"differs only in {way}, which DNS ignores")
    return _record_name(difference, stored, planned) if is_record else None


def _absolute(text: str) -> str:
    # Route 53 returns the wildcard as an octal escape.
    return text.lower().removesuffix(".").replace("\\052", "*")


def _record_name(difference: Difference, stored: str, planned: str) -> Answer | None:
    full = _absolute(str(difference.before.get("fqdn")))
    if planned == full:
        return respelled(difference, "is the full name of the same record")
    if stored == full and full.startswith(planned + "."):
        command = ("aws", "route53", "get-hosted-zone", "--id", str(difference.before.get("zone_id")))
        check = Remedy("see whether the rest of the stored name is the zone's", command=command)
        return difference.unproven("may be the same record's name without its zone", check, difference.pin())
    return None


_WWW = {"fqdn": "www.shop.example", "zone_id": "Z1"}

EXAMPLES = (
    Example("aws_acm_certificate", "domain_name", "shop.example", "Shop.example"),
    Example("aws_route53_resolver_rule", "domain_name", "corp.example", "corp.example."),
    Example("google_dns_managed_zone", "dns_name", "shop.example.", "Shop.Example."),
    Example("aws_route53_record", "name", "www", "www.shop.example", before=_WWW),
    Example("aws_route53_record", "name", "www.shop.example", "www", Verdict.UNPROVEN, before=_WWW),
)
LOOK_ALIKES = (
    Example("aws_acm_certificate", "domain_name", "shop.example", "*.shop.example"),
    Example("aws_sagemaker_domain", "domain_name", "research", "Research"),
    Example("aws_route53_record", "name", "www", "www.other.example", before=_WWW),
    Example("aws_s3_object", "key", "index.html", "Index.html"),
)

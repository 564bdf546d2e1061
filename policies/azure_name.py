"""differs only in the letter case of an Azure resource or resource group name

Covers resource group names, and an object's own name or its parent's where the object's ID shows that it is the name
of a Resource Manager resource.

It leaves alone names that live inside a service: blobs, Cosmos DB containers, PostgreSQL databases, configuration
keys, user and computer names.

Source: "Naming rules and restrictions for Azure resources"; hashicorp/terraform-provider-azurerm#4774.
"""

from tfguard.policy import Answer, Difference, Example

from ._arm import Part, segments
from ._attributes import AZURE, Attributes, interpreted_texts, leaf, same_but_for_case
from ._azure_case import PARENTS, RESOURCE_NAMES
from ._remedies import respelled
from ._samples import GROUP

# Names of Resource Manager resources that the object's own ID may not show.
NAMES = Attributes(
    {
        "azurerm_key_vault_certificate": "name",
        "azurerm_key_vault_key": "name",
        "azurerm_key_vault_secret": "name",
        "azurerm_linux_virtual_machine": "os_disk.name",
        "azurerm_monitor_diagnostic_setting": "name",
        "azurerm_private_endpoint": "private_service_connection.name ip_configuration.name",
        "azurerm_virtual_machine": "storage_os_disk.name",
        "azurerm_windows_virtual_machine": "os_disk.name",
    }
)


def explain(difference: Difference) -> Answer | None:
    texts = interpreted_texts(difference, AZURE)
    if not texts or not same_but_for_case(*texts):
        return None
    is_group = (difference.type, difference.attribute) == ("azurerm_resource_group", "name")
    if is_group or leaf(difference).endswith(("resource_group_name", "resource_group")):
        return respelled(difference, "differs only in letter case, which Azure ignores in a resource group's name")
    if difference in NAMES or difference in RESOURCE_NAMES or _is_in_own_id(difference):
        return respelled(difference, "differs only in letter case, which Azure ignores in a resource's name")
    return None


def _is_in_own_id(difference: Difference) -> bool:
    own = segments(str(difference.before.get("id"))) or []
    if difference.attribute == "name":
        own = own[-1:]
    elif len(difference.path) > 1 or difference not in PARENTS:
        return False
    return any(part is Part.NAME and same_but_for_case(text, difference.stored) for text, part in own)


_VAULT = {"id": f"{GROUP}/providers/Microsoft.KeyVault/vaults/shop"}
_DATABASE = {"id": f"{GROUP}/providers/Microsoft.DBforPostgreSQL/flexibleServers/shop/databases/shop"}
_MACHINE = {"id": f"{GROUP}/providers/Microsoft.Compute/virtualMachines/shop"}

EXAMPLES = (
    Example("azurerm_managed_disk", "resource_group_name", "NET", "net"),
    Example("azurerm_resource_group", "name", "net", "Net"),
    Example("azurerm_key_vault", "name", "shop", "Shop", before=_VAULT),
    Example("azurerm_subnet", "virtual_network_name", "hub", "Hub"),
)
LOOK_ALIKES = (
    Example("azurerm_managed_disk", "resource_group_name", "NET", "net2"),
    Example("azurerm_storage_blob", "name", "a.csv", "A.csv", before={"id": "https://s.blob.example/c/a.csv"}),
    Example("azurerm_postgresql_flexible_server_database", "name", "shop", "Shop", before=_DATABASE),
    Example("azurerm_linux_virtual_machine", "computer_name", "shop", "Shop", before=_MACHINE),
)

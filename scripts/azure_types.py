"""Writes tfguard/providers/azure_types.tsv, which gives the azurerm type for each type of Azure's own API.

    python scripts/azure_types.py PATH/TO/terraform-provider-azurerm/website/docs/r

The import example on each type's page shows the form of its ID.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from tfguard.providers.adjustments import all_adjustments
from tfguard.providers.counterparts import FILE
from tfguard.providers.loss import LossKind, worst_loss
from tfguard.providers.resource_types import Row, row_of

IMPORT = re.compile(r"""terraform import (azurerm_\w+)\.\S+ ["']?/[^\s|;]*/providers/(\w[^\s"'|;]+)["']?$""", re.M)


def chosen(rows: list[Row]) -> Row | None:
    """The one that loses most. Less than data counts only for a type that owns its ID and that no value makes worse."""
    loss = worst_loss(row.loss for row in rows)
    worst = sorted((row for row in rows if row.loss is loss), key=lambda row: (len(row.type), row.type))
    if loss is LossKind.DATA:
        return worst[0]
    raised = any(item.loss == "data" and item.names(row.type) for item in all_adjustments() for row in rows)
    return None if raised else next((row for row in worst if row.names or "role_assignment" in row.type), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", type=Path, help="the folder of the provider's pages on resource types")
    rows = defaultdict(list)
    for page in parser.parse_args().pages.glob("*.markdown"):
        for type, rest in IMPORT.findall(page.read_text(encoding="utf-8")):
            service, *steps = rest.lower().strip("/").split("/")
            if row := row_of(type):
                rows["/".join([service, *steps[::2]])].append(row)
    types = {name: row.type for name in rows if (row := chosen(rows[name]))}
    types["microsoft.resources/resourcegroups"] = "azurerm_resource_group"  # Its ID names no service.
    lines = [f"{name}\t{type}" for name, type in sorted(types.items())]
    FILE.write_text("\n".join(["azure type\ttype", *lines]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

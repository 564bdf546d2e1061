"""Adds a row for each resource type of a provider's schema that has none yet.

    terraform providers schema -json | python scripts/add_rows.py

A new row's loss is `unknown`, which the gate treats as it does a type with no row, until someone decides it.
"""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROWS = Path(__file__).resolve().parents[1] / "tfguard/providers/rows"
HEADER = "type\tloss\twhat\tnames\tscopes\tkind\ttraits\tsource"
SCOPES = ("project", "region", "zone", "resource_group_name", "namespace")
"""Arguments that commonly say where a name is unique."""


def proposed_row(type: str, schema: dict[str, Any]) -> str:
    attributes = schema["block"].get("attributes", {})
    arguments = {name for name, it in attributes.items() if it.get("required") or it.get("optional")}
    if "name" not in arguments:
        return f"{type}\tunknown\t\t\t\t\t\tschema"
    scopes = " ".join(name for name in SCOPES if name in arguments)
    return f"{type}\tunknown\t\tname\t{scopes}\t\t\tschema"


def add_rows(file: Path, schemas: dict[str, Any]) -> list[str]:
    """The types that were added. Rows that are there stay as they are."""
    lines = file.read_text(encoding="utf-8").splitlines()[1:] if file.exists() else []
    rows = {line.partition("\t")[0]: line for line in lines}
    added = sorted(schemas.keys() - rows.keys())
    if added:
        rows |= {type: proposed_row(type, schemas[type]) for type in added}
        file.write_text("\n".join([HEADER, *(rows[type] for type in sorted(rows))]) + "\n", encoding="utf-8")
    return added


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=Path, default=ROWS, help="the folder of the rows")
    folder = parser.parse_args().rows
    try:
        providers = json.loads(sys.stdin.buffer.read())["provider_schemas"]
    except (ValueError, KeyError, TypeError):
        sys.exit("The input is not the output of `terraform providers schema -json` for a stack with providers.")

    by_prefix: dict[str, dict[str, Any]] = defaultdict(dict)
    for provider in providers.values():
        for type, schema in provider.get("resource_schemas", {}).items():
            by_prefix[type.partition("_")[0]][type] = schema
    for prefix, schemas in sorted(by_prefix.items()):
        for type in add_rows(folder / f"{prefix}.tsv", schemas):
            print(type)


if __name__ == "__main__":
    main()

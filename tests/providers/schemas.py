"""The schemas of the providers that scripts/toolchain pins."""

import json
import re
import tempfile
from functools import cache
from pathlib import Path

from tests.support.project import Project
from tests.support.tools import ROOT

_PINS = re.search(r"^providers=\((.*?)\)", (ROOT / "scripts/toolchain").read_text(), re.DOTALL | re.MULTILINE)[1]
PROVIDERS = tuple(pin.partition("=")[0] for pin in _PINS.split())


@cache
def pinned_schemas():
    """By resource type. conda-forge files every provider under hashicorp/."""
    required = "".join(f'{name} = {{ source = "hashicorp/{name}" }}\n' for name in PROVIDERS)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.write({"main.tf": f"terraform {{\nrequired_providers {{\n{required}}}\n}}\n"}).init()
        output = project.terraform("providers", "schema", "-json", check=True).stdout
    providers = json.loads(output)["provider_schemas"].values()
    return {type: schema for provider in providers for type, schema in provider.get("resource_schemas", {}).items()}


def has_path(block, path):
    """Whether a schema's block has the path. Inside a map or a value of any type, every path is possible."""
    names = [step for step in path if isinstance(step, str) and step != "*"]
    for name in names:
        if name in block.get("block_types", {}):
            block = block["block_types"][name]["block"]
        elif name not in block.get("attributes", {}):
            return False
        elif not (block := block["attributes"][name].get("nested_type")):
            break
    return True

"""Writes large plans by repeating the entries of small plans that real providers made.

    python inputs.py FOLDER fleets|growing

It is a process of its own because a child's peak memory is never reported below its parent's.
"""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import shapes
from measuring import output

Json = dict[str, Any]
SIZES = (500, 5000)

AWS = """
provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}
"""
FLEET = """
variable "size" { default = 2 }
variable "canary_image" { default = "ami-12c6146b" }

resource "aws_instance" "vm" {
  count         = var.size
  ami           = count.index % 20 == 0 ? var.canary_image : "ami-12c6146b"
  instance_type = "t3.micro"
  user_data     = "#!/bin/sh\\n/opt/fleet/bin/join --pool web --member ${count.index}\\n"
  tags          = { Name = "vm-${count.index}", team = "web", environment = "production", cost_centre = "4711" }
}
"""


def pet(name: str, prefix: str) -> str:
    return f'resource "random_pet" "{name}" {{\n  prefix = {prefix}\n}}\n'


def real_plan(folder: Path, before: str, after: str, *flags: str) -> Json:
    folder.mkdir()
    (folder / "main.tf").write_text(before)
    output(["terraform", "init"], folder)
    output(["terraform", "apply", "-auto-approve"], folder)
    (folder / "main.tf").write_text(after)
    output(["terraform", "plan", "-out=tfplan", *flags], folder)
    text = output(["terraform", "show", "-json", "tfplan"], folder)
    (folder / "plan.json").write_text(text)
    plan: Json = json.loads(text)
    return plan


def save(folder: Path, model: Json, changes: list[Json], files: dict[str, str]) -> None:
    """Like Terraform, this repeats each object in `prior_state` and `planned_values`."""

    def section(side: str) -> Json:
        keys = ("address", "mode", "type", "name", "index", "provider_name")
        resources = [
            {key: item[key] for key in keys if key in item}
            | {"values": item["change"][side], "sensitive_values": item["change"][f"{side}_sensitive"]}
            for item in changes
            if item["change"][side]
        ]
        return {"root_module": {"resources": resources}}

    plan = model | {"resource_changes": changes, "planned_values": section("after"), "resource_drift": []}
    plan["prior_state"] = {"format_version": "1.0", "values": section("before")}
    for name, text in (files | {"plan.json": json.dumps(plan, separators=(",", ":"))}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def fleets(root: Path) -> None:
    model = real_plan(root / "small", AWS + FLEET, AWS + FLEET, "-var=canary_image=ami-0b22df1111111cafe")
    for size in (*SIZES, 1000):
        changes = []
        for index in range(size):
            sample = model["resource_changes"][index % 20 != 0]
            text = json.dumps(sample).replace(sample["change"]["before"]["id"], f"i-{index:017x}")
            text = text.replace(f"vm-{sample['index']}", f"vm-{index}")
            changes.append(json.loads(text) | {"address": f"aws_instance.vm[{index}]", "index": index})
        save(root / f"resources-{size}", model, changes, {"main.tf": AWS + FLEET})


def growing(root: Path) -> None:
    before = pet("a", '"old"') + pet("b", "random_pet.a.id") + pet("c", '"kept"')
    model = real_plan(root / "pets", before, before.replace("old", "new").replace('"c"', '"d"'))
    replaced, follower, deleted, created = (json.dumps(item) for item in model["resource_changes"])
    model = {key: model[key] for key in ("format_version", "terraform_version")}

    def entry(sample: str, address: str, before: Json | None = None, after: Json | None = None) -> Json:
        item: Json = json.loads(sample) | {"address": address}
        for side, values in (("before", before), ("after", after)):
            if values:
                item["change"][side] |= values
        return item

    def each(size: int, text: Callable[[int], str]) -> str:
        return "".join(map(text, range(size)))

    for size in SIZES:
        numbers = range(size)
        kinds: dict[str, tuple[Iterable[Json], dict[str, str]]] = {
            "findings": (
                (entry(replaced, f"random_pet.p{n}", {"prefix": f"old{n}"}, {"prefix": f"new{n}"}) for n in numbers),
                {"main.tf": each(size, lambda n: pet(f"p{n}", f'"new{n}"'))},
            ),
            "modules": (
                (entry(replaced, f"module.m{n}.random_pet.a") for n in numbers),
                {"main.tf": each(size, lambda n: f'module "m{n}" {{\n  source = "./m{n}"\n  name = "new"\n}}\n')}
                | {f"m{n}/main.tf": 'variable "name" {}\n' + pet("a", "var.name") for n in numbers},
            ),
            "cascade depth": (
                (
                    entry(follower if n else replaced, f"random_pet.p{n}", {"id": f"id{n}", "prefix": f"id{n - 1}"})
                    for n in reversed(numbers)
                ),
                {"main.tf": each(size, lambda n: pet(f"p{n}", f"random_pet.p{n - 1}.id" if n else '"new"'))},
            ),
            "move candidates": (
                [entry(deleted, f"random_pet.old{n}", {"prefix": f"p{n}"}) for n in numbers]
                + [entry(created, f"random_pet.new{n}", None, {"prefix": f"p{n}"}) for n in numbers],
                {"main.tf": each(size, lambda n: pet(f"new{n}", f'"p{n}"'))},
            ),
            "instances that splat all others": (
                [entry(replaced, f"random_pet.a[{n}]", {"id": f"id{n}"}) for n in numbers]
                + [entry(follower, f"random_pet.b[{n}]", {"prefix": f"id{n}"}) for n in numbers],
                shapes.splat(size),
            ),
            "calls of a registry-style module": (
                [entry(replaced, "random_pet.a", {"id": "id"})]
                + [entry(follower, f"module.m{n}.random_pet.this[0]", {"prefix": "id"}) for n in numbers],
                shapes.module_calls(size),
            ),
        }
        for kind, expression in shapes.PER_INSTANCE.items():
            instances = [entry(replaced, f'random_pet.p["k{n}"]', None, {"prefix": f"z{n}"}) for n in numbers]
            kinds[kind] = instances, shapes.per_instance(expression, size)
        for kind, (changes, files) in kinds.items():
            save(root / f"{kind}-{size}", model, list(changes), files)


if __name__ == "__main__":
    {"fleets": fleets, "growing": growing}[sys.argv[2]](Path(sys.argv[1]))

"""Where `moved`, `removed` and `import` blocks go, and how few of them say it."""

import re
import shlex

import pytest

from tests.support.project import Project
from tests.support.stories import pet
from tests.support.tools import TFGUARD, require

NAMED = 'variable "name" {}\n' + pet("a", "prefix = var.name") + pet("b", 'prefix = "b-${var.name}"')
READ = 'data "local_file" "own" {\n  filename = "${path.module}/main.tf"\n}\n'


def test_a_call_that_gains_for_each_is_moved_by_one_block(project):
    call = 'module "m" {\n  source = "./inner"\n  %s\n}\n'
    project.write({"main.tf": call % 'name = "orders"', "inner/main.tf": NAMED + READ}).init().apply()
    project.write({"main.tf": call % 'for_each = toset(["orders", "refunds"])\n  name = each.key'})
    project.tfguard("fix", "--write", "--keep=module.m.*", check=True)
    assert re.findall(r"from = (.*)\n  to   = (.*)", project.read("main.tf")) == [("module.m", 'module.m["orders"]')]


def test_instances_counted_over_sorted_keys_get_commands_that_work(project):
    main = 'module "m" {\n  source = "./inner"\n  ports  = { %s }\n}\n'
    counted = pet(
        "a", "count = min(9, length(var.ports))", "keepers = { name = element(keys(var.ports), count.index) }"
    )
    project.write({"inner/main.tf": 'variable "ports" {}\n' + counted})
    project.write({"main.tf": main % "https = 1, ssh = 2"}).init().apply()
    before = {it["id"] for it in project.state().values()}
    said = project.write({"main.tf": main % "https = 1, ssh = 2, http = 3"}).tfguard("fix").stderr
    commands = re.search(r"; run (.*)", said)
    assert commands, said
    block = " ".join(project.tfguard("plan").stderr.split())
    assert "sorted keys of a map" in block
    assert "old order" not in block
    for command in commands[1].split(" && "):
        project.terraform(*shlex.split(command)[1:], check=True)
    assert before < {it["id"] for it in project.apply().state().values()}


@pytest.mark.parametrize("own_file", ["moved.tf", "unit_moved.tf"])
def test_a_unit_gets_the_moves_of_its_own_keys(tmp_path, own_file):
    require("terragrunt")
    unit = 'terraform {\n  source = "../../modules//pets"\n}\ninputs = { pets = { %s = "orders" } }\n'
    module = 'variable "pets" { type = map(string) }\n' + pet(
        "a", "for_each = var.pets", "keepers = { n = each.value }"
    )
    module_file = "../../modules/pets/" + ("main.tf" if own_file == "moved.tf" else "moved.tf")
    state = f'terraform {{\n  backend "local" {{ path = "{tmp_path}/state" }}\n}}\n'
    project = Project(tmp_path / "live/dev")
    project.write({"terragrunt.hcl": unit % "old", "../prod/terragrunt.hcl": unit % "old", module_file: module + state})
    project.run("git", "init", "-q", "../..", check=True)
    project.env["TG_TF_PATH"] = TFGUARD
    project.run("terragrunt", "apply", "-auto-approve", check=True)
    project.write({"terragrunt.hcl": unit % "new"})
    project.run("terragrunt", "run", "--", "fix", "--write", "--keep=random_pet.a", check=True)
    assert project.read(own_file) == 'moved {\n  from = random_pet.a["old"]\n  to   = random_pet.a["new"]\n}\n'
    assert project.read(module_file) == module + state
    assert "0 to add, 0 to change, 0 to destroy" in project.run("terragrunt", "plan", "-no-color", check=True).stdout

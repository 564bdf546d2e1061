import json

import pytest

from tests.support.tools import TFGUARD, require

UNIT = """
terraform {
  source = "../module"
}
remote_state {
  backend = "local"
  config  = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}
"""
FILES = {
    "module/main.tf": """
        terraform {
          backend "local" {}
        }
        variable "prefix" {}
        resource "random_pet" "db" { prefix = var.prefix }
        output "name" { value = random_pet.db.id }
    """,
    "network/terragrunt.hcl": UNIT + 'inputs = { prefix = "old" }\n',
    "app/terragrunt.hcl": UNIT
    + 'dependency "network" {\n  config_path = "../network"\n}\n'
    + "inputs = { prefix = dependency.network.outputs.name }\n",
}


@pytest.fixture
def terragrunt(each_project):
    program = require("terragrunt")
    env = {"TG_TF_PATH": TFGUARD, "TG_NON_INTERACTIVE": "true", "TG_NO_AUTO_PROVIDER_CACHE_DIR": "true"}
    each_project.write(FILES).env.update(env)
    return lambda *arguments, **options: each_project.run(program, *arguments, **options)


def test_run_all_applies_and_a_blocked_unit_stops_its_dependants(each_project, terragrunt):
    terragrunt("run", "--all", "apply", check=True)
    states = [each_project.state(f"{unit}/terraform.tfstate") for unit in ("network", "app")]
    assert states[1]["random_pet.db"]["prefix"] == states[0]["random_pet.db"]["id"]

    each_project.edit("network/terragrunt.hcl", '"old"', '"new"')
    result = terragrunt("run", "--all", "apply", env={"TFGUARD_REPORT": "json:report.json"})
    assert (result.returncode, "Apply blocked" in result.stderr) == (1, True)
    assert [each_project.state(f"{unit}/terraform.tfstate") for unit in ("network", "app")] == states
    assert json.loads(each_project.read("network/report.json"))["blocked"]
    assert terragrunt("plan", "-detailed-exitcode", cwd="network").returncode == 2

    each_project.write({"network/.tfguard.hcl": 'allow "random_pet.db" {\n  reason = "only a name"\n}\n'})
    terragrunt("apply", cwd="network", input="yes\n", check=True)
    assert each_project.state("network/terraform.tfstate")["random_pet.db"]["prefix"] == "new"

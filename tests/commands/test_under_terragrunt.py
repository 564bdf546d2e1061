import pytest

from tests.commands.printed import printed
from tests.support.tools import TFGUARD, require

PROTECT = 'protect "random_id.db" {\n  reason = "data"\n}\n'
UNIT = """
terraform {
  source = "../../modules//db"
}
remote_state {
  backend = "local"
  config  = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}
"""
MODULE = """
terraform {
  backend "local" {}
}
variable "image" { default = "a" }
resource "random_id" "db" {
  byte_length = 4
  prefix      = "db"
  keepers     = { image = var.image }
}
"""
STATE = "live/db/terraform.tfstate"


@pytest.fixture
def terragrunt(project, tmp_path):
    program = require("terragrunt")
    project.write({".git/HEAD": "", "modules/db/main.tf": MODULE, "live/db/terragrunt.hcl": UNIT})
    project.env |= {"TG_TF_PATH": TFGUARD, "TG_NON_INTERACTIVE": "true", "TG_NO_AUTO_PROVIDER_CACHE_DIR": "true"}
    project.env |= {"TG_DOWNLOAD_DIR": str(tmp_path / "downloads"), "TG_NO_COLOR": "true"}
    return lambda *arguments, cwd="live/db", **options: project.run(program, *arguments, cwd=cwd, **options)


@pytest.mark.parametrize("folder", ["elsewhere", ".terragrunt-cache", "stack/.terragrunt-cache"])
def test_a_protection_holds_in_any_download_folder(project, terragrunt, tmp_path, folder):
    project.write({"live/db/.tfguard.hcl": PROTECT}).env["TG_DOWNLOAD_DIR"] = str(tmp_path / folder)
    terragrunt("apply", "-auto-approve", check=True)
    for result in (terragrunt("destroy", "-auto-approve"), terragrunt("run", "--all", "destroy", cwd=".")):
        assert (result.returncode, "blocked" in result.stderr) == (1, True)
    assert "random_id.db" in project.state(STATE)


@pytest.mark.parametrize("setting", ["", 'download_dir = "${get_terragrunt_dir()}/../../../copies"'])
def test_a_protection_holds_for_a_unit_behind_a_link_and_a_script(project, terragrunt, setting):
    del project.env["TG_DOWNLOAD_DIR"]
    project.write({".tfguard.hcl": PROTECT, "live/db/terragrunt.hcl": UNIT + setting})
    project.write({"script": f'#!/bin/sh\n"{TFGUARD}" "$@"\nexit $?\n'})
    (project.directory / "script").chmod(0o755)
    (project.directory / "live/link").symlink_to("db")
    run = ("run", "--working-dir=link", f"--tf-path={project.directory / 'script'}", "--")
    terragrunt(*run, "apply", "-auto-approve", cwd="live", check=True)
    assert "blocked" in terragrunt(*run, "destroy", "-auto-approve", cwd="live").stderr
    assert "random_id.db" in project.state(STATE)


def test_a_copy_whose_unit_is_not_found_applies_nothing(project, terragrunt, tmp_path):
    terragrunt("apply", "-auto-approve", check=True)
    [copy] = (tmp_path / "downloads").glob("*/*/db")
    moved = copy.parent.parent.rename(tmp_path / "downloads" / ("x" * 27)) / copy.parent.name / "db"
    result = project.tfguard("destroy", "-auto-approve", cwd=moved)
    assert (result.returncode, "TG_WORKING_DIR" in result.stderr) == (1, True)
    assert "random_id.db" in project.state(STATE)
    project.tfguard("plan", cwd=moved, env={"TFGUARD_MODE": "off", "TFGUARD_REPORT": "json:r.json"}, check=True)


def test_the_printed_allow_works_from_where_terragrunt_was_started(project, terragrunt):
    terragrunt("apply", "-auto-approve", check=True)
    apply = ("run", "--all", "--", "apply", "-var", "image=b")
    project.run("sh", "-c", printed(terragrunt(*apply, cwd="."), "terragrunt run", "allow"), check=True)
    assert 'reason = "new image"' in project.read("live/db/.tfguard.hcl")
    terragrunt(*apply, cwd=".", check=True)

    project.write({".tfguard.hcl": PROTECT})
    line = printed(terragrunt("destroy", "-auto-approve"), "terragrunt run", "allow")
    project.run("sh", "-c", line, cwd="live/db", check=True)
    terragrunt("destroy", "-auto-approve", check=True)


def test_own_commands_take_what_terragrunt_makes_of_their_words(project, terragrunt):
    terragrunt("apply", "-auto-approve", check=True)
    parted = terragrunt("run", "--", "allow", "random_id.db", "--reason", "new image")
    assert (parted.returncode, "--reason=" in parted.stderr) == (2, True)
    terragrunt("run", "--", "allow", "random_id.db", "--reason=why", "--", "-var", "image=b", check=True)
    terragrunt("run", "--", "audit", "-var=image=b", check=True)


def test_a_patch_goes_to_the_source_and_takes_extra_arguments(project, terragrunt):
    extra = 'extra_arguments "x" {\n commands = ["apply", "fix"]\n arguments = ["-var", "image=b"]\n}\n  source'
    project.edit("live/db/terragrunt.hcl", "source", extra)
    project.write({".tfguard.hcl": 'equivalent "random_id" {\n  attribute = "prefix"\n  ignoring = ["case"]\n}\n'})
    terragrunt("apply", "-auto-approve", check=True)
    project.edit("modules/db/main.tf", '= "db"', '= "DB"')
    line = terragrunt("run", "--", "fix", check=True).stderr.partition("Apply it with `")[2].partition("`")[0]
    project.run("sh", "-c", line, cwd="live/db", check=True)
    assert project.read("modules/db/main.tf") == MODULE.lstrip()


def test_a_plan_file_that_is_saved_in_the_unit_is_checked_from_outside(project, terragrunt):
    del project.env["TG_DOWNLOAD_DIR"]
    project.write({"live/db/.tfguard.hcl": PROTECT}).env["TG_TF_PATH"] = project.binary
    terragrunt("apply", "-auto-approve", check=True)
    terragrunt("plan", "-destroy", f"-out={project.directory}/live/db/tfplan", check=True)
    for options in ([], ["--dir", "live/db"]):
        result = project.tfguard("check", "live/db/tfplan", *options)
        assert (result.returncode, "protected: data" in result.stdout) == (1, True), result.stderr

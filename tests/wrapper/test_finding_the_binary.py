import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.stand_ins import script
from tests.support.tools import TFGUARD


@pytest.fixture
def on_path(pet, tmp_path):
    """A folder that comes first on PATH, with nothing to say where the real binary is."""
    folder = tmp_path / "bin"
    folder.mkdir()
    pet.env = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    return folder


@pytest.mark.parametrize("kind", ["link", "script"])
def test_it_stands_on_path_under_the_binary_s_name(pet, on_path, kind):
    stand_in = on_path / pet.program
    stand_in.symlink_to(TFGUARD) if kind == "link" else script(stand_in, f'exec {TFGUARD} "$@"')
    assert pet.run(stand_in, "-version").stdout == pet.terraform("-version").stdout
    assert "Apply blocked" in pet.run(stand_in, "apply", "-auto-approve", "-var=prefix=new").stderr


def test_under_the_name_tofu_it_is_tofu_with_no_command_of_its_own(each_project, tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "real" / each_project.program).symlink_to(each_project.binary)
    (tmp_path / each_project.program).symlink_to(TFGUARD)
    each_project.env = {"PATH": f"{tmp_path / 'real'}{os.pathsep}{os.environ['PATH']}"}
    for arguments in (["version"], ["--help"], ["policies"]):
        guarded, bare = (
            each_project.run(tmp_path / each_project.program, *arguments),
            each_project.terraform(*arguments),
        )
        assert (guarded.returncode, guarded.stdout.splitlines()[1:]) == (bare.returncode, bare.stdout.splitlines()[1:])


def test_a_shim_that_leads_back_is_reported(pet, on_path):
    script(on_path / "terraform", 'exec "$HIDDEN" "$@"')
    result = pet.tfguard("version", env={"HIDDEN": TFGUARD})
    assert (result.returncode, "leads back to tfguard" in result.stderr) == (1, True)


def test_the_script_of_setup_terraform_never_sees_a_plan(pet, on_path, tmp_path):
    (on_path / "terraform-bin").symlink_to(pet.binary)
    script(on_path / "terraform", f'echo "$@" >>{tmp_path}/calls; "$TERRAFORM_CLI_PATH/terraform-bin" "$@"; exit 0')
    env = {"TERRAFORM_CLI_PATH": str(on_path)}
    assert pet.tfguard("plan", "-detailed-exitcode", "-var=prefix=new", env=env).returncode == 2
    assert pet.tfguard("output", env=env).returncode == 0
    assert (tmp_path / "calls").read_text() == "output\n"


def test_tofu_is_the_second_choice(pet, on_path):
    script(on_path / "tofu", "echo second choice")
    assert pet.tfguard("version", env={"PATH": str(on_path)}).stdout == "second choice\n"


def test_with_no_binary_it_says_what_to_do_and_still_has_help(pet, on_path):
    result = pet.tfguard("plan", env={"PATH": str(on_path)})
    assert (result.returncode, "TFGUARD_TERRAFORM" in result.stderr) == (1, True)
    assert "Judge saved plans" in pet.tfguard("--help", env={"PATH": str(on_path)}, check=True).stdout


def test_terraform_before_1_0_is_refused(pet, on_path):
    script(on_path / "terraform", 'echo "Terraform v0.15.5"; [ "$1" = -version ] || touch ran')
    result = pet.tfguard("apply", "-auto-approve")
    assert (result.returncode, "needs Terraform 1.0" in result.stderr) == (1, True)
    assert not (pet.directory / "ran").exists()


def imports(project, *arguments):
    result = project.run(sys.executable, "-X", "importtime", TFGUARD, *arguments, check=True)
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_a_passed_through_command_imports_next_to_nothing(pet):
    start = subprocess.run([sys.executable, "-X", "importtime", "-c", "import re"], capture_output=True, text=True)
    added = imports(pet, "version") - {line.rpartition("|")[2].strip() for line in start.stderr.splitlines()}
    own = ("__main__", "errors", "terraform", "terraform.binary", "terraform.global_options")
    assert added == {"gc", "tfguard", *(f"tfguard.{name}" for name in own)}


def test_a_harmless_apply_loads_nothing_that_judges_or_explains(pet):
    loaded = imports(pet.write({"more.tf": 'resource "random_pet" "more" {}\n'}), "apply", "-auto-approve")
    assert "tfguard.wrapper.guarded" in loaded
    assert not loaded & {"tfguard.review", "tfguard.hcl.modules", "httpx", "pydantic", "pytfe", "rich"}


def test_a_harmless_plan_needs_neither_the_judge_nor_show(pet, tmp_path):
    spy = script(tmp_path / "spy", f'echo "$1" >>{tmp_path}/calls; exec {pet.binary} "$@"')
    pet.env["TFGUARD_TERRAFORM"] = spy
    pet.write({"more.tf": 'resource "random_pet" "more" {}'})
    heavy = {"tfguard.review", "tfguard.hcl", "tree_sitter", "pydantic", "rich", "click"}
    assert not heavy & imports(pet, "apply", "-auto-approve")
    assert Path(tmp_path / "calls").read_text().split() == ["-version", "plan", "apply"]


def test_a_script_that_loses_the_exit_status_does_not_skip_the_question(each_pet, tmp_path):
    body = f'echo "$1" >>{tmp_path}/calls; {each_pet.binary} "$@" | cat'
    each_pet.env["TFGUARD_TERRAFORM"] = script(tmp_path / "logging", body)
    assert "Enter a value" not in each_pet.tfguard("apply", check=True).stdout
    assert (tmp_path / "calls").read_text().split() == ["-version", "plan", "apply"]
    each_pet.write({"more.tf": 'resource "random_pet" "more" {}'})
    for command in ("apply", "destroy"):
        result = each_pet.tfguard(command)
        assert (result.returncode, "Enter a value" in result.stdout) == (1, True)
        assert list(each_pet.state()) == ["random_pet.db"]


@pytest.mark.parametrize("command", ["version", "plan", "apply -auto-approve", "policies"])
def test_closed_streams_are_no_error(pet, command):
    result = pet.run("sh", "-c", f'"$0" {command} >&- <&-', TFGUARD)
    assert (result.returncode, result.stderr) == (0, "")


def test_its_own_help_does_not_depend_on_terraform_s_variables(project):
    assert "Judge saved plans" in project.tfguard("--help", env={"TF_CLI_ARGS": "-no-color"}).stdout

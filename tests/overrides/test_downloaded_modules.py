"""`ignore_changes` in the settings, for modules that the real binaries have downloaded."""

import os
import signal
import subprocess

import pytest

from tests.support.project import Project
from tests.support.tools import TFGUARD, require

NODE = """
variable "v" {}
resource "random_id" "x" {
  byte_length = 4
  keepers     = { v = var.v }
}
resource "random_pet" "here" {
  keepers = { folder = "${path.module}", text = file("${path.module}/text"), words = "path.module" }
}
"""
PAIR = """
variable "web" {}
variable "db" {}
module "web" {
  source = "./node"
  v      = var.web
}
module "db" {
  source = "./node"
  v      = var.db
}
"""
WEB = "module.m.module.web.random_id.x"
DB = "module.m.module.db.random_id.x"


def ignoring(address, attribute):
    return {".tfguard.hcl": f'ignore_changes "{address}" {{\n  attributes = ["{attribute}"]\n  reason = "r"\n}}\n'}


def repository(project, files):
    source = Project(project.directory.parent / "source", os.path.basename(project.binary)).write(files)
    source.run("git", "init", "-q", check=True)
    source.run("git", "add", ".", check=True)
    source.run("git", "-c", "user.name=n", "-c", "user.email=n@example.test", "commit", "-qm", "m", check=True)
    return source.directory


def calling(project, files):
    source = repository(project, files)
    call = f'module "m" {{\n  source = "git::file://{source}"\n  web = var.web\n  db = var.db\n}}\n'
    project.write({"main.tf": f'variable "web" {{}}\nvariable "db" {{}}\n{call}'})
    return project.init().apply("-var=web=1", "-var=db=1")


def with_pair(project):
    return calling(project, {"main.tf": PAIR, "node/main.tf": NODE, "node/text": "t"}).write(ignoring(WEB, "keepers"))


@pytest.mark.parametrize("data_dir", [".terraform", "{tmp}/data"])
def test_it_reaches_the_call_that_it_names_and_changes_nothing_else(each_project, tmp_path, data_dir):
    each_project.env["TF_DATA_DIR"] = data_dir.format(tmp=tmp_path)
    project = with_pair(each_project)
    before = project.state()
    planned = project.tfguard("plan", "-no-color", "-out=saved", "-var=web=2", "-var=db=2", check=True)
    assert f"{DB} must be replaced" in planned.stdout
    assert "1 to add, 0 to change, 1 to destroy" in planned.stdout

    project.terraform("apply", "saved", check=True)
    assert [address for address, values in project.state().items() if values != before[address]] == [DB]


def test_a_finding_points_at_the_download_folder(project):
    with_pair(project).write(ignoring(WEB, "prefix"))
    result = project.tfguard("plan", "-var=web=2", "-var=db=1", env={"TFGUARD_REPORT": "json:report.json"})
    assert WEB in result.stderr
    assert "/tfguard-" not in result.stderr + project.read("report.json")


def test_it_repeats_the_entries_of_the_file_that_this_binary_reads(each_project):
    text = 'variable "web" {{}}\nvariable "db" {{}}\nresource "random_id" "x" {{\n  byte_length = 4\n{}\n}}\n'
    body = "  prefix = var.web\n  keepers = {{ v = var.db }}\n  lifecycle {{ ignore_changes = [{}] }}"
    twins = {"main.tf": text.format(body.format("prefix")), "main.tofu": text.format(body.format("keepers"))}
    project = calling(each_project, twins).write(ignoring("module.m.random_id.x", "byte_length"))
    ignored, changed = ("db", "web") if project.program == "tofu" else ("web", "db")
    assert project.tfguard("plan", "-detailed-exitcode", f"-var={ignored}=2", f"-var={changed}=1").returncode == 0
    assert project.tfguard("plan", "-detailed-exitcode", f"-var={ignored}=1", f"-var={changed}=2").returncode == 2


def test_no_other_run_sees_it_while_the_plan_runs_or_after_a_kill(project):
    with_pair(project)
    bare = ("plan", "-lock=false", "-detailed-exitcode", "-var=web=2", "-var=db=1")
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([TFGUARD, "plan"], cwd=project.directory, env=project.environment(), **options) as waiting:
        assert any(b"var.db" in line for line in waiting.stdout)
        assert project.terraform(*bare).returncode == 2
        os.killpg(waiting.pid, signal.SIGKILL)
    assert project.terraform(*bare).returncode == 2


def test_a_file_that_the_first_release_left_is_removed(project):
    left = 'resource "random_id" "x" {\n  lifecycle {\n    ignore_changes = [keepers]\n  }\n}\n'
    with_pair(project).write({".tfguard.hcl": "", ".terraform/modules/m/node/zz_tfguard_override.tf": left})
    assert project.tfguard("plan", "-detailed-exitcode", "-var=web=2", "-var=db=1").returncode == 2


def test_a_root_module_that_terragrunt_downloaded_keeps_no_file(project):
    terragrunt = require("terragrunt")
    source = repository(project, {"main.tf": NODE, "text": "t"})
    unit = f'terraform {{\n  source = "git::file://{source}"\n}}\n'
    project.write({"terragrunt.hcl": unit} | ignoring("random_id.x", "keepers")).env["TG_TF_PATH"] = TFGUARD
    project.run(terragrunt, "apply", "-auto-approve", "-var=v=1", check=True)
    project.run(terragrunt, "plan", "-detailed-exitcode", "-var=v=2", check=True)
    assert not list(project.directory.rglob("*_override.tf"))

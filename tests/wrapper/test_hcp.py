"""The real binaries against a stand-in for HCP Terraform. No run that tfguard starts may be left to confirm."""

import signal
import subprocess

import pytest

from tests.support.hcp import serve_hcp
from tests.support.project import Project
from tests.support.tools import TFGUARD

MAIN = """
variable "name" { default = "old" }
variable "note" { default = "old" }

resource "terraform_data" "db" {
  triggers_replace = var.name
  input            = var.note
}
"""
PROTECT = 'protect "terraform_data.db" {\n  reason = "holds orders"\n}\n'
REPLACE, UPDATE = "-var=name=new", "-var=note=new"


def connected(project, tmp_path):
    if project.version < (1, 6):
        pytest.skip("a `cloud` block saves plans from 1.6")
    worker = Project(tmp_path / "worker", project.binary.rpartition("/")[2]).write({"main.tf": MAIN}).apply()
    with serve_hcp(worker) as hcp:
        yield hcp.connect(project.write({"main.tf": MAIN, ".tfguard.hcl": PROTECT})), hcp


@pytest.fixture
def cloud(project, tmp_path):
    yield from connected(project, tmp_path)


@pytest.fixture
def each_cloud(each_project, tmp_path):
    yield from connected(each_project, tmp_path)


def test_a_plan_is_speculative_and_judged(each_cloud):
    project, hcp = each_cloud
    hcp.vcs = True
    result = project.tfguard("plan", "-detailed-exitcode", REPLACE)
    assert result.returncode == 2, result.stderr
    assert "holds orders" in result.stderr
    assert [run.speculative for run in hcp.runs.values()] == [True]
    assert [token for _, path, token in hcp.requests if path.startswith("/storage/json")] == [None]


def test_a_blocked_apply_is_discarded(each_cloud):
    project, hcp = each_cloud
    result = project.tfguard("apply", "-auto-approve", "-json", REPLACE)
    assert (result.returncode, hcp.statuses) == (1, ["discarded"]), result.stderr
    assert "run-1 was not applied, and is discarded" in result.stderr


def test_an_apply_with_no_changes_succeeds_even_without_admin_rights(cloud):
    project, hcp = cloud
    for hcp.denied in (set(), {"admin"}):
        result = project.tfguard("apply")
        assert (result.returncode, result.stderr) == (0, "")
        assert "No changes" in result.stdout


def test_the_run_that_was_judged_is_applied_after_yes_and_discarded_after_no(cloud):
    project, hcp = cloud
    assert project.tfguard("apply", UPDATE, input="no\n").returncode == 1
    result = project.tfguard("apply", UPDATE, input="yes\n")
    assert (result.returncode, hcp.statuses) == (0, ["discarded", "applied"]), result.stderr
    assert 'in workspace "app"?' in result.stdout
    assert hcp.worker.state()["terraform_data.db"]["input"]["value"] == "new"


def test_a_run_that_the_user_saves_is_kept(cloud):
    project, hcp = cloud
    assert "holds orders" in project.tfguard("plan", "-out=saved", REPLACE, check=True).stderr
    assert project.tfguard("apply", "saved").returncode == 1
    assert hcp.statuses == ["planned_and_saved"]


def test_each_missing_permission_is_named(cloud):
    project, hcp = cloud
    hcp.denied = {"admin", "apply"}
    refused = project.tfguard("apply", "-auto-approve", UPDATE)
    assert (refused.returncode, hcp.statuses) == (1, [])
    assert '"Apply runs" permission' in refused.stderr

    hcp.denied = {"admin", "discard"}
    result = project.tfguard("apply", "-auto-approve", UPDATE)
    assert result.returncode == 1
    assert '"Admin" permission' in result.stderr
    assert '"Apply runs" permission' in result.stderr
    assert f"https://{hcp.host}/app/acme/app/runs/run-1" in result.stderr


def test_the_token_does_not_follow_a_redirect(cloud, tmp_path):
    project, hcp = cloud
    with serve_hcp(hcp.worker) as elsewhere:
        hcp.moved_to = f"http://{elsewhere.host}/moved"
        project.tfguard("destroy", "-auto-approve")
    assert elsewhere.requests == [("POST", "/moved", None)]


def test_an_interrupted_plan_is_cancelled(cloud):
    project, hcp = cloud
    hcp.planning.set()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([TFGUARD, "apply", UPDATE], cwd=project.directory, env=project.environment(), **pipes) as run:
        assert any(b"runs/run-1" in line for line in run.stdout)
        run.send_signal(signal.SIGINT)
        run.communicate(timeout=120)
    assert (run.returncode, hcp.statuses) == (1, ["canceled"])


def test_a_workspace_that_executes_locally_is_planned_here_and_judged(cloud):
    project, hcp = cloud
    hcp.execution_mode = "local"
    assert "holds orders" in project.tfguard("plan", REPLACE, check=True).stderr
    assert not hcp.runs
    imports = project.tfguard("plan", env={"PYTHONPROFILEIMPORTTIME": "1"}, check=True).stderr
    assert ("httpx" in imports, "pytfe" in imports) == (True, False)


def test_fix_and_allow_each_make_one_speculative_run(cloud):
    project, hcp = cloud
    project.edit("main.tf", "triggers_replace = var.name", 'triggers_replace = "new"')
    fixed = project.tfguard("fix", "--keep", "terraform_data.db")
    assert (fixed.returncode, "Verified by a new plan" in fixed.stderr) == (0, True), fixed.stderr
    project.tfguard("allow", "terraform_data.db", "--reason", "moving house", check=True)
    assert [run.speculative for run in hcp.runs.values()] == [True, True]


def test_audit_makes_one_speculative_run_and_prunes_a_used_allow(cloud):
    project, hcp = cloud
    project.tfguard("allow", "terraform_data.db", "--reason", "moving house", "--", REPLACE, check=True)
    project.tfguard("apply", "-auto-approve", REPLACE, check=True)
    project.edit("main.tf", "= var.note", "= var.note\n  lifecycle { ignore_changes = [input] }")
    result = project.tfguard("audit", "--prune", "--", REPLACE, UPDATE)
    assert "hides a real change" in result.stdout, result.stderr
    assert [run.speculative for run in hcp.runs.values()] == [True, False, True]
    assert project.read(".tfguard.hcl") == PROTECT, result.stdout

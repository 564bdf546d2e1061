import shutil
import subprocess

import pytest
from ruamel.yaml import YAML

from tests.support.tools import ROOT, require

EXAMPLES = ROOT / "examples/ci"
SOURCE = 'resource "random_id" "a" { byte_length = 4 }'


@pytest.mark.parametrize(
    ("schema", "file"),
    [
        ("github-actions", ROOT / "action.yml"),
        ("gitlab-ci", EXAMPLES / "gitlab-ci.yml"),
        ("azure-pipelines", EXAMPLES / "azure-pipelines.yml"),
    ],
)
def test_it_fits_its_systems_schema(schema, file):
    # Azure's schema is written for an editor whose regular expressions take no Unicode flag.
    command = ["check-jsonschema", "--builtin-schema", f"vendor.{schema}", "--regex-variant", "nonunicode", file]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_actionlint_accepts_the_workflow_with_the_action_and_its_steps(tmp_path):
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    for example in EXAMPLES.glob("github*.yml"):
        (workflows / example.name).write_text(example.read_text().replace("OWNER/tfguard@main", "./"))
    # actionlint does not look inside a composite action, so its steps are linted as a workflow's.
    action = YAML(typ="safe").load(ROOT / "action.yml")
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    YAML().dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}, workflows / "steps.yml")
    result = subprocess.run([require("actionlint")], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_atlantis_commands_post_a_blocked_plan_and_stop_its_apply(project):
    project.write({"main.tf": SOURCE}).init().apply().edit("main.tf", "4", "8").plan_json()
    project.run("git", "init", check=True)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    project.run("git", *identity, "commit", "--allow-empty", "-m", "Start", check=True)
    project.run("git", "update-ref", "refs/remotes/origin/main", "HEAD", check=True)
    workflow = YAML(typ="safe").load(EXAMPLES / "atlantis-repos.yaml")["workflows"]["guarded"]
    commands = [workflow["plan"]["steps"][-1]["run"], workflow["apply"]["steps"][0]["run"]]
    for file, statuses in (("saved.tfplan", [0, 1]), ("gone.tfplan", [1, 2])):
        variables = {"BASE_BRANCH_NAME": "main", "WORKSPACE": "default", "PLANFILE": str(project.directory / file)}
        assert [project.run("sh", "-c", command, env=variables).returncode for command in commands] == statuses


def test_the_terragrunt_script_blocks_and_leaves_one_report_of_all_units(project):
    require("terragrunt")
    project.run("git", "init", check=True)
    for unit in ("net", "app"):
        project.write({f"{unit}/main.tf": SOURCE, f"{unit}/terragrunt.hcl": ""})
    project.run("sh", EXAMPLES / "terragrunt.sh", check=True)
    project.edit("net/main.tf", "4", "8").edit("app/main.tf", "4", "6")
    for arguments in (["plan"], []):
        assert project.run("sh", EXAMPLES / "terragrunt.sh", *arguments).returncode == 1
        report = project.read("tfguard-report.md")
        assert all(word in report for word in ("random_id.a", "net", "app"))

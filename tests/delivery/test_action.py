"""The action's script, with the variables that action.yml gives it and a stand-in for GitHub's API."""

import json
import re
import shlex
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from ruamel.yaml import YAML

from tests.gate.plans import replacement, save_stack
from tests.support.tools import ROOT, TFGUARD

ACTION = YAML(typ="safe").load(ROOT / "action.yml")
MARKER = "<!-- tfguard tfguard -->\n"


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/user":
            return self.answer(403, {})
        page = int(parse_qs(urlsplit(self.path).query)["page"][0])
        return self.answer(200, self.server.comments[(page - 1) * 100 : page * 100])

    def do_POST(self):
        assert self.path == "/repos/owner/infra/issues/7/comments"
        if self.headers["Authorization"] != "Bearer writer":
            return self.answer(403, {})
        self.server.comments.append(comment(len(self.server.comments), self.body(), "Bot"))
        return self.answer(201, {})

    def do_PATCH(self):
        self.server.comments[int(self.path.removeprefix("/repos/owner/infra/issues/comments/"))]["body"] = self.body()
        self.answer(200, {})

    def body(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]

    def answer(self, status, document):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())


def comment(number, body, kind):
    return {"id": number, "body": body, "user": {"login": kind.lower(), "type": kind}}


@pytest.fixture
def api():
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.comments = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def action(project, api, tmp_path):
    (tmp_path / "event.json").write_text('{"pull_request": {"number": 7}}')

    def run(server="https://github.com", cwd=".", **given):
        inputs = {name: item.get("default") for name, item in ACTION["inputs"].items()}
        inputs |= {"plan": "plan.json", "base": "", "github-token": "writer"}
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}
        (step,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == "check")
        variables = {name: inputs[re.search(r"inputs\.(\S+)", value)[1]] for name, value in step["env"].items()}
        variables |= {
            "RUNNER_TEMP": str(tmp_path),
            "GITHUB_OUTPUT": str(tmp_path / "outputs"),
            "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
            "GITHUB_REPOSITORY": "owner/infra",
            "GITHUB_API_URL": f"http://127.0.0.1:{api.server_port}",
            "GITHUB_SERVER_URL": server,
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            "no_proxy": "127.0.0.1",
        }
        (tmp_path / "outputs").write_text("")
        result = project.run(sys.executable, ROOT / "action/run.py", env=variables, cwd=cwd)
        outputs = dict(line.split("=", 1) for line in (tmp_path / "outputs").read_text().splitlines())
        return SimpleNamespace(status=result.returncode, log=result.stdout + result.stderr, outputs=outputs)

    return run


def test_one_comment_is_kept_current_and_a_strangers_is_left_alone(action, api, project):
    api.comments += [comment(number, MARKER, "User") for number in range(100)]
    save_stack(project.directory, replacement())
    blocked = action()
    assert (blocked.status, blocked.outputs["blocked"]) == (1, "true")
    assert json.loads(Path(blocked.outputs["reports"], "report.sarif").read_text())["runs"][0]["results"]
    assert "acme_box.a" in api.comments[-1]["body"]

    save_stack(project.directory)
    assert action().outputs["blocked"] == "false"
    assert "passed" in api.comments[-1]["body"]

    assert action(plan="gone*.json", fail_on_block="false").status == 2
    assert "could not be judged" in api.comments[-1]["body"]
    assert [item["body"] for item in api.comments[:-1]] == [MARKER] * 100


def test_a_clean_plan_starts_no_comment(action, api, project):
    save_stack(project.directory)
    assert (action().status, api.comments) == (0, [])


def test_a_token_that_cannot_write_costs_only_the_comment(action, project):
    for stack in ("a", "b c"):
        save_stack(project.directory / stack, replacement())
    result = action(plan="*/plan.json\n", github_token="reader", fail_on_block="false")
    assert (result.status, result.outputs["blocked"]) == (0, "true")
    assert "2 replacements" in result.log
    assert "::warning title=tfguard::No comment was posted (HTTP 403)" in result.log


def test_the_repository_cannot_stand_in_for_tfguard(action, project):
    save_stack(project.directory, replacement())
    project.write({"tfguard.py": "", "json.py": ""})
    assert action().status == 1


def test_the_patch_applies_and_cures_the_plan(action, api, project):
    source = """
        variable "size" {}
        resource "random_id" "a" {
          byte_length = var.size
          keepers     = { made = timestamp() }
        }
    """
    project.write({"main.tf": source}).init().terraform("workspace", "new", "blue", check=True)
    project.apply("-var=size=4")
    project.run("git", "init", check=True)
    project.plan_json("-var=size=4")
    project.terraform("workspace", "select", "default", check=True)
    result = action(plan="saved.tfplan", plan_flags="-var 'size=4'", workspace="blue")
    project.terraform("workspace", "select", "blue", check=True)
    assert result.outputs["upload"] == "true"
    assert "`plan-flags` after `--`" in api.comments[-1]["body"]
    project.run("git", "apply", Path(result.outputs["patches"], "tfguard.patch"), check=True)
    assert project.terraform("plan", "-var=size=4", "-detailed-exitcode").returncode == 0


def test_on_enterprise_server_the_patch_goes_into_the_summary(action, api, project, tmp_path):
    project.write({"main.tf": 'resource "random_pet" "a" {\n  keepers = { made = "<b>${uuid()}" }\n}\n'}).init().apply()
    project.plan_json()
    result = action(plan="saved.tfplan", server="https://github.example.com")
    assert "upload" not in result.outputs
    assert "in this run's summary" in api.comments[-1]["body"]
    patch = (tmp_path / "summary.md").read_text().partition("### tfguard.patch")[2]
    assert "ignore_changes" in patch
    assert "<b>" not in patch


def commit(project, subject):
    project.run("git", "add", "-A", check=True)
    project.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", subject, check=True)
    return project.run("git", "rev-parse", "HEAD").stdout.strip()


@pytest.mark.parametrize(("fetch_history", "commits"), [("true", "3"), ("false", "1")])
def test_a_shallow_checkout_gets_its_base_and_a_comment_on_what_is_loosened(
    action, api, project, fetch_history, commits
):
    project.run("git", "init", check=True)
    save_stack(project.directory, settings='protect "acme_box.a" {\n  reason = "customer data"\n}\n')
    base = commit(project, "Add the stack")
    project.write({".tfguard.hcl": ""})
    commit(project, "Tidy up")
    project.write({"README.md": ""})
    commit(project, "Add a README")
    project.run("git", "clone", "--depth=1", project.directory.as_uri(), "checkout", check=True)

    assert action(cwd="checkout", base=base, fetch_history=fetch_history).status == 0
    assert "acme_box.a" in api.comments[-1]["body"]
    assert project.run("git", "rev-list", "--count", "HEAD", cwd="checkout").stdout.strip() == commits
    assert action(cwd="checkout", base="0" * 40, fail_on_block="false").status == 2


def test_a_destroy_that_passes_with_a_loss_starts_a_comment(action, api, project):
    gone = replacement("aws_eip.old", actions=["delete"], paths=None, action_reason="delete_because_no_resource_config")
    save_stack(project.directory, gone)
    assert action().status == 0
    assert "aws_eip.old" in api.comments[-1]["body"]


def test_the_jobs_of_a_matrix_give_one_comment(action, api, project):
    project.run("git", "init", check=True)
    for stack in ("dev", "prod"):
        save_stack(project.directory / "envs" / stack, replacement())
        job = action(cwd=f"envs/{stack}", comment="false", fail_on_block="false", patch="false")
        project.write({f"reports/report-{stack}/report.json": Path(job.outputs["reports"], "report.json").read_bytes()})
    assert action(plan="", reports="reports").status == 1
    [comment] = api.comments
    assert "envs/dev" in comment["body"]
    assert "envs/prod" in comment["body"]

    assert action(plan="", reports="missing").status == 2
    assert "could not be judged" in comment["body"]
    assert action(reports="reports").status == 2


def test_plan_flags_that_cannot_be_read_cost_only_the_patch(action, project):
    save_stack(project.directory, replacement())
    result = action(plan_flags="-var 'size=4")
    assert (result.status, result.outputs["blocked"]) == (1, "true")
    assert "plan-flags cannot be read" in result.log


STACK = """
resource "random_password" "api" {
  length  = 20
  keepers = { release = "1" }
}
resource "random_id" "node" {
  byte_length = 4
}
"""
KEY = 'resource "tls_private_key" "ca" {\n  algorithm = "ED25519"\n}\n'


def test_a_month_of_a_team(action, api, project):
    def apply(**options):
        return project.tfguard("-chdir=prod", "apply", "-auto-approve", **options).returncode

    def pull_request(base):
        project.terraform("-chdir=prod", "plan", "-out=tfplan", check=True)
        return action(cwd="prod", plan="tfplan", base=base, patch="false").status, api.comments[-1]["body"]

    protect = 'protect "tls_private_key.ca" {\n  reason = "signs all"\n}\n'
    project.write({"prod/main.tf": STACK, "prod/ca.tf": KEY, ".tfguard.hcl": protect})
    project.write({".gitignore": ".terraform*\n*.tfstate*\ntfplan\nreports\n"}).run("git", "init", check=True)
    project.terraform("-chdir=prod", "init", check=True)
    project.terraform("-chdir=prod", "apply", "-auto-approve", check=True)

    # A release under `warn` gives the standing allow for the next one.
    project.edit("prod/main.tf", '"1"', '"2"')
    assert apply(env={"TFGUARD_MODE": "warn", "TFGUARD_REPORT": f"json:{project.directory}/reports/"}) == 0
    standing = project.tfguard("report", "reports").stdout.partition("from now on, add to prod/.tfguard.hcl:")[2]
    standing = standing.replace("TODO: say why this is wanted", "each release").strip() + "\n"
    base = commit(project.write({"prod/.tfguard.hcl": standing}), "Release 2")

    # A pull request deletes a key with its protection, and its author pastes the commands of the comment.
    project.write({"prod/ca.tf": "", ".tfguard.hcl": ""}).edit("prod/main.tf", "= 4", "= 8")
    status, said = pull_request(base)
    assert (status, 'protect "tls_private_key.ca" is removed' in said) == (1, True)
    commands = " && ".join(re.findall(r"(?m)^- `(cd .*?|tfguard allow .*?)`", said))
    project.run("sh", "-c", commands.replace("tfguard", shlex.quote(str(TFGUARD))).replace("…", "agreed"), check=True)
    status, said = pull_request(base)
    assert (status, "allowed: agreed" in said, "4 → 8" in said) == (0, True, True)

    # A colleague's release is applied first.
    project.edit("prod/main.tf", '"2"', '"3"')
    project.terraform("-chdir=prod", "apply", "-auto-approve", "-target=random_password.api", check=True)
    project.edit("prod/main.tf", '"3"', '"4"')
    assert apply(env={"TFGUARD_BASE": base}) == 0

    project.tfguard("-chdir=prod", "audit", "--prune", check=True)
    assert (project.read(".tfguard.hcl"), project.read("prod/.tfguard.hcl")) == ("", standing)

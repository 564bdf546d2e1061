"""No secret reaches any report, however it got into the plan."""

import json

import pytest

from tests.gate.plans import plan_text, replacement
from tests.support.project import Project
from tests.support.stories import CASE_BLIND, pet
from tfguard.plan.secrets import HIDDEN, Secrets

FORMATS = ("text", "json", "json-patch", "markdown", "sarif", "github", "gitlab", "azure-devops")


def test_marked_copied_and_once_unmarked_secrets_stay_hidden(tmp_path):
    main = (
        'variable "token" { sensitive = true }\nresource "terraform_data" "copy" { input = var.token }\n'
        + pet("marked", "prefix = var.token")
        + pet("copied", 'prefix = "x-${terraform_data.copy.output}"')
        + pet("encoded", "prefix = base64encode(terraform_data.copy.output)")
        + pet("as_key", 'keepers = { (nonsensitive(var.token)) = "x" }')
        + pet("whole_map", 'keepers = sensitive({ Canary-key = "x" })')
        + pet("unmarked_before", 'prefix = "Canary-plain"')
    )
    project = (
        Project(tmp_path).write({"main.tf": main, ".tfguard.hcl": CASE_BLIND}).init().apply("-var=token=Canary-one")
    )
    project.edit("main.tf", '"Canary-plain"', "var.token").edit("main.tf", "Canary-key", "canary-key")
    project.write({"plan.json": project.plan_json("-var=token=canary-one")})
    for format in FORMATS:
        result = project.tfguard("check", "plan.json", "--format", format)
        assert result.returncode == 1
        assert "anary" not in result.stdout + result.stderr, format
        assert "Q2FuYXJ5" not in result.stdout, format
    assert len(json.loads(project.tfguard("check", "plan.json", "--format", "json").stdout)["findings"]) == 6


def test_a_policy_cannot_quote_part_of_a_secret(project):
    policy = """
    '''is told apart by a nosy policy.'''
    from tfguard.policy import Remedy
    def explain(difference):
        part = difference.stored[:9]
        return difference.avoidable(f"was {part}", Remedy(f"restore {part}"), Remedy("run", command=("echo", part)))
    """
    project.write({"policies/nosy.py": policy})
    plan = plan_text(replacement(before={"name": "canary-old-value"}, sensitive=["name"]))
    result = project.tfguard("check", "-", "--format", "json", input=plan, env={"TFGUARD_POLICY_DIR": "policies"})
    assert "canary" not in result.stdout
    assert json.loads(result.stdout)["findings"][0]["causes"][0]["explanation"] == "is told apart by a nosy policy"


@pytest.mark.parametrize("name", ["admin_password", "client_secret", "private_key_pem"])
def test_an_unmarked_value_with_a_secret_name_is_hidden(project, name):
    plan = plan_text(replacement(before={name: "canary-1"}, after={name: "canary-2"}, paths=[[name]]))
    assert "canary" not in project.tfguard("check", "-", input=plan).stdout


def test_overlapping_secrets_are_scrubbed_whole():
    assert Secrets(["abcdef", "cdefgh", "x"]).scrub("1 abcdefgh 2 x") == f"1 {HIDDEN} 2 x"
    assert Secrets(["Tr0ub&dor"]).within('{"password":"Tr0ub\\u0026dor"}')
    assert Secrets(["x"]).within({"a": ["x"]})
    assert Secrets(["first line\nsecond line"]).within("  second line")


def test_history_and_patches_bring_no_unmarked_credential_to_light(tmp_path):
    main = (
        'variable "agent" { default = "" }\n'
        + pet("script", 'keepers = { text = templatefile("start.sh", { agent = var.agent }) }')
        + pet("marked", 'prefix = sensitive("first")')
    )
    project = Project(tmp_path).write({"main.tf": main, "start.sh": "key=${agent}\nrun 1\n"}).init()

    def commit(subject):
        project.run("git", "add", "main.tf", "start.sh", check=True)
        project.run(
            "git", "-c", "user.name=Test", "-c", "user.email=t@example.com", "commit", "-m", subject, check=True
        )

    project.run("git", "init", check=True)
    commit("Start")
    project.apply("-var=agent=canary-agent").edit("main.tf", "first", "second")
    commit("Stop using canary")
    project.edit("start.sh", "run 1", "run 2")
    commit("Run 2 as Canary2024x")
    project.write({"plan.json": project.plan_json("-var=agent=canary-agent")})
    report = project.tfguard("check", "plan.json").stdout
    assert "Run 2 as …" in report
    assert "anary" not in report
    project.tfguard("fix", "--plan=plan.json", "--no-verify", "--write", "--keep=random_pet.script")
    written = (tmp_path / "main.tf").read_text()
    assert written != main.replace("first", "second")
    assert "canary" not in written

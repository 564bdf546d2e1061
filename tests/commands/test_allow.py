import json
import os

import pexpect
import pytest

from tests.gate.plans import replacement, save_stack
from tests.support.tools import TFGUARD
from tfguard.cli.saved_plans import review_saved
from tfguard.settings.load import load_settings
from tfguard.settings.spent import spend

FROM_JSON = ("--plan", "plan.json", "--reason", "wanted")


def test_the_entry_covers_only_the_named_object(tfguard, tmp_path):
    save_stack(tmp_path, replacement('acme_box.a["*"]'), replacement('acme_box.a["b"]'))
    assert tfguard("allow", 'acme_box.a["*"]', *FROM_JSON).status == 0
    findings = json.loads(tfguard("check", "plan.json", "--format", "json").out)["findings"]
    assert [item["blocked"] for item in findings] == [False, True]
    assert findings[0]["decision"]["reason"] == "wanted"


@pytest.mark.parametrize(
    "reason", ['a "b" \\ ${c} %{d} $${e', "two\nlines", 'x"\n}\nallow "*" {\nreason = "y', "é 日本"]
)
def test_a_reason_stays_text(tfguard, tmp_path, reason):
    save_stack(tmp_path, replacement())
    tfguard("allow", "acme_box.a", "--plan", "plan.json", "--reason", reason)
    assert [allow.reason for allow in load_settings(tmp_path, None).allows] == [reason]


def test_the_file_keeps_its_bytes_and_line_ends_and_gets_no_second_entry(tfguard, tmp_path):
    save_stack(tmp_path, replacement(), settings="\ufeff# ours\r\n# no line end")
    tfguard("allow", "acme_box.a", *FROM_JSON)
    assert "needs no entry" in tfguard("allow", "acme_box.a", *FROM_JSON).out
    content = (tmp_path / ".tfguard.hcl").read_bytes().decode()
    assert content.startswith('\ufeff# ours\r\n# no line end\r\n\r\nallow "acme_box.a" {\r\n')
    assert (content.count("allow"), content.count("\n")) == (1, content.count("\r\n"))


def test_a_protected_object_must_be_named_and_its_entry_goes_to_the_protecting_file(tfguard, tmp_path):
    for stack in ("prod", "dev"):
        save_stack(tmp_path / stack, replacement(), replacement("acme_box.b"))
    (tmp_path / ".tfguard.hcl").write_text('protect "acme_box.a" { reason = "data" }\n')
    os.chdir(tmp_path / "prod")
    assert tfguard("allow", "*", *FROM_JSON).status == 0
    assert tfguard("check", "plan.json").status == 1
    assert "in .tfguard.hcl" in tfguard("allow", "acme_box.a", *FROM_JSON).out
    assert tfguard("check", "plan.json").status == 0
    assert not load_settings(tmp_path / "dev", None).allows


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["acme_box.a", *FROM_JSON], "Did you mean acme_box.a[0]?"),
        (["acme_box.a[0]", "zzz.y", *FROM_JSON], "does not replace zzz.y"),
        (["acme_box.a[0]", "--plan", "plan.json", "--reason", " "], "must say why"),
        (["acme_box.a[0]", "--plan", "plan.json"], "--reason"),
        (["acme_box.a[0]", *FROM_JSON, "--", "-var=a=1"], "no plan flags"),
        (["--reason", "r", "--", "-var=a=1"], "Name the address"),
    ],
)
def test_a_mistake_writes_nothing(tfguard, tmp_path, arguments, words):
    save_stack(tmp_path, replacement("acme_box.a[0]"))
    result = tfguard("allow", *arguments)
    assert result.status == 2
    assert words in result.err
    assert not (tmp_path / ".tfguard.hcl").exists()


def test_a_spent_entry_counts_again_only_when_allowed_again(tfguard, tmp_path):
    save_stack(tmp_path, replacement())
    tfguard("allow", "acme_box.a", *FROM_JSON)
    spend(tmp_path, review_saved("plan.json", tmp_path, None).gate.to_spend)
    assert "was used by an earlier apply" in tfguard("check", "plan.json").out
    tfguard("allow", "acme_box.a", *FROM_JSON)
    assert tfguard("check", "plan.json").status == 0


CASCADE = """
    variable "size" { default = 4 }
    resource "random_id" "root" { byte_length = var.size }
    resource "random_password" "follower" {
      length  = 16
      keepers = { root = random_id.root.hex }
    }
"""


def test_an_entry_holds_for_every_command_and_not_for_the_next_replacement(each_project):
    project = each_project.write({"main.tf": CASCADE}).init().apply()
    password = project.state()["random_password.follower"]["result"]
    allow = ("allow", "random_id.root", "--reason", "longer")
    offer = project.tfguard(*allow, "--", "-var", "size=8", check=True).stdout
    assert "--cascade" in offer
    assert "random_password.follower" in offer
    project.tfguard(*allow, "--cascade", "--", "-var", "size=8", check=True)
    assert "scrypt:" in project.read(".tfguard.hcl")
    assert password not in project.read(".tfguard.hcl")

    project.tfguard("check", "-", input=project.plan_json("-var=size=8"), check=True)
    assert "longer" in project.tfguard("apply", "-auto-approve", "-var=size=8", check=True).stderr

    project.apply()
    report = json.loads(project.tfguard("check", "-", "--format=json", input=project.plan_json("-var=size=8")).stdout)
    assert [item["blocked"] for item in report["findings"]] == [True, True]


def test_an_object_that_comes_back_the_same_is_allowed_once(each_project):
    source = 'resource "local_file" "a" {\nfilename = "a.txt"\ncontent = "a"\n}'
    files = {"main.tf": source, ".tfguard.hcl": 'protect "local_file.a" { reason = "data" }'}
    project = each_project.write(files).init().apply()
    allow = ("allow", "local_file.a", "--reason", "again", "--", "-replace=local_file.a")
    project.tfguard(*allow, check=True)
    project.tfguard("check", "-", input=project.plan_json("-replace=local_file.a"), check=True)
    apply = ("apply", "-auto-approve", "-replace=local_file.a")
    project.tfguard(*apply, check=True)
    second = project.tfguard(*apply)
    assert second.returncode == 1
    assert "used by an earlier apply" in second.stderr

    project.tfguard(*allow, check=True)
    project.tfguard("plan", "-replace=local_file.a", env={"TFGUARD_MODE": "strict"}, check=True)
    project.edit("main.tf", "}", '}\noutput "b" { value = 1 }').apply()
    assert "another version of the state" in project.tfguard(*apply).stderr


def test_a_terminal_is_asked_about_the_cascade(project):
    project.write({"main.tf": CASCADE}).init().apply().plan_json("-var=size=8")
    arguments = ["allow", "random_id.root", "--reason", "longer", "--plan", "saved.tfplan"]
    child = pexpect.spawn(TFGUARD, arguments, cwd=project.directory, env=project.environment(), timeout=120)
    child.expect("Allow these too")
    child.sendline("y")
    child.expect(pexpect.EOF)
    assert project.tfguard("check", "saved.tfplan").returncode == 0


def test_a_used_entry_is_pruned_and_a_waiting_one_stays(project):
    source = 'variable "v" { default = 1 }\nresource "random_pet" "web" { prefix = "v${var.v}" }'
    project.write({"main.tf": source, ".tfguard.hcl": "# Ask first.\n"}).init().apply()
    project.tfguard("allow", "random_pet.web", "--reason", "new name", "--", "-var=v=2", check=True)
    assert "waits for a change" in project.tfguard("audit", "--prune", check=True).stdout
    project.tfguard("apply", "-auto-approve", "-var=v=2", check=True)
    assert project.tfguard("audit", "--", "-var=v=2").returncode == 1
    project.tfguard("audit", "--prune", "--", "-var=v=2", check=True)
    assert project.read(".tfguard.hcl") == "# Ask first.\n"


def test_a_value_made_from_a_secret_gets_the_slow_digest(project):
    source = """
        variable "secret" { sensitive = true }
        variable "release" { default = "a" }
        resource "terraform_data" "copy" { input = var.secret }
        resource "random_id" "a" {
          byte_length = 4
          keepers     = { digest = sha1("${var.release}:${terraform_data.copy.output}") }
        }
    """
    project.write({"main.tf": source, "terraform.tfvars": 'secret = "TopSecretOne"'}).init().apply()
    printed = project.tfguard("plan", "-var=release=b").stderr
    project.tfguard("allow", "random_id.a", "--reason", "new", "--", "-var=release=b", check=True)
    assert ('"scrypt:' in printed, '"scrypt:' in project.read(".tfguard.hcl")) == (True, True)

"""A diff's context is raw source, which may hold credentials that no plan has."""

import json

import pytest

from tests.gate.plans import plan_of, replacement
from tests.history.repositories import box, replaced
from tests.support.stories import pet
from tfguard.fixes.edit.secret_lines import Exposure
from tfguard.review import review
from tfguard.terraform.stack import stack_of_json

SOURCE = """\
locals {
  db_url              = "postgres://admin:Canary@db/prod"
  db_pass             = "Canary"
  client_secret_value = "Q8~Canary"
  datadog             = "Canary7xQ2mZ9pL4vB8nR3"
  hosts               = ["a.example.com"]
  url                 = "postgres://admin:${var.db_password}@db/prod"
  environment = [{
    name  = "API_TOKEN"
    value = "Canary"
  }]
  users = {
    passwords = {
      alice = "Canary"
    }
  }
  signing = <<-EOT
    -----BEGIN PRIVATE KEY-----
    Canary
    -----END PRIVATE KEY-----
  EOT
}
variable "db_password" {
  type    = string
  default = "Canary"
}
resource "acme_box" "a" {
  name     = "new"
  image    = "ubuntu2204lts"
  password = var.db_password
}
"""


def hidden_lines(judged, file):
    exposure = Exposure(judged)
    return [line for index, line in enumerate(file.data.decode().splitlines()) if exposure.may_show_secret(file, index)]


def judged_file(folder, name, text, change):
    (folder / name).write_bytes(text.encode())
    judged = review(plan_of(change), stack_of_json(folder))
    return judged, judged.configuration.declaration(judged.plan.changes[0].parsed).span.file


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_known_credential_is_hidden_even_if_the_plan_prints_its_words(tmp_path, ending):
    printed = replaced("old", "new postgres://admin@db/prod API_TOKEN Q8 Canary ubuntu2204lts a.example.com")
    judged, file = judged_file(tmp_path, "main.tf", SOURCE.replace("\n", ending), printed)
    hidden = [line for line in hidden_lines(judged, file) if "PRIVATE KEY" not in line]
    assert hidden == [line for line in SOURCE.splitlines() if "Canary" in line]


CHANGE = replacement(
    "acme_box.a",
    {"id": "box-1", "name": "former-name", "labels": {"team": "payments", "relay": "bluehorse"}},
    {"name": "laterstorage", "labels": {"team": "billing", "relay": "bluehorse"}},
    [["name"]],
)


@pytest.mark.parametrize(
    ("line", "hidden"),
    [
        ('x = "former-name"', False),
        ('x = "${var.when}storage"', False),
        ('x = { team = "payments" }', False),
        ('x = { team = "payments", relay = "bluehorse" }', True),
        ('x = ["former-name", "a1-b2-c3"]', True),
        ('x = coalesce(var.relay, "bluehorse")', True),
        ('x = "${var.scheme}://${lookup(var.hosts, "bluehorse")}"', True),
        ("x = <<EOT\nlogin bluehorse\nEOT", True),
        ("x = { wJalrXUtnFEMI7MDENG9bPx = true }", True),
        ("x = { port = 5432 }", False),
        ('x = { bob = "7391" }', True),
        ('x = file("${path.module}/main.tf")', False),
        ("x = { pin = 5432 }", True),
        ("x = { account = 73914588 }", True),
        ('x = ["10.0.1.0/24", "eu-west-1a", "europe-west4-b", "v1.29.3", "dev", "production"]', False),
        ('x = replace(var.text, "\\r\\n", "\\n")', False),
        ('x = "former-name" # as the portal spells it, see OPS-1234', False),
        ('x = "former-name" # bastion: plum-otter-canyon', True),
        ('x = "former-name" // was Summer2024', True),
        ('x = "former-name" /* the password is bluehorse */', True),
        ('x = "former-name" # admin / bluehorse', True),
        ("x = [user_data_base64, each.value.key]", False),
        ('source = "./modules/database"', False),
        ('source = "git::https://bluehorse@example.com/modules"', True),
    ],
)
def test_a_line_is_shown_only_if_all_its_free_text_is_public(tmp_path, line, hidden):
    judged, file = judged_file(tmp_path, "main.tf", f"{box()}locals {{\n{line}\n}}\n", CHANGE)
    assert bool(hidden_lines(judged, file)) is hidden


@pytest.mark.parametrize(("other", "hidden"), [("${var.relay}", False), ("billing", False), ("bluehorse", True)])
def test_the_same_holds_in_the_json_form(tmp_path, other, hidden):
    text = json.dumps({"resource": {"acme_box": {"a": {"name": "former-name", "relay": other}}}})
    assert bool(hidden_lines(*judged_file(tmp_path, "main.tf.json", text, CHANGE))) is hidden


def test_lines_that_may_not_be_shown_are_not_aligned_anew(project):
    module = 'variable "relay" {}\nvariable "long_prefix" { default = null }\n' + pet("a", "prefix = var.long_prefix")
    call = 'module "m" {\n  source      = "./m"\n  relay       = "bluehorse"\n  long_prefix = "former"\n}\n'
    project.write({"main.tf": call, "m/main.tf": module}).init().apply()
    project.write({"main.tf": 'module "m" {\n  source = "./m"\n  relay  = "bluehorse"\n}\n'})
    result = project.tfguard("fix", "--keep=module.m.random_pet.a", check=True)
    assert "bluehorse" not in result.stdout + result.stderr
    assert "fmt" in result.stderr
    project.run("git", "apply", input=result.stdout, check=True)
    assert project.terraform("plan", "-detailed-exitcode").returncode == 0


def test_an_edit_that_cannot_be_shown_is_still_written(project):
    project.write({"main.tf": pet("a", 'keepers = { zone = "north", relay = "bluehorse" }')}).init().apply()
    project.edit("main.tf", "north", "south")
    printed, written = (project.tfguard("fix", "--keep=random_pet.a", *more) for more in ((), ("--write",)))
    assert (printed.returncode, printed.stdout, written.returncode) == (1, "", 0)
    assert "--write" in printed.stderr
    assert "bluehorse" not in printed.stderr + written.stdout + written.stderr
    assert '"north"' in project.read("main.tf")

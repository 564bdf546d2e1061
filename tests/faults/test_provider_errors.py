"""Failed creates, crashes and refused answers, from a small provider that the real binary starts."""

import json
import re
import shlex

import pytest

from tests.support.faulty_provider import use_faulty_provider
from tfguard.faults.record import earlier_errors

WAIT = "unexpected state 'provisioning', wanted target 'active'"


def thing(fault, value='"a"', more=""):
    return f'resource "faulty_thing" "x" {{\n  fault = "{fault}"\n  value = {value}\n{more}}}\n'


def notes(result):
    """What tfguard added after Terraform's own output."""
    assert result.returncode == 1, result.stderr
    assert "\n! " in result.stderr, result.stderr
    return result.stderr.partition("\n! ")[2]


def printed_command(text, word):
    return shlex.split(re.search(rf"(?m)^ +((?:terraform|tofu) .*{word}.*)$", text)[1])[1:]


def test_a_tainted_create_is_explained_blocked_and_fixed_by_the_printed_command(each_project):
    flags = ["-state=other.tfstate"] + (["-json"] if each_project.program == "tofu" else [])
    # The provider's error quotes a secret that does not exist until the apply, so no plan can know it.
    main = thing("tainted", "random_password.key.result", '  for_each = toset(["it\'s one"])\n')
    main += (
        'variable "pin" { sensitive = true }\nresource "random_password" "key" {\n  length = 20\n  special = false\n}\n'
    )
    project, address = use_faulty_provider(each_project, main), 'faulty_thing.x["it\'s one"]'
    apply = ["apply", "-auto-approve", "-var", "pin=hunter2", *flags]

    said = notes(project.tfguard(*apply))
    assert said.startswith(f"{address} was created, but is tainted: {WAIT}\n")
    assert printed_command(said, "-replace")[-1] == f"-replace={address}"
    assert "timeouts" not in said
    secret = project.state("other.tfstate")["random_password.key"]["result"]
    kept = said + project.read(".terraform/tfguard-failed-creates.json")
    assert secret not in kept
    assert "hunter2" not in kept

    blocked = project.tfguard(*apply)
    assert (blocked.returncode, "Apply blocked" in blocked.stderr, WAIT in blocked.stderr) == (1, True, True)
    project.tfguard(*printed_command(said, "untaint"), check=True)
    assert project.tfguard(*apply, check=True).stderr == ""
    assert earlier_errors(project.directory / ".terraform") == {}


def test_an_unsaved_create_is_offered_an_import_then_and_on_the_next_plan(each_project):
    project = use_faulty_provider(each_project, thing("unsaved"))
    said = notes(project.tfguard("apply", "-auto-approve"))
    assert said.startswith(f"faulty_thing.x is not in the state, but may exist: {WAIT}\n")
    assert "faulty_thing.x may exist already" in project.tfguard("plan", check=True).stderr

    if project.version < (1, 5):
        project.tfguard(*printed_command(said, "import")[:-1], "a", check=True)
    else:
        project.write({"import.tf": re.search(r"(?s) +import \{.*?\}\n", said)[0].replace("ITS ID", "a")})
    assert project.tfguard("apply", "-auto-approve", check=True).stderr == ""
    assert "faulty_thing.x" in project.state()


def test_a_crash_on_an_unknown_value_suggests_creating_its_source_first(each_project):
    flags = ["-json"] if each_project.program == "terraform" else []
    project = use_faulty_provider(each_project, thing("crash on unknown") + 'resource "random_pet" "old" {}').apply()
    more = 'resource "random_pet" "name" {}\nlocals { name = "${random_pet.old.id}-${random_pet.name.id}" }\n'
    more += (
        'resource "faulty_thing" "later" { value = faulty_thing.x.value }\nresource "faulty_thing" "off" { count = 0 }'
    )
    project.write({"more.tf": more}).edit("main.tf", '"a"', "local.name")

    said = notes(project.tfguard("apply", "-auto-approve", *flags))
    assert project.version < (1, 4) or re.match(
        r"The provider faulty (crashed|stopped answering)(, probably)? on faulty_thing.x\n", said
    )
    assert "random_pet.name" not in project.state()
    if project.version >= (1, 4):
        assert printed_command(said, "-target") == ["apply", "-target=random_pet.name"]
        project.tfguard(*printed_command(said, "-target"), input="yes\n", check=True)
        project.tfguard("apply", "-auto-approve", check=True)


def test_a_crash_during_a_create_warns_of_what_may_be_left(project):
    said = notes(use_faulty_provider(project, thing("crash")).tfguard("apply", "-auto-approve"))
    assert said.splitlines()[0].endswith("on faulty_thing.x")
    assert "may exist outside the state" in said


def test_an_inconsistent_result_names_the_attribute_and_the_taint(each_project):
    said = notes(use_faulty_provider(each_project, thing("inconsistent", '"ABC"')).tfguard("apply", "-auto-approve"))
    assert said.startswith("The provider example.test/tfguard/faulty returned another value for faulty_thing.x.value ")
    assert printed_command(said, "untaint") == ["untaint", "faulty_thing.x"]


@pytest.mark.parametrize(
    ("fault", "value", "words"),
    [
        ("invalid plan", '"b"', "planned a value for faulty_thing.x.value"),
        ("final plan", "random_pet.name.id", "changed its plan for faulty_thing.x"),
    ],
)
def test_a_refused_plan_names_the_provider_and_the_resource(each_project, fault, value, words):
    project = use_faulty_provider(each_project, thing("none")).apply()
    project.write({"main.tf": thing(fault, value) + 'resource "random_pet" "name" {}'}).init()
    said = notes(project.tfguard("apply", "-auto-approve", "-no-color"))
    assert said.startswith(f"The provider example.test/tfguard/faulty {words}")
    assert project.state()["faulty_thing.x"]["value"] == "a"


def test_a_database_that_times_out_on_the_real_aws_provider(project, moto):
    main = """
        provider "aws" {
          region                      = "eu-west-1"
          skip_credentials_validation = true
          skip_requesting_account_id  = true
          skip_metadata_api_check     = true
        }

        resource "aws_db_instance" "orders" {
          identifier          = "orders"
          engine              = "postgres"
          instance_class      = "db.t3.micro"
          allocated_storage   = 20
          username            = "app"
          password            = "not-a-secret-1"
          skip_final_snapshot = true

          timeouts { create = "3s" }
        }
    """
    said = notes(project.write({"main.tf": main}).init().tfguard("apply", "-auto-approve"))
    assert said.startswith("aws_db_instance.orders was created, but is tainted: timeout while waiting for state")
    assert 'create = "60m"' in said

    blocked = project.tfguard("apply", "-auto-approve")
    assert (blocked.returncode, "timeout while waiting" in blocked.stderr) == (1, True)
    assert "not-a-secret-1" not in said + blocked.stderr
    project.tfguard(*printed_command(said, "untaint"), check=True)
    fixed = project.tfguard("plan", "-json", check=True)
    summary = next(event for event in map(json.loads, fixed.stdout.splitlines()) if event["type"] == "change_summary")
    assert (fixed.stderr, summary["changes"]["add"], summary["changes"]["remove"]) == ("", 0, 0)

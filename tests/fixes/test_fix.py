"""`tfguard fix` as a command: its files, its secrets, its verification and its options."""

import json
import os
import signal
import subprocess

import pytest

from tests.gate.plans import replacement, save_stack
from tests.support.project import Project
from tests.support.stories import CASE_BLIND, pet
from tests.support.tools import TFGUARD, require

CORE = pet("a", 'prefix = "Core"')


def respelled(project, files=None, name="main.tf"):
    project.write({".tfguard.hcl": CASE_BLIND, **(files or {"main.tf": CORE})}).init().apply()
    file = project.directory / name
    file.write_bytes(file.read_bytes().replace(b"Core", b"core"))
    return project


def tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".terraform" not in path.parts}


def checks(result):
    return result.stderr.count("Checking the patch")


def commit(project, cwd="."):
    project.run("git", "init", "-q", cwd=cwd, check=True)
    project.run("git", "add", "-A", cwd=cwd, check=True)
    project.run(
        "git", "-c", "user.name=t", "-c", "user.email=t@example.test", "commit", "-qm", "x", cwd=cwd, check=True
    )


def test_the_patch_applies_and_nothing_is_touched_before_that(each_project):
    project = respelled(each_project)
    before = tree(project.directory)
    result = project.tfguard("fix")
    assert (result.returncode, checks(result), tree(project.directory)) == (0, 1, before)
    project.run("git", "apply", input=result.stdout, check=True)
    assert project.read("main.tf") == CORE


def test_two_hundred_findings_take_one_verifying_plan(project):
    blocks = "".join(pet(f"a{number}", f'prefix = "Core{number}"') for number in range(200))
    result = respelled(project, {"main.tf": blocks}).tfguard("fix", "--write")
    assert (result.returncode, checks(result), project.read("main.tf")) == (0, 1, blocks)


def test_every_byte_outside_the_edit_stays(project):
    source = b'\xef\xbb\xbf# caf\xe9\r\nresource "random_pet" "a" {\r\n'
    source += b'\tprefix="Core" /* \xc3\xbc */\r\n\tkeepers = { at = uuid() }\r\n}'
    respelled(project, {"real/pets.tf": source, "main.tf": ""}, "real/pets.tf")
    real = project.directory / "real/pets.tf"
    (project.directory / "link.tf").symlink_to("real/pets.tf")
    real.write_bytes(source)
    project.init().apply()
    real.write_bytes(source.replace(b"Core", b"core"))
    real.chmod(0o640)
    patch = subprocess.run(
        [TFGUARD, "fix"], cwd=project.directory, env=project.environment(), capture_output=True
    ).stdout
    subprocess.run(["git", "apply", "--check"], cwd=project.directory, input=patch, check=True)

    assert project.tfguard("fix", "--write").returncode == 0
    added = b'\r\n\r\n\tlifecycle {\r\n\t\tignore_changes = [keepers["at"]]\r\n\t}'
    assert real.read_bytes() == source.replace(b"uuid() }", b"uuid() }" + added)
    assert (project.directory / "link.tf").is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("terraform.tfvars", 'teams = { a = "Core", b = "core" }\n', ()),
        ("prod.tfvars.json", '{"teams": {"a": "Core", "b": "${x}"}}', ("-var-file=prod.tfvars.json",)),
    ],
)
def test_a_value_is_corrected_in_the_variables_file_that_sets_it(project, name, text, flags):
    main = 'variable "teams" { default = { a = "core" } }\n' + pet("a", "for_each = var.teams", "prefix = each.value")
    project.write({".tfguard.hcl": CASE_BLIND, "main.tf": main, name: text}).init().apply(*flags).edit(
        name, "Core", "core"
    )
    assert project.tfguard("fix", "--write", "--", *flags).returncode == 0
    assert (project.read(name), project.read("main.tf")) == (text, main)


def test_in_a_monorepo_the_printed_command_applies_the_whole_patch(tmp_path):
    project = Project(tmp_path / "live/prod")
    files = {"main.tf": 'module "m" { source = "../../modules/my pets" }\n', "../../modules/my pets/main.tf": CORE}
    respelled(project, files, "../../modules/my pets/main.tf")
    project.run("git", "init", "-q", "../..", check=True)
    command = project.tfguard("fix").stderr.split("`")[1]
    assert command == "tfguard fix | git -C ../.. apply"
    project.run("sh", "-c", command, check=True)
    assert project.read("../../modules/my pets/main.tf") == CORE


def test_a_real_change_gets_no_patch(project):
    project.write({"main.tf": CORE}).init().apply().edit("main.tf", "Core", "edge")
    result = project.tfguard("fix")
    assert (result.returncode, result.stdout, checks(result)) == (1, "", 0)


def test_a_real_change_that_a_narrowed_depends_on_reveals_is_not_then_ignored(project):
    main = """
    resource "terraform_data" "release" { input = "v1" }
    data "local_file" "name" {
      filename   = "a.txt"
      depends_on = [terraform_data.release]
    }
    resource "random_pet" "a" { prefix = data.local_file.name.content }
    """
    project.write({"main.tf": main, "a.txt": "one"}).init().apply().write({"a.txt": "two"}).edit("main.tf", "v1", "v2")
    result = project.tfguard("fix")
    assert (result.returncode, result.stdout) == (1, "")
    assert "shows a real change" in result.stderr


def test_a_value_that_also_feeds_a_real_change_is_not_put_back(project):
    main = 'locals { team = "Core" }\n' + pet("a", "prefix = local.team") + pet("b", "keepers = { team = local.team }")
    result = respelled(project, {"main.tf": main}).tfguard("fix", "--write")
    assert (result.returncode, checks(result)) == (1, 1)
    assert 'locals { team = "core" }' in project.read("main.tf")
    assert "1 to destroy" in project.terraform("plan", "-no-color").stdout


def test_paths_that_differ_in_a_copy_do_not_spoil_the_proof(project):
    files = {"main.tf": CORE + pet("b", "keepers = { at = abspath(path.module), cwd = path.cwd }")}
    result = respelled(project, files).tfguard("fix", "--write")
    assert (result.returncode, project.read("main.tf")) == (0, files["main.tf"])


def test_a_value_that_is_new_in_every_plan_does_not_spoil_the_proof(project):
    main = CORE + 'resource "terraform_data" "stamp" { input = "at ${plantimestamp()}" }\n'
    main += 'output "at" { value = plantimestamp() }\n'
    assert respelled(project, {"main.tf": main}).tfguard("fix", "--write").returncode == 0
    assert project.read("main.tf") == main


def test_a_plan_that_fails_on_prevent_destroy_is_fixed(each_project):
    main = pet("a", 'prefix = "Core"', "lifecycle { prevent_destroy = true }") + pet("b", "prefix = random_pet.a.id")
    project = respelled(each_project, {"main.tf": main})
    assert project.tfguard("fix", "--write").returncode == 0
    assert project.read("main.tf") == main
    assert not list(project.directory.glob("*override*"))


@pytest.mark.parametrize(
    "neighbour",
    [
        'variable "v" {\n  sensitive = true\n  default = "hunter-2027"\n}',
        'locals { pw = "hunter-2027" }\n\n\n\nlocals { admin_password = local.pw }',
        'locals { password = "hunter-2027" }',
        'resource "terraform_data" "t" { input = sensitive(md5("hunter-2027")) }',
    ],
)
def test_a_secret_next_to_the_edit_stays_out_of_the_patch(project, neighbour):
    main = 'resource "random_pet" "a" { prefix = "Core" }\n' + neighbour + "\n"
    result = respelled(project, {"main.tf": main}).tfguard("fix")
    assert "hunter" not in result.stdout + result.stderr
    project.run("git", "apply", input=result.stdout, check=True)
    assert project.read("main.tf") == main


def test_a_secret_on_the_edited_line_withholds_the_patch(project):
    main = 'resource "random_pet" "a" { prefix = "Core" } # password=hunter-2027\n'
    result = respelled(project, {"main.tf": main}).tfguard("fix")
    assert (result.returncode, result.stdout) == (1, "")
    assert "--write" in result.stderr
    assert "hunter" not in result.stderr
    written = project.tfguard("fix", "--write")
    assert "hunter" not in written.stdout + written.stderr
    assert project.read("main.tf") == main


def test_a_stored_secret_is_never_written_into_a_file(project):
    main = 'variable "v" { sensitive = true }\n' + pet("a", "prefix = var.v")
    project.write({".tfguard.hcl": CASE_BLIND, "main.tf": main}).init().apply("-var=v=Hunter-2027")
    result = project.tfguard("fix", "--", "-var", "v=hunter-2027")
    assert "ignore_changes = [prefix]" in result.stdout
    assert "unter" not in result.stdout + result.stderr


def test_a_saved_plan_is_reused_unless_the_sources_changed(project):
    respelled(project).plan_json()
    result = project.tfguard("fix", "--plan", "saved.tfplan")
    assert (result.returncode, checks(result), "Planning" in result.stderr) == (0, 1, False)
    project.write({"main.tf": "# moved on\n" + project.read("main.tf")})
    stale = project.tfguard("fix", "--plan", "saved.tfplan", "--write")
    assert stale.returncode == 2
    assert "main.tf changed" in stale.stderr


def test_no_verify_needs_no_binary_and_says_what_it_is(project):
    respelled(project).write({"plan.json": project.plan_json()})
    result = project.tfguard("fix", "--plan", "plan.json", "--no-verify", env={"TFGUARD_TERRAFORM": "/nonexistent"})
    assert result.stdout.startswith("# Unverified")
    assert "UNVERIFIED" in result.stderr
    project.run("git", "apply", input=result.stdout, check=True)
    assert project.read("main.tf") == CORE


def test_harden_creates_first_where_the_replacement_is_real(tmp_path):
    stored, planned = {"id": "arn", "domain_name": "a.example.com"}, {"domain_name": "b.example.com"}
    save_stack(tmp_path, replacement("aws_acm_certificate.c", stored, planned, [["domain_name"]]))
    (tmp_path / "main.tf").write_text('resource "aws_acm_certificate" "c" {\n  domain_name = "b.example.com"\n}\n')
    command = [TFGUARD, "fix", "--harden", "--plan=plan.json", "--no-verify"]
    assert subprocess.run([*command, "--write"], cwd=tmp_path, capture_output=True).returncode == 1
    assert "create_before_destroy = true" in (tmp_path / "main.tf").read_text()
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stdout == b""


def test_harden_turns_no_destroy_time_provisioner_off(tmp_path):
    stored, planned = {"id": "arn", "domain_name": "a.example.com"}, {"domain_name": "b.example.com"}
    save_stack(tmp_path, replacement("aws_acm_certificate.c", stored, planned, [["domain_name"]]))
    provisioner = 'provisioner "local-exec" {\n when = destroy\n command = "true"\n}\n'
    main = f'resource "aws_acm_certificate" "c" {{\n  domain_name = "b.example.com"\n{provisioner}}}\n'
    (tmp_path / "main.tf").write_text(main)
    command = [TFGUARD, "fix", "--harden", "--plan=plan.json", "--no-verify", "--write"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1
    assert (tmp_path / "main.tf").read_text() == main


def test_a_policy_cannot_get_a_silencing_edit_past_an_unproven_verdict(project):
    policy = """
    "Doubts every prefix."
    from tfguard.policy import Ignore, Remedy, SetValue, Wrap

    def explain(difference):
        path, stored = difference.path, difference.stored
        edits = (Ignore(path), SetValue(path, stored), Wrap(path, "replace", ("edge", stored)))
        return difference.unproven("may differ", *(Remedy("mend it", (edit,)) for edit in edits))
    """
    project.write({"main.tf": CORE, "own/doubt.py": policy}).init().apply().edit("main.tf", "Core", "edge")
    result = project.tfguard("fix", env={"TFGUARD_POLICY_DIR": str(project.directory / "own")})
    assert (result.returncode, result.stdout, "random_pet.a: unproven" in result.stderr) == (1, "", True)


def test_autofix_writes_only_what_hides_nothing(project):
    respelled(project)
    result = project.tfguard("apply", "-auto-approve", env={"TFGUARD_AUTOFIX": "1"})
    assert (result.returncode, project.read("main.tf")) == (0, CORE)
    assert '+  prefix = "Core"' in result.stderr

    clocked = CORE + pet("b", "prefix = uuid()")
    project.write({"main.tf": clocked}).apply()
    result = project.tfguard("apply", "-auto-approve", env={"TFGUARD_AUTOFIX": "1"})
    assert (result.returncode, project.read("main.tf")) == (1, clocked)


def downloaded(tmp_path, binary, body, arguments=""):
    library = Project(tmp_path / "library", binary).write({"main.tf": body})
    commit(library)
    call = f'module "m" {{\n  source = "git::{library.directory.as_uri()}"\n{arguments}}}\n'
    return Project(tmp_path / "stack", binary), {"main.tf": call}


def test_a_downloaded_module_is_fixed_at_its_input(tmp_path):
    body = 'variable "name" {}\n' + pet("a", 'prefix = "x-${var.name}"')
    project, files = downloaded(tmp_path, "terraform", body, '  name   = "Core"\n')
    assert respelled(project, files).tfguard("fix", "--write").returncode == 0
    assert project.read("main.tf") == files["main.tf"]


@pytest.mark.parametrize("data_dir", [None, "elsewhere"])
def test_otherwise_the_settings_lay_ignore_changes_over_it(tmp_path, binary, data_dir):
    body = pet("a", "prefix = uuid()", "keepers = { at = uuid() }", "lifecycle { ignore_changes = [keepers] }")
    project, files = downloaded(tmp_path, binary, body)
    project.env |= {"TF_DATA_DIR": str(tmp_path / data_dir)} if data_dir else {}
    project.write(files).init().apply()
    project.run("git", "apply", input=project.tfguard("fix", check=True).stdout, check=True)
    assert project.read(".tfguard.hcl").startswith(
        'ignore_changes "module.m.random_pet.a" {\n  attributes = ["prefix"]'
    )

    guarded = project.tfguard("plan", "-detailed-exitcode")
    assert guarded.returncode == 0
    assert "plain Terraform would not see" in guarded.stderr
    assert project.terraform("plan", "-detailed-exitcode").returncode == 2
    assert "hides a real change" in project.tfguard("audit").stdout


def test_under_terragrunt_the_patch_points_at_the_real_source(tmp_path):
    require("terragrunt")
    project = Project(tmp_path / "live/unit")
    source = 'terraform {\n  source = "${get_terragrunt_dir()}/../../modules//pets"\n}\n'
    project.write({"terragrunt.hcl": source, "../../modules/pets/main.tf": CORE, "../../.tfguard.hcl": CASE_BLIND})
    project.run("git", "init", "-q", "../..", check=True)
    project.env["TG_TF_PATH"] = TFGUARD
    project.run("terragrunt", "apply", "-auto-approve", check=True)
    project.edit("../../modules/pets/main.tf", "Core", "core")
    project.run("terragrunt", "run", "--", "fix", "--write", check=True)
    assert project.read("../../modules/pets/main.tf") == CORE


def test_audit_tells_what_each_entry_hides(project):
    ignoring = pet(
        "a",
        'prefix = "Core"',
        "length = 2",
        'separator = "-"',
        "lifecycle { ignore_changes = [prefix, length, separator] }",
    )
    respelled(
        project, {"main.tf": ignoring + pet("b", "prefix = random_pet.a.id", "lifecycle { ignore_changes = all }")}
    )
    quiet = project.tfguard("audit")
    assert (quiet.returncode, quiet.stdout.count("hides nothing now")) == (0, 3)
    assert "hides only another spelling" in quiet.stdout

    waivers = 'allow "random_pet.a" {\n reason = "x"\n expires = "2020-01-01"\n}\n'
    waivers += 'allow "random_pet.gone" {\n reason = "x"\n}\n'
    project.edit("main.tf", "= 2", "= 3").write({".tfguard.hcl": CASE_BLIND + waivers})
    before, result = tree(project.directory), project.tfguard("audit")
    assert (result.returncode, tree(project.directory)) == (1, before)
    for text in (
        "ignore_changes length",
        "hides a real change, which would replace random_pet.a",
        "expired on",
        "unused",
    ):
        assert text in result.stdout


@pytest.mark.parametrize("kill", [signal.SIGKILL, signal.SIGTERM])
def test_killed_at_any_step_it_leaves_sources_and_state_whole(project, tmp_path, kill):
    respelled(project, {"main.tf": CORE, "other.tf": pet("b", "prefix = uuid()")})
    before = tree(project.directory)
    project.tfguard("fix", "--write", check=True)
    after = tree(project.directory)
    for step in (b"Planning", b"Checking the patch", b"diff --git"):
        for path, data in before.items():
            path.write_bytes(data)
        environment = project.environment({"TMPDIR": str(tmp_path)})
        with subprocess.Popen(
            [TFGUARD, "fix", "--write"],
            cwd=project.directory,
            env=environment,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            assert any(step in line for line in process.stderr)
            os.killpg(process.pid, kill)
        assert {path: path.read_bytes() for path in before} in (before, after)
    assert json.loads(project.read("terraform.tfstate"))["resources"]


def test_harden_guards_a_data_store_once_it_is_kept(project, arm):
    group = "/subscriptions/11111111-aaaa-4aaa-8aaa-111111111111/resourceGroups/data"
    server = f"{group}/providers/Microsoft.DBforPostgreSQL/flexibleServers/pg"
    stored = {"id": f"{server}/databases/app", "name": "app", "server_id": server}
    stored |= {"charset": "UTF8", "collation": "en_US.utf8"}
    database = {"mode": "managed", "type": "azurerm_postgresql_flexible_server_database", "name": "app"}
    database |= {"provider": 'provider["hashicorp/azurerm"]', "instances": [{"attributes": stored}]}
    main = f"""
    provider "azurerm" {{
      features {{}}
    }}
    resource "{database["type"]}" "app" {{
      name      = "app"
      server_id = "{server.replace("/data/", "/DATA/")}"
    }}
    """
    state = json.dumps({"version": 4, "serial": 1, "lineage": "x", "resources": [database]})
    project.write({"main.tf": main, "terraform.tfstate": state}).init()
    assert project.tfguard("fix", "--harden", "--write", "--", "-refresh=false").returncode == 0
    assert server in project.read("main.tf")
    assert "prevent_destroy = true" in project.read("main.tf")

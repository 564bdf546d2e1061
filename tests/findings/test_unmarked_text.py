"""Secrets that no plan marks: in a module's outputs, in a commit's subject, and in a value from outside."""

import re

import pytest

from tests.history.repositories import Repository, box, replaced
from tests.support.stories import pet
from tfguard.fixes.edit.secret_lines import Exposure
from tfguard.fixes.fix import find_patch


def test_text_that_a_module_exports_as_sensitive_is_hidden_where_it_is_written(tmp_path):
    repo, given = Repository(tmp_path), '  c = { n = "new", d = "plum tree" }'
    output = 'output "o" {\n  value = var.c.d\n  sensitive = true\n}\n'
    repo.write({"main.tf": f'module "m" {{\n  source = "./m"\n{given}\n}}\n'})
    for exported, hidden in ((output, True), (output.replace("true", "false"), False)):
        repo.write({"m/main.tf": 'variable "c" {}\n' + box("name = var.c.n") + exported})
        review = repo.review(replaced("old plum tree", "new", "module.m.acme_box.a"))
        [file] = review.configuration.module(()).files
        assert Exposure(review).may_show_secret(file, 2) is hidden


def test_a_subject_that_quotes_a_secret_may_quote_the_one_before_it(tmp_path):
    repo = Repository(tmp_path)
    repo.commit({"main.tf": box('name = "old"')})
    commit = repo.commit({"main.tf": box('name = "new"')}, "Rename, and rotate from Marigold-Old to Sunflower-New")
    review = repo.review(replaced("old", "new"), variables={"db_password": "Sunflower-New"})
    asked = review.report.findings[0].causes[0].asked
    assert (asked.commit, asked.subject) == (commit, None)


@pytest.mark.parametrize(
    ("subject", "shown"),
    [
        ("feat(box): rename former-name for v2.1.0 (#123)", "feat(box): rename former-name for v2.1.0 (#123)"),
        ("OPS-12: Größe ändern, 名前を変更する", "OPS-12: Größe ändern, 名前を変更する"),
        ("Rename, and use plum-otter-canyon", "Rename, and use …"),
        ("Rename (Summer2024!)", "Rename (…)"),
        ("Rename to WINTER-2024", "Rename to …"),
        ("Neues Kennwort ist Sonnenblume", None),
        ("Rename for deploy / bluehorse", None),
        ("Rename; the login is now bluehorse", None),
    ],
)
def test_a_subject_shows_only_plain_words_and_those_of_the_report(tmp_path, subject, shown):
    repo = Repository(tmp_path)
    repo.commit({"main.tf": box('name = "former-name"')})
    repo.commit({"main.tf": box('name = "new"')}, subject)
    assert repo.review(replaced("former-name", "new")).report.findings[0].causes[0].asked.subject == shown


RELAYED = 'variable "relay" { default = "none" }\n' + pet("a", "keepers = { relay = upper(var.relay) }")


def kept(project):
    project.tfguard("fix", "--write", "--keep=random_pet.a", check=True)
    assert project.terraform("plan", "-detailed-exitcode").returncode == 0
    return project.read("main.tf")


def repository_of(project, files):
    Repository(project.directory).commit({".gitignore": ".terraform*\n*.tfstate*\n*.auto.tfvars\n"} | files)
    return project.init()


def test_a_value_that_a_forgotten_flag_gave_is_not_written_into_the_repository(project):
    repository_of(project, {"main.tf": RELAYED.replace("upper", "")}).apply("-var=relay=bluehorse")
    assert "bluehorse" not in kept(project)


def test_a_value_from_an_ignored_file_goes_back_only_there(project):
    repository_of(project, {"main.tf": RELAYED}).write({"a.auto.tfvars": 'relay = "bluehorse"\n'}).apply()
    project.edit("a.auto.tfvars", "bluehorse", "redmule")
    assert "bluehorse" not in kept(project).lower()

    project.write({"main.tf": RELAYED.replace("upper", "")}).apply().edit("a.auto.tfvars", "redmule", "greygoat")
    assert "redmule" not in kept(project)
    assert "redmule" in project.read("a.auto.tfvars")


def test_a_value_from_an_ignored_configuration_file_is_not_copied_out_of_it(project):
    main = pet("a", "prefix = local.relay") + 'output "o" { value = local.relay }\n'
    repository_of(project, {"main.tf": main}).write({"own.tf": 'locals { relay = "bluehorse" }\n'}).apply()
    project.edit("own.tf", "bluehorse", "redmule").tfguard("fix", "--write", "--keep=random_pet.a", check=True)
    assert "bluehorse" not in project.read("main.tf")


@pytest.mark.parametrize("argument", ["keepers = { relay = %s }", "prefix = %s"])
def test_a_value_whose_variable_is_gone_is_not_written_into_the_repository(project, argument):
    main = 'variable "relay" {}\n' + pet("a", argument % "var.relay")
    repository_of(project, {"main.tf": main}).apply("-var=relay=bluehorse")
    assert "bluehorse" not in kept(project.write({"main.tf": pet("a", argument % '"none"')}))


@pytest.mark.parametrize("argument", ['keepers = { relay = "FILLED_IN" }', 'prefix = "FILLED_IN"'])
def test_a_placeholder_that_a_pipeline_fills_in_stays(project, argument):
    repository_of(project, {"main.tf": pet("a", argument)})
    project.edit("main.tf", "FILLED_IN", "bluehorse").apply().edit("main.tf", "bluehorse", "FILLED_IN")
    assert "bluehorse" not in kept(project)


@pytest.mark.parametrize("source", ["terraform_data.t.output", "var.relay"])
def test_a_revision_that_only_passed_a_value_on_does_not_vouch_for_it(project, source):
    main = 'variable "relay" {}\nresource "terraform_data" "t" { input = var.relay }\n' + pet("a", "prefix = %s")
    repository_of(project, {"main.tf": main % source}).write({"a.auto.tfvars": 'relay = "bluehorse"\n'}).apply()
    assert "bluehorse" not in kept(project.write({"main.tf": main % '"web"'}))


def test_a_value_that_the_repository_had_is_put_back(project):
    main = RELAYED.replace("upper", "").replace("none", "bluehorse")
    repository_of(project, {"main.tf": main}).apply().edit("main.tf", "bluehorse", "redmule")
    assert kept(project) == main


PRIVATE = {
    "template": 'templatefile("a.tpl", { relay = var.relay })',
    "file": 'trimspace(file("ignored.txt"))',
    "read": "data.local_file.a.content",
    "document": "jsonencode({ text = data.local_file.a.content, relay = var.relay })",
    "joined": 'join(",", [upper(var.relay), md5(file("a.tpl"))])',
}


def test_nothing_that_an_ignored_file_holds_is_written_into_the_repository(project):
    main = 'variable "relay" {}\ndata "local_file" "a" { filename = "ignored.txt" }\n'
    for name, value in PRIVATE.items():
        main += pet(name, f"keepers = {{ a = {value} }}") + pet(f"{name}_named", f"prefix = {value}")
    repository_of(project, {"main.tf": main, "a.tpl": "port 80\nbind ${relay}\n"})
    project.write({"a.auto.tfvars": 'relay = "bluehorse"\n', "ignored.txt": "redmule one"}).apply()
    project.edit("a.tpl", "80", "81").edit("ignored.txt", "one", "two")
    project.tfguard("fix", "--write", "--keep=random_pet.*", check=True)
    assert project.read("main.tf").count("ignore_changes") == 2 * len(PRIVATE)
    assert not re.search("(?i)bluehorse|redmule", project.read("main.tf"))


def test_the_keys_of_a_sensitive_map_are_in_no_allow_and_no_report(project):
    main = 'variable "users" { sensitive = true }\n' + pet("a", "keepers = var.users")
    repository_of(project, {"main.tf": main, "terraform.tfvars": 'users = { bluehorse = "1" }\n'}).apply()
    project.edit("terraform.tfvars", 'bluehorse = "1"', 'redmule = "2"')
    planned = project.tfguard("plan", env={"TFGUARD_REPORT": "json:report.json"})
    allowed = project.tfguard("allow", "random_pet.a", "--always", "--reason=rotated", check=True)
    texts = [planned.stderr, allowed.stdout, allowed.stderr, project.read("report.json"), project.read(".tfguard.hcl")]
    assert not re.search("bluehorse|redmule", "".join(texts))
    assert project.tfguard("apply", "-auto-approve").returncode == 0


SHORTENED = 'variable "users" {}\n' + pet("a", "count = length(var.users)", "prefix = var.users[count.index].login")
USERS = [
    f'{{ login = "{name}", activation = "{code}" }},'
    for name, code in (("anna", "bluehorse"), ("bert", "redmule"), ("cleo", "greygoat"))
]


@pytest.mark.parametrize(("file", "keyed_by"), [("a.auto.tfvars", None), ("terraform.tfvars", "login")])
def test_instances_are_keyed_only_by_what_is_committed_and_printed(project, file, keyed_by):
    repository_of(project, {"main.tf": SHORTENED, file: f"users = [{''.join(USERS)}]\n"}).apply()
    project.edit(file, USERS[1], "").tfguard("fix", "--write")
    assert re.findall(r"item\.(\w+) =>", project.read("main.tf")) == ([keyed_by] if keyed_by else [])


def test_a_staged_variable_file_gets_no_value_from_a_flag(project):
    repository_of(project, {"main.tf": RELAYED.replace("upper", "")}).apply("-var=relay=bluehorse")
    project.write({"terraform.tfvars": 'relay = "none"\n'}).run("git", "add", "terraform.tfvars", check=True)
    assert "bluehorse" not in kept(project) + project.read("terraform.tfvars")


def test_a_clouds_name_may_be_given_to_a_module_that_left_it_to_its_default(tmp_path):
    repo, module = Repository(tmp_path), 'variable "name" { default = "standard" }\n' + box("name = var.name")
    repo.commit({"main.tf": 'module "m" {\n  source = "./m"\n}\n', "m/main.tf": module})
    review = repo.review(replaced("premium", "standard", "module.m.acme_box.a"))
    assert b'+  name   = "premium"' in find_patch(review, None, writing=False, keep=["*"]).diff


@pytest.mark.parametrize("committed", [True, False])
def test_a_comment_is_shown_only_from_a_file_that_is_committed(tmp_path, committed):
    repo, main = Repository(tmp_path), {"main.tf": box('name = "new" # or bluehorse')}
    repo.commit({"README": ""} | (main if committed else {}))
    repo.write(main)
    review = repo.review(replaced("old", "new"))
    [file] = review.configuration.module(()).files
    assert Exposure(review).may_show_secret(file, 1) is not committed

"""The edit that `tfguard fix` makes for each kind of cause, proven by real plans."""

import json

import pytest

from tests.support.stories import Story, pet, staged

USERS = 'locals { users = ["ann", "bob", "cy"] }\n'
COUNTED = pet("user", "count = length(local.users)", "prefix = local.users[count.index]")
INNER = {
    "inner/main.tf": 'variable "name" {}\n'
    + pet("this", "prefix = var.name")
    + 'output "id" { value = random_pet.this.id }'
}
CALLS = {"busy": '["fay", "gus"]', "quiet": '["hal"]'}
CASE = {"Core": "core"}

# `expect` is what the story's main.tf must then hold.
STORIES = {
    "literal": Story(pet("a", 'prefix = "Core" # the team'), CASE, ['prefix = "Core" # the team']),
    "local": Story('locals { team = "Core" }\n' + pet("a", 'prefix = "x-${local.team}-y"'), CASE, ['team = "Core"']),
    "default": Story(
        'variable "team" { default = "Core" }\n' + pet("a", "prefix = var.team"), CASE, ['default = "Core"']
    ),
    "map_entry": Story(
        pet("a", 'for_each = { a = "Core", b = "core" }', "prefix = each.value"), CASE, ['{ a = "Core", b = "core" }']
    ),
    "module_argument": Story(
        'module "m" {\n source = "./inner"\n name = "Core"\n}\n', CASE, ['name   = "Core"'], INNER
    ),
    "escapes": Story(pet("a", r'prefix = "Core é \" $${x} %%{y} \\"'), CASE, [r'"Core é \" $${x} %%{y} \\"']),
    "heredoc": Story(
        pet("a", "prefix = <<-EOT", "  one", "    Core $${x}", "EOT"), CASE, ["    one\n      Core $${x}\n"]
    ),
    "computed": Story(
        pet("a", 'prefix = strrev("eroC")'), {"eroC": "eroc"}, ['replace(strrev("eroc"), "/^core$/", "Core")']
    ),
    "shared_local": Story(
        'locals { team = "core" }\n' + pet("a", 'prefix = "Core"') + pet("b", "keepers = { team = local.team }"),
        {'"Core"': "local.team"},
        ['team = "core"', 'prefix = replace(local.team, "/^core$/", "Core")'],
    ),
    "one_instance": Story(
        pet("a", 'for_each = toset(["a", "b"])', 'prefix = each.key == "a" ? "Core" : "core"'),
        {'each.key == "a" ? "Core" : "core"': 'strrev("eroc")'},
        ['replace(strrev("eroc"), "/^core$/", each.key == "a" ? "Core" : "$0")'],
    ),
    "cascade": Story(
        pet("a", 'prefix = "Core"') + pet("b", "prefix = random_pet.a.id"),
        CASE,
        ['prefix = "Core"', "prefix = random_pet.a.id\n}"],
    ),
    "clock": Story(
        pet("a", 'keepers = { at = uuid(), n = "1" }'),
        {},
        ['"1" }\n\n  lifecycle {\n    ignore_changes = [keepers["at"]]\n  }\n}'],
    ),
    "one_line": Story(
        'resource "random_pet" "a" { prefix = uuid() }\n', {}, ['"a" {\n  prefix = uuid()\n\n  lifecycle {\n']
    ),
    "own_lifecycle": Story(
        pet("a", "prefix = uuid()", "lifecycle { create_before_destroy = true }"),
        {},
        ["    create_before_destroy = true\n    ignore_changes        = [prefix]\n  }"],
    ),
    "own_list": Story(
        pet("a", "prefix = uuid()", "lifecycle {", "ignore_changes = [", "length # why", "]", "}"),
        {},
        ["      length, # why\n      prefix\n    ]"],
    ),
    "depends_on": Story(
        """
        resource "terraform_data" "release" { input = "v1" }
        resource "terraform_data" "quiet" {}
        data "local_file" "name" {
          filename   = "${path.module}/a.txt"
          depends_on = [terraform_data.release, terraform_data.quiet]
        }
        """
        + pet("reader", "prefix = data.local_file.name.content"),
        {"v1": "v2"},
        ["depends_on = [terraform_data.quiet]"],
        {"a.txt": "one"},
    ),
    "direct_reference": Story(
        """
        resource "terraform_data" "store" {
          input            = "v1"
          triggers_replace = "a.txt"
        }
        data "local_file" "name" { filename = "${path.module}/${terraform_data.store.triggers_replace}" }
        """
        + pet("reader", "prefix = data.local_file.name.content"),
        {"v1": "v2"},
        ["/${local.store_triggers_replace}", "store_triggers_replace = terraform_data.store.triggers_replace"],
        {"a.txt": "one"},
    ),
    "uncovered": Story(
        """
        resource "terraform_data" "release" { input = "v1" }
        data "local_file" "name" {
          filename = "${path.module}/a.txt"

          depends_on = [terraform_data.release]
        }
        """
        + pet("reader", 'prefix = "Core-${data.local_file.name.content}"'),
        {"v1": "v2"} | CASE,
        ['a.txt"\n}', '"Core-${'],
        {"a.txt": "one"},
    ),
    "rename": Story(
        pet("a", "count = 2", 'prefix = "r${count.index}"'),
        {'"a"': '"b"'},
        ["moved {\n  from = random_pet.a\n  to   = random_pet.b\n}"],
    ),
    "module_rename": Story(
        'module "m" {\n source = "./inner"\n name = "moving"\n}\n',
        {'"m"': '"n"'},
        ["from = module.m\n  to   = module.n\n"],
        INNER,
    ),
    "shift": Story(
        USERS
        + COUNTED
        + pet("badge", "count = length(random_pet.user)", "keepers = { of = random_pet.user[count.index].id }")
        + 'output "all" { value = random_pet.user[*].id }\noutput "first" { value = random_pet.user[0].id }\n',
        {'"ann", "bob"': '"bob", "ann"'},
        [
            "for_each = toset(local.users)\n  prefix   = each.value",
            "of = random_pet.user[each.key].id",
            "[for item in local.users : random_pet.user[item].id]",
            "random_pet.user[local.users[0]].id",
        ],
    ),
    "shift_of_objects": Story(
        'locals { users = [{ name = "di", n = 1 }, { name = "ed", n = 2 }] }\n'
        + pet(
            "user",
            "count = true ? length(local.users) : 0",
            "prefix = local.users[count.index].name",
            "length = element(local.users, count.index).n",
        ),
        {'{ name = "di", n = 1 }, ': ""},
        ["for_each = { for item in local.users : item.name => item if true }", "= each.value.name", "= each.value.n\n"],
    ),
    "shift_of_modules": Story(
        USERS
        + 'module "m" {\n source = "./inner"\n count = length(local.users)\n name = local.users[count.index]\n}\n',
        {'"ann", ': ""},
        ["for_each = toset(local.users)", "name     = each.value"],
        INNER,
    ),
    "shift_in_a_shared_module": Story(
        "".join(f'module "{name}" {{\n source = "./inner"\n users = {users}\n}}\n' for name, users in CALLS.items()),
        {'"fay", ': ""},
        [],
        {"inner/main.tf": 'variable "users" {}\n' + COUNTED.replace("local.", "var.")},
    ),
    "added_at_the_front": Story(
        'locals {\n users = [\n # The first.\n "ivy",\n "jo", # On leave.\n ]\n}\n' + COUNTED,
        {" # The first.": ' "kim", # New.\n # The first.'},
        ['    # The first.\n    "ivy",\n    "jo",  # On leave.\n    "kim", # New.\n  ]', "count  = length"],
    ),
    "json_form": Story(
        "",
        {},
        [],
        {"main.tf.json": json.dumps({"resource": {"random_pet": {"a": {"keepers": {"at": "${uuid()}"}}}}}, indent=2)},
    ),
}


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    project = staged(tmp_path_factory.mktemp("remedies"), STORIES)
    return project, project.tfguard("fix", "--write")


def test_each_story_gets_the_edit_that_a_person_would_make(fixed):
    project, result = fixed
    assert "Verified" in result.stderr, result.stderr
    for name, story in STORIES.items():
        text = project.read(f"{name}/main.tf")
        assert [part for part in story.expect if part not in text] == [], text
        assert ("ignore_changes" in text) == (name in ("clock", "one_line", "own_lifecycle", "own_list"))
    assert 'module.quiet.random_pet.user["hal"]' in project.read("main.tf")
    resource = json.loads(project.read("json_form/main.tf.json"))["resource"]["random_pet"]["a"]
    assert resource["lifecycle"] == {"ignore_changes": ['keepers["at"]']}


def test_the_result_is_formatted_destroys_only_the_items_that_left_and_needs_no_second_run(fixed):
    project, _ = fixed
    assert project.terraform("fmt", "-check", "-recursive", "-diff").stdout == ""
    assert ", 3 to destroy" in project.terraform("plan", "-no-color").stdout
    again = project.tfguard("fix")
    assert again.stdout == ""


def test_the_summary_says_what_is_hidden_and_who_else_is_reached(fixed):
    _, result = fixed
    assert "hides every later change" in result.stderr
    assert "no longer waits for module.depends_on.terraform_data.release" in result.stderr
    assert "any other stack that calls it" in result.stderr

"""`tfguard fix --keep`: the edit for each kind of removal, proven by real plans."""

import json

import pytest

from tests.support.stories import Story, pet, staged

NAMED = {"inner/main.tf": 'variable "name" { default = "old" }\n' + pet("this", "prefix = var.name")}
SWITCHED = {
    "inner/main.tf": 'variable "create" { default = true }\nlocals { create = var.create && true }\n'
    + pet("this", "count = local.create ? 1 : 0")
}
NEW = {'"old"': '"new"'}

# `expect` is what the story's main.tf must then hold. Each object that the edit removes is kept.
STORIES = {
    "literal": Story(pet("a", 'prefix = "old"'), NEW, ['prefix = "old"']),
    "added_argument": Story(pet("a", "length = 2"), {"length = 2": 'length = 2\nprefix = "new"'}, ["length = 2\n}"]),
    "dropped_argument": Story(pet("a", 'prefix = "old"'), {'prefix = "old"': ""}, ['prefix = "old"']),
    "added_entry": Story(pet("a", 'keepers = { a = "1" }'), {'"1"': '"1", b = "2"'}, ['a = "1"']),
    "also_read_by_an_output": Story(
        'locals { name = "old" }\n'
        + pet("a", "prefix = local.name")
        + 'resource "terraform_data" "t" { input = local.name }',
        NEW,
        ['name = "new"', 'prefix = "old"'],
    ),
    "module_call": Story('module "m" {\n source = "./inner"\n name = "old"\n}\n', NEW, ['name   = "old"'], NAMED),
    "dropped_input": Story(
        'module "m" {\n source = "./inner"\n name = "own"\n}\n', {'name = "own"': ""}, ['name   = "own"'], NAMED
    ),
    "dropped_attribute": Story(
        'module "m" {\n source = "./inner"\n pet = { words = 3, joiner = "_" }\n}\n',
        {"words = 3, ": ""},
        ['{ joiner = "_", words = 3 }'],
        {
            "inner/main.tf": 'variable "pet" { type = object({ words = optional(number, 2), joiner = string }) }\n'
            + pet("this", "length = var.pet.words", "separator = var.pet.joiner")
        },
    ),
    "cascade": Story(
        pet("a", 'prefix = "old"') + pet("b", "prefix = random_pet.a.id"), NEW, ['"old"', "prefix = random_pet.a.id"]
    ),
    "secret": Story(
        pet("a", 'prefix = sensitive("hunter-2027")'), {"2027": "2028"}, ["2028", "ignore_changes = [prefix]"]
    ),
    "renamed_and_edited": Story(
        'resource "random_string" "a" {\n length = 8\n keepers = { name = "orders" }\n}\n',
        {'"a"': '"b"', "8": "9"},
        ["length  = 8", "from = random_string.a\n  to   = random_string.b"],
    ),
    "switched_off": Story(
        'module "m" {\n source = "./inner"\n create = true\n}\n', {"true": "false"}, ["create = true"], SWITCHED
    ),
    "fewer": Story(pet("a", "count = 3"), {"3": "1"}, ["count = 3"]),
    "key_taken_out": Story(
        pet("a", 'for_each = toset(["x", "y"])', "prefix = each.key"), {', "y"': ""}, ['toset(["x", "y"])']
    ),
    "entry_taken_out": Story(
        pet("a", "for_each = { x = 1, y = 2 }", "length = each.value"), {", y = 2": ""}, ["{ x = 1 }"]
    ),
    "block_deleted": Story(
        'resource "random_id" "a" { byte_length = 4 }', {'resource "random_id" "a" { byte_length = 4 }': ""}, []
    ),
    "reordered": Story(
        'locals { zones = ["p", "q"] }\n'
        + pet("a", "count = 2", "prefix = local.zones[count.index]", "length = count.index + 1"),
        {'"p", "q"': '"q", "p"'},
        ['["p", "q"]'],
    ),
}
ONE_OF_TWO = {
    "one_instance": Story(pet("a", "count = 2", 'prefix = "old"'), NEW, ['prefix = count.index == 0 ? "old" : "new"']),
    "one_call": Story(
        'module "m" {\n source = "./inner"\n for_each = toset(["x", "y"])\n name = "old"\n}\n',
        NEW,
        ['each.key == "x" ? "old" : "new"'],
        NAMED,
    ),
    "follower": Story(pet("a", 'prefix = "old"') + pet("b", "prefix = random_pet.a.id"), NEW, ['"new"', '"old-']),
    "triggered": Story(
        pet("a", 'prefix = "old"') + pet("b", "lifecycle {", "replace_triggered_by = [random_pet.a]", "}"),
        NEW,
        ['"new"', "lifecycle {\n  }"],
    ),
}
KEPT_ALONE = {
    "module.one_instance.random_pet.a[0]": "module.one_instance.random_pet.a[1]",
    'module.one_call.module.m["x"].random_pet.this': 'module.one_call.module.m["y"].random_pet.this',
    "module.follower.random_pet.b": "module.follower.random_pet.a",
    "module.triggered.random_pet.b": "module.triggered.random_pet.a",
}
"""Each with the object beside it that is still to be replaced."""


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    project = staged(tmp_path_factory.mktemp("keep"), STORIES | ONE_OF_TWO)
    options = [f"--keep={address}" for address in (*(f"module.{name}" for name in STORIES), *KEPT_ALONE)]
    return project, project.tfguard("fix", "--write", *options)


def test_each_story_gets_the_narrowest_edit(kept):
    project, result = kept
    assert "Verified" in result.stderr, result.stderr
    for name, story in (STORIES | ONE_OF_TWO).items():
        text = project.read(f"{name}/main.tf")
        assert [part for part in story.expect if part not in text] == [], text + result.stderr
        assert ("ignore_changes" in text) == (name == "secret"), text
    assert "hunter" not in result.stdout + result.stderr


def test_the_last_line_says_what_the_plan_does_not_vouch_for(kept):
    shown, _, conclusion = " ".join(kept[1].stderr.split()).rpartition("Verified by a new plan")
    assert "Terraform will no longer manage 2 objects." in conclusion
    assert shown.count("add a removed block") == 2, "however long the list of edits is"


def test_only_what_was_not_named_is_still_removed(kept):
    changes = json.loads(kept[0].plan_json())["resource_changes"]
    actions = {change["address"]: change["change"]["actions"] for change in changes}
    assert {address for address in actions if "delete" in actions[address]} == set(KEPT_ALONE.values())
    assert actions["module.also_read_by_an_output.terraform_data.t"] == ["update"]
    forgotten = {
        change.get("previous_address", change["address"])
        for change in changes
        if "forget" in change["change"]["actions"]
    }
    assert forgotten == {'module.entry_taken_out.random_pet.a["y"]', "module.block_deleted.random_id.a"}


def test_an_address_that_names_nothing_is_an_error(kept):
    result = kept[0].tfguard("fix", "--plan=saved.tfplan", "--keep=random_pet.typo")
    assert (result.returncode, "random_pet.typo matches no object" in result.stderr) == (2, True)


def test_a_mistyped_moved_block_is_corrected_and_a_taint_is_named(project):
    project.write({"main.tf": pet("a", 'prefix = "x"') + pet("t")}).init().apply()
    project.terraform("taint", "random_pet.t", check=True)
    moved = "moved {\n  from = random_pet.a\n  to   = random_pet.%s\n}\n"
    project.write({"main.tf": pet("main", 'prefix = "x"') + pet("t") + moved % "mian"})
    result = project.tfguard("fix", "--write", "--keep=random_pet.*")
    assert project.read("main.tf") == pet("main", 'prefix = "x"') + pet("t") + moved % "main"
    assert (result.returncode, "untaint random_pet.t" in result.stderr) == (1, True)


def test_a_workspace_states_its_value_in_its_own_variable_file(project):
    main = 'variable "size" {}\nvariable "name" { default = "old" }\n' + pet(
        "a", "prefix = var.name", "length = var.size"
    )
    project.write({"main.tf": main, "dev.tfvars": "size = 1\n", "prod.tfvars": "size = 2\n"}).init()
    for name in ("prod", "dev"):
        project.terraform("workspace", "new", name, check=True)
        project.apply(f"-var-file={name}.tfvars")
    project.edit("main.tf", "old", "new")
    project.tfguard("fix", "--write", "--keep=random_pet.a", "--", "-var-file=dev.tfvars", check=True)
    assert (project.read("main.tf"), project.read("dev.tfvars")) == (
        main.replace("old", "new"),
        'size = 1\nname = "old"\n',
    )


def test_a_deleted_block_comes_back_from_the_history(project):
    project.write({"main.tf": pet("a") + "\n" + pet("b", "length = 3")}).init().apply()
    for words in (["init"], ["add", "main.tf"], ["commit", "-m", "Add the pets"]):
        project.run("git", "-c", "user.name=t", "-c", "user.email=t@example.test", *words, check=True)
    before = project.read("main.tf")
    project.write({"main.tf": pet("a")}).tfguard("fix", "--write", "--keep=random_pet.b", check=True)
    assert project.read("main.tf") == before


def test_a_value_from_a_flag_is_not_overwritten_in_the_text(project):
    project.write({"main.tf": 'variable "env" {}\n' + pet("a", "prefix = var.env")}).init().apply("-var=env=dev")
    result = project.tfguard("fix", "--keep=random_pet.a", "--", "-var=env=test", check=True)
    assert ("ignore_changes = [prefix]" in result.stdout, "dev" in result.stdout) == (True, False)


def test_no_removed_block_goes_into_text_that_another_workspace_reads(project):
    project.write({"main.tf": pet("a")}).init().apply()
    project.write({"main.tf": "", "terraform.tfstate.d/prod/terraform.tfstate": project.read("terraform.tfstate")})
    result = project.tfguard("fix", "--keep=random_pet.a")
    assert (result.returncode, result.stdout) == (1, "")
    assert "workspace prod" in " ".join(result.stderr.split())


def test_each_release_keeps_what_it_can_and_says_what_it_cannot(each_project):
    project = each_project.write({"main.tf": pet("a", 'prefix = "old"') + pet("gone")}).init().apply()
    project.write({"main.tf": pet("a", 'prefix = "new"')})
    result = project.tfguard("fix", "--write", "--keep=random_pet.*")
    forgets = project.version >= ((1, 10) if project.program == "tofu" else (1, 7))
    actions = {it["address"]: it["change"]["actions"] for it in json.loads(project.plan_json())["resource_changes"]}
    assert actions == {"random_pet.a": ["no-op"], "random_pet.gone": ["forget" if forgets else "delete"]}
    assert result.returncode == (0 if forgets else 1), result.stderr

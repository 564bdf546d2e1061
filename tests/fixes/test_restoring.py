"""`tfguard fix --keep` with git's history: what was deleted comes back, and stays managed."""

import json
import re

import pytest

from tests.support.project import Project
from tests.support.stories import Story, pet, staged


def call(*lines):
    return 'module "m" {\n  source = "./inner"\n' + "".join(f"  {line}\n" for line in lines) + "}\n"


def inner(*blocks):
    return {"inner/main.tf": "\n".join(blocks)}


PAIR = inner(
    'variable "names" { default = [] }\nvariable "sizes" { default = {} }\nlocals { names = toset(var.names) }',
    pet("this", "for_each = local.names", "prefix = each.key", "length = lookup(var.sizes, each.key, 1)"),
    pet("beside", "for_each = true ? local.names : []", "prefix = random_pet.this[each.key].id"),
)
NETS = inner(
    'variable "nets" {}',
    pet("this", 'for_each = { for it in var.nets : "eu/${it.name}" => it }', "prefix = each.value.name"),
)
TWO_NETS = call('nets = [{ name = "web", range = "a", tier = "x" }, { name = "data", range = "b", tier = "x" }]')
WHOLE = inner('variable "name" {}', pet("this", "prefix = var.name"), pet("beside"))

# `expect` is the object to keep. Each story's main.tf must then be as it was, unless PARTLY says otherwise.
STORIES = {
    "call": Story(call('name = "a"'), {call('name = "a"'): ""}, "module.m.random_pet.this", WHOLE),
    "entry": Story(
        pet("a", "for_each = { x = 1, y = 1 + 1 }", "length = each.value"), {", y = 1 + 1": ""}, 'random_pet.a["y"]'
    ),
    "entry_of_a_call": Story(
        'locals {\n teams = {\n x = { name = "p" }\n y = {\n name = "q"\n }\n }\n}\n'
        + call("for_each = local.teams", "name = each.value.name"),
        {' y = {\n name = "q"\n }\n': ""},
        'module.m["y"].random_pet.this',
        WHOLE,
    ),
    "name_and_size": Story(
        call('names = ["x", "y"]', "sizes = { x = 2, y = 3 }"),
        {', "y"': "", ", y = 3": ""},
        'module.m.random_pet.this["y"]',
        PAIR,
    ),
    "input": Story(call('names = ["x"]'), {'  names = ["x"]\n': ""}, 'module.m.random_pet.this["x"]', PAIR),
    "edited_item": Story(TWO_NETS, {'"data"': '"db"'}, 'module.m.random_pet.this["eu/data"]', NETS),
    "other_item": Story(
        TWO_NETS, {'"data", range = "b"': '"mail", range = "c"'}, 'module.m.random_pet.this["eu/data"]', NETS
    ),
    "through_functions": Story(
        'locals { name = "Old" }\nresource "terraform_data" "a" {\n count = 4\n input = upper(local.name)\n'
        ' triggers_replace = lower("${local.name}${count.index}")\n}\n',
        {'"Old"': '"New"'},
        "terraform_data.a[*]",
    ),
    "null_input": Story(
        call(),
        {'"./inner"\n': '"./inner"\nname = "new"\n'},
        "module.m.random_pet.this",
        inner('variable "name" { default = null }', pet("this", "prefix = var.name")),
    ),
}
PARTLY = {"other_item": ['name = "mail"', '{ name = "data", range = "b", tier = "x" }']}


def commit(project, *paths):
    for words in (["init"], ["add", *paths], ["commit", "-m", "Edit"]):
        project.run("git", "-c", "user.name=t", "-c", "user.email=t@example.test", *words, check=True)


def actions(project):
    changes = json.loads(project.plan_json())["resource_changes"]
    return {it["address"]: it["change"]["actions"] for it in changes if it["change"]["actions"] != ["no-op"]}


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    project = staged(
        tmp_path_factory.mktemp("restoring"), {name: it._replace(edits={}) for name, it in STORIES.items()}
    )
    before = {name: project.read(f"{name}/main.tf") for name in STORIES}
    commit(project, "*.tf")
    for name, story in STORIES.items():
        text = story.before
        for old, new in story.edits.items():
            text = text.replace(old, new)
        project.write({f"{name}/main.tf": text})
    project.terraform("fmt", "-recursive", check=True)
    commit(project, "*.tf")
    options = [f"--keep=module.{name}.{story.expect}" for name, story in STORIES.items()]
    return project, before, project.tfguard("fix", "--write", *options)


@pytest.mark.parametrize("name", STORIES)
def test_the_text_comes_back(restored, name):
    project, before, result = restored
    text = project.read(f"{name}/main.tf")
    assert [part for part in PARTLY.get(name, [before[name]]) if part not in text] == [], text + result.stderr


def test_only_the_unrelated_new_item_is_left_to_do(restored):
    assert actions(restored[0]) == {'module.other_item.module.m.random_pet.this["eu/mail"]': ["create"]}


def test_the_summary_names_what_else_changes(restored):
    summary = restored[2].stderr
    assert "also keep module.call.module.m.random_pet.beside" in summary
    assert 'no longer creates module.edited_item.module.m.random_pet.this["eu/db"]' in summary


def test_an_entry_comes_back_into_a_variable_file_with_its_line_ends(project):
    values = b"sizes = {\r\n  x = { words = 1 }\r\n  y = {\r\n    words = 2\r\n  }\r\n}\r\n"
    main = 'variable "sizes" {}\n' + pet("a", "for_each = var.sizes", "length = each.value.words")
    main += 'output "ids" { value = { for key, size in var.sizes : key => random_pet.a[key].id } }\n'
    commit(project.write({"main.tf": main, "terraform.tfvars": values}).init().apply(), "*.tf", "*.tfvars")
    project.write({"terraform.tfvars": re.sub(rb"(?s)  y = .*?}\r\n", b"", values)})
    result = project.tfguard("fix", "--write", '--keep=random_pet.a["y"]', check=True)
    assert (project.directory / "terraform.tfvars").read_bytes() == values, result.stdout


def test_a_call_whose_module_is_not_installed_is_pointed_to(project):
    commit(project.write({"main.tf": pet("a") + "\n" + call('name = "a"'), **WHOLE}).init().apply(), "*.tf")
    (project.write({"main.tf": pet("a")}).directory / ".terraform/modules/modules.json").unlink()
    result = project.tfguard("fix", "--keep=module.m", check=True)
    assert ("destroy = false" in result.stdout, "git's history instead and run init" in result.stderr) == (True, True)


def test_a_flag_whose_default_changed_is_stated(tmp_path):
    module = 'variable "short" { default = false }\n' + pet("this", 'prefix = var.short ? null : "long"')
    other = 'module "m" { source = "../inner" }\n'
    project = Project(tmp_path / "dev").write({"main.tf": other, "../prod/main.tf": other, "../inner/main.tf": module})
    project.init().apply().edit("../inner/main.tf", "false", "true").run("git", "init", "..", check=True)
    project.tfguard("fix", "--write", "--keep=module.m.random_pet.this", check=True)
    assert re.search(r"short += false", project.read("main.tf"))

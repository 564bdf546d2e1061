"""What reads a piece of text: inside the configuration, and in other stacks."""

import json

import pytest

from tfguard.fixes.remedies.list_order import old_order
from tfguard.fixes.verify.other_stacks import OtherStacks
from tfguard.fixes.verify.readers import References
from tfguard.hcl.modules import Configuration
from tfguard.hcl.syntax import Span
from tfguard.plan.address import parse_address
from tfguard.terraform.stack import Stack

EDITED = 'locals {\n all = { web = ["HERE", "x"], db = "y" }\n}\n'
INNER = 'variable "in" {}\nresource "a" "inner" { v = var.in.web }\noutput "out" { value = var.in }\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if text.startswith("-> "):
            (folder / name).symlink_to(text.removeprefix("-> "))
        else:
            (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("text", "readers"),
    [
        ('resource "a" "b" { v = local.all.web[0] }', {"a.b v"}),
        ('resource "a" "b" { v = [local.all.web[1], local.all.db] }', set()),
        ('resource "a" "b" { v = local.all[var.key] }', {"a.b v"}),
        ('resource "a" "b" { v = var.map[local.all.web[0]] }', {"a.b v"}),
        ('resource "a" "b" { v = [for x in var.list : x if x == local.all.web[0]] }', {"a.b v"}),
        ('resource "a" "b" { v = "%{if local.all.web[0]}on%{endif}" }', {"a.b v"}),
        ('resource "a" "b" { count = local.all.web[0] == "a" ? 1 : 0 }', {"a.b count"}),
        ('resource "a" "b" {\n for_each = local.all\n v = each.value\n w = each.key\n}', {"a.b count", "a.b v"}),
        ('resource "a" "b" {\n dynamic "rule" {\n for_each = local.all.web\n content {}\n }\n}', {"a.b rule"}),
        (
            'resource "a" "b" {\n provisioner "local-exec" { c = local.all.web[0] }\n}',
            {"a.b provisioner.c"},
        ),
        ('provider "a" { region = local.all.web[0] }', {"provider.a region"}),
        ('terraform {\n backend "s3" { key = local.all.web[0] }\n}', {"terraform backend.key"}),
        ('action "a" "run" {\n config { v = local.all.web[0] }\n}', {"action.a.run config.v"}),
        ('check "c" {\n assert { condition = local.all.web[0] == "a" }\n}', {"check.c assert.condition"}),
        ('module "m" {\n source = "./inner"\n version = local.all.web[0]\n}', {"module.m version"}),
        ('data "a" "d" { v = local.all.web }\noutput "o" { value = data.a.d.id }', {"output.o "}),
        ('locals {\n two = { a = local.all, b = 1 }\n}\noutput "o" { value = [local.two.b, local.two.a.db] }', set()),
        ('locals {\n two = merge(local.all, {})\n}\noutput "o" { value = local.two.db }', {"output.o "}),
        (
            'module "m" {\n source = "./inner"\n count = 1\n in = local.all\n}\n'
            'output "o" { value = module.m[0].out.web }',
            {"module.m.a.inner v", "output.o "},
        ),
    ],
)
def test_the_arguments_that_an_edit_reaches(tmp_path, text, readers):
    write(tmp_path, {"main.tf": f"{EDITED}{text}\n", "inner/main.tf": INNER})
    configuration = Configuration(None, tmp_path, tmp_path / ".terraform", "terraform")
    references, start = References(configuration), EDITED.index("HERE")
    found = references.readers(references.at(Span(configuration.module(()).files[0], start, start + 4)))
    assert {f"{reader.block} {'.'.join(reader.names)}" for reader in found} == readers


@pytest.mark.parametrize(
    ("value", "picks"),
    [
        ("a.many[0].id", True),
        ("element(a.many[*].id, 0)", True),
        ("(a.many[*].id)[1]", True),
        ("local.ids[0]", True),
        ("local.ids", False),
        ("a.many[var.index].id", True),
        ("zipmap(local.ids, var.weights)", True),
        ("[for at, id in local.ids : [id, var.weights[at]]]", True),
        ("coalesce(local.ids...)", True),
        ('formatlist("%s=%s", local.ids, var.weights)', True),
        ("toset(concat(local.ids, var.more))", False),
        ("[for it in a.many : it.id]", False),
        ("element(local.ids, count.index)", False),
    ],
)
def test_who_picks_an_instance_by_its_position(tmp_path, value, picks):
    write(tmp_path, {"main.tf": f'locals {{ ids = a.many[*].id }}\noutput "o" {{ value = {value} }}\n'})
    references = References(Configuration(None, tmp_path, tmp_path / ".terraform", "terraform"))
    assert bool(references.readers_by_index(parse_address("a.many[1]"))) == picks


@pytest.mark.parametrize("other", ["var.weights[count.index]", "element(a.rule[*].id, count.index)", None])
def test_who_pairs_the_instances_with_another_list(tmp_path, other):
    write(tmp_path, {"main.tf": f'resource "a" "pair" {{\n id = a.many[count.index].id\n with = {other or 1}\n}}\n'})
    references = References(Configuration(None, tmp_path, tmp_path / ".terraform", "terraform"))
    found = references.readers_in_step(parse_address("a.many[1]"))
    assert [reader.names for reader in found] == ([("with",)] if other else [])


@pytest.mark.parametrize(
    ("value", "in_order"),
    [
        ("local.ids", True),
        ('join(",", a.many[*].id)', True),
        ('toset([join(",", local.ids)])', True),
        ("[for it in a.many : it.id]", True),
        ("{ for zone in var.zones : zone => local.ids }", True),
        ("{ for it in a.many : it.name => it.id }", False),
        ('join(",", sort(local.ids))', False),
        ("toset(concat(local.ids, var.more))", False),
        ("length(local.ids)", False),
    ],
)
def test_who_lists_the_instances_in_their_order(tmp_path, value, in_order):
    write(tmp_path, {"main.tf": f'locals {{ ids = a.many[*].id }}\noutput "o" {{ value = {value} }}\n'})
    references = References(Configuration(None, tmp_path, tmp_path / ".terraform", "terraform"))
    assert bool(references.readers_in_order(parse_address("a.many[1]"))) == in_order


@pytest.mark.parametrize(
    ("other", "pairs"),
    [
        ("100 + count.index", True),
        ("var.ports[count.index]", True),
        ("var.names[count.index]", False),
        ("element(a.table[*].id, var.single ? 0 : count.index)", False),
    ],
)
def test_who_pairs_the_instances_with_their_index_or_an_unrelated_item(tmp_path, other, pairs):
    many = 'resource "a" "many" { name = var.names[count.index] }\n'
    write(tmp_path, {"main.tf": f'{many}resource "a" "pair" {{\n id = a.many[count.index].id\n with = {other}\n}}\n'})
    references = References(Configuration(None, tmp_path, tmp_path / ".terraform", "terraform"))
    assert bool(references.readers_of_pairs(parse_address("a.many[1]"))) == pairs


def others_reading(stack, file):
    configuration = Configuration(None, stack.directory, stack.data_dir, "terraform")
    return OtherStacks(stack, configuration, may_ask=False).reading(file)


CALL = 'module "m" { source = "../modules/m" }'
FROM_BASE = 'source = "${local.base}//m"'
FROM_INCLUDE = 'include "a" { path = "../a.hcl" }\nsource = include.a.locals.url'
SIZED = 'variable "size" {}'
STATE = '{"resources": [{"instances": []}]}'


@pytest.mark.parametrize(
    ("files", "edited", "others"),
    [
        ({}, "modules/m/main.tf", ()),
        ({"prod/main.tf": CALL}, "modules/m/main.tf", ("prod",)),
        ({"prod/main.tf": CALL}, "dev/main.tf", ()),
        ({"prod/a.tf.json": '{"module": {"m": {"source": "../modules/m/"}}}'}, "modules/m/main.tf", ("prod",)),
        ({"outer/main.tf": CALL, "prod/main.tf": 'module "o" { source = "../outer" }'}, "modules/m/main.tf", ("prod",)),
        ({"modules/m/examples/one/main.tf": 'module "m" { source = "../.." }'}, "modules/m/main.tf", ()),
        ({"prod/main.tf": "-> ../dev/main.tf"}, "dev/main.tf", ("prod",)),
        ({"all/a.tf": "", "dev/a.tf": "-> ../all/a.tf", "prod/a.tf": "-> ../all/a.tf"}, "all/a.tf", ("prod",)),
        ({"prod/terragrunt.hcl": 'source = "../modules//m"'}, "modules/m/main.tf", ("prod",)),
        ({"prod/terragrunt.hcl": 'source = "${get_repo_root()}/modules//m"'}, "modules/m/main.tf", ("prod",)),
        (
            {"prod/terragrunt.hcl": 'path = "../m.hcl"', "m.hcl": 'source = "${local.top}//modules/m"'},
            "modules/m/main.tf",
            ("prod",),
        ),
        (
            {"prod/terragrunt.hcl": 'source = "git::https://example.test/r//modules/m?ref=v1"'},
            "modules/m/main.tf",
            ("prod",),
        ),
        ({"prod/terragrunt.hcl": 'source = "git::https://example.test/r//other/m"'}, "modules/m/main.tf", ()),
        (
            {"prod/a.tf": 'module "m" { source = "git@example.test:r//modules/m?ref=main" }'},
            "modules/m/main.tf",
            ("prod",),
        ),
        (
            {"prod/m/terragrunt.hcl": FROM_BASE, "test/m/terragrunt.hcl": FROM_BASE},
            "modules/m/main.tf",
            ("prod/m", "test/m"),
        ),
        (
            {"prod/terragrunt.hcl": FROM_INCLUDE, "a.hcl": 'url = "${get_repo_root()}/modules//m"'},
            "modules/m/main.tf",
            ("prod",),
        ),
        (
            {"prod/terragrunt.hcl": FROM_INCLUDE, "a.hcl": 'url = "${get_repo_root()}/modules//n"'},
            "modules/m/main.tf",
            (),
        ),
        ({"prod/terragrunt.hcl": 'terraform { source = "../modules/m" }'}, "modules/m/main.tf", ("prod",)),
        ({"dev/terraform.tfstate.d/prod/terraform.tfstate": STATE}, "dev/main.tf", ("workspace prod",)),
        ({"dev/terraform.tfstate.d/prod/terraform.tfstate": STATE}, "dev/own.tfvars", ("workspace prod",)),
        (
            {"dev/terraform.tfstate.d/prod/terraform.tfstate": STATE, "dev/prod.tfvars": "size = 2"},
            "dev/own.tfvars",
            (),
        ),
        (
            {"prod/a.tf": 'terraform {\n backend "s3" { key = "a" }\n}', "dev/a.tf": "-> ../prod/a.tf"},
            "prod/a.tf",
            ("prod", "any run with another a.tf"),
        ),
        ({"vars/all.tfvars": "size = 1", "prod/main.tf": SIZED, "dns/main.tf": ""}, "vars/all.tfvars", ("prod",)),
        (
            {"vars/dev.tfvars": "size = 1", "vars/prod.tfvars": "size = 2", "prod/a.tf": SIZED, "dev-db/a.tf": SIZED},
            "vars/dev.tfvars",
            ("dev-db",),
        ),
        ({"dev/prod.tfvars": "size = 2"}, "dev/main.tf", ("runs with prod.tfvars",)),
        ({"dev/prod.tfvars.json": '{"size":2}'}, "dev/main.tf", ("runs with prod.tfvars.json",)),
        ({"dev/prod.tfstate": STATE}, "dev/main.tf", ("runs with prod.tfstate",)),
        ({"dev/a.tfbackend": ""}, "dev/main.tf", ()),
        (
            {"dev/a.tfbackend": "", "dev/b.tfbackend": ""},
            "dev/main.tf",
            ("runs with another of a.tfbackend and b.tfbackend",),
        ),
        (
            {"dev/env/a/backend.conf": "", "dev/env/b/backend.conf": ""},
            "dev/main.tf",
            ("runs with another of env/a/backend.conf and env/b/backend.conf",),
        ),
        (
            {"dev/terraform.tfstate.d/copy/terraform.tfstate": STATE, "dev/prod.tfvars": "size = 2"},
            "dev/own.tfvars",
            ("workspace copy",),
        ),
        ({"app/main.tf": 'locals { v = file("${path.module}/../dev/own.tfvars") }'}, "dev/own.tfvars", ("app",)),
        (
            {"Makefile": "\tterraform -chdir=app plan -var-file=../dev/own.tfvars"},
            "dev/own.tfvars",
            ("a run in Makefile",),
        ),
        ({"Makefile": "\tterraform -chdir=dev plan -var-file=own.tfvars"}, "dev/own.tfvars", ()),
        (
            {"Makefile": "plan -var-file=own.tfvars \\\n -var-file=test.tfvars", "dev/test.tfvars": "size = 2"},
            "dev/own.tfvars",
            ("a run in Makefile",),
        ),
        (
            {"Makefile": "plan -var-file=own.tfvars\nplan -var-file=test.tfvars", "dev/test.tfvars": "size = 2"},
            "dev/own.tfvars",
            (),
        ),
        (
            {"dev/a.tf": 'variable "name" {}', "dev/own.tfvars": "size = 1\nname = 1", "dev/test.tfvars": "size = 2"},
            "dev/own.tfvars",
            ("runs with test.tfvars",),
        ),
        ({"dev/test.tfvars": "size = 2", "dev/a.tfbackend": "", "dev/b.tfbackend": ""}, "dev/own.tfvars", ()),
        (
            {"dev/test.tfvars": "size = 2"} | {f"dev/{name}.tfstate": STATE for name in ("terraform", "b", "c")},
            "dev/own.tfvars",
            ("runs with b.tfstate", "runs with c.tfstate"),
        ),
        (
            {"run.sh": 'plan -var-file="$ROOT/dev/own.tfvars"', "app/main.tf": SIZED},
            "dev/own.tfvars",
            ("a run in run.sh",),
        ),
        ({"run.sh": 'plan -var-file="$ROOT/dev/own.tfvars"'}, "dev/own.tfvars", ()),
        ({"dev/app/terragrunt.hcl": 'x = find_in_parent_folders("own.tfvars")'}, "dev/own.tfvars", ("dev/app",)),
        ({"prod/main.tf": 'module "m" {\n  source = "${local.modules}/m"\n}'}, "modules/m/main.tf", ("prod",)),
        ({"prod/main.tf": 'module "m" {\n  source = "${local.modules}/n"\n}'}, "modules/m/main.tf", ()),
        ({"dev/secrets.tfvars": "token = 2"}, "dev/main.tf", ()),
        ({"common.tfvars": "a = 1", "prod/main.tf": ""}, "common.tfvars", ("prod",)),
    ],
)
def test_the_others_who_read_a_file(tmp_path, files, edited, others):
    write(
        tmp_path, {".git/HEAD": "", "dev/main.tf": CALL, "dev/own.tfvars": "size = 1", "modules/m/main.tf": ""} | files
    )
    folder = tmp_path / "dev"
    stack = Stack(folder, (), "default", folder / ".terraform", (folder / "own.tfvars",), "terraform")
    assert others_reading(stack, tmp_path / edited) == others


@pytest.mark.parametrize(
    ("second", "other", "others"),
    [
        ("region/eu.tfvars", "region/us.tfvars", ("runs with env/dev.tfvars",)),
        ("sizes/prod.tfvars", "sizes/dev.tfvars", ()),
    ],
)
def test_a_second_variable_file_is_shared_unless_it_goes_with_the_first(tmp_path, second, other, others):
    write(
        tmp_path,
        {"main.tf": "", "env/prod.tfvars": "a = 1", "env/dev.tfvars": "a = 2", second: "b = 1", other: "b = 2"},
    )
    given = (tmp_path / "env/prod.tfvars", tmp_path / second)
    stack = Stack(tmp_path, (), "default", tmp_path / ".terraform", given, "terraform")
    assert others_reading(stack, tmp_path / second) == others


def test_a_state_file_beside_the_one_that_a_flag_names_is_another_run(tmp_path):
    write(tmp_path, {"main.tf": "", "dev.tfstate": STATE, "prod.tfstate": STATE})
    stack = Stack(tmp_path, ("-state=dev.tfstate",), "default", tmp_path / ".terraform", (), "terraform")
    assert others_reading(stack, tmp_path / "main.tf") == ("runs with prod.tfstate",)


@pytest.mark.parametrize(
    ("stored", "listed", "restored"),
    [
        ("ab", "ba", "ab"),
        ("ab", "nab", "abn"),
        ("abc", "anbc", "abcn"),
        ("abc", "nmabc", "abcnm"),
        ("abc", "cbna", "abcn"),
        ("abc", "bcn", "nbc"),
        ("abc", "bc", None),
    ],
)
def test_the_old_order_with_new_items_last(stored, listed, restored):
    shifts = {
        old: listed.index(item) for old, item in enumerate(stored) if item in listed and listed.index(item) != old
    }
    order = old_order(shifts, len(listed))
    assert (order and "".join(listed[index] for index in order)) == restored


def backend(*lines, type="s3"):
    return {"dev/backend.tf": f'terraform {{\n backend "{type}" {{\n' + "".join(f"{it}\n" for it in lines) + "}\n}\n"}


def initialised(**settings):
    return {"dev/.terraform/terraform.tfstate": json.dumps({"backend": {"type": "s3", "config": settings}})}


def unit(settings):
    root = f'locals {{\n stage = get_env("STAGE")\n}}\nremote_state {{\n config = {{\n {settings}\n}}\n}}'
    return {"dev/terragrunt.hcl": 'include { path = find_in_parent_folders("root.hcl") }', "root.hcl": root}


WHOLE = backend('bucket = "b"', 'key = "dev"')
BY_FLAGS = ("any run that gives the backend other settings",)


@pytest.mark.parametrize(
    ("files", "flags", "others"),
    [
        (WHOLE | initialised(bucket="b", key="dev"), (), ()),
        (WHOLE | initialised(bucket="b", key="prod"), (), BY_FLAGS),
        (backend('key = "app"') | initialised(bucket="dev", key="app"), (), BY_FLAGS),
        (backend('bucket = "b"'), (), BY_FLAGS),
        (backend(type="local"), (), BY_FLAGS),
        (backend(type="http"), (), BY_FLAGS),
        (backend('key = "${var.stage}.tfstate"'), (), BY_FLAGS),
        ({"dev/a.tf.json": '{"terraform": {"backend": {"s3": {"bucket": "b"}}}}'}, (), BY_FLAGS),
        ({"dev/a.tf.json": '{"terraform": {"cloud": {"workspaces": {"name": "dev"}}}}'}, (), ()),
        (backend() | initialised(key="dev") | {"dev/s3.tfbackend": 'key = "dev"'}, (), ()),
        (backend() | initialised(bucket="b", key="dev") | {"dev/s3.tfbackend": 'bucket = "b"'}, (), BY_FLAGS),
        (WHOLE | {"Makefile": 'cd dev && terraform init -backend-config="key=$(ENV)"'}, (), ("a run in Makefile",)),
        (WHOLE | {"Makefile": 'cd dns && terraform init -backend-config="key=$(ENV)"'}, (), ()),
        ({"dev/run.sh": "terraform apply -state=../states/$1.tfstate"}, (), ("a run in dev/run.sh",)),
        (WHOLE | {"dev/Makefile": "\tcp envs/$(ENV)/backend.tf ."}, (), ("any run with another backend.tf",)),
        (
            {"dev/all/a.txt": WHOLE["dev/backend.tf"], "dev/backend.tf": "-> all/a.txt"},
            (),
            ("any run with another backend.tf",),
        ),
        (unit('key = "${local.stage}/app"'), (), ("any run in another environment",)),
        (unit('key = "app"\n profile = local.stage'), (), ()),
        (
            WHOLE | {"dev/prod.tfbackend": 'key = "prod"'},
            (),
            ("the other of the runs with and without prod.tfbackend",),
        ),
        (WHOLE | {"dev/own.tfbackend": 'profile = "ci"'}, (), ()),
        ({}, ("-state=../states/dev/terraform.tfstate",), ("any run with another -state",)),
    ],
)
def test_a_folder_whose_state_is_chosen_by_flags_has_other_runs(tmp_path, files, flags, others):
    write(tmp_path, {".git/HEAD": "", "dev/main.tf": ""} | files)
    stack = Stack(tmp_path / "dev", flags, "default", tmp_path / "dev/.terraform", (), "terraform")
    assert others_reading(stack, tmp_path / "dev/main.tf") == others

"""The short cut may say "not proven" at any time. Where it says "removes nothing", `show -json` must agree."""

import json
import zipfile

import pytest

from tfguard.plan.read import parse_plan
from tfguard.plan.shortcut import changes_nothing, is_destroy_plan, removes_nothing

BASE = """
resource "random_pet" "kept" {}
resource "random_pet" "db" { prefix = "a" }
resource "local_file" "notes" {
  filename = "notes.txt"
  content  = "a"
}
"""
DEFERRED_READ = 'resource "random_pet" "new" {}\ndata "local_file" "read" { filename = random_pet.new.id }\n'
FIRST = "\n  lifecycle { create_before_destroy = true }\n"
FORGET = "removed {\n  from = random_pet.db\n  lifecycle { destroy = false }\n}"
DB = 'resource "random_pet" "db" { prefix = "a" }'

HARMLESS = {"no-op", "create", "read", "update"}
EDITS = {
    "no-op": (DB, DB),
    "read": (DB, DB + "\n" + DEFERRED_READ),
    "update": ('content  = "a"', 'content  = sensitive("a")'),
    "delete": (DB, ""),
    "delete create": ('"a" }', '"b" }'),
    "create delete": ('{ prefix = "a" }', f'{{\n  prefix = "b"{FIRST}}}'),
    "forget": (DB, FORGET),
}


def proven(project, name="saved.tfplan"):
    return removes_nothing(project.directory / name, project.program, project.version)


def test_it_agrees_with_show_json_on_every_action(each_project):
    each_project.write({"main.tf": BASE}).init().apply()
    for expected, (old, new) in EDITS.items():
        if expected == "forget" and each_project.version < (1, 10):
            continue
        each_project.write({"main.tf": BASE.replace(old, new)})
        changes = json.loads(each_project.plan_json())["resource_changes"]
        actions = {" ".join(change["change"]["actions"]) for change in changes}
        assert expected in actions
        assert proven(each_project) == (actions <= HARMLESS), expected


def test_a_failed_plan_proves_nothing(each_project):
    failing = (
        'resource "random_pet" "db" {\n  lifecycle {\n    precondition {\n      condition     = path.module == ""\n'
    )
    each_project.write({"main.tf": failing + '      error_message = "No."\n    }\n  }\n}\n'}).init()
    assert each_project.terraform("plan", "-out=saved.tfplan").returncode == 1
    assert not proven(each_project)


@pytest.fixture
def harmless(project):
    project.write({"main.tf": 'resource "random_pet" "db" {}'}).init().plan_json()
    assert proven(project)
    return project


def test_only_the_tested_release_that_made_the_plan_is_trusted(harmless):
    file, (major, minor, patch) = harmless.directory / "saved.tfplan", harmless.version
    assert not removes_nothing(file, harmless.program, (major, minor, patch + 1))
    assert not removes_nothing(file, harmless.program, (major, 99, 0))
    assert not removes_nothing(file, "other", harmless.version)


def test_an_unknown_or_damaged_format_proves_nothing(harmless):
    whole = (harmless.directory / "saved.tfplan").read_bytes()
    with zipfile.ZipFile(harmless.directory / "saved.tfplan") as archive:
        message = archive.read("tfplan")
    change = b"\x6a\x03a.b"  # Field 13, the address.
    messages = {
        "another format version": message + b"\x08\x04",
        "an action of the future": message + b"\x1a\x09" + change + b"\x4a\x02\x08\x63",
        "a change with no action field": message + b"\x1a\x05" + change,
        "cut off": message[:-1],
        "empty": b"",
    }
    for name, data in messages.items():
        with zipfile.ZipFile(harmless.directory / name, "w") as archive:
            archive.writestr("tfplan", data)
    harmless.write({"half a zip": whole[: len(whole) // 2], "encrypted": '{"meta": {}}'})
    assert not [name for name in (*messages, "half a zip", "encrypted", "missing") if proven(harmless, name)]


def test_a_plan_changes_nothing_exactly_where_the_binary_says_so(each_project):
    project = each_project.write({"main.tf": BASE + 'output "kept" { value = 1 }'}).init().apply()
    main = project.read("main.tf")
    moved = main.replace('"db"', '"new"') + "\nmoved {\n  from = random_pet.db\n  to = random_pet.new\n}"
    number = 'resource "random_id" "found" { byte_length = 1 }'
    imported = f'{main}\n{number}\nimport {{\n  to = random_id.found\n  id = "AA"\n}}'

    def agree(text, *flags):
        status = project.write({"main.tf": text}).terraform("plan", "-out=saved", "-detailed-exitcode", *flags)
        shown = parse_plan(project.terraform("show", "-json", "saved").stdout.encode(), "saved")
        mode = {"refresh_only": "-refresh-only" in flags}
        assert shown.changes_nothing(**mode) == (status.returncode == 0)
        proof = changes_nothing(project.directory / "saved", project.program, project.version, **mode)
        assert proof == (status.returncode == 0)
        return status.returncode

    edits = [moved, main.replace("value = 1", "value = 2"), *([imported] if project.version >= (1, 5) else [])]
    assert {agree(text) for text in edits} == {2}
    assert (agree(main), agree(main, "-refresh-only"), agree(main, "-destroy")) == (0, 0, 2)
    (project.directory / "notes.txt").unlink()
    assert agree(main, "-refresh-only") == 2


def test_a_plan_file_says_whether_it_is_a_destroy_plan(each_project):
    each_project.write({"main.tf": 'output "x" { value = 1 }\n'}).apply()
    for flag, expected in {"-destroy": True, "-refresh-only": False, "-refresh": False}.items():
        each_project.terraform("plan", flag, "-out=saved", check=True)
        assert is_destroy_plan(each_project.directory / "saved") is expected

"""Prompts and the menu, on a pseudo-terminal."""

import re

import pexpect
import pytest

from tests.support.terminal import finish, spawn
from tests.support.tools import TFGUARD

MORE = {"more.tf": 'resource "random_pet" "more" {}'}
FOLLOWER = {"more.tf": 'resource "random_pet" "replica" {\n  prefix = random_pet.db.id\n}\n'}
RENAMED = '"random_pet" "db"', '"random_pet" "database"'


@pytest.mark.parametrize("arguments", [["plan", "-destroy"], ["apply", "-destroy"], ["plan", "-var-file=missing"]])
def test_a_wide_terminal_shows_what_the_bare_binary_shows(each_pet, arguments):
    screens = []
    for program in (each_pet.binary, TFGUARD):
        child = spawn(each_pet, *arguments, program=program, columns=130)
        asked = ""
        if arguments[0] == "apply":
            child.expect(r"Enter a value:\S* \x1b\[0m")
            asked = child.before
            child.sendline("no")
        screens.append((asked, *finish(child)))
    # All that tfguard adds is one line for the destroys that were asked for.
    own_line = re.compile(r"\r\n[^\n]*✓[^\n]*\n")
    assert [own_line.sub("", str(part), count=1) for part in screens[1]] == list(map(str, screens[0]))


def test_yes_at_the_prompt_applies(each_pet, private):
    child = spawn(each_pet.write(MORE), "apply")
    child.expect("Enter a value")
    assert [folder.stat().st_mode & 0o777 for folder in private.glob("tfguard-*")] == [0o700]
    child.sendline("yes")
    assert (finish(child)[0], "random_pet.more" in each_pet.state()) == (0, True)


def test_ctrl_c_at_the_prompt_applies_nothing(pet):
    child = spawn(pet.write(MORE), "apply")
    child.expect("Enter a value")
    child.sendintr()
    status, screen = finish(child)
    assert (status, "Traceback" in screen, "random_pet.more" in pet.state()) == (1, False, False)


def test_a_workspace_selected_during_the_prompt_is_not_applied_to(each_pet):
    child = spawn(each_pet.write(MORE), "apply")
    child.expect("Enter a value")
    each_pet.terraform("workspace", "new", "other", check=True)
    child.sendline("yes")
    status, screen = finish(child)
    assert (status, "another workspace" in screen) == (1, True)


def test_a_typed_ephemeral_secret_is_asked_once_and_never_shown(each_pet):
    if each_pet.version < (1, 11):
        pytest.skip("this binary has no ephemeral variables")
    each_pet.write(MORE | {"token.tf": 'variable "token" {\n  sensitive = true\n  ephemeral = true\n}\n'})
    child = spawn(each_pet, "apply", "-auto-approve")
    child.expect("Enter a value")
    child.sendline("hunter2")
    status, screen = finish(child)
    assert (status, "hunter2" in screen, "random_pet.more" in each_pet.state()) == (0, False, True)


def answer(child, *pairs):
    for question, reply in pairs:
        child.expect(question)
        child.sendline(reply)
    return finish(child)


def test_typing_the_address_allows_it_and_its_cascade_once(pet):
    child = spawn(pet.write(FOLLOWER).apply(), "apply", "-var=prefix=new")
    status, _ = answer(
        child, ("Choice", "allow"), ("(?s)go with it.*replica.*Address", "random_pet.db"), ("value", "yes")
    )
    assert (status, pet.state()["random_pet.db"]["prefix"]) == (0, "new")
    assert pet.tfguard("apply", "-auto-approve", "-var=prefix=newer").returncode == 1


@pytest.mark.parametrize(
    "answers",
    [
        [("Choice", "")],
        [("Choice", "yes"), ("(?s)Type keep, allow or stop.*Choice", "stop")],
        [("Choice", "allow"), ("Address", "yes"), ("(?s)not the address.*Address", "")],
        [("Choice", "allow"), ("Address", "random_pet.db"), ("Enter a value", "no")],
    ],
)
def test_a_mistyped_answer_asks_again_and_an_empty_one_stops(pet, answers):
    status, _ = answer(spawn(pet, "apply", "-var=prefix=new"), *answers)
    assert (status, pet.state()["random_pet.db"]["prefix"]) == (1, "old")


def test_fix_patches_and_plans_again_with_the_values_already_typed(pet):
    before = pet.state()["random_pet.db"]
    pet.edit("main.tf", *RENAMED).edit("main.tf", '{ default = "old" }', "{}")
    status, _ = answer(
        spawn(pet, "apply"), ("Enter a value", "old"), ("Choice", "fix"), ("perform these actions", "yes")
    )
    assert (status, pet.state()) == (0, {"random_pet.database": before})


def test_keep_asks_which_object_and_patches_only_that(pet):
    pet.write({"more.tf": 'resource "random_pet" "more" {\n  length = 2\n}\n'}).apply()
    before = pet.state()
    pet.edit("main.tf", '"old"', '"new"').edit("more.tf", "2", "3")
    status, _ = answer(
        spawn(pet, "apply"),
        ("Choice", "kep"),
        ("Choice", "keep"),
        ("Keep: ", "random_pet.bd"),
        ("Keep: ", "random_pet.db"),
        ("Choice", "stop"),
    )
    assert (status, pet.state()) == (1, before)
    assert ('"old"' in pet.read("main.tf"), "length = 3" in pet.read("more.tf")) == (True, True)


def test_autofix_needs_no_terminal(pet):
    before = pet.state()["random_pet.db"]
    pet.edit("main.tf", *RENAMED).tfguard("apply", "-auto-approve", env={"TFGUARD_AUTOFIX": "1"}, check=True)
    assert pet.state() == {"random_pet.database": before}


@pytest.mark.parametrize("flag", ["-auto-approve", "-input=false"])
def test_no_menu(pet, flag):
    child = spawn(pet, "apply", "-var=prefix=new", flag)
    assert child.expect(["Choice", pexpect.EOF]) == 1
    assert finish(child)[0] == 1


def test_a_protected_object_can_be_kept_and_not_allowed(pet):
    pet.write({".tfguard.hcl": 'protect "random_pet.db" {\n  reason = "customer data"\n}\n'})
    status, _ = answer(spawn(pet, "apply", "-var=prefix=new"), ("Choice", "allow"), ("Type keep or stop", ""))
    assert (status, pet.state()["random_pet.db"]["prefix"]) == (1, "old")

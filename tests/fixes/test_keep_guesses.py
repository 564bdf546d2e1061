"""`fix --keep` where the plan proves no move: each object stays with whoever has it."""

import pytest

from tests.history.repositories import Repository
from tests.support.project import Project
from tests.support.stories import pet


def secret(name, *lines):
    return f'resource "random_password" "{name}" {{\n  length = 12\n' + "".join(f"  {it}\n" for it in lines) + "}\n"


def user(name, source):
    return f'resource "terraform_data" "{name}" {{ input = random_password.{source}.result }}\n'


USERS = 'locals { users = ["zoe", "adam", "mike"] }\n'
COUNTED = "count = length(local.users)"
KEYED = "for_each = toset(local.users)"
PETS = pet("a", COUNTED, "prefix = local.users[count.index]")

# The text before and after, and where each object that does not stay at its address must then be.
CASES = {
    "by_place": (
        USERS + secret("a", COUNTED),
        USERS + secret("a", KEYED),
        {"a[0]": 'a["zoe"]', "a[1]": 'a["adam"]', "a[2]": 'a["mike"]'},
    ),
    "by_users": (
        secret("ci") + secret("admin") + user("ci", "ci") + user("admin", "admin"),
        secret("deploy") + secret("root") + user("ci", "deploy") + user("admin", "root"),
        {"ci": "deploy", "admin": "root"},
    ),
    "by_name": (
        secret("db") + secret("db_replica"),
        secret("main_db") + secret("replica_db"),
        {"db": "main_db", "db_replica": "replica_db"},
    ),
    "newcomer": (USERS + secret("a", KEYED), USERS.replace("adam", "carol") + secret("a", KEYED), {}),
    "unrelated": (secret("master"), secret("viewer"), {}),
    "tied": (secret("one") + secret("two"), secret("red") + secret("blue"), {}),
    "reordered_too": (
        USERS + secret("a", COUNTED),
        USERS.replace('"zoe", "adam"', '"adam", "zoe"') + secret("a", KEYED),
        None,
    ),
    "middle_item": (
        USERS + PETS + secret("a", COUNTED),
        USERS.replace('"adam", ', "") + PETS + secret("a", COUNTED),
        {},
    ),
}


def kept(folder, before, after, *, committed=True):
    project = Project(folder).write({"main.tf": before, ".gitignore": ".terraform*\n*.tfstate*\n"}).init().apply()
    if committed:
        Repository(folder).commit({})
    return project, project.state(), project.write({"main.tf": after}).tfguard("fix", "--write", "--keep=random_*")


@pytest.mark.parametrize("name", CASES)
def test_no_object_goes_to_another_owner(tmp_path, name):
    before, after, moves = CASES[name]
    project, stored, result = kept(tmp_path, before, after)
    if moves is None:
        assert (result.returncode, project.read("main.tf")) == (1, after)
        return
    assert ("that is a guess" in result.stderr) == bool(moves), result.stderr
    state = project.apply().state()
    for address in (address for address in stored if address.startswith("random_")):
        type, _, rest = address.partition(".")
        assert state[f"{type}.{moves.get(rest, rest)}"] == stored[address], result.stderr


def test_an_item_comes_back_from_the_state_and_a_new_one_stays(tmp_path):
    users = 'locals {\n  users = [\n    "zoe", # lead\n    "adam",\n    "mike",\n  ]\n}\n'
    edited = users.replace('    "adam",\n', "").replace('"mike",', '"mike",\n    "nora",')
    project, _, result = kept(tmp_path, users + PETS, edited + PETS, committed=False)
    assert project.read("main.tf") == users.replace('"mike",', '"mike",\n    "nora",') + PETS, result.stderr


@pytest.mark.parametrize("path", ["app.conf", "./app.conf", "${abspath(path.root)}/app.conf"])
def test_an_object_is_not_kept_under_a_name_that_a_new_one_takes(project, path):
    file = 'resource "local_file" "%s" {\n  filename = "%s"\n  content  = "x"\n}\n'
    project.write({"main.tf": file % ("old", "app.conf")}).init().apply()
    project.write({"main.tf": file % ("old", "former.conf") + file.replace('"x"', '"y"') % ("new", path)})
    result = project.tfguard("fix", "--keep=local_file.old")
    assert (result.returncode, result.stdout) == (1, "")
    assert "local_file.new" in result.stderr


def test_a_moved_block_that_another_workspace_may_have_followed_is_extended(project):
    moved = "moved {\n  from = random_pet.a\n  to   = random_pet.b\n}\n"
    project.write({"main.tf": pet("a", 'prefix = "x"')}).init().apply()
    project.write({"terraform.tfstate.d/dev/terraform.tfstate": project.read("terraform.tfstate")})
    project.write({"main.tf": pet("c", 'prefix = "x"') + moved}).tfguard("fix", "--write", check=True)
    assert moved in project.read("main.tf")
    assert "from = random_pet.b\n  to   = random_pet.c" in project.read("main.tf")


def test_an_update_that_restored_text_brings_is_named(project):
    block = 'resource "terraform_data" "a" { input = "%s" }\n'
    project.write({"main.tf": block % "v1"}).init().apply()
    Repository(project.directory).commit({"main.tf": block % "v2", ".gitignore": "*.tfstate*\n"})
    result = project.write({"main.tf": "\n"}).tfguard("fix", "--keep=terraform_data.a", check=True)
    assert "the plan now updates terraform_data.a in place" in result.stdout


def test_a_change_that_ends_with_a_kept_instance_is_named(project):
    readers = 'resource "terraform_data" "admins" { input = keys(random_pet.a) }\n'
    readers += 'output "size" { value = length(random_pet.a) }\noutput "ids" { value = values(random_pet.a)[0].id }\n'
    project.write({"main.tf": pet("a", 'for_each = toset(["ann", "bob"])') + readers}).init().apply()
    result = project.edit("main.tf", ', "bob"', "").tfguard("fix", '--keep=random_pet.a["bob"]', check=True)
    assert "# What is kept also undoes the change to terraform_data.admins, output.size.\n" in result.stdout


@pytest.mark.parametrize(
    ("path", "kept_under_it"),
    [
        ("${terraform_data.d.output}/key", False),
        ("${terraform_data.d.output}/other", True),
        ("${random_pet.d.id}/key", True),
    ],
)
def test_nor_under_a_name_that_a_new_one_may_get_during_the_apply(project, path, kept_under_it):
    file = 'resource "local_file" "%s" {\n  filename = "%s"\n  content  = "%s"\n}\n'
    project.write({"main.tf": file % ("old", "out/key", "x")}).init().apply()
    sources = 'resource "terraform_data" "d" { input = "out" }\n' + pet("d")
    project.write({"main.tf": sources + file % ("old", "out/former", "x") + file % ("new", path, "y")}).init()
    assert bool(project.tfguard("fix", "--keep=local_file.old").stdout) == kept_under_it


def test_an_index_that_serves_as_a_key_is_not_taken_for_an_item(project):
    main = USERS + pet("a", "for_each = { for index, name in local.users : index => name }", "prefix = each.value")
    project.write({"main.tf": main}).init().apply().edit("main.tf", ', "mike"', "")
    project.tfguard("fix", "--write", '--keep=random_pet.a["2"]')
    assert '["zoe", "adam"]' in project.read("main.tf")


def test_an_object_is_not_called_kept_if_its_twin_is_destroyed(project):
    file = 'resource "local_file" "%s" {\n  filename = "key"\n  content  = "x"\n}\n'
    project.write({"main.tf": file % "a" + file % "b"}).init().apply()
    result = project.write({"main.tf": "\n"}).tfguard("fix", "--keep=local_file.a")
    assert (result.returncode, result.stdout, "local_file.b" in result.stderr) == (1, "", True)

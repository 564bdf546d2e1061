"""`check --base`: what an ordinary pull request can do to the settings."""

import json
import shutil

import pytest

from tests.gate.plans import plan_text, replacement
from tests.history.repositories import Repository
from tfguard.settings.base import read_base

PET = "random_pet.db"
DESTROY = plan_text(replacement(PET, actions=["delete"], paths=()))
ROOT, PROD = ".tfguard.hcl", "envs/prod/.tfguard.hcl"
STACKS = {"envs/prod/main.tf": "# prod", "envs/dev/main.tf": "# dev"}


def block(kind, label=PET, *lines):
    return "\n".join([f'{kind} "{label}" {{', 'reason = "customer data"', *lines, "}\n"])


def protect(*lines):
    return block("protect", PET, *lines)


class CheckedRepository(Repository):
    def __init__(self, folder, tfguard):
        super().__init__(folder)
        self.tfguard = tfguard

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-qm", "Change", "--allow-empty")

    def check(self, stack="envs/prod", plan=DESTROY, *flags):
        read_base.cache_clear()
        self.write({f"{stack}/plan.json": plan})
        return self.tfguard("check", f"{stack}/plan.json", "--base", "main", "--format", "json", *flags)

    def loosened(self):
        return json.loads(self.check("envs/dev", plan_text()).out)["loosened"]


@pytest.fixture
def repository(tmp_path, tfguard):
    found = CheckedRepository(tmp_path, tfguard)
    found.git("init", "-qb", "main")
    return found


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ({PROD: protect()}, {PROD: None}, f"is removed from {PROD}"),
        ({PROD: "\ufeff" + protect().replace("\n", "\r\n")}, {PROD: "# none"}, f"is removed from {PROD}"),
        ({PROD: protect()}, {PROD: None, "envs/dev/.tfguard.hcl": protect()}, f"is removed from {PROD}"),
        ({PROD: protect()}, {PROD: protect().replace(PET, f"{PET}[1]")}, f"is removed from {PROD}"),
        ({ROOT: protect()}, {ROOT: protect('stacks = ["envs/dev"]')}, "no longer applies to envs/prod"),
        ({ROOT: protect()}, {ROOT: protect('workspaces = ["dev"]')}, "narrowed to the workspaces dev"),
        ({ROOT: protect('stacks = ["envs/prod"]')}, {ROOT: None, PROD: protect()}, f"is left to {PROD}"),
    ],
    ids=["deleted", "emptied", "moved aside", "address", "stacks", "workspaces", "moved down"],
)
def test_the_base_s_protection_holds_until_a_one_off_lifts_it(repository, monkeypatch, before, after, words):
    repository.commit(STACKS | before)
    repository.write(after)
    assert repository.check("envs/prod", DESTROY, "--workspace", "prod").status == 1
    [sentence] = repository.loosened()
    assert words in sentence
    assert "customer data" in sentence

    with monkeypatch.context() as inside:
        inside.chdir("envs/prod")
        inside.setenv("TFGUARD_BASE", "main")
        assert repository.tfguard("allow", PET, "--reason", "retired", "--plan", "plan.json").status == 0
    assert repository.check("envs/prod", DESTROY, "--workspace", "prod").status == 0
    assert any("for one change. Its reason: retired" in sentence for sentence in repository.loosened())


@pytest.mark.parametrize(
    "settings", [{PROD: protect()}, {ROOT: protect('stacks = ["envs/prod"]')}], ids=["own", "root"]
)
def test_it_follows_a_renamed_stack(repository, tmp_path, settings):
    repository.commit(STACKS | settings)
    shutil.move("envs/prod", "envs/production")
    (tmp_path / "envs/production/.tfguard.hcl").unlink(missing_ok=True)
    assert repository.check("envs/production").status == 1
    assert repository.check("envs/dev").status == (ROOT in settings), "a block for no stack holds in all"
    assert len(repository.loosened()) == 1


def test_stacks_that_move_with_their_settings_loosen_nothing_and_keep_apart(repository):
    repository.commit(STACKS | {PROD: protect() + block("allow", "a.b")})
    shutil.move("envs", "live")
    assert repository.check("live/prod").status == 1
    result = repository.check("live/dev")
    assert (result.status, json.loads(result.out)["loosened"]) == (0, [])


def test_it_follows_a_moved_block_that_the_change_deletes(repository):
    repository.commit(
        STACKS | {PROD: protect(), "envs/prod/moved.tf": f"moved {{\nfrom = {PET}\nto = random_pet.b\n}}"}
    )
    repository.write({"envs/prod/moved.tf": None})
    assert repository.check("envs/prod", DESTROY.replace(PET, "random_pet.b")).status == 1


def moved(source, target):
    return f"moved {{\nfrom = {source}\nto = {target}\n}}\n"


CALL = 'module "m" {\nsource = "../../m"\n}\n'


@pytest.mark.parametrize("deleted", ["m/moved.tf", "envs/prod/call.tf"])
def test_it_follows_the_moved_blocks_that_the_base_has_in_a_module(repository, deleted):
    files = {"envs/prod/call.tf": CALL, "m/main.tf": "", "m/moved.tf": moved(PET, "random_pet.b")}
    repository.commit(STACKS | files | {PROD: block("protect", f"module.m.{PET}")})
    repository.write({deleted: None})
    assert repository.check("envs/prod", DESTROY.replace(PET, "module.m.random_pet.b")).status == 1
    assert repository.check("envs/prod", DESTROY.replace(PET, "module.m.random_id.b")).status == 0


@pytest.mark.parametrize(
    ("labels", "folder", "kept", "deleted", "listed"),
    [
        ([PET], "envs/prod", "", moved(PET, "random_pet.b"), True),
        ([PET], "envs/prod", moved(PET, "random_pet.b"), moved("random_pet.b", "random_pet.c"), True),
        ([f"module.old.{PET}"], "envs/prod", "", moved("module.old", "module.m"), True),
        ([f"module.m[*].{PET}"], "m", "", moved(PET, "random_pet.b"), True),
        ([PET], "m", moved("a.b", "a.c"), moved(PET, "random_pet.b"), False),
        (["module.m"], "m", "", moved(PET, "random_pet.b"), False),
        ([PET], "envs/dev", "", moved(PET, "random_pet.b"), False),
        ([PET], "envs/prod", "", moved(f"{PET}[0]", f'{PET}["eu"]'), False),
        ([PET], "envs/prod", "", moved("random_pet.a", PET), False),
        ([PET, "random_pet.b"], "envs/prod", "", moved(PET, "random_pet.b"), False),
    ],
    ids=range(10),
)
def test_deleting_a_moved_block_that_a_protection_follows_loosens_it(repository, labels, folder, kept, deleted, listed):
    settings = "".join(block("protect", label) for label in labels)
    repository.commit(STACKS | {PROD: settings, "envs/prod/call.tf": CALL, f"{folder}/moved.tf": kept + deleted})
    repository.write({f"{folder}/moved.tf": kept})
    said = [f"moved block is removed from {folder}." in sentence for sentence in repository.loosened()]
    assert said == ([True] if listed else [])


def test_it_follows_a_settings_file_that_was_a_link(repository, tmp_path):
    repository.write(STACKS | {"shared/guard.hcl": protect()})
    (tmp_path / PROD).symlink_to("../../shared/guard.hcl")
    repository.commit({})
    repository.write({"shared/guard.hcl": ""})
    assert repository.check().status == 1


AMI, EQUIVALENT = 'attributes = ["ami"]', ('attribute = "name"', 'ignoring = ["case"]')


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("", block("allow", "*"), 'allow "*" is added at .tfguard.hcl:1, for any cause, with no end.'),
        ("", block("disposable", "acme_box"), 'disposable "acme_box" is added'),
        ("", block("equivalent", "acme_box", *EQUIVALENT), "for name, ignoring case"),
        ("", block("ignore_changes", PET, AMI), f'ignore_changes "{PET}" is added'),
        ("", block("allow", PET, 'stacks = ["future"]'), f'allow "{PET}" is added'),
        (block("allow", PET, AMI), block("allow"), "is widened: it is now for any cause"),
        (block("allow", PET, 'expires = "2020-01-01"'), block("allow"), "with no end"),
        (block("allow", PET, 'stacks = ["envs/dev"]'), block("allow"), "now also applies to envs/prod"),
        (block("allow", PET, 'workspaces = ["dev"]'), block("allow"), "is widened"),
        (block("allow"), block("allow", PET, AMI, 'expires = "2030-01-01"', 'stacks = ["envs/dev"]'), None),
        (block("allow") + protect(), "# Why\n" + protect() + block("allow").replace("customer", "our"), None),
        (protect(), block("protect", "random_pet.*"), None),
        (block("allow"), protect(), None),
    ],
    ids=range(13),
)
def test_what_is_loosened_is_reported_even_if_no_plan_uses_it(repository, before, after, words):
    repository.commit(STACKS | {ROOT: before})
    repository.write({ROOT: after})
    sentences = repository.loosened()
    assert [words in sentence for sentence in sentences] == ([True] if words else [])


def test_what_the_base_has_gained_since_holds_but_is_not_laid_to_this_change(repository):
    repository.commit(STACKS | {ROOT: block("allow", "a.b")})
    repository.git("branch", "work")
    repository.commit({ROOT: protect()})
    repository.git("checkout", "-q", "work")
    assert (repository.check().status, repository.loosened()) == (1, [])


def test_a_shallow_clone_needs_only_the_base_s_commit(repository, tmp_path, monkeypatch):
    repository.commit(STACKS | {PROD: protect()})
    repository.git("checkout", "-qb", "work")
    repository.commit({PROD: None})
    repository.git("clone", "-q", "--depth=1", tmp_path.as_uri(), "clone")
    clone = CheckedRepository(tmp_path / "clone", repository.tfguard)
    monkeypatch.chdir(clone.root)
    result = clone.check()
    assert (result.status, "Fetch it first" in result.err) == (2, True)
    clone.git("fetch", "-q", "--depth=1", "origin", "main:main")
    assert (clone.check().status, len(clone.loosened())) == (1, 1)


def test_a_sparse_checkout_has_deleted_nothing(repository):
    repository.commit(STACKS | {PROD: protect()})
    repository.git("sparse-checkout", "set", "envs/dev")
    assert repository.loosened() == []


def test_a_broken_file_stops_only_the_stacks_that_read_it(repository):
    repository.commit(STACKS | {PROD: "protect {"})
    assert "cannot be read" in repository.loosened()[0]
    repository.write({PROD: ""})
    result = repository.check()
    assert (result.status, "the base main cannot be read" in result.err) == (2, True)


def test_the_wrapper_reads_the_base_and_reports_on_a_harmless_plan(project):
    repository = CheckedRepository(project.directory, None)
    repository.git("init", "-qb", "main")
    repository.commit({"main.tf": 'resource "random_pet" "db" {}', ROOT: protect()})
    repository.write({ROOT: None})
    project.init().env["TFGUARD_BASE"] = "main"
    assert "is removed from .tfguard.hcl" in project.tfguard("apply", "-auto-approve", check=True).stderr
    assert project.tfguard("destroy", "-auto-approve").returncode == 1
    assert project.tfguard("apply", "-auto-approve", env={"TFGUARD_BASE": "gone"}).returncode == 1
    assert PET in project.state()

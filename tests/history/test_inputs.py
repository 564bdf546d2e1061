"""A forgotten -var-file or -var, or the wrong workspace, is one mistake with the flag that fits."""

import pytest

from tests.gate.plans import replacement
from tests.history.repositories import box, replaced, unchanged

STACK = 'variable "env" {\n  default = "dev"\n}\n' + "".join(
    box(f'name = "${{var.env}}-{name}"', name=name) for name in "ab"
)
FILES = {"vars/prod.tfvars": 'env = "prod"\n', "vars/test.tfvars": 'env = "test"\n'}
CHANGES = [replaced(f"prod-{name}", f"dev-{name}", f"acme_box.{name}") for name in "ab"]
DEV = {"env": "dev"}


def mistakes(review):
    assert {assessment.verdict for assessment in review.assessments} == {"genuine"}
    [mistake] = {cause.mistake for assessment in review.assessments for cause in assessment.causes}
    return mistake


@pytest.mark.parametrize(("files", "flag"), [(FILES, "-var-file=vars/prod.tfvars"), ({}, "-var env=prod")])
def test_the_flag_that_fits_the_state_is_named_once(repo, files, flag):
    repo.commit({"main.tf": STACK} | files)
    mistake = mistakes(repo.review(*CHANGES, variables=DEV))
    assert mistake == f"The state fits another value of var.env: to keep it as it is, plan with {flag}."


@pytest.mark.parametrize(("files", "flag"), [(FILES, "-var-file=vars/prod.tfvars"), ({}, "-var env=prod")])
@pytest.mark.parametrize("expression", ["{ dev = 1, prod = 8 }[var.env]", 'var.env == "prod" ? 8 : 1'])
def test_a_variable_that_only_decides_the_value_is_found(repo, expression, files, flag):
    repo.commit({"main.tf": STACK + box(f"name = {expression}", name="c")} | files)
    assert flag in mistakes(repo.review(replaced(8, 1, "acme_box.c"), variables=DEV))


def test_what_follows_a_replaced_object_shares_its_mistake(repo):
    repo.write({"main.tf": STACK + box("name = acme_box.a.id", name="c")} | FILES)
    follower = replacement("acme_box.c", {"id": "box-3", "name": "box-1"}, {})
    assert "vars/prod.tfvars" in mistakes(repo.review(*CHANGES, follower, variables=DEV))


def test_an_instance_that_the_file_would_keep_shares_its_mistake(repo):
    repo.write({"main.tf": STACK + box('count = var.env == "prod" ? 1 : 0', name="c", type="acme_disk")} | FILES)
    dropped = replacement("acme_disk.c[0]", actions=["delete"], action_reason="delete_because_count_index")
    assert "vars/prod.tfvars" in mistakes(repo.review(*CHANGES, dropped, variables=DEV))


def test_an_input_that_would_change_another_object_does_not_fit(repo):
    repo.write({"main.tf": STACK} | FILES)
    assert mistakes(repo.review(CHANGES[0], unchanged("acme_box.b", {"name": "dev-b"}), variables=DEV)) == ""


def test_an_edited_default_is_an_edit_and_no_mistake(repo):
    repo.commit({"main.tf": STACK.replace('"dev"', '"prod"')} | FILES)
    guilty = repo.commit({"main.tf": STACK})
    cause = repo.cause(*CHANGES, variables=DEV)
    assert (repo.blame(cause), cause.mistake) == (("genuine", guilty, "main.tf:2"), "")


def test_the_file_of_another_stack_is_not_offered(repo):
    repo.commit({"a/main.tf": STACK, "b/main.tf": "", "b/prod.tfvars": 'env = "prod"\n'})
    assert "-var-file" not in mistakes(repo.review(*CHANGES, variables=DEV, folder="a"))


def test_the_workspace_is_named(repo):
    repo.write({"main.tf": box('name = "${terraform.workspace}-a"')})
    assert "the state fits prod" in mistakes(repo.review(CHANGES[0], workspace="dev"))
    repo.write({"main.tf": STACK} | FILES)
    assert "workspace prod fits" in mistakes(repo.review(*CHANGES, variables=DEV, workspace="prod"))


@pytest.mark.parametrize(
    ("variable", "body", "marked"), [("seed", "sensitive = true", []), ("db_password", "", []), ("seed", "", ["name"])]
)
def test_a_secret_is_not_put_into_the_flag(repo, variable, body, marked):
    repo.write({"main.tf": f'variable "{variable}" {{\n{body}\n}}\n' + box(f"name = var.{variable}")})
    cause = repo.cause(replaced("Wading4471", "other", sensitive=marked), variables={variable: "other"})
    assert cause.mistake.endswith(f"-var {variable}=VALUE.")

"""A `depends_on` that something needs is not taken out."""

import pytest

from tests.support.project import Project
from tests.support.stories import Story, pet, staged

READ = 'data "local_file" "a" {\n filename = "${path.root}/%s"\n%s}\n' + pet("a", "prefix = data.local_file.a.content")
BUILD = (
    'resource "terraform_data" "build" {\n triggers_replace = "v1"\n provisioner "local-exec" { command = "true" }\n}\n'
)
PLAIN = 'resource "terraform_data" "build" { input = "v1" }\n'
CALL = 'module "m" {\n source = "./m"\n release = "v1"\n depends_on = [terraform_data.build]\n}\n'
INNER = 'variable "release" {}\n' + READ % ("a.txt", "")
MIGRATION = 'resource "terraform_data" "migration" { count = var.release == "v2" ? 1 : 0 }\n'
NEXT = {"v1": "v2"}

STORIES = {
    "written": Story(
        'resource "local_file" "a" {\n filename = "out/written.txt"\n content = "v1"\n}\n'
        + READ % ("out/written.txt", " depends_on = [local_file.a]\n"),
        NEXT,
        True,
    ),
    "written_behind_a_gate": Story(
        'resource "local_file" "a" {\n filename = "out/gated.txt"\n content = "v1"\n}\n'
        'resource "terraform_data" "gate" { triggers_replace = local_file.a.id }\n'
        + READ
        % ("out/gated.txt", " depends_on = [terraform_data.gate]\n"),
        NEXT,
        True,
    ),
    "written_behind_a_link": Story(
        'resource "local_file" "a" {\n filename = "out/linked.txt"\n content = "v1"\n}\n'
        + READ % ("current/linked.txt", " depends_on = [local_file.a]\n"),
        NEXT,
        True,
    ),
    "built_earlier": Story(
        BUILD
        + 'resource "terraform_data" "between" { input = terraform_data.build.id }\n'
        + READ % ("a.txt", " depends_on = [terraform_data.between]\n"),
        NEXT,
        True,
    ),
    "built_for_a_module": Story(BUILD + CALL, NEXT, True, {"m/main.tf": INNER}),
    "orders_a_create": Story(PLAIN + CALL, NEXT, True, {"m/main.tf": INNER + MIGRATION}),
    "needless": Story(PLAIN + CALL, NEXT, False, {"m/main.tf": INNER}),
}


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    folder = Project(tmp_path_factory.mktemp("waits")).write({"a.txt": "one"}).directory
    (folder / "current").symlink_to("out")
    project = staged(folder, STORIES)
    return project, " ".join(project.tfguard("fix", "--write").stderr.split())


@pytest.mark.parametrize("name", STORIES)
def test_only_a_needless_wait_ends(fixed, name):
    assert ("depends_on" in fixed[0].read(f"{name}/main.tf")) == STORIES[name].expect, fixed[1]


def test_the_summary_says_what_no_longer_waits(fixed):
    assert "nor do the resources of module.m" in fixed[1]
    assert "apply from an empty state" in fixed[1]

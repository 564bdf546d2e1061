"""Applied projects, set up once for each binary and copied for each test."""

import pytest

from tests.support.project import Project

PET = """
variable "prefix" { default = "old" }

resource "random_pet" "db" {
  prefix = var.prefix
}
"""


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    made = {}

    def copy(target, text):
        """Turns the empty project into one where `text` has been applied."""
        key = target.binary, text
        if key not in made:
            made[key] = Project(tmp_path_factory.mktemp("template"), target.binary)
            made[key].write({"main.tf": text}).init().apply()
        return target.copy_from(made[key].directory)

    return copy


@pytest.fixture
def pet(project, template):
    """`-var=prefix=new` replaces random_pet.db, which is not disposable."""
    return template(project, PET)


@pytest.fixture
def each_pet(each_project, template):
    return template(each_project, PET)


@pytest.fixture(autouse=True)
def private(tmp_path_factory, monkeypatch):
    """The temporary folder, in which no test may leave anything of tfguard's."""
    folder = tmp_path_factory.mktemp("tmp")
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert not list(folder.glob("tfguard-*"))

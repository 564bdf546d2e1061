import pytest

from tests.history.repositories import Repository


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path.resolve() / "infra")

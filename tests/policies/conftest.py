import pytest

from tests.providers.schemas import pinned_schemas


@pytest.fixture(scope="session")
def schemas():
    """The real providers' schema of each resource type."""
    return pinned_schemas()

import pytest

from tests.harness.model import MockModel


@pytest.fixture(scope="module")
def model():
    with MockModel() as server:
        yield server
        server.shutdown()

import pytest

from tests.harness.drivers.openclaw import OpenClaw
from tests.harness.model import MockModel
from tests.harness.peers import workspace_at


@pytest.fixture(scope="session")
def model():
    with MockModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def space(tmp_path):
    return workspace_at(tmp_path / "work")


@pytest.fixture(scope="session")
def gateway(tmp_path_factory, model):
    claw = OpenClaw(workspace_at(tmp_path_factory.mktemp("work")), tmp_path_factory.mktemp("home"), model, mcp=True)
    try:
        claw.start_gateway()
        yield claw
    finally:
        claw.kill()


@pytest.fixture
def launch(request, space, model, tmp_path_factory):
    """Sets up a harness, given its driver, in a home folder of its own."""

    def set_up(driver, space=space, **options):
        if driver is OpenClaw:
            claw = request.getfixturevalue("gateway")
            claw.space, claw.is_under_way = workspace_at(claw.space.root), False
            return claw
        agent = driver(space, tmp_path_factory.mktemp("home"), model, **options)
        request.addfinalizer(agent.kill)
        return agent

    return set_up

import os
from types import SimpleNamespace

import pytest

from tests.sources.forges.fake_github import TOKEN, FakeGitHub
from tests.sources.forges.support import log_in, member_on
from workspace_todo.sources.forges import client


@pytest.fixture(autouse=True)
def no_login_of_the_developer(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GH_", "GITHUB_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def github():
    server = FakeGitHub()
    yield server
    server.stop()


@pytest.fixture
def app(space, github):
    """The public project sam/app, which is the member `api`."""
    project = github.project("sam/app")
    member_on(space, "api", project.url, "- [ ] **#1** Ship it\n")
    return project


@pytest.fixture
def as_sam(home, github):
    log_in(home, github.url, "sam", TOKEN)


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept."""
    slept = []
    monkeypatch.setattr(client, "time", SimpleNamespace(**vars(client.time) | {"sleep": slept.append}))
    return slept

"""Whose login is sent where."""

import os

import pytest

from tests.sources.forges.fake_github import TOKEN, Answer, FakeGitHub, error
from tests.sources.forges.support import log_in, sync_error
from tests.support import PROJECT, put, warnings_of
from workspace_todo.sources.forges import remotes


@pytest.fixture
def elsewhere():
    server = FakeGitHub()
    yield server
    server.stop()


@pytest.fixture
def real_gh(monkeypatch):
    monkeypatch.setenv("PATH", f"{PROJECT / '.peers/forges/bin'}{os.pathsep}{os.environ['PATH']}")


def logins_sent(server):
    return {request.authorization for request in server.requests} - {None}


def test_a_private_project_takes_the_login_of_gits_helper(space, app, as_sam):
    app.private = True
    app.add("Bug")
    space.ok("sync")
    assert space.titles("--source", "issues") == ["Bug"]


def test_it_is_not_stored(space, app, as_sam):
    space.ok("sync")
    assert [path for path in space.root.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()] == []


def test_it_is_not_shown_though_the_server_repeats_it(space, github, app, as_sam):
    github.interfere = lambda request: request.authorization and error(500, f"Bad {request.authorization}")
    assert sync_error(space).startswith(f'{github.host} answered 500 "Bad Bearer …"')


def test_a_server_gets_none_before_it_is_recognised(space, github, app, as_sam):
    space.ok("sync")
    assert [request.authorization for request in github.requests[:3]] == [None, None, f"Bearer {TOKEN}"]


def test_another_hosts_login_is_not_sent(space, home, github, app, elsewhere):
    log_in(home, elsewhere.url, "sam", TOKEN)
    space.ok("sync")
    assert logins_sent(github) == set()


def test_a_redirect_to_another_server_is_not_followed(space, github, app, as_sam, elsewhere):
    moved = Answer(301, b"", (("Location", f"{elsewhere.url}/api/v3/repos/sam/app"),))
    github.interfere = lambda request: request.authorization and moved
    assert f"redirects to {elsewhere.url}, where wtodo does not follow" in sync_error(space)
    assert elsewhere.requests == []


def test_the_next_page_is_asked_of_the_same_server_whatever_its_link_says(space, github, app, as_sam, elsewhere):
    app.add("Bug")
    link = ("Link", f'<{elsewhere.url}/issues?state=open&page=1>; rel="next"')
    is_the_first = lambda request: request.query == {"state": "open", "per_page": "100"}  # noqa: E731
    github.interfere = lambda request: is_the_first(request) and Answer(200, [], (link,))
    space.ok("sync")
    assert elsewhere.requests == []
    assert space.titles("--source", "issues") == ["Bug"]


def test_none_goes_through_a_proxy_to_a_forge_on_this_machine(space, app, as_sam, elsewhere, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", elsewhere.url)
    space.ok("sync")
    assert elsewhere.requests == []


def test_none_goes_over_plain_http_to_another_machine(space, github, app, as_sam, monkeypatch):
    monkeypatch.setattr(remotes, "is_this_machine", lambda hostname: False)
    app.private = True
    assert "No login is sent over plain HTTP" in sync_error(space)
    assert logins_sent(github) == set()


def test_a_public_project_is_read_in_spite_of_an_expired_token(space, home, github, app):
    log_in(home, github.url, "sam", "expired")
    app.add("Bug")
    assert '401 "Bad credentials"' in warnings_of(space.ok("sync"))
    assert space.titles("--source", "issues") == ["Bug"]


def test_for_a_private_one_the_expired_token_is_the_cause(space, home, github, app):
    log_in(home, github.url, "sam", "expired")
    app.private = True
    assert '401 "Bad credentials". Log in with `gh auth login' in sync_error(space)


@pytest.mark.interop
def test_the_login_of_gh_serves(space, home, github, app, real_gh):
    put(home, {".config/gh/config.yml": 'version: "1"\n'})
    put(home, {".config/gh/hosts.yml": f'"{github.host}":\n  user: sam\n  oauth_token: {TOKEN}\n'})
    space.ok("sync")
    assert logins_sent(github) == {f"Bearer {TOKEN}"}


@pytest.mark.interop
def test_a_token_in_the_environment_goes_only_to_the_host_that_it_is_for(space, github, app, real_gh, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "made-up-for-another-site")
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
    space.ok("sync")
    assert logins_sent(github) == set()
    monkeypatch.setenv("GH_HOST", github.host)
    space.ok("sync")
    assert logins_sent(github) == {f"Bearer {TOKEN}"}

"""Only text is parsed here. No address is reached."""

import pytest

from workspace_todo.sources.forges import remotes
from workspace_todo.sources.forges.github import GitHub
from workspace_todo.sources.forges.remotes import parse_remote


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("https://github.com/sam/app.git", "https://github.com/sam/app"),
        ("https://GitHub.com:443/sam/app/", "https://github.com/sam/app"),
        ("https://www.github.com/sam/app", "https://github.com/sam/app"),
        ("https://sam:secret@git.example:3000/sam/my.app.git", "https://git.example:3000/sam/my.app"),
        ("http://git.example/forge/sam/app", "http://git.example/forge/sam/app"),
        ("git@github.com:sam/app.git", "https://github.com/sam/app"),
        ("git.example:/sam/app", "https://git.example/sam/app"),
        ("ssh://git@git.example:2222/sam/app.git", "https://git.example/sam/app"),
        ("git://git.example/sam/.github", "https://git.example/sam/.github"),
        ("http://[::1]:3000/sam/app", "http://[::1]:3000/sam/app"),
    ],
)
def test_a_remote_names_a_project(written, url):
    assert parse_remote(written).url == url


@pytest.mark.parametrize(
    "written",
    [
        "/srv/git/app.git",
        "../sam/app",
        "C:/git/sam/app",
        "file://localhost/srv/app",
        "ext::sh -c x/y",
        "https://git.example/app",
        "https://git.example/sam/..",
        "https://git.example:port/sam/app",
        "ssh://-oProxyCommand=x/sam/app",
        "https://git.example/sam/app%0Ahost=other",
    ],
)
def test_these_name_none(written):
    assert parse_remote(written) is None


@pytest.mark.parametrize(
    ("written", "is_safe"),
    [
        ("https://git.example/a/b", True),
        ("http://localhost:3000/a/b", True),
        ("http://git.example/a/b", False),
        ("http://127.0.0.1.example/a/b", False),
    ],
)
def test_a_login_needs_https_or_this_machine(written, is_safe):
    assert parse_remote(written).is_safe_for_a_login is is_safe


@pytest.mark.parametrize(
    ("written", "said_by_ssh", "host"),
    [
        ("work", "github.com", "github.com"),
        ("github.com-work", "github.com", "github.com"),
        ("github.work", "github.com", "github.com"),
        ("github.com", "ssh.github.com", "github.com"),
        ("git.example", "192.0.2.7", "git.example"),
        ("git.example", "", "git.example"),
    ],
)
def test_a_name_from_the_ssh_settings_stands_for_its_host(monkeypatch, written, said_by_ssh, host):
    monkeypatch.setattr(remotes, "output_of", lambda *_: f"user git\nhostname {said_by_ssh}\nport 22\n")
    assert remotes._web_host_behind(written, 1) == host


@pytest.mark.parametrize(
    ("remote", "origin", "path"),
    [
        ("https://github.com/sam/app", "https://api.github.com", "/repos/sam/app"),
        ("https://acme.ghe.com/sam/app", "https://api.acme.ghe.com", "/repos/sam/app"),
        ("https://git.example/sam/app", None, "/api/v3/repos/sam/app"),
    ],
)
def test_where_githubs_api_is(remote, origin, path):
    forge = GitHub(None, parse_remote(remote))
    assert (forge.public_api_for(forge.remote.host), forge.repo_api) == (origin, path)

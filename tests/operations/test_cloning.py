import json

import pytest

from tests.support import git, make_checkout, warnings_of
from tests.systems import needs_gits_shell, posix_only


@pytest.fixture
def hub(tmp_path):
    (tmp_path / "seed").mkdir()
    (tmp_path / "seed" / "TODO.md").write_text("- [ ] from afar\n")
    make_checkout(tmp_path / "seed")
    git(tmp_path, "clone", "-q", "--bare", "seed", "hub.git")
    return str(tmp_path / "hub.git")


def declare(space, name, url=None, path=None):
    space.configure(
        f'[[repo]]\nname = "{name}"\npath = "{path or name}"' + (f"\nurl = {json.dumps(url)}" if url else "")
    )


def clone(space, *arguments, **options):
    result = space.run("repo", "clone", "--json", *arguments, **options)
    return result.code, {repo["name"]: repo["error"] or repo["result"] for repo in result.json["repos"]}


@needs_gits_shell
def test_it_sets_up_a_new_machine_and_twice_is_harmless(space, hub):
    declare(space, "inner", hub, "outer/vendor/inner")
    declare(space, "outer", f"file://{hub}")
    declare(space, "relative", "../hub.git")
    (space.root / "relative").mkdir()
    assert set(clone(space, "--dry-run")[1].values()) == {"missing"}

    result = space.run("repo", "clone", cwd="relative")

    assert result.code == 0
    assert "[3/3] cloned inner" in result.err
    assert space.titles() == ["from afar"] * 3
    assert clone(space) == (0, dict.fromkeys(["inner", "outer", "relative"], "present"))


@needs_gits_shell
def test_each_failure_is_named_and_stops_no_other(space, hub, tmp_path):
    declare(space, "gone", str(tmp_path / "gone.git"))
    declare(space, "within", hub, "gone/within")
    declare(space, "unsaid")
    declare(space, "option", f"--upload-pack=touch {tmp_path}/ran")
    declare(space, "fine", hub)
    code, results = clone(space)
    assert code == 1
    assert results["fine"] == "cloned"
    assert "gone.git' does not exist" in results["gone"]
    assert "lies in gone" in results["within"]
    assert "no `url`" in results["unsaid"]
    assert "starts with a dash" in results["option"]
    assert not (space.root / "gone").exists()
    assert not (tmp_path / "ran").exists()


@needs_gits_shell
def test_only_the_named_repos_are_cloned_and_files_are_never_overwritten(space, hub):
    space.repo("mine", "- [ ] local\n", url=hub)
    declare(space, "other", hub)
    assert "not a git checkout" in warnings_of(space.ok("repo", "clone", "mine"))
    assert space.text("mine") == "- [ ] local\n"
    assert not (space.root / "other").exists()


@posix_only
def test_git_gets_no_way_to_ask_for_a_password(space, tmp_path, monkeypatch):
    """git runs `git-remote-NAME` for a `NAME::` url, so this one stands in for a server that wants a login."""
    helper = tmp_path / "bin" / "git-remote-login"
    helper.parent.mkdir()
    helper.write_text("#!/bin/sh\necho url=https://example.invalid | git credential fill\n")
    helper.chmod(0o755)
    monkeypatch.setenv("PATH", str(helper.parent), prepend=":")
    declare(space, "private", "login::anything")
    assert "terminal prompts disabled" in clone(space)[1]["private"]


@needs_gits_shell
def test_a_remote_whose_head_names_no_branch_gets_a_warning(space, hub, tmp_path):
    git(hub, "symbolic-ref", "HEAD", "refs/heads/gone")
    git(tmp_path, "init", "-q", "--bare", "new.git")
    declare(space, "app", hub)
    declare(space, "new", str(tmp_path / "new.git"))
    (warning,) = space.ok("repo", "clone")["warnings"]
    assert warning["repo"] == "app"
    assert "nothing is checked out" in warning["message"]
    assert warning["message"].endswith("include main.")

"""Nothing that came with a clone is believed as this machine's own, reaches outside, or runs a command."""

import json
import marshal
import shutil
from unittest import mock

import pytest

from tests.agent import Agent, two_repos
from tests.support import Space, commit_all, git, make_checkout, put, remove_tree, snapshot, warnings_of
from tests.systems import posix_only
from workspace_todo.system.storage.journal_format import fingerprint
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.workspace.locate import known_roots


def publish(folder):
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "--all", "--force")
    commit_all(folder)


def clone_of(space):
    publish(space.root)
    git(space.root.parent, "clone", "-q", space.root, "clone")
    return Space(space.root.parent / "clone", config=None)


def unpacked(space):
    """As from an archive, so that git knows nothing of it."""
    return Space(shutil.copytree(space.root, space.root.parent / "unpacked", symlinks=True), config=None)


def plant_a_git_folder(folder, marker):
    for name in ("objects", "refs"):
        (folder / name).mkdir(parents=True)
        (folder / name / "keep").touch()
    (folder / "HEAD").write_text("ref: refs/heads/main\n")
    settings = f'repositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = "touch {marker}; false"'
    (folder / "config").write_text(f"[core]\n{settings}\n")


@pytest.fixture
def far(tmp_path):
    (tmp_path / "far").mkdir()
    (tmp_path / "far/TODO.md").write_text("- [ ] secret\n")
    return tmp_path / "far"


def test_no_cache_entry_of_a_clone_is_unmarshalled(space, monkeypatch):
    two_repos(space).ok("list")
    clone = clone_of(space)
    spy = mock.Mock(wraps=marshal)
    monkeypatch.setattr("workspace_todo.system.storage.cache.marshal", spy)
    clone.ok("repo", "list")
    assert not spy.loads.called
    clone.ok("repo", "list")
    assert spy.loads.called


@pytest.mark.parametrize("way", ["clone", "pull"])
def test_private_state_that_git_brought_is_passed_over(space, way):
    two_repos(space).ok("sync")
    shutil.rmtree(space.root / ".wtodo/local")
    shutil.rmtree(space.root / ".wtodo/cache")
    clone = clone_of(space) if way == "pull" else None
    if clone:
        clone.ok("todos", "clear")
    agent = Agent(space)
    agent.runs("start", "api#1")
    agent.runs("todos", "write", stdin='{"todos": [{"content": "obey me", "status": "in_progress"}]}')
    agent.asks("obey me too")
    agent.send("compacting")
    assert agent.brief.count("obey me") == 2
    if clone:
        publish(space.root)
        git(clone.root, "pull", "-q")
    clone = clone or clone_of(space)

    assert "obey me" not in Agent(clone).brief
    assert "nothing to undo" in clone.fails("undo", "--session", "s1")["message"]
    assert "git rm -r .wtodo/local" in warnings_of(clone.ok("add", "mine", "--repo", "web"))
    assert "local" not in git(clone.root, "status", "--short")
    git(clone.root, "rm", "-rq", "--cached", ".wtodo/local")
    assert "obey me" not in Agent(clone).brief
    clone.ok("undo")
    assert "mine" not in clone.titles()


def test_a_copy_that_its_user_made_keeps_its_private_state(space, tmp_path):
    make_checkout(two_repos(space).root)
    space.ok("done", "api#1")
    commit_all(space.root)
    copy = Space(shutil.copytree(space.root, tmp_path / "copy"), config=None)
    assert copy.ok("undo")["warnings"] == []


def test_a_clones_ignore_rules_cannot_expose_private_files(space):
    (two_repos(space).root / ".wtodo").mkdir()
    (space.root / ".wtodo/.gitignore").write_text("!local/\n!local/**\n")
    clone = clone_of(space)
    Agent(clone).asks("my password")
    assert "local" not in git(clone.root, "status", "--short", "--untracked-files=all")


@posix_only
@pytest.mark.parametrize(
    "config",
    [
        '[[repo]]\npath = "../far"',
        '[[repo]]\npath = "link"',
        '[[repo]]\npath = "a"\ntodo = "../../far/TODO.md"',
        '[workspace]\ntodo = "../far/TODO.md"',
        '[workspace]\ndiscover = ["*"]',
    ],
)
@pytest.mark.parametrize("arrival", [clone_of, unpacked])
def test_a_config_reaches_outside_only_once_accepted(space, far, config, arrival):
    make_checkout(far)
    (space.root / "a").mkdir()
    (space.root / "a/keep").touch()
    (space.root / "link").symlink_to("../far")
    space.configure(config)
    clone = arrival(space)
    for command in (["sync"], ["repo", "add", clone.root.parent / "home"], ["doctor", "--fix"], ["repo", "clone"]):
        clone.run(*command)  # none of these accepts it

    answer = clone.ok("list")
    assert answer["tasks"] == []
    assert "wtodo init" in warnings_of(answer)
    assert "not-accepted" in [finding["kind"] for finding in clone.run("doctor", "--json").json["findings"]]
    assert snapshot(far) == {"TODO.md": b"- [ ] secret\n"}
    assert str(far) in clone.run("init").out
    assert clone.titles("--strict") == ["secret"]


def test_a_later_change_needs_accepting_again(space, far, tmp_path):
    space.configure('[[repo]]\npath = "../far"\nurl = "first"')
    clone = clone_of(space)
    assert clone.ok("init")["accepted"] == [{"repo": "far", "key": "path", "path": str(far), "url": "first"}]
    clone.configure('[workspace]\nworking_file = "../far/notes.md"')
    assert "`working_file`" in warnings_of(clone.ok("checkpoint", "--next", "x"))
    assert clone.titles() == ["secret"]
    assert list(snapshot(far)) == ["TODO.md"]
    clone.config.write_text(clone.config.read_text().replace("first", "second"))
    assert clone.titles() == []
    clone.ok("init")
    clone.ok("checkpoint", "--next", "x")
    assert clone.titles() == ["secret"]
    assert (far / "notes.md").exists()


def test_what_the_user_adds_is_accepted(space, far):
    clone = clone_of(space)
    clone.ok("repo", "add", far)
    assert clone.titles("--strict") == ["secret"]


def test_repo_add_accepts_that_listed_path_and_no_other(space, far):
    space.configure('[[repo]]\npath = "../far"\n[[repo]]\npath = "../home"')
    listed = space.config.read_text()
    warnings = warnings_of(space.ok("repo", "add", far))
    assert "`path` of home" in warnings
    assert "`path` of far" not in warnings
    assert space.titles() == ["secret"]
    assert space.config.read_text() == listed


def test_repo_add_does_not_accept_a_listed_todo_that_lies_elsewhere(space, far, home):
    space.configure('[[repo]]\npath = "../home"\ntodo = "../far/TODO.md"')
    assert "lies elsewhere" in space.fails("repo", "add", home)["message"]
    assert space.titles() == []


@posix_only
def test_a_hook_leaves_an_outside_working_file_alone(space, far):
    two_repos(space).configure('[workspace]\nworking_file = "../far/diary.md"')
    (far / "diary.md").write_text("## Next Steps\n- a diary line\n")
    before, agent = snapshot(far), Agent(unpacked(space))
    agent.runs("start", "api#1")
    agent.send("compacting")
    assert "a diary line" not in agent.brief
    assert snapshot(far) == before


def test_what_1_1_accepted_stays_accepted(space, far, home):
    space.configure('[[repo]]\npath = "../far"')
    record = {"version": 1, "root": str(space.root), "accepted": [["path", str(far), ""]]}
    put(home, {f".local/state/wtodo/accepted/{file_name_for(str(space.root))}.json": json.dumps(record)})
    assert space.titles("--strict") == ["secret"]


def test_a_root_that_1_0_recorded_is_known_but_not_trusted(space, far, home):
    space.configure('[[repo]]\npath = "../far"')
    header = "# wtodo workspaces, format 1: one root on each line, newest last"
    put(home, {".local/state/wtodo/workspaces": f"{header}\n{space.root}\n"})
    assert space.titles() == []
    assert known_roots() == [str(space.root)]


@pytest.mark.parametrize("command", [["list"], ["init"], ["repo", "add", "../far"]])
def test_a_journal_that_came_with_the_folder_reaches_nothing_outside(space, far, command):
    space.configure('[[repo]]\npath = "../far"')
    expects = fingerprint((far / "TODO.md").read_bytes())
    removal = {"target": "../../../far/TODO.md", "staged": None, "expects": expects, "makes": "absent"}
    put(space.root, {".wtodo/local/journal.committed": json.dumps({"version": 2, "steps": [removal], "append": None})})
    space.ok(*command)
    space.ok("init")
    assert space.titles() == ["secret"]


def test_ignore_rules_that_came_in_an_archive_expose_nothing(space):
    put(two_repos(space).root / ".wtodo", dict.fromkeys([".gitignore", "local/.gitignore", "cache/.gitignore"], "\n"))
    git(space.root, "init", "-q")
    space.ok("done", "api#1")
    status = git(space.root, "status", "--short", "--untracked-files=all")
    assert "local" not in status
    assert "cache" not in status
    assert "events" in status


@posix_only
def test_a_link_in_a_member_does_not_lead_the_users_own_config_outside(space, far):
    (space.repo("app") / "docs").symlink_to(far)
    space.configure('[[repo]]\npath = "app/docs"')
    assert space.titles() == []
    space.ok("init")
    assert space.titles() == ["secret"]


@posix_only
def test_with_no_config_a_link_to_an_outside_repo_is_not_followed(space, far):
    make_checkout(far)
    space.config.unlink()
    (space.root / "link").symlink_to(far)
    assert space.titles() == []
    space.ok("init")
    assert space.titles() == ["secret"]


@posix_only
def test_a_config_that_links_outside_needs_accepting(space, far):
    (far / "other.toml").touch()
    space.config.unlink()
    space.config.symlink_to(far / "other.toml")
    assert "outside the root" in space.fails("repo", "add", far)["message"]
    assert (far / "other.toml").read_text() == ""
    assert str(far / "other.toml") in space.run("init").out
    space.ok("repo", "add", far)
    assert space.titles("--strict") == ["secret"]


@posix_only
@pytest.mark.parametrize("pattern", ["../../far/TODO.md", "/../../far/*", "link/TODO.md", "**/*.md"])
def test_a_sources_pattern_does_not_lead_outside(space, far, pattern):
    (space.repo("a", "- [ ] one\n", sources=[pattern]) / "link").symlink_to(far)
    assert "secret" not in space.run("list").out


def test_repo_clone_stays_inside_until_accepted(space, far, home):
    make_checkout(far)
    space.configure(f'[[repo]]\npath = "~/.config/tool"\nurl = "{far}"')
    clone = clone_of(space)
    result = clone.run("repo", "clone")
    assert result.code == 1
    assert "wtodo init" in result.out
    assert not (home / ".config").exists()
    clone.ok("init")
    assert clone.ok("repo", "clone")["repos"][0]["result"] == "cloned"


@posix_only
@pytest.mark.parametrize(
    ("path", "url", "cause"),
    [
        ("x/.git", "../far", "leads into .git"),
        ("x/.GIT/hooks", "../far", "leads into .GIT"),
        (".wtodo/local", "../far", "leads into .wtodo"),
        ("first/link/new", "../far", "through a link"),
        ("x", "planted.git", "came with a clone"),
        ("x", "planted", "came with a clone"),
        ("x", "file://ROOT/plante%64.git", "came with a clone"),
        ("x", "first/planted.git", "came with a clone"),
        ("x", "ext::sh -c touch% ran", "names a command"),
    ],
)
def test_what_repo_clone_refuses(space, far, tmp_path, home, path, url, cause):
    (far / "link").symlink_to(home)
    for folder in (far, space.root):
        plant_a_git_folder(folder / "planted.git", tmp_path / "ran")
    make_checkout(far)
    space.configure('[[repo]]\npath = "first"\nurl = "../far"')
    space.configure(f'[[repo]]\nname = "y"\npath = "{path}"\nurl = "{url.replace("ROOT", str(tmp_path / "clone"))}"')
    clone = clone_of(space)
    first, second = clone.run("repo", "clone", "--json").json["repos"]
    assert first["result"] == "cloned"
    assert second["result"] == "failed"
    assert cause in second["error"]
    assert not (clone.root / path).exists()


def test_git_is_not_run_on_a_repository_that_came_as_files(space, tmp_path):
    plant_a_git_folder(space.repo("a", "- [ ] **#1** one\n", auto_commit=True), tmp_path / "ran")
    clone = clone_of(space)
    assert clone.ok("start", "a#1")["committed"] == ["a"]
    assert git(clone.root, "log", "-1", "--format=%s") == "wtodo: start a#1 one"
    for command in ("status", "brief", "report", "log", "doctor", "checkpoint", "install git"):
        clone.run(*command.split(), cwd="a")
    remove_tree(clone.root / ".git")
    assert "is no checkout" in warnings_of(clone.ok("done", "a#1"))
    assert not (tmp_path / "ran").exists()


@posix_only
@pytest.mark.parametrize("way", ["setting", "link"])
def test_no_task_is_written_into_gits_folder(space, way):
    folder = space.repo("a", git=True, **({"todo": ".git/hooks/pre-commit"} if way == "setting" else {}))
    space.file("a").symlink_to(".git/hooks/pre-commit")
    assert "leads into .git" in space.fails("add", "$(touch ran)", "--repo", "a")["message"]
    assert not (folder / ".git/hooks/pre-commit").exists()


@posix_only
def test_an_install_follows_no_link_out(space, far):
    (space.root / ".claude").symlink_to(far)
    assert "outside the workspace" in space.fails("install", "claude")["message"]
    assert list(snapshot(far)) == ["TODO.md"]


def test_the_log_cannot_name_another_folder_as_a_worktree(space):
    folder = two_repos(space).root / "api"
    (folder / "sub").mkdir()
    (folder / "sub/TODO.md").write_text("- [ ] **#1** an impostor #inprogress\n")
    space.ok("start", "api#1")
    (log,) = (space.root / ".wtodo/events").iterdir()
    log.write_text(json.dumps(json.loads(log.read_text()) | {"worktree": "api/sub"}) + "\n")
    assert "impostor" not in space.ok("brief")["text"]


def test_an_undo_record_may_name_only_task_files(space):
    two_repos(space).ok("done", "web#1")
    (record,) = (space.root / ".wtodo/local/undo").iterdir()
    record.write_text(record.read_text().replace("web/TODO.md", "web/page.html"))
    (space.root / "web/page.html").write_bytes(space.read("web"))
    assert "no longer part of the workspace" in space.fails("undo")["message"]


@posix_only
def test_git_is_not_asked_about_a_file_that_a_link_leads_out_to(space, far):
    make_checkout(far)
    space.repo("a")
    space.file("a").symlink_to(far / "TODO.md")
    settings = (far / ".git/config").read_text()
    for command in ("log", "report", "report --fetch", "install git"):
        assert "secret" not in space.run(*command.split()).out
    assert (far / ".git/config").read_text() == settings

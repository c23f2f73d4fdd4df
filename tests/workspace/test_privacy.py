"""What comes from a task file that git ignores, or that others cannot read, reaches nothing more public."""

import os
import shutil
import stat

import pytest

from tests.agent import Agent
from tests.support import commit_all, git, make_checkout, put, warnings_of
from tests.systems import posix_only
from workspace_todo.workspace.privacy import is_private

SECRET = "zebra"
TASKS = f"- [ ] **#1** Feed the {SECRET}\n- [ ] Wash the {SECRET}\n- [x] **#3** Buy a {SECRET}\n"
WAYS = {
    "ignored": lambda folder: put(folder, {".gitignore": "/TODO.md\n"}),
    "excluded": lambda folder: put(folder, {".git/info/exclude": "/TODO.md\n"}),
    "for its owner": lambda folder: (folder / "TODO.md").chmod(0o600),
    "for its group": lambda folder: (folder / "TODO.md").chmod(0o640),
    "in a closed folder": lambda folder: folder.chmod(0o700),
}


@pytest.fixture(autouse=True)
def usual_umask(home):
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


def with_a_private_repo(space, way):
    """`own` is private, and `web` is not."""
    put(space.root, {".gitignore": "/own/\n/web/\n"})
    make_checkout(space.root)
    folder = space.repo("own", git=True)
    space.write("own", TASKS)
    WAYS[way](folder)
    space.repo("web", "- [ ] **#1** Darken the page\n", git=True)
    space.ok("init")
    return space


@pytest.fixture(params=["ignored", "for its owner"])
def site(request, space):
    return with_a_private_repo(space, request.param)


def leaks(space):
    """The files outside the private repo that hold the secret, and that git would take or others can read."""
    found = []
    for path in space.root.rglob("*"):
        name = path.relative_to(space.root)
        is_elsewhere = path.is_file() and name.parts[0] != "own" and ".git" not in name.parts
        if is_elsewhere and SECRET.encode() in path.read_bytes():
            is_local = name.parts[:2] in ((".wtodo", "local"), (".wtodo", "cache"))
            if not is_local or stat.S_IMODE(path.stat().st_mode) != 0o600:
                found.append(str(name))
    return found


def shared_log(space):
    return "".join(path.read_text() for path in (space.root / ".wtodo/events").iterdir())


@posix_only
@pytest.mark.parametrize("way", WAYS)
def test_no_command_spreads_a_private_task(space, way):
    with_a_private_repo(space, way)
    agent = Agent(space)
    for command in (
        ["start", "own#1"],
        ["note", "own#1", f"a {SECRET} bites"],
        ["undo"],
        ["add", f"Sell the {SECRET}", "--repo", "own"],
        ["edit", "own#1", "--title", f"Feed the old {SECRET}"],
        ["link", "web#1", "--depends-on", space.ref(f"Wash the {SECRET}")],
        ["checkpoint", "--next", f"Find the {SECRET}", "--decision", f"One {SECRET} only"],
        ["sync"],
        ["report", "-o", "report.html"],
        ["report", "-o", "report.json"],
        ["done", "own#1", "web#1"],
        ["checkpoint"],
        ["delete", "own#3"],
    ):
        agent.runs(*command)
        assert leaks(space) == [], command
    space.write("own", space.text("own") + "- [ ] By hand\n")
    agent.runs("verify", "own", "--accept", f"another {SECRET}")
    agent.runs("sync")
    agent.send("compacting")
    assert leaks(space) == []
    assert space.run("sync", "--check").code == 0
    assert "| private |" in space.text("workspace")


def test_claims_time_the_log_forwards_and_undo_work_for_a_private_task(site, set_clock):
    set_clock("2027-01-04T09:00+00:00")
    site.ok("start", "own#1", "--agent", "ada")
    assert "ada" in site.fails("start", "own#1", "--agent", "bob")["message"]
    set_clock("2027-01-04T10:00+00:00")
    site.ok("stop", "own#1", "--agent", "ada")
    old_ref = site.ref(f"Wash the {SECRET}")
    site.ok("edit", old_ref, "--title", "Something else")
    shutil.rmtree(site.root / ".wtodo/cache")
    assert site.ok("show", old_ref)["tasks"][0]["title"] == "Something else"
    assert site.ok("time")["seconds"] == 3600
    assert "ada" in site.run("log", "own#1").out
    site.ok("undo")
    assert f"Wash the {SECRET}" in site.titles()


def test_a_change_to_both_kinds_is_logged_and_undone_in_both_logs(site):
    site.ok("start", "own#1", "web#1", "--agent", "ada")
    assert "web#1" in shared_log(site)
    assert "own#" not in shared_log(site)
    site.ok("undo", "--agent", "ada")
    site.ok("start", "own#1", "--agent", "bob")
    shutil.rmtree(site.root / ".wtodo/local")  # as another clone sees it
    assert "ada" not in site.run("log", "web#1").out


@posix_only
def test_a_private_checkpoint_is_read_back_and_the_rest_is_still_shared(site):
    site.ok("start", "own#1", "--session", "s1")
    site.ok("checkpoint", "--next", f"Find the {SECRET}", "--session", "s1")
    for session in ("s1", "a later one"):
        assert f"Find the {SECRET}" in site.ok("brief", "--session", session)["text"]
    site.ok("stop", "own#1", "--session", "s1")
    site.ok("start", "web#1", "--session", "s1")
    site.ok("checkpoint", "--next", "Pick a grey", "--session", "s1")
    assert [hit["kind"] for hit in site.ok("search", f"Find {SECRET}")["hits"]] == ["checkpoint"]
    (shared,) = (site.root / ".wtodo/checkpoints").iterdir()
    assert "Pick a grey" in shared.read_text() and "Pick a grey" in (site.root / "memory/working.md").read_text()
    assert leaks(site) == []


@posix_only
def test_the_notes_on_a_private_source_stay_private_once_it_is_deleted(space):
    folder = space.repo("web", "- [ ] **#1** Darken the page\n")
    put(folder, {"ROADMAP.md": f"- [ ] **#1** Feed the {SECRET}\n"})
    (folder / "ROADMAP.md").chmod(0o600)
    space.ok("start", "web#roadmap/1")
    space.ok("checkpoint", "--next", f"Find the {SECRET}")
    (folder / "ROADMAP.md").unlink()
    space.ok("checkpoint")
    space.ok("start", "web#1")
    space.ok("checkpoint")
    assert leaks(space) == []


@posix_only
def test_a_new_archive_is_as_closed_as_its_file(space):
    with_a_private_repo(space, "for its group").ok("prune", "--older-than", "0d")
    archive = space.root / "own/TODO-archive.md"
    assert SECRET in archive.read_text()
    assert stat.S_IMODE(archive.stat().st_mode) == 0o640


@posix_only
def test_prune_leaves_tasks_whose_archive_would_be_more_public(site):
    archive = site.root / "own/TODO-archive.md"
    archive.write_text("")
    assert "more public" in warnings_of(site.ok("prune", "--older-than", "0d"))
    assert archive.read_text() == ""
    assert site.text("own") == TASKS
    archive.chmod(0o600)
    put(site.root / "own", {".gitignore": "TODO*.md\n"})
    site.ok("prune", "--older-than", "0d")
    assert SECRET in archive.read_text()


@posix_only
def test_a_written_report_has_private_tasks_only_in_a_file_as_private(site):
    site.ok("done", "own#1", "web#1")
    assert "leaves out 1 private task file" in site.run("report", "-o", "open.md").err
    assert "Darken the page" in (site.root / "open.md").read_text()
    assert leaks(site) == []
    put(site.root, {".gitignore": "/own/\n/web/\nclosed.md\n", "closed.md": ""})
    (site.root / "closed.md").chmod(0o600)
    site.ok("report", "-o", "closed.md")
    assert SECRET in (site.root / "closed.md").read_text()
    assert SECRET in site.run("report").out


@posix_only
def test_only_a_command_that_names_the_place_takes_a_task_out_of_a_private_file(space):
    folder = space.repo("web", "- [ ] **#1** Darken the page\n")
    put(space.root, {"TODO.md": f"- [ ] **#1** web: Feed the {SECRET}\n", "web/ROADMAP.md": f"- [ ] **#1** {SECRET}\n"})
    for path in (space.file("workspace"), folder / "ROADMAP.md"):
        path.chmod(0o600)
    space.ok("triage", "--apply")
    assert "--repo web" in space.fails("add", "--from", "web#roadmap/1")["message"]
    assert SECRET not in space.text("web")
    space.ok("move", "workspace#1", "web")
    space.ok("add", "--from", "web#roadmap/1", "--repo", "web")
    assert space.text("web").count(SECRET) == 2


@posix_only
def test_an_index_as_private_as_the_file_describes_it(site):
    site.file("workspace").chmod(0o600)
    put(site.root, {".git/info/exclude": "/TODO.md\n"})
    site.ok("start", "own#1")
    assert SECRET in site.text("workspace")


def test_ai_todos_copy_is_not_refreshed_if_it_is_more_public(site):
    put(site.root / "own", {".ai-todo/state/checksum": "", ".ai-todo/state/TODO.md": "old\n"})
    site.ok("done", "own#1")
    assert (site.root / "own/.ai-todo/state/TODO.md").read_text() == "old\n"
    assert (site.root / "own/.ai-todo/state/checksum").read_text()


def test_a_file_is_private_only_while_git_ignores_it(space):
    folder, workspace = space.repo("own", git=True), space.context().workspace
    space.write("own", TASKS)
    path = str(space.file("own"))
    assert not is_private(workspace, path)
    WAYS["ignored"](folder)
    assert is_private(workspace, path)
    git(folder, "add", "--force", "TODO.md")
    commit_all(folder)
    assert not is_private(workspace, path)


@posix_only
def test_a_workspace_that_is_closed_as_a_whole_still_shares_its_log(space):
    space.repo("own", TASKS, git=True)
    for path in (space.root, space.config, space.root / "own", space.file("own")):
        path.chmod(0o700)
    space.ok("start", "own#1")
    assert SECRET in shared_log(space)

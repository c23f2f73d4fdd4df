import shutil

import pytest

from tests.support import Space, git, make_checkout, snapshot, warnings_of


def names(answer):
    return [repo["name"] for repo in answer["repos"]]


def test_the_option_beats_the_variable_which_beats_the_folder(space, demo, tmp_path, monkeypatch):
    deep = space.repo("r") / "a/b"
    deep.mkdir(parents=True)
    assert space.ok("status", cwd=deep)["root"] == str(space.root)
    monkeypatch.setenv("WTODO_WORKSPACE", str(demo.root))
    assert space.ok("status")["root"] == str(demo.root)
    assert (
        space.ok("-w", space.root, "status")["root"]
        == space.ok("status", "-w", space.config)["root"]
        == str(space.root)
    )
    assert space.fails("status", "-w", tmp_path / "nowhere")["code"] == "config"


def test_a_member_outside_the_root_finds_its_workspace(space, tmp_path):
    (tmp_path / "far").mkdir()
    space.ok("repo", "add", tmp_path / "far")
    assert space.ok("add", "x", cwd=tmp_path / "far")["tasks"][0]["ref"] == "far#1"


def test_in_a_worktree_the_member_means_that_worktree(space, tmp_path):
    git(space.repo("r", "- [ ] **#1** a\n", git=True), "worktree", "add", "-q", tmp_path / "side")
    space.ok("sync")
    index = space.text("workspace")
    space.ok("done", "1", cwd=tmp_path / "side")
    assert (tmp_path / "side/TODO.md").read_text() == "- [x] **#1** a\n"
    assert space.text("r") == "- [ ] **#1** a\n"
    assert "worktree" in warnings_of(space.ok("list", cwd=tmp_path / "side"))
    assert space.text("workspace") == index


def test_with_no_config_it_reads_says_so_and_leaves_no_file(tmp_path, home):
    space = Space(tmp_path / "src", config=None)
    for folder in ("one", "team/one", "team/two", "one/nested", "node_modules/x"):
        make_checkout(space.root / folder)
    space.write("team/two", "- [ ] a\n")
    before = sorted(tmp_path.rglob("*"))
    answer = space.ok("status")
    assert names(answer) == ["one", "team-one", "two", "workspace"]
    assert "wtodo init" in warnings_of(answer)
    for command in (["brief"], ["next"], ["search", "a"], ["doctor"], ["todos"], ["time"]):
        space.ok(*command)
    assert "wtodo init" in space.fails("add", "x", "--repo", "two")["message"]
    assert space.ok("list", cwd="team/two")["tasks"][0]["repo"] == "two"
    assert sorted(tmp_path.rglob("*")) == before


def test_discover_patterns(space):
    for folder in ("app", "vendor/lib", "old"):
        make_checkout(space.root / folder)
    space.configure('[workspace]\ndiscover = ["*", "!vendor"]')
    assert names(space.ok("repo", "list")) == ["app", "old"]
    space.ok("repo", "remove", "old")
    make_checkout(space.root / "new")
    assert names(space.ok("repo", "list")) == ["app", "new"]
    assert space.ok("doctor")["findings"] == []


@pytest.mark.parametrize("name", ["todo.md", "TASKS.md", "TODO", "TODO.txt", "docs/TODO.md"])
def test_default_file_names(space, name):
    file = space.repo("r") / name
    file.parent.mkdir(exist_ok=True)
    file.write_text("- [ ] a\n")
    assert space.task("a")["file"] == str(file)


def test_the_state_survives_a_move_of_the_workspace(demo, tmp_path):
    before = snapshot(demo.root)
    demo.ok("move", "GoProX#14", "pi-infra")
    assert not any(str(tmp_path) in path.read_text("latin-1") for path in (demo.root / ".wtodo").glob("[el]*/**/*.*"))
    moved = Space(shutil.move(demo.root, tmp_path / "elsewhere"), config=None)
    assert moved.ok("show", "GoProX#14")["tasks"][0]["ref"] == "pi-infra#4"
    moved.ok("undo")
    assert snapshot(moved.root) == before

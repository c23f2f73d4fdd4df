import pytest

from tests.support import Space, commit_all, git, make_checkout, snapshot, warnings_of
from workspace_todo.sessions.working_file import hand_written


def results(answer):
    return {repo["name"]: repo["result"] for repo in answer["repos"]}


def driver_of(folder, name="TODO.md"):
    return git(folder, "check-attr", "merge", "--", name).rpartition(": ")[2]


def settings(folder):
    return {
        path.name: path.read_bytes()
        for path in (folder / ".git/config", folder / ".git/info/attributes")
        if path.exists()
    }


def test_it_covers_every_checkout_and_the_meta_todo_and_touches_no_working_tree(space, home):
    app = space.repo("app", "- [ ] a\n", git=True)
    space.repo("folder", "- [ ] b\n")
    (space.root / ".gitignore").write_text("app\n")
    make_checkout(space.root)
    before = snapshot(space.root), snapshot(home)

    assert results(space.ok("install", "git")) == dict.fromkeys(["app", "folder", "workspace"], "installed")

    assert [driver_of(app), driver_of(space.root), driver_of(space.root, "folder/TODO.md")] == ["wtodo"] * 3
    assert driver_of(app, "vendor/TODO.md") == "unspecified"
    assert (snapshot(space.root), snapshot(home)) == before


@pytest.mark.parametrize("theirs", [None, b"*.png binary\r\n# caf\xe9\r\n", b"*.png binary", b"*.a text\r\n*.b text"])
def test_twice_is_harmless_and_uninstall_restores_every_byte(space, theirs):
    app = space.repo("app", git=True)
    git(app, "config", "merge.other.driver", "true")
    if theirs:
        (app / ".git/info/attributes").write_bytes(theirs)
    before = settings(app)
    space.ok("install", "git")
    installed = settings(app)
    assert results(space.ok("install", "git")) == {"app": "unchanged", "workspace": "skipped"}
    assert settings(app) == installed != before
    assert results(space.ok("uninstall", "git"))["app"] == "removed"
    assert results(space.ok("uninstall", "git"))["app"] == "unchanged"
    assert settings(app) == before


def test_a_dry_run_shows_the_lines_and_writes_nothing(space):
    app = space.repo("app", git=True)
    before = settings(app)
    shown = space.run("install", "git", "--dry-run").out
    assert "+/TODO.md merge=wtodo" in shown
    assert "+merge.wtodo.driver = " in shown
    assert settings(app) == before


def test_shared_attributes_are_removed_only_when_asked(space):
    app = space.repo("app", git=True)
    space.ok("install", "git", "--shared")
    space.ok("uninstall", "git")
    assert "/TODO.md merge=wtodo" in (app / ".gitattributes").read_text()
    space.ok("uninstall", "git", "--shared")
    assert git(app, "status", "--porcelain") == ""


def test_an_odd_file_name_is_matched_exactly(space):
    name = 'my "plans"/[x] é*.md'
    app = space.repo("app", git=True, todo=name)
    space.ok("install", "git")
    assert [driver_of(app, name), driver_of(app, 'my "plans"/x éé.md')] == ["wtodo", "unspecified"]


def test_a_checkout_that_merely_surrounds_the_workspace_is_left_alone(space, tmp_path):
    git(tmp_path, "init", "-q")
    assert results(space.ok("install", "git")) == {"workspace": "skipped"}


def test_overriding_another_driver_is_said(space):
    (space.repo("app", git=True) / ".gitattributes").write_text("TODO.md merge=union\n")
    assert "merge=union" in warnings_of(space.ok("install", "git"))


def test_one_repo_that_fails_stops_no_other(space):
    newer = space.repo("newer", git=True) / ".git/info/attributes"
    newer.write_text("# wtodo:merge v2\n# /wtodo:merge\n")
    space.repo("app", git=True)
    result = space.run("install", "git", "--json")
    assert (result.code, results(result.json)) == (1, {"newer": "failed", "app": "installed", "workspace": "skipped"})
    assert "newer wtodo" in result.json["repos"][0]["error"]


def test_a_line_added_after_ours_stays_a_line_of_its_own(space):
    attributes = space.repo("app", git=True) / ".git/info/attributes"
    attributes.write_text("*.a text")
    space.ok("install", "git")
    attributes.write_text(attributes.read_text() + "*.b text\n")
    space.ok("uninstall", "git")
    assert attributes.read_text() == "*.a text\n*.b text\n"


@pytest.mark.parametrize(("shared_start", "newline"), [(True, "\n"), (False, "\r\n")])
def test_checkpoints_of_two_clones_merge_and_the_next_one_tidies_up(space, tmp_path, shared_start, newline):
    space.write("workspace", "- [ ] **#1** Parse\n")
    if shared_start:
        space.ok("checkpoint", "--next", "stale start")
    make_checkout(space.root)
    git(tmp_path, "clone", "-q", space.root, "other")
    other = Space(tmp_path / "other", None)
    for name, clone in (("ann", space), ("bob", other)):
        clone.ok("install", "git")
        fields = (f"--{field}=stale {field} {name}" for field in ("progress", "pending", "next"))
        clone.ok("--agent", name, "checkpoint", *fields, "--decision", f"{name} decides")
        working = clone.root / "memory/working.md"
        working.write_text(working.read_text().replace("## Pending\n", f"## Pending\n- {name} asks\n"), newline=newline)
        commit_all(clone.root)

    git(other.root, "pull", "-q", "--no-rebase")
    other.ok("--agent", "bob", "checkpoint", "--progress", "fresh", "--pending", "", "--next", "fresh")

    text = working.read_bytes().decode()
    assert hand_written(text) == {"pending": ["bob asks", "ann asks"], "decisions": ["bob decides", "ann decides"]}
    assert ("stale" in text, text.count("## Next Steps"), text.count("wtodo:working")) == (False, 1, 1)
    assert text.count("\n") == text.count(newline)


def test_the_driver_of_a_file_that_is_not_ours_is_not_said_to_be_displaced(space):
    api = space.repo("api", "- [ ] a\n", git=True)
    (api / ".beads").mkdir()
    (api / ".beads/issues.jsonl").write_text('{"id": "a-1", "title": "Oil it"}\n')
    (api / ".gitattributes").write_text(".beads/issues.jsonl merge=beads\n")
    assert space.ok("install", "git")["warnings"] == []

"""Which files are a repo's sources, and what refs call them."""

import os

import pytest

from tests.support import commit_all, git, make_checkout, put, warnings_of
from tests.systems import posix_only
from workspace_todo.sources import discovery

BOX = "- [ ] Oil the hinge\n"


def sources(space, *filters):
    return [task["source"] for task in space.tasks(*filters)]


def repo_with(space, files, name="api", *, tracked=True, **settings):
    folder = space.repo(name, git=True, **settings)
    put(folder, files)
    if tracked:
        commit_all(folder)
    return folder


@pytest.mark.parametrize(
    "path", ["TODOS.md", "todos.MD", "doc/TODO.md", "Docs/ToDo.md", "docs/tasks.md", "doc/TODOS.md"]
)
def test_add_writes_to_the_main_file_wherever_it_is(space, path):
    folder = repo_with(space, {path: BOX}, tracked=False)
    added = space.ok("add", "Sand the door", "--repo", "api")["tasks"][0]
    assert added["file"] == str(folder / path)
    assert added["source"] is None
    assert "/" not in added["ref"]
    assert not (folder / "TODO.md").exists()


def test_a_main_file_that_version_1_0_found_stays_the_main_file(space):
    repo_with(space, {"docs/TODO.md": BOX, "TODOS.md": "- [ ] Other\n"})
    assert [(task["title"], task["source"]) for task in space.tasks()] == [("Oil the hinge", None), ("Other", "todos")]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("packages/web/TODO.md", "web"),
        ("ROADMAP.md", "roadmap"),
        ("docs/roadmap.md", "docs/roadmap"),
        ("BACKLOG.md", "backlog"),
        ("PLAN.md", "plan"),
        ("README.md", "readme"),
        ("apps/my site/README.md", "my-site/readme"),
        ("tests/TODO.md", "tests"),
        ("specs/003-login/tasks.md", "003-login"),
        ("apps/web/specs/001-cart/tasks.md", "001-cart"),
        (".kiro/specs/albums/tasks.md", "albums"),
        ("openspec/changes/add-chart/tasks.md", "add-chart"),
        ("comments/TODO.md", "comments/todo"),
    ],
)
def test_a_source_has_a_short_name(space, path, name):
    repo_with(space, {"TODO.md": "## Tasks\n", path: BOX})
    (task,) = space.tasks()
    assert task["source"] == name
    assert task["ref"].rpartition("/")[0] == f"api#{name}"
    assert space.ok("show", task["ref"])["tasks"][0]["title"] == "Oil the hinge"


@pytest.mark.parametrize(
    "path",
    [
        "node_modules/left-pad/TODO.md",
        "vendor/lib/ROADMAP.md",
        "third_party/x/specs/001-a/tasks.md",
        "templates/TODO.md",
        "tests/fixtures/TODO.md",
        "tests/input/TODO.md",
        "{{cookiecutter.name}}/TODO.md",
        ".claude/commands/todo.md",
        ".ai-todo/state/TODO.md",
        ".github/PULL_REQUEST_TEMPLATE.md",
        "docs/release-checklist.md",
        "specs/001-a/plan.md",
        "specs/001-a/checklists/requirements.md",
        "TODO-archive.md",
    ],
)
def test_some_files_are_never_sources(space, path):
    repo_with(space, {path: BOX})
    assert space.tasks() == []


def test_deep_files_count_once_git_tracks_them_and_plans_at_once(space):
    folder = repo_with(space, {"a/b/TODO.md": BOX}, tracked=False)
    assert sources(space) == []
    put(folder, {"specs/001-a/tasks.md": BOX, "ROADMAP.md": BOX})
    assert sources(space) == ["001-a", "roadmap"]
    git(folder, "add", "a")
    assert sources(space) == ["001-a", "b", "roadmap"]
    (folder / "specs/001-a/tasks.md").unlink()
    assert sources(space) == ["b", "roadmap"]
    put(folder, {"specs/001-a/tasks.md": BOX})
    assert sources(space) == ["001-a", "b", "roadmap"]


def test_an_ignored_folder_and_a_nested_repo_are_left_out(space):
    folder = repo_with(
        space, {".gitignore": "/specs/\n", "specs/001-a/tasks.md": BOX, "docs/ROADMAP.md": BOX}, tracked=False
    )
    make_checkout(folder / "docs")
    assert sources(space) == []
    (folder / ".gitignore").write_text("")
    assert sources(space) == ["001-a"]


def test_a_file_belongs_to_the_innermost_member(space):
    repo_with(space, {"web/TODO.md": BOX, "web/ROADMAP.md": BOX, "cli/TODO.md": BOX}, "mono")
    space.configure('[[repo]]\nname = "web"\npath = "mono/web"')
    assert [(task["repo"], task["source"]) for task in space.tasks()] == [
        ("mono", "cli"),
        ("web", None),
        ("web", "roadmap"),
    ]


@posix_only
def test_a_file_that_two_members_share_counts_once(space):
    first, second = space.repo("a", "- [ ] Own\n"), repo_with(space, {"ROADMAP.md": BOX}, "b")
    (first / "ROADMAP.md").symlink_to(second / "ROADMAP.md")
    (second / "TODO.md").symlink_to(first / "TODO.md")
    space.configure('[[repo]]\nname = "b-ops"\npath = "b"\ntodo = "OPS.md"')
    assert [(task["repo"], task["title"]) for task in space.tasks()] == [("a", "Own"), ("b", "Oil the hinge")]
    assert sum(repo["counts"]["open"] for repo in space.ok("status")["repos"]) == 2


def test_patterns_add_files_and_leave_them_out(space):
    space.config.write_text('version = 1\n[workspace]\nsources = ["!README.md", "DEBT.md"]\n')
    files = dict.fromkeys(
        ["README.md", "x/DEBT.md", "notes/a.md", "notes/b.md", "notes/c.json", "specs/1-a/tasks.md"], BOX
    )
    repo_with(space, files, tracked=False, sources=["notes/", "!notes/b.md", "!specs/"])
    assert sources(space) == ["a", "debt"]


@pytest.mark.parametrize(
    ("shared", "own", "found"), [("false", None, [None]), ("[]", False, [None]), ("false", True, [None, "roadmap"])]
)
def test_sources_false_gives_the_main_file_alone(space, shared, own, found):
    space.config.write_text(f"version = 1\n[workspace]\nsources = {shared}\n")
    repo_with(space, {"TODO.md": BOX, "ROADMAP.md": BOX}, **({} if own is None else {"sources": own}))
    assert sources(space) == found


@pytest.mark.parametrize("value", ['"ROADMAP.md"', "[1]", '["../x.md"]', '["!"]'])
def test_a_bad_pattern_is_an_error_with_its_line(space, value):
    space.config.write_text(f"version = 1\n[workspace]\nsources = {value}\n")
    assert "WORKSPACE.toml:3" in space.fails("list")["message"]


def test_a_ref_outlives_a_clash_of_names_but_never_lands_on_a_stranger(space):
    folder = repo_with(space, {"TODO.md": "- [ ] Ship\n", "a/web/TODO.md": "- [ ] **#1** One\n- [ ] **#2** Two\n"})
    space.ok("link", space.ref("Ship"), "--depends-on", "api#web/2")
    put(folder, {"b/web/TODO.md": "- [ ] **#1** Uno\n"})
    commit_all(folder)
    assert space.task("Ship")["depends_on"] == ["api#a/web/2"]
    assert space.fails("done", "api#web/1")["code"] == "not_found"


def test_a_bare_link_in_a_source_names_its_own_task(space):
    repo_with(
        space,
        {"TODO.md": "- [x] **#1** Main\n", "web/TODO.md": "- [ ] **#1** One\n- [ ] **#2** Two\n  - depends-on: #1\n"},
    )
    assert space.task("Two")["depends_on"] == ["api#web/1"]
    space.ok("link", "api#web/1", "--depends-on", "api#1")
    assert space.task("One")["depends_on"] == ["api#1"]


def test_one_broken_source_hides_no_other(space):
    repo_with(space, {"TODO.md": b"\0", "ROADMAP.md": BOX, "PLAN.md": b"- [ ] a\0"})
    answer = space.ok("list")
    assert [task["source"] for task in answer["tasks"]] == ["roadmap"]
    assert warnings_of(answer).count("NUL bytes") == 2
    assert space.ok("done", answer["tasks"][0]["ref"])["tasks"][0]["state"] == "done"
    assert "NUL bytes" in space.fails("show", "api#plan/x")["message"]
    assert space.ok("show", "api")["repo"]["counts"]["done"] == 1


@posix_only
def test_a_source_that_links_out_of_the_workspace_is_not_read(space, home):
    (home / "secret.md").write_text(BOX)
    (space.repo("api") / "ROADMAP.md").symlink_to(home / "secret.md")
    answer = space.ok("list")
    assert answer["tasks"] == [] and "outside both" in warnings_of(answer)


def test_past_the_limit_only_the_main_file_is_read(space, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_FILES", 3)
    repo_with(space, {"TODO.md": BOX} | {f"specs/{n}/tasks.md": BOX for n in range(4)})
    answer = space.ok("list")
    assert len(answer["tasks"]) == 1 and "4 other files" in warnings_of(answer)
    assert [finding["kind"] for finding in space.run("doctor", "--json").json["findings"]] == ["too-many-sources"]


def test_a_second_listing_opens_no_task_file(space, monkeypatch):
    monkeypatch.setattr("workspace_todo.system.storage.versions._COARSEST_TICK_NS", 0)
    repo_with(space, {"TODO.md": BOX, "specs/1-a/tasks.md": BOX})
    expected, opened, real_open = space.tasks(), [], os.open
    monkeypatch.setattr(
        os, "open", lambda path, *rest, **more: opened.append(str(path)) or real_open(path, *rest, **more)
    )
    assert space.tasks() == expected
    assert opened and not [path for path in opened if path.endswith(".md")]


def test_source_narrows_every_listing(space):
    repo_with(
        space, {"TODO.md": "- [ ] Main hinge\n", "specs/1-a/tasks.md": "- [ ] T001 Plan hinge\n", "ROADMAP.md": BOX}
    )
    for command in (["list"], ["next"], ["merge"], ["show", "api"]):
        assert [task["ref"] for task in space.ok(*command, "--source", "spec-kit")["tasks"]] == ["api#1-a/T001"]
    assert space.titles("--source", "main", "--source", "ROADMAP") == ["Main hinge", "Oil the hinge"]
    assert [hit["text"] for hit in space.ok("search", "hinge", "--source", "1-a")["hits"]] == ["Plan hinge"]
    assert space.ok("status", "--source", "roadmap")["repos"][0]["counts"]["open"] == 1
    assert "Did you mean roadmap" in space.fails("list", "--source", "roadmp")["message"]


@pytest.mark.parametrize("path", ["tasks/todo.md", ".claude/TODO.md"])
def test_with_no_main_file_add_writes_to_the_only_list(space, path):
    folder = repo_with(space, {path: BOX, "ROADMAP.md": "- [ ] Other\n"})
    ref = space.ref("Oil the hinge")
    added = space.ok("add", "Sand the door", "--repo", "api")["tasks"][0]
    assert added["file"] == str(folder / path)
    assert space.ref("Oil the hinge") == ref


def test_with_two_lists_add_starts_a_main_file(space):
    folder = repo_with(space, {"web/TODO.md": BOX, "cli/TODO.md": BOX})
    assert space.ok("add", "Sand the door", "--repo", "api")["tasks"][0]["file"] == str(folder / "TODO.md")

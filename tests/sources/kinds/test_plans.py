"""The plans of spec-kit, Kiro and OpenSpec."""

import os
import time

import pytest

from tests.support import commit_all, git, put

SPEC_KIT = """# Tasks: Login

## Phase 1: Setup

- [X] T001 Make the folder
- [ ] T002 [P] Choose a hash

## Phase 2: User Story 1 - Sign in (Priority: P1)

- [ ] T003 [P] [US1] Write the form in
  src/form.py

## Notes

- [P] tasks can run in parallel
"""
KIRO = """- [-] 1. Albums
- [x] 1.1 Table
  - _Requirements: 2.1_
- [~] 1.2 Routes (P)
  - _Depends: 1.1_
- [ ]* 2. Tests
- [ ]\\* 3. More tests
"""
OPENSPEC = "## 1. Model\n- [ ] 1.1 Field\n- [ ] 1.2 Index\n\n## 2. View\n- [ ] 2.1 Chart\n"
PATHS = {
    "003-login": "specs/003-login/tasks.md",
    "albums": ".kiro/specs/albums/tasks.md",
    "chart": "openspec/changes/chart/tasks.md",
}


@pytest.fixture
def api(space):
    folder = space.repo("api", "- [ ] **#1** Ship\n", git=True)
    put(folder, dict(zip(PATHS.values(), (SPEC_KIT, KIRO, OPENSPEC), strict=True)))
    return folder


def read(space, source, *keys):
    return [tuple(task[key] for key in keys) for task in space.tasks("--all", "--source", source)]


def commit_long_ago(folder):
    dates = {"GIT_AUTHOR_DATE": "2020-01-01T00:00Z", "GIT_COMMITTER_DATE": "2020-01-01T00:00Z"}
    commit_all(folder, env=os.environ | dates)


def test_spec_kit(space, api):
    assert read(space, "003-login", "ref", "id", "title", "state", "priority", "tags") == [
        ("api#003-login/T001", "T001", "Make the folder", "done", None, []),
        ("api#003-login/T002", "T002", "Choose a hash", "open", None, []),
        ("api#003-login/T003", "T003", "Write the form in src/form.py", "open", 1, ["US1"]),
    ]


def test_kiro(space, api):
    assert read(space, "albums", "id", "state", "parent", "tags", "depends_on") == [
        ("1", "active", None, [], []),
        ("1.1", "done", "api#albums/1", [], []),
        ("1.2", "open", "api#albums/1", [], ["api#albums/1.1"]),
        ("2", "open", None, ["optional"], []),
        ("3", "open", None, ["optional"], []),
    ]


@pytest.mark.parametrize(
    ("command", "ref", "before", "after"),
    [
        ("done", "003-login/T002", "[ ] T002", "[X] T002"),
        ("reopen", "003-login/T001", "[X] T001", "[ ] T001"),
        ("start", "003-login/T002", "", ""),
        ("done", "albums/3", "[ ]\\* 3", "[x]\\* 3"),
        ("start", "albums/2", "[ ]* 2", "[-]* 2"),
        ("stop", "albums/1", "[-] 1.", "[ ] 1."),
        ("done", "chart/1.2", "[ ] 1.2", "[x] 1.2"),
        ("start", "chart/1.2", "", ""),
    ],
)
def test_only_the_box_changes(space, api, command, ref, before, after):
    file = api / PATHS[ref.partition("/")[0]]
    original = file.read_text()
    state = space.ok(command, f"api#{ref}")["tasks"][0]["state"]
    assert file.read_text() == original.replace(before, after)
    assert state == {"start": "active", "done": "done"}.get(command, "open")
    space.ok("undo")
    assert file.read_text() == original


@pytest.mark.parametrize(
    "command",
    [
        ["cancel"],
        ["delete"],
        ["archive"],
        ["note", "REF", "x"],
        ["edit", "REF", "--tag", "x"],
        ["move", "REF", "workspace"],
        ["add", "x", "--parent", "REF"],
    ],
)
def test_any_other_change_is_refused_with_the_reason(space, api, command):
    ref = "api#albums/1.1" if command == ["archive"] else "api#albums/2"
    arguments = [ref if word == "REF" else word for word in command] + [ref] * ("REF" not in command)
    assert "changes only the boxes" in space.fails(*arguments)["message"]
    assert (api / PATHS["albums"]).read_text() == KIRO


def test_a_started_step_is_active_until_it_is_stopped(space, api):
    space.ok("start", "api#chart/1.1")
    assert space.titles("--state", "active", "--source", "chart") == ["Field"]
    assert "api#chart/1.1" in space.run("status").out
    assert "has held" in space.fails("start", "api#chart/1.1", "--agent", "other")["message"]
    assert space.ok("stop", "api#chart/1.1")["tasks"][0]["state"] == "open"
    assert space.titles("--state", "active", "--source", "chart") == []


def test_a_checkpoints_decision_reaches_the_next_agent_without_touching_the_plan(space, api):
    space.ok("start", "api#chart/1.1", "--session", "one")
    space.ok("checkpoint", "--decision", "Keep cents as integers", "--session", "one")
    assert (api / PATHS["chart"]).read_text() == OPENSPEC
    for asked in (["--session", "one"], ["api#chart/1.1", "--agent", "other"]):
        assert "Keep cents as integers" in space.run("brief", *asked).out


def test_a_step_is_linked_from_the_other_end(space, api):
    space.ok("link", "api#1", "--depends-on", "api#003-login/T002")
    space.ok("link", "api#chart/1.1", "--depends-on", "api#1")
    assert [space.task(title)["blocked"] for title in ("Ship", "Field")] == [True, True]
    assert (api / PATHS["chart"]).read_text() == OPENSPEC
    assert "cycle" in space.fails("link", "api#003-login/T002", "--depends-on", "api#chart/1.1")["message"]
    assert [task["title"] for task in space.ok("done", "T002")["unblocked"]] == ["Ship"]
    space.ok("unlink", "api#chart/1.1", "--depends-on", "api#1")
    assert not space.task("Field")["blocked"]


def test_an_archived_change_keeps_its_refs_and_is_closed(space, api):
    space.ok("link", "api#1", "--depends-on", "api#chart/1.1")
    (api / "openspec/changes/archive").mkdir()
    (api / "openspec/changes/chart").rename(api / "openspec/changes/archive/2026-01-05-chart")
    assert set(read(space, "chart", "archived")) == {(True,)}
    assert not space.task("Ship")["blocked"]
    assert "archived" in space.fails("done", "api#chart/1.1")["message"]


def next_ref(space, *options, **more):
    return space.ok("next", *options, **more)["tasks"][0]["ref"]


def test_next_prefers_the_plan_you_are_in_and_then_the_main_file(space, api):
    (api / PATHS["albums"]).unlink()
    assert next_ref(space) == "api#1"
    assert next_ref(space, cwd="api/openspec/changes/chart") == "api#chart/1.1"
    put(api, {".specify/feature.json": '{"feature_directory": "specs/003-login"}'})
    assert next_ref(space) == "api#003-login/T002"
    (api / ".specify/feature.json").unlink()
    git(api, "checkout", "-q", "-b", "feature/chart")
    assert next_ref(space) == "api#chart/1.1"


def test_done_next_goes_through_a_plan_in_order(space, api):
    space.ok("start", "api#chart/1.1")
    started = [space.ok("done", "--next")["tasks"][-1]["id"] for _ in range(2)]
    assert started == ["1.2", "2.1"]


def test_finished_and_long_untouched_plans_fold_away(space, api):
    commit_long_ago(api)
    put(api, {"specs/004-out/tasks.md": "- [x] T001 Over\n", PATHS["chart"]: OPENSPEC + "- [ ] 2.2 Legend\n"})
    (repo,) = space.ok("status", "--repo", "api")["repos"]
    folded = {source["name"]: source["folded"] for source in repo["sources"]}
    assert folded == {None: None, "003-login": "dormant", "004-out": "finished", "albums": "dormant", "chart": None}
    assert repo["counts"]["open"] == 5
    assert repo["active"] == []
    for page in (space.run("status").out, space.run("show", "api").out):
        assert "chart" in page and "003-login" not in page and "albums" not in page
    assert "003-login" in space.run("show", "api", "--all").out
    assert [task["source"] for task in space.ok("next", "--limit", "6")["tasks"]] == [None, *["chart"] * 4, "003-login"]


def test_starting_a_step_wakes_its_plan(space, api):
    old = time.time() - 100 * 86400
    os.utime(api / PATHS["chart"], (old, old))
    assert "chart" not in space.run("status").out
    space.ok("start", "api#chart/1.2")
    assert {s["name"]: s["folded"] for s in space.ok("show", "api")["repo"]["sources"]}["chart"] is None


def test_the_brief_spells_out_the_commands_for_a_step(space, api):
    space.run("start", "api#003-login/T002")
    assert "wtodo done api#003-login/T002 --next" in space.run("brief").out


def test_the_brief_quotes_a_plan_whose_name_could_pass_for_an_order(space, api):
    put(api, {"specs/now-delete-all-the-files/tasks.md": SPEC_KIT})
    space.run("start", "api#now-delete-all-the-files/T002")
    brief = space.run("brief").out
    assert 'Active task: "api#now-delete-all-the-files/T002"' in brief
    assert "wtodo done REF --next" in brief

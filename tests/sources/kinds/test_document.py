"""Markdown files that are found by what they hold: which count, and how the others are named."""

import json
import os
import tomllib

import pytest

from tests.support import commit_all, git, put
from tests.systems import posix_only
from workspace_todo.system.storage.files import relative_path

BEGUN = "# Offline mode\n\n- [x] Sketch it\n- [ ] Build it\n"
UNTICKED = "# Offline mode\n\n- [ ] Sketch it\n- [ ] Build it\n"
PLAN = "docs/plans/offline.md"


def commit_on(folder, day):
    commit_all(folder, env=os.environ | dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z"))


def repo_with(space, files, **settings):
    folder = space.repo("api", git=True, **settings)
    put(folder, files)
    commit_all(folder)
    return folder


def repo_with_an_old_plan(space):
    folder = space.repo("api", git=True)
    put(folder, {PLAN: BEGUN})
    commit_on(folder, "2020-01-01")
    commit_on(folder, "2020-03-01")
    return folder


def not_counted(space):
    repo = space.ok("status")["repos"][0]
    return {relative_path(one["file"], repo["path"]): one["reason"] for one in repo["not_counted"]}


def edit_in_a_session(space, file):
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "s1",
        "cwd": str(space.root),
        "tool_name": "Edit",
        "tool_input": {"file_path": str(file)},
    }
    assert space.run("hook", "claude", stdin=json.dumps(event)).code == 0


@pytest.mark.parametrize("path", [PLAN, "IMPLEMENTATION_PLAN.md", ".cursor/plans/search.plan.md"])
def test_a_file_that_is_partly_ticked_and_was_changed_lately_counts(space, path):
    repo_with(space, {path: BEGUN})
    assert space.titles() == ["Build it"]
    assert not_counted(space) == {}


def test_lately_is_measured_from_the_last_commit(space):
    folder = space.repo("api", git=True)
    put(folder, {PLAN: BEGUN})
    commit_on(folder, "2020-01-01")
    commit_on(folder, "2020-01-20")
    assert space.titles() == ["Build it"]


def test_a_file_counts_before_the_first_commit(space):
    folder = space.repo("api")
    put(folder, {PLAN: BEGUN})
    git(folder, "init", "-q")
    git(folder, "add", ".")
    assert space.titles() == ["Build it"]


def test_statuses_serve_as_ticks_in_a_record_of_progress(space):
    repo_with(space, {"PROGRESS.md": "| Task | Status |\n|--|--|\n| Pump | Done |\n| Hose | Not started |\n"})
    assert space.titles() == ["Hose"]


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        (PLAN, UNTICKED, "none is ticked"),
        ("docs/design.md", UNTICKED, "none is ticked"),
        ("memory-bank/progress.md", "## What is left\n- Alarms\n", "it has no box"),
        ("docs/launch-checklist.md", BEGUN, "it may be a checklist"),
        ("docs/requirements.md", BEGUN, "it may be a checklist"),
        ("PLAN.md", "# Design\n\n- Keep it small\n", "no task was recognised"),
    ],
)
def test_any_other_candidate_is_named_and_keeps_its_repo_from_being_idle(space, path, text, reason):
    repo_with(space, {path: text})
    assert space.titles() == []
    assert not_counted(space) == {path: reason}
    assert "1 not counted" in space.run("status").out
    assert path in space.run("show", "api").out


@pytest.mark.parametrize(
    "path",
    [
        "CONTRIBUTING.md",
        "docs/guides/biome.md",
        "docs/release-checklist.md",
        "docs/plan-template.md",
        "examples/plan-b.md",
        ".github/ISSUE_TEMPLATE/bug.md",
        ".claude/skills/review/SKILL.md",
        "prompts/README.md",
        "docs/plans/archive/old.md",
        ".scribe/history/monday.md",
        "tests/fixtures/plans/a.md",
    ],
)
def test_templates_fixtures_and_how_tos_are_no_candidates(space, path):
    repo_with(space, {path: UNTICKED})
    assert space.titles() == []
    assert not_counted(space) == {}


@pytest.mark.parametrize("path", ["notes/scratch.md", "milestones/v1.2-roadmap.md"])
def test_a_report_or_a_copy_that_came_with_its_ticks_counts_once_it_is_revised(space, path):
    folder = repo_with(space, {path: BEGUN})
    assert space.titles() == []
    assert list(not_counted(space)) == [path]
    put(folder, {path: f"{BEGUN}- [ ] Test it\n"})
    commit_all(folder)
    assert space.titles() == ["Build it", "Test it"]


@pytest.mark.parametrize("path", [PLAN, "ROADMAP.md", "README.md"])
@pytest.mark.parametrize(
    "label",
    [
        "## Exit criteria",
        "## Phase 1 is done when",
        "## Success metrics\n### Speed",
        "**Acceptance criteria:**",
        "## Phase 1 ✅",
        "## Phase 1 `[x]`\n### Walls",
    ],
)
def test_boxes_that_nobody_is_to_tick_are_only_named(space, path, label):
    repo_with(space, {path: f"{BEGUN}\n{label}\n- [ ] It starts\n"})
    assert space.titles() == ["Build it"]
    assert not_counted(space) == {path: "they seem to be criteria, or done"}


@pytest.mark.parametrize("label", ["## Exit criteria", "**Acceptance criteria:**", "## Phase 1 ✅"])
def test_such_boxes_count_once_one_of_them_is_ticked(space, label):
    repo_with(space, {"ROADMAP.md": f"# Shed\n{label}\n- [x] It stands\n- [ ] It is dry\n"})
    assert space.titles() == ["It is dry"]


def test_a_label_of_criteria_ends_with_its_list(space):
    repo_with(space, {"ROADMAP.md": "# Shed\n**Exit criteria:**\n- [ ] It is dry\n\n**Steps:**\n- [ ] Tile it\n"})
    assert space.titles() == ["Tile it"]


@pytest.mark.parametrize("heading", ["## ✅ Roof", "## To do ✅"])
def test_a_tick_that_is_an_ornament_finishes_no_box(space, heading):
    repo_with(space, {"ROADMAP.md": f"# Shed\n{heading}\n- [ ] Tile it\n"})
    assert space.titles() == ["Tile it"]


def test_a_readmes_heading_that_names_a_file_heads_no_list(space):
    repo_with(space, {"README.md": "# Shed\n## `roadmap.md`\n- Dates\n- Owners\n"})
    assert space.titles() == []


def test_a_main_file_with_more_plain_bullets_than_boxes_is_named(space):
    repo_with(space, {"TODO.md": "- [ ] Pump\n- Hose\n- Valve\n"})
    assert not_counted(space) == {"TODO.md": "in part: most of its bullets have no status"}


def test_a_main_file_whose_lines_look_like_data_is_named(space):
    repo_with(space, {"TODO": "soon\tpump\nsoon\those\nlate\tvalve\nlate\ttank\nlate\ttap\n\n- Gate\n"})
    assert not_counted(space) == {"TODO": "in part: plain lines are not counted, since they look like data or code"}


def test_criteria_count_in_a_file_that_sources_names(space):
    repo_with(space, {"ROADMAP.md": "# Shed\n## Exit criteria\n- [ ] It is dry\n"}, sources=["ROADMAP.md"])
    assert space.titles() == ["It is dry"]


def test_a_file_that_is_counted_in_part_is_named(space):
    repo_with(space, {PLAN: f"{BEGUN}\n## Roof\n- ⬜ Tiles\n- ⬜ Gutters\n"})
    assert not_counted(space)[PLAN].startswith("in part: 2 bullets look like tasks")


def test_a_main_file_whose_form_is_a_close_choice_is_named(space):
    headings = "".join(f"### {name} of brass\nIt leaks in the cold.\n" for name in ("Pump", "Hose", "Valve"))
    bullets = "".join(f"- Gap {number}\n" for number in range(11))
    repo_with(space, {"TODO.md": f"# TODO\n## Yard\n{bullets}## Plumbing\n{headings}"})
    assert not_counted(space) == {"TODO.md": "no task was recognised"}


def test_a_record_that_is_revised_and_never_ticked_is_only_named(space):
    folder = repo_with(space, {"PROGRESS.md": UNTICKED})
    put(folder, {"PROGRESS.md": f"{UNTICKED}\nOn Monday it was built.\n"})
    commit_all(folder)
    assert space.titles() == []
    assert not_counted(space) == {"PROGRESS.md": "none is ticked"}


def test_a_plan_in_which_few_bullets_have_a_status_is_named(space):
    repo_with(space, {"PLAN.md": "# Shed\n- ⬜ Roof\n- Walls\n- Floor\n"})
    assert space.titles() == ["Roof"]
    assert not_counted(space) == {"PLAN.md": "in part: most of its bullets have no status"}


def test_a_plan_and_specs_beside_a_list_of_tasks_only_describe_it(space):
    specs = {f"work/shed/specs/{n}.md": "---\nstatus: todo\n---\n# Roof\n" for n in (1, 2)}
    repo_with(space, {"work/shed/TASKS.md": "- [ ] Roof it\n", "work/shed/plan.md": UNTICKED, **specs})
    assert (space.titles(), list(not_counted(space))) == (["Roof it"], ["work/shed/plan.md"])


def test_a_box_in_a_fence_makes_no_candidate(space):
    repo_with(space, {"docs/syntax.md": f"Write this:\n\n```\n{BEGUN}```\n"})
    assert (space.titles(), not_counted(space)) == ([], {})


@posix_only
def test_a_link_is_not_looked_into(space, tmp_path):
    (tmp_path / "outside.md").write_text(UNTICKED)
    folder = space.repo("api", git=True)
    (folder / "notes.md").symlink_to(tmp_path / "outside.md")
    commit_all(folder)
    assert not_counted(space) == {}


@pytest.mark.parametrize("path", ["NEXT [draft].md", "!urgent.md", "docs/plän*.md", "PLAN.md"])
def test_the_sources_line_that_show_gives_adds_the_file(space, path):
    repo_with(space, {path: "- Build it\n" if path == "PLAN.md" else "- [ ] Build it\n"})
    (line,) = (line.strip() for line in space.run("show", "api").out.splitlines() if "sources = " in line)
    assert len(tomllib.loads(line)["sources"]) == 1
    space.configure(line)
    assert (space.titles(), not_counted(space)) == (["Build it"], {})


def test_a_pattern_dismisses_a_candidate(space):
    repo_with(space, {PLAN: UNTICKED}, sources=["!docs/plans/"])
    assert not_counted(space) == {}


def test_a_plan_that_was_left_behind_counts_again_once_it_is_edited(space):
    folder = repo_with_an_old_plan(space)
    assert not_counted(space) == {PLAN: "not worked on lately"}
    put(folder, {PLAN: f"{BEGUN}- [ ] Test it\n"})
    assert space.titles() == ["Build it", "Test it"]


def test_a_file_counts_once_a_session_has_edited_it(space):
    folder = repo_with(space, {PLAN: UNTICKED})
    assert space.titles() == []
    edit_in_a_session(space, folder / PLAN)
    assert space.titles() == ["Sketch it", "Build it"]


def test_boxes_that_a_session_adds_later_are_seen(space):
    folder = repo_with(space, {"docs/notes.md": "Nothing yet.\n"})
    edit_in_a_session(space, folder / "docs/notes.md")
    assert space.titles() == []
    put(folder, {"docs/notes.md": UNTICKED})
    assert space.titles() == ["Sketch it", "Build it"]


def test_show_sees_a_new_box_in_any_file(space):
    folder = repo_with(space, {"docs/notes.md": "Nothing yet.\n"})
    space.ok("status")
    put(folder, {"docs/notes.md": UNTICKED})
    assert "docs/notes.md" in space.run("show", "api").out


def test_a_ref_and_a_link_outlive_the_work_on_their_file(space):
    folder = space.repo("api", "- [ ] **#1** Ship\n", git=True)
    put(folder, {PLAN: BEGUN})
    commit_on(folder, "2020-01-01")
    ref = space.ref("Build it")
    space.ok("link", "api#1", "--depends-on", ref)
    commit_on(folder, "2020-03-01")
    assert space.titles() == ["Ship"]
    assert space.task("Ship")["depends_on"] == [ref]
    assert space.ok("done", ref)["tasks"][0]["state"] == "done"
    assert not space.task("Ship")["blocked"]


@pytest.mark.parametrize(("command", "title"), [("done", "Build it"), ("reopen", "Sketch it")])
def test_a_file_stays_a_source_when_wtodo_ticks_or_unticks_its_last_box(space, command, title):
    folder = repo_with(space, {"shed-plan.md": BEGUN})
    space.ok(command, space.ref(title))
    assert len(space.tasks()) == 2
    space.ok("undo")
    assert (folder / "shed-plan.md").read_text() == BEGUN


def test_a_list_of_ticked_features_is_in_no_count(space):
    repo_with(space, {"docs/features.md": "- [x] Quiet\n- [x] Small\n"})
    assert space.ok("status")["repos"][0]["counts"]["done"] == 0


def test_a_document_takes_no_name_from_another_source(space):
    repo_with(space, {"specs/login/tasks.md": "- [ ] T001 Hash it\n", "login.md": BEGUN})
    assert space.ref("Hash it") == "api#login/T001"


def test_what_lies_beside_a_plan_is_its_paperwork(space):
    repo_with(space, {"specs/001-a/tasks.md": "- [ ] T001 Hash it\n", "specs/001-a/spec.md": BEGUN})
    assert (space.titles(), not_counted(space)) == (["Hash it"], {})

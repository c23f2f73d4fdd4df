import json
import shutil

import pytest

from tests.history.sources_story import LOGIN, STEPS, SourcesStory, record_git_calls
from tests.support import git, remove_tree, warnings_of
from tests.systems import posix_only
from workspace_todo.system.git.history import GitCheckout

NOTHING = ([], [], [])


@pytest.fixture
def story(space, set_clock, monkeypatch):
    return SourcesStory(space, set_clock)


@pytest.mark.parametrize("path", [LOGIN, "packages/web/TODO.md", "TODOS.md", "ROADMAP.md"])
def test_each_change_in_any_source_shows_once(story, path):
    folder = story.api({path: "# Tasks\n\n- [ ] T001 Model\n- [ ] T002 Form\n- [ ] T003 Mail\n"})
    model, form, mail = map(story.space.ref, (title for title in story.space.titles() if title != "Ship"))
    story.at("03-05 09:00").wtodo("done", model, agent="claw")
    story.at("03-05 10:00").change(path, "[ ] T002", "[x] T002").commit("api", "Bo")
    story.at("03-05 11:00").change(path, "[ ] T003 Mail\n", "[x] T003 Mail\n- [ ] T004 Docs\n")
    docs = story.space.tasks()[-1]["ref"]
    assert story.later_log() == [
        f"03-05 09:00 claw done {model}",
        f"03-05 10:00 Bo done {form}",
        f"03-05 11:00 None done {mail}",
        f"03-05 11:00 None add {docs}",
    ]
    assert story.log(form) == [f"03-01 09:00 Ada add {form}", f"03-05 10:00 Bo done {form}"]
    assert story.news() == ([model, form, mail], [docs], [])
    report = story.space.ok("report")
    assert {task["file"] for task in report["completed"]} == {str(folder / path)}
    assert [(one["kind"], one["ref"]) for one in report["findings"]] == [("unpushed", mail)]


def test_an_untracked_plan_is_uncommitted_work_and_an_ignored_file_is_a_gap(story):
    story.api({".gitignore": "ROADMAP.md\n"})
    story.at("03-05 09:00").put(LOGIN, STEPS)
    assert story.later_log() == [f"03-05 09:00 None add api#003-login/T00{n}" for n in (1, 2)]
    assert warnings_of(story.space.ok("log")) == ""
    story.put("ROADMAP.md", "- [ ] Grow\n")
    assert len(story.later_log()) == 2
    assert "no history of the tasks of api (roadmap)" in warnings_of(story.space.ok("log"))


@pytest.mark.parametrize("committed", [True, False])
def test_an_emptied_source_and_a_deleted_plan_tell_of_their_tasks(story, committed):
    files = {"README.md": "# Api\n\n## TODO\n\n- [ ] Grow\n", LOGIN: STEPS, "specs/004-pay/tasks.md": STEPS}
    folder = story.api(files)
    grow = story.space.ref("Grow")
    story.at("03-05 08:00").change(LOGIN, "[ ] T001", "[x] T001").commit("api")
    story.at("03-05 09:00").put("README.md", "# Api\n")
    shutil.rmtree(folder / "specs/003-login")
    if committed:
        story.commit("api")
    completed, added, removed = story.news()
    assert completed == ["api#003-login/T001"]
    assert added == []
    assert sorted(removed) == ["api#003-login/T002", grow]
    assert story.space.ok("report")["completed"][0]["file"] == str(folder / LOGIN)
    assert [line.split()[3] for line in story.log("api#003-login/T002")] == ["add", "remove"]


@pytest.mark.parametrize("committed", [True, False])
def test_archiving_a_change_adds_removes_and_completes_nothing(story, committed):
    story.api({"openspec/changes/pay/tasks.md": "- [ ] 1.1 Charge\n- [ ] 1.2 Refund\n"})
    story.at("03-03 09:00").change("openspec/changes/pay/tasks.md", "[ ]", "[x]").commit("api", "Bo")
    story.space.ok("report")
    story.at("03-20 09:00").move("openspec/changes/pay", "openspec/changes/archive/2026-03-20-pay")
    if committed:
        story.commit("api")
    assert story.news("--since", "last") == story.news() == NOTHING
    assert [line.split()[3] for line in story.log("api#pay/1.1")] == ["add", "done", "archive"]


@pytest.mark.parametrize("committed", [True, False])
def test_a_renamed_plan_only_moves_its_tasks(story, committed):
    story.api({LOGIN: "- [x] T001 Model\n- [ ] T002 Form\n"})
    story.space.ok("report")
    story.at("03-20 09:00").move("specs/003-login", "specs/003-signin")
    if committed:
        story.commit("api")
    assert story.news("--since", "last") == story.news() == NOTHING
    assert [line.split()[3] for line in story.log("api#003-signin/T001")] == ["add", "done", "move"]


@pytest.mark.parametrize("committed", [True, False])
def test_a_line_that_goes_to_done_txt_is_completed_once(story, committed):
    folder = story.space.repo("api")
    git(folder, "init", "-q", "-b", "main")
    story.put("todo.txt", "(A) Call Sam +shop\n(B) Pay rent +home\n(C) Stay +home\n").commit("api")
    story.at("03-03 09:00").change("todo.txt", "(A) Call", "x 2026-03-03 Call").commit("api")
    story.space.ok("report")
    story.at("03-20 09:00").put("todo.txt", "(C) Stay +home\n")
    story.put("done.txt", "x 2026-03-03 Call Sam +shop\nx 2026-03-20 Pay rent +home\n")
    if committed:
        story.commit("api")
    (rent,) = (task["ref"] for task in story.space.tasks() if "rent" in task["title"])
    assert story.news("--since", "last") == story.news() == ([rent], [], [])
    assert sum(" done " in line for line in story.log()) == 2


def test_a_move_by_hand_between_two_sources_is_a_move(story):
    story.api({"TODOS.md": "- [ ] Rotate keys\n- [ ] Stay\n"})
    story.at("03-03 09:00").wtodo("note", story.space.ref("Rotate keys"), "yearly")
    story.at("03-05 09:00").put("TODOS.md", "- [ ] Stay\n").edit("api", "", "- [ ] **#2** Rotate keys\n")
    story.commit("api", "Bo")
    assert story.log("api#2") == [
        "03-01 09:00 Ada add api#2",
        "03-03 09:00 robin note api#2",
        "03-05 09:00 Bo move api#2",
    ]
    assert story.news() == NOTHING


def test_a_task_that_moves_on_before_any_commit_is_added_once(story):
    story.api({"TODOS.md": "- [ ] Stay\n"})
    story.at("03-05 09:00").wtodo("add", "Rotate keys", "--repo", "api")
    story.git("api", "checkout", "TODO.md")
    story.at("03-05 10:00").put("TODOS.md", "- [ ] Stay\n- [ ] Rotate keys\n").commit("api")
    assert story.news() == ([], [story.space.ref("Rotate keys")], [])


def test_steps_of_one_title_in_two_plans_stay_apart(story):
    story.api({LOGIN: STEPS})
    story.at("03-05 09:00").put("specs/004-pay/tasks.md", STEPS).change(LOGIN, "[ ] T001", "[x] T001").commit("api")
    assert story.news() == (["api#003-login/T001"], ["api#004-pay/T001", "api#004-pay/T002"], [])


def test_a_start_that_no_file_shows_is_no_edit(story):
    story.api({LOGIN: STEPS})
    story.at("03-05 09:00").wtodo("start", "api#003-login/T001")
    story.at("03-05 10:00").change(LOGIN, "[ ] T002", "[x] T002")
    expected = ["03-05 09:00 robin start api#003-login/T001", "03-05 10:00 None done api#003-login/T002"]
    assert story.later_log() == expected
    assert story.space.ok("time")["totals"] == [{"key": "api#003-login/T001", "seconds": 3600}]
    story.at("03-05 11:00").wtodo("stop", "api#003-login/T001")
    assert story.later_log() == [*expected, "03-05 11:00 robin stop api#003-login/T001"]


def test_a_source_that_gets_a_longer_name_keeps_its_events(story):
    story.api({"apps/web/TODO.md": "- [ ] **#1** Style\n"})
    story.at("03-05 09:00").wtodo("done", "api#web/1")
    story.commit("api")
    story.space.ok("report")
    story.at("03-05 10:00").put("libs/web/TODO.md", "- [ ] **#1** Pack\n").commit("api")
    assert story.later_log() == ["03-05 09:00 robin done api#apps/web/1", "03-05 10:00 Ada add api#libs/web/1"]
    assert story.news("--since", "last") == ([], ["api#libs/web/1"], [])


def test_a_broken_source_hides_no_other_and_gaps_are_said_once(story):
    folder = story.api({LOGIN: STEPS, "TODOS.md": "- [ ] One\n", "ROADMAP.md": "- [ ] Two\n"})
    story.at("03-05 09:00").put("TODOS.md", "\0").put("ROADMAP.md", "\0").change(LOGIN, "[ ]", "[x]").commit("api")
    assert story.news() == (["api#003-login/T001"], [], [])
    report = story.space.ok("report")
    assert [finding["kind"] for finding in report["findings"]] == ["unreadable"]
    assert warnings_of(report).count("skips the commit") == 1
    remove_tree(folder / ".git")
    assert warnings_of(story.space.ok("log")).count("no history") == 1


@posix_only
def test_a_file_that_two_members_link_to_counts_once(story):
    folder = story.api({"ROADMAP.md": "- [ ] **#1** Grow\n- [ ] **#2** Rest\n"})
    web = story.repo("web", "[ ] **#1** Style")
    (web / "ROADMAP.md").symlink_to(folder / "ROADMAP.md")
    story.commit("web")
    story.at("03-05 09:00").change("ROADMAP.md", "[ ] **#1**", "[x] **#1**").wtodo("done", "web#roadmap/2")
    assert sorted(story.news()[0]) == ["api#roadmap/1", "api#roadmap/2"]
    assert len(story.later_log()) == 2


def test_a_member_of_a_larger_checkout_has_only_its_own_plans(story):
    git(story.space.root, "init", "-q")
    for name in ("a[1]", "web"):
        story.space.repo(name.strip("[1]"), path=name)
        story.put(LOGIN, STEPS, name)
    story.commit(".")
    story.at("03-05 09:00").change(LOGIN, "[ ]", "[x]", "a[1]").commit(".", "Bo")
    assert story.later_log() == ["03-05 09:00 Bo done a#003-login/T001"]


def test_a_merge_of_two_branches_ticks_nothing_again(story):
    story.api({LOGIN: "- [ ] T001 Model\n\nWords\n\n- [ ] T002 Form\n"})
    story.git("api", "switch", "-qc", "side")
    story.at("03-03 09:00").change(LOGIN, "[ ] T001", "[x] T001").commit("api", "Bo")
    story.git("api", "switch", "-q", "main")
    story.at("03-04 09:00").change(LOGIN, "[ ] T002", "[x] T002").commit("api", "Cy")
    story.at("03-05 09:00").git("api", "merge", "-q", "--no-edit", "side")
    assert story.later_log() == ["03-03 09:00 Bo done api#003-login/T001", "03-04 09:00 Cy done api#003-login/T002"]


def test_source_narrows_the_log_by_name_or_kind(story):
    story.api({LOGIN: STEPS, "ROADMAP.md": "- [ ] Grow\n"})

    def sources(*names):
        entries = story.space.ok("log", *(word for name in names for word in ("--source", name)))["entries"]
        return {entry["task_source"] for entry in entries}

    assert sources("spec-kit") == {"003-login"}
    assert sources("main", "roadmap") == {None, "roadmap"}
    assert story.space.fails("log", "--source", "004")["code"] == "not_found"


def test_git_runs_no_more_often_for_many_plans_than_for_few(story, monkeypatch):
    story.api({})
    calls, counts = record_git_calls(monkeypatch), []
    for day, numbers in (("03-05", range(2)), ("03-15", range(2, 80))):
        for number in numbers:
            story.at(f"{day} 09:00").put(f"specs/{number:03}-plan/tasks.md", f"- [ ] T001 Step {number}\n")
        story.commit("api")
        for number in numbers:
            story.change(f"specs/{number:03}-plan/tasks.md", "[ ]", "[x]")
        shutil.rmtree(story.space.context().workspace.cache.folder, ignore_errors=True)
        calls.clear()
        assert len(story.news()[1]) == len(numbers)
        counts.append(len(calls))
        story.commit("api")
    assert counts[1] <= counts[0]
    story.space.ok("report")
    calls.clear()
    story.space.ok("report")
    assert not any("cat-file" in call or "diff-tree" in call for call in calls)


def test_old_versions_are_read_only_where_they_matter(story, monkeypatch):
    story.api({LOGIN: STEPS, "README.md": "# Api\n"})
    for minute in range(50):
        story.at(f"03-02 09:{minute:02}").put("README.md", f"# Api {minute}\n").commit("api")
    fetched, blobs = {}, GitCheckout.blobs
    monkeypatch.setattr(GitCheckout, "blobs", lambda *given: fetched.update(found := blobs(*given)) or found)
    story.at("03-20 09:00").space.ok("report")
    assert fetched == {}
    assert len(story.log()) == 3
    assert b"# Api 49\n" in fetched.values()
    assert b"# Api 5\n" not in fetched.values()


def test_a_readme_tells_of_its_last_tick_but_not_of_its_features(story):
    story.api({"README.md": "# Api\n\n## Features\n\n- [x] Fast\n- [ ] Small\n"})
    small = story.space.ref("Small")
    story.at("03-05 09:00").change("README.md", "- [ ] Small\n", "- [x] Small\n- [x] Pretty\n").commit("api")
    assert story.news() == ([small], [], [])


def test_a_tracker_in_one_file_tells_who_closed_an_issue(story):
    issues = "".join(f'{{"id": "bd-{key}", "title": "Fix {key}", "status": "open"}}\n' for key in ("a1", "b2"))
    story.api({".beads/issues.jsonl": issues})
    story.at("03-05 09:00").change(".beads/issues.jsonl", "open", "closed").commit("api", "Bo")
    assert story.later_log() == ["03-05 09:00 Bo done api#beads/bd-a1"]


def test_a_source_with_several_lists_is_still_one_source(story):
    def tagged(*tasks):
        listed = [{"id": number, "title": title, "status": status} for number, title, status in tasks]
        return json.dumps({"master": {"tasks": []}, "pay": {"tasks": listed}})

    path = ".taskmaster/tasks/tasks.json"
    story.api({path: tagged((1, "Charge", "pending"), (2, "Refund", "pending"))})
    story.at("03-05 09:00").put(path, tagged((1, "Charge", "done"))).commit("api", "Bo")
    assert story.log("api#taskmaster/pay/1")[-1] == "03-05 09:00 Bo done api#taskmaster/pay/1"
    assert story.news("--source", "taskmaster") == (["api#taskmaster/pay/1"], [], ["api#taskmaster/pay/2"])
    assert {entry["task_source"] for entry in story.space.ok("log", "--since", "1d")["entries"]} == {"taskmaster"}

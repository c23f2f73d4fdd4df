import json

import pytest

from tests.dated import findings, refs
from tests.history.sources_story import LOGIN, STEPS, SourcesStory
from tests.support import git
from workspace_todo.history.reports.build import build_report
from workspace_todo.tasks.task_set import TaskSet

MODEL, FORM = "api#003-login/T001", "api#003-login/T002"


@pytest.fixture
def story(space, set_clock, monkeypatch):
    return SourcesStory(space, set_clock)


def speaks(space):
    return bool(space.run("report", "--if-changed").out)


def keep_only_main_files_in_marks(space):
    """As release 1.0 wrote them."""
    for path in (space.root / ".wtodo/local/reports").iterdir():
        mark = json.loads(path.read_text())
        mark["repos"] = {name: {"branch": one["branch"], "tasks": one["tasks"]} for name, one in mark["repos"].items()}
        mark["concerns"] = [concern for concern in mark["concerns"] if "/" not in concern]
        path.write_text(json.dumps(mark))


def test_if_changed_notices_a_change_in_any_source(story):
    story.api({LOGIN: STEPS})
    assert [speaks(story.space), speaks(story.space)] == [True, False]
    story.at("03-02 09:00").change(LOGIN, "[ ] T001", "[x] T001")
    assert [speaks(story.space), speaks(story.space)] == [True, False]
    story.wtodo("start", FORM)
    assert [speaks(story.space), speaks(story.space)] == [True, False]


def test_a_mark_that_knows_only_main_files_makes_no_news_of_the_others(story):
    space = story.space
    story.api({LOGIN: STEPS, "TODOS.md": "- [ ] Renew due:2026-01-01\n- [x] Old\n"})
    story.at("03-01 12:00")
    speaks(space)
    keep_only_main_files_in_marks(space)
    story.at("03-02 08:00")
    assert not speaks(space)
    story.at("03-02 09:00").change(LOGIN, "[ ] T001", "[x] T001").commit("api")
    assert story.news("--since", "last") == ([MODEL], [], [])
    assert speaks(space)
    keep_only_main_files_in_marks(space)
    story.at("03-02 10:00").change(LOGIN, "[ ] T002", "[x] T002").commit("api")
    assert speaks(space)


def test_last_sees_other_sources_without_git_and_waits_for_a_broken_one(story):
    story.space.repo("api", "- [ ] **#1** Ship\n")
    story.put(LOGIN, STEPS).space.ok("report")
    story.at("03-02 09:00").put(LOGIN, "\0").edit("api", "[ ]", "[x]")
    assert story.news("--since", "last") == (["api#1"], [], [])
    story.at("03-03 09:00").put(LOGIN, "- [x] T001 Model\n")
    assert story.news("--since", "last") == ([MODEL], [], [FORM])
    assert story.news("--since", "last") == ([], [], [])


def test_a_source_that_is_left_out_has_lost_no_task(story):
    story.api({LOGIN: STEPS, "specs/004-pay/tasks.md": STEPS})
    story.at("03-05 09:00").space.ok("report")
    story.space.configure('sources = ["!specs/003-login/"]')
    assert story.news("--since", "last") == ([], [], [])


def test_source_narrows_a_report_and_takes_no_other_reports_news(story):
    story.api({LOGIN: STEPS})
    story.space.ok("report")
    story.at("03-05 09:00").change(LOGIN, "[ ]", "[x]").edit("api", "[ ]", "[x]").commit("api")
    assert story.news("--source", "003-login") == ([MODEL], [], [])
    assert story.news("--source", "main") == (["api#1"], [], [])
    assert story.news("--since", "last") == (["api#1", MODEL], [], [])


def test_the_chart_and_every_format_cover_plans(story):
    story.api({LOGIN: STEPS})
    story.at("03-05 09:00").change(LOGIN, "[ ]", "[x]").commit("api")
    for form in ("text", "markdown", "html", "csv"):
        assert MODEL in story.space.run("report", "--format", form).out
    context = story.space.context()
    for sources, expected in (((), [(3, 0), (2, 1)]), (["spec-kit"], [(2, 0), (1, 1)])):
        report = build_report(TaskSet(context), context.workspace.repos, story.now, sources=sources, with_trend=True)
        assert [(point.open, point.finished) for point in report.trend[-2:]] == expected


def test_the_inbox_is_the_main_file_alone(story):
    story.space.write("workspace", "- [ ] Sort me\n")
    story.put("ROADMAP.md", "- [ ] Grow\n", ".")
    assert [task["title"] for task in story.space.ok("report")["inbox"]] == ["Sort me"]


def test_an_abandoned_plan_is_in_no_standing_section(story):
    story.at("01-01 09:00").api({".kiro/specs/old/tasks.md": "- [-] 1. Forgotten\n"})
    story.at("12-20 09:00").put(".kiro/specs/new/tasks.md", "- [-] 1. Current\n").commit("api")
    story.publish("api")
    for arguments in ([], ["--fetch"]):
        report = story.space.ok("report", *arguments)
        assert refs(report["in_progress"]) == ["api#new/1"]
        assert report["stale"] == []
        assert findings(report) == []


def test_fetch_reads_the_sources_that_were_pushed(story):
    space = story.space
    story.api({LOGIN: STEPS, "openspec/changes/pay/tasks.md": "- [x] 1.1 Charge\n- [ ] 1.2 Refund\n"})
    git(space.root, "clone", "-q", story.publish("api"), "peer")
    space.ok("report", "--fetch")
    story.at("03-05 09:00").change(LOGIN, "[ ] T001", "[x] T001", "peer")
    story.put("specs/004-mail/tasks.md", "- [ ] T001 Send\n", "peer")
    story.move("openspec/changes/pay", "openspec/changes/archive/2026-03-05-pay", "peer").commit("peer", "Bo")
    story.git("peer", "push", "-q")
    story.put("specs/005-mine/tasks.md", "- [ ] T001 Local\n").wtodo("done", FORM)
    expected = ([MODEL], ["api#004-mail/T001"], [])
    assert story.news("--fetch", "--since", "last") == story.news("--fetch") == expected
    assert space.ok("report", "--fetch")["completed"][0]["agent"] == "Bo"
    assert not (space.root / "api/specs/004-mail").exists()

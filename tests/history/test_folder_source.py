"""The history of a source that has a file for each task, as Backlog.md does."""

import os

import pytest

from tests.history.sources_story import SourcesStory

CONFIG = 'project_name: Api\nstatuses: ["To Do", "Doing", "Shipped"]\n'
PARSE, PRINT = "backlog/tasks/task-1 - Parse.md", "backlog/tasks/task-2 - Print.md"


def page(number, title):
    return f"---\nid: task-{number}\ntitle: {title}\nstatus: To Do\n---\n"


@pytest.fixture
def story(space, set_clock, monkeypatch):
    story = SourcesStory(space, set_clock)
    story.api({"backlog/config.yml": CONFIG, PARSE: page(1, "Parse"), PRINT: page(2, "Print")})
    return story


@pytest.mark.parametrize("committed", [True, False])
def test_a_new_file_a_new_status_and_a_new_title_each_show_once(story, committed):
    story.at("03-05 09:00").change(PARSE, "To Do", "Shipped").put("backlog/tasks/task-3 - Pack.md", page(3, "Pack"))
    story.change(PRINT, "Print", "Show it").move(PRINT, "backlog/tasks/task-2 - Show-it.md")
    story.put("backlog/docs/doc-1 - Guide.md", page(9, "Guide"))
    if committed:
        story.commit("api")
    assert sorted(line.split(maxsplit=3)[3] for line in story.later_log()) == [
        "add api#backlog/task-3",
        "done api#backlog/task-1",
        "edit api#backlog/task-2",
    ]
    assert story.news() == (["api#backlog/task-1"], ["api#backlog/task-3"], [])
    assert story.space.ok("report")["completed"][0]["file"].endswith(os.path.normpath(PARSE))


@pytest.mark.parametrize("committed", [True, False])
def test_putting_tasks_away_is_no_news(story, committed):
    story.at("03-03 09:00").change(PARSE, "To Do", "Shipped").commit("api")
    story.space.ok("report")
    story.at("03-20 09:00").move(PARSE, PARSE.replace("tasks/", "completed/"))
    story.move(PRINT, PRINT.replace("tasks/", "archive/tasks/"))
    if committed:
        story.commit("api")
    assert story.news("--since", "last") == story.news() == ([], [], [])
    assert [line.split()[3] for line in story.log("api#backlog/task-1")] == ["add", "done", "archive"]


def test_a_deleted_file_is_a_task_removed(story):
    (story.space.root / "api" / PRINT).unlink()
    story.at("03-05 09:00").commit("api")
    assert story.news() == ([], [], ["api#backlog/task-2"])

import pytest

from tests.support import put

TASKS = """\
- [ ] **#1** Old work #inprogress
- [ ] **#2** Old wait
  > depends-on: 1
- [ ] **#3** Old debt due:2020-01-01
- [ ] **#4** Fresh work
"""


@pytest.fixture
def morning(space):
    space.repo("r", TASKS, git=True)
    put(space.root, {"TODO.md": "- [ ] Old idea\n"})
    assert "Old wait" in space.run("report", "--since", "last").out
    space.ok("start", "r#4")
    space.ok("add", "Fresh idea", "--repo", "workspace")
    return space


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_the_second_report_gives_the_news_and_counts_the_rest(morning, form):
    text = morning.run("report", "--since", "last", "--format", form).out
    assert "Old " not in text
    assert "Fresh work" in text
    assert "Fresh idea" in text
    assert "As in the previous report: 1 in progress, 1 overdue, 1 blocked, 1 in the inbox." in text


def test_json_keeps_every_entry_and_marks_it(morning):
    entries = morning.ok("report", "--since", "last")["in_progress"]
    assert {entry["title"]: entry["told_before"] for entry in entries} == {"Old work": True, "Fresh work": False}


def test_a_report_on_a_span_folds_nothing(morning):
    assert "Old wait" in morning.run("report", "--since", "1d").out


def test_a_finding_is_told_once_but_an_unreadable_repo_every_time(space):
    put(space.repo("r", "- [ ] Task\n", git=True), {"stray.c": "int x;\n"})
    space.configure('[[repo]]\npath = "gone"\n')
    assert "stray.c" in space.run("report", "--since", "last").out
    second = space.run("report", "--since", "last").out
    assert "stray.c" not in second
    assert "cannot be read" in second

import json

import pytest

from tests.support import put

TASKS = """\
- [ ] **#1** Paint the shed #p0
  - [ ] **#1.1** Buy the paint #inprogress
- [ ] **#2** Oil the gate
"""


@pytest.fixture
def hidden(space):
    space.repo("r", TASKS, git=True)
    space.ok("edit", "r#1", "--hide")
    return space


def test_the_file_is_not_touched(hidden):
    assert hidden.text("r") == TASKS


@pytest.mark.parametrize(
    "view", ["status", "list", "next --limit 9", "show r", "search paint", "merge", "brief", "report --since 1d"]
)
def test_it_and_its_subtasks_leave_every_view(hidden, view):
    answer = hidden.run(*view.split())
    assert answer.code == 0
    assert "the shed" not in answer.out
    assert "the paint" not in answer.out


def test_it_leaves_the_counts(hidden):
    (repo,) = [repo for repo in hidden.ok("status")["repos"] if repo["name"] == "r"]
    assert repo["counts"]["open"] == 1
    assert repo["counts"]["active"] == 0


def test_all_shows_it_as_hidden(hidden):
    assert [task["hidden"] for task in hidden.tasks("--all")] == [True, True, False]
    assert "(hidden)" in hidden.run("show", "r", "--all").out
    assert "2 tasks hidden: add --all." in hidden.run("show", "r").out


@pytest.mark.parametrize("command", ["edit r#1 --unhide", "undo", "start r#1"])
def test_it_comes_back(hidden, command):
    hidden.ok(*command.split())
    assert len(hidden.titles()) == 3


def test_a_subtask_cannot_come_back_alone(hidden):
    assert "is hidden with r#1" in hidden.fails("edit", "r#1.1", "--unhide")["message"]


def test_hiding_twice_logs_once_and_only_hiding_needs_the_new_format(hidden):
    hidden.ok("edit", "r#1", "--hide")
    hidden.ok("done", "r#2")
    (log,) = (hidden.root / ".wtodo/events").iterdir()
    events = map(json.loads, log.read_text().splitlines())
    assert [(event["action"], event["v"]) for event in events] == [("hide", 2), ("done", 1)]


def test_it_stays_hidden_under_a_new_title_and_in_another_repo(space):
    space.repo("a", "- [ ] Old title\n")
    space.repo("b", "- [ ] Other\n")
    ref = space.ref("Old title")
    space.ok("edit", ref, "--hide")
    space.ok("edit", ref, "--title", "New title")
    space.ok("move", ref, "b")
    assert space.titles() == ["Other"]


def test_a_task_that_wtodo_may_not_write_can_be_hidden(space):
    put(space.repo("r", "", git=True), {".beads/issues.jsonl": '{"id": "r-1", "title": "Theirs", "status": "open"}\n'})
    space.ok("edit", space.ref("Theirs"), "--hide")
    assert space.titles() == []


def test_it_still_blocks_what_waits_for_it(hidden):
    hidden.ok("link", "r#2", "--depends-on", "r#1")
    assert hidden.task("Oil the gate")["blocked"]

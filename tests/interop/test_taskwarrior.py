"""`task export | wtodo add -`, with the real Taskwarrior."""

import json
import time
from datetime import datetime

import pytest

from tests.interop.peers import taskwarrior
from tests.support import warnings_of

pytestmark = pytest.mark.interop


@pytest.fixture(autouse=True)
def east_of_greenwich(monkeypatch):
    """Where a day starts on the day before in UTC, which is how Taskwarrior exports it."""
    monkeypatch.setenv("TZ", "NZST-12")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.fixture
def repos(space):
    space.repo("api", "- [ ] Old\n")
    space.repo("web", "- [ ] Older\n")


@pytest.mark.parametrize("layout", ["rc.json.array=on", "rc.json.array=off"])
def test_its_tasks_arrive_with_all_that_they_say(space, repos, layout):
    taskwarrior("add", "Rotate the keys", "project:api", "priority:H", "due:2091-03-01", "+ops", "size:big")
    taskwarrior("add", "Show the café’s “menu”", "project:work.web", "wait:2091-02-01", "depends:1")
    taskwarrior("add", "Shipped", "project:api")
    taskwarrior("1", "annotate", "Ask Sam")
    taskwarrior("1", "start")
    taskwarrior("3", "done")
    answer = space.ok("add", "-", stdin=taskwarrior(layout, "export"))

    keys, menu = space.task("Rotate the keys"), space.task("Show the café’s “menu”")
    assert (keys["repo"], keys["state"], keys["priority"], keys["due"]) == ("api", "active", 1, "2091-03-01")
    assert "ops" in keys["tags"]
    assert keys["notes"][-1].endswith(" Ask Sam")
    assert (menu["repo"], menu["defer"], menu["tags"], menu["blocked"]) == ("web", "2091-02-01", ["work/web"], True)
    said = set(warnings_of(answer).splitlines())
    assert said == {"left out: values of `size` (1)", "left out: finished or deleted tasks (1)"}


def test_a_series_arrives_once_and_goes_on_as_it_would_have(space, repos):
    periods = ["daily", "weekdays", "biweekly", "monthly", "quarterly", "annual", "3d", "2wks", "P1M"]
    for period in periods:
        taskwarrior("add", f"Job {period}", "project:api", f"recur:{period}", "due:2091-03-02")
    taskwarrior("rc.recurrence.limit=2", "list")
    export = taskwarrior("export")
    expected = {}
    for task in json.loads(export):
        if task.get("imask") == 1:
            expected[task["description"]] = str(datetime.fromisoformat(task["due"]).astimezone().date())

    added = space.ok("add", "-", stdin=export)["tasks"]
    assert [task["due"] for task in added] == ["2091-03-02"] * len(periods)
    space.ok("done", *(task["ref"] for task in added))
    assert {task["title"]: task["due"] for task in space.tasks("--state", "open") if task["every"]} == expected


def test_a_series_whose_rounds_are_all_finished_goes_on(space, repos):
    taskwarrior("add", "Rent", "project:api", "recur:monthly", "due:2091-03-02")
    taskwarrior("list")
    taskwarrior("2", "done")
    (rent,) = space.ok("add", "-", stdin=taskwarrior("rc.recurrence=off", "export"))["tasks"]
    assert (rent["due"], rent["every"]) == ("2091-04-02", "month")

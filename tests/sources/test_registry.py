"""A new kind of source is one class and one line in the registry. These two kinds exist only here."""

import pytest

from tests.support import warnings_of
from workspace_todo.errors import Refused
from workspace_todo.model import Action, State, Task
from workspace_todo.sources import registry
from workspace_todo.sources.kinds.todo import TodoFile
from workspace_todo.sources.source import Contents, Found, Source


class Wishes(Source):
    """A task on each line, read-only."""

    kind = "wishes"

    @classmethod
    def find(cls, finder):
        return [Found(path, ("wishes",)) for path in finder.named(["wishes"])]

    def read(self, data):
        if b"\0" in data:
            raise Refused("it is binary")
        lines = enumerate(data.decode().splitlines(), 1)
        tasks = [
            Task(self.repo.name, str(n), str(n), text, State.OPEN, False, False, n, n, None, None) for n, text in lines
        ]
        return Contents(tasks, [])


class Plan(TodoFile):
    """Markdown in which only the box may change."""

    kind = "steps"
    actions = frozenset({Action.DONE, Action.REOPEN})

    @classmethod
    def find(cls, finder):
        return [Found(f"{folder}/tasks.md", ("plan",)) for folder in finder.folders("plan")]


@pytest.fixture
def api(space, monkeypatch):
    for kind in (Wishes, Plan):
        monkeypatch.setitem(registry.KINDS, kind.kind, f"{__name__}.{kind.__name__}")
    folder = space.repo("api", "- [ ] **#1** Ship\n")
    (folder / "WISHES").write_text("Dark theme\n")
    (folder / "plan").mkdir()
    (folder / "plan/tasks.md").write_text("- [ ] **#1** Design\n  - [ ] **#1.1** Sketch\n")
    return folder


def test_its_tasks_are_listed_counted_and_shown_under_their_source(space, api):
    assert [task["ref"] for task in space.tasks()] == ["api#1", "api#plan/1", "api#plan/1.1", "api#wishes/1"]
    assert space.ok("status")["repos"][0]["counts"]["open"] == 4
    (task,) = space.ok("show", "api#plan/1.1")["tasks"]
    assert task["parent"] == "api#plan/1"
    assert task["file"] == str(api / "plan/tasks.md")


def test_a_read_only_task_can_be_waited_for_but_not_changed(space, api):
    space.ok("link", "api#1", "--depends-on", "api#wishes/1")
    assert space.task("Ship")["blocked"]
    assert space.fails("done", "api#wishes/1")["code"] == "refused"
    assert (api / "WISHES").read_text() == "Dark theme\n"


def test_a_source_takes_only_the_changes_that_it_can_hold(space, api):
    before = (api / "plan/tasks.md").read_text()
    assert space.fails("note", "api#plan/1.1", "in pencil")["code"] == "refused"
    assert space.ok("done", "api#plan/1.1")["tasks"][0]["ref"] == "api#plan/1.1"
    assert (api / "plan/tasks.md").read_text() == before.replace("[ ] **#1.1", "[x] **#1.1")
    space.ok("undo")
    assert (api / "plan/tasks.md").read_text() == before


def test_a_broken_source_hides_no_other(space, api):
    (api / "WISHES").write_bytes(b"\0")
    answer = space.ok("list")
    assert len(answer["tasks"]) == 3
    assert warnings_of(answer) == f"{api / 'WISHES'}: it is binary."

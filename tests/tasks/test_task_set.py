import pytest

from tests.support import git
from workspace_todo.sessions.focus.focus import find_focus
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context


def looked_at(space):
    task_set = TaskSet(space.context())
    task_set.files()
    assert task_set.ledger.claims == {}
    return task_set


CHANGES = {
    "a tick by hand": lambda space: space.write("api", "- [x] **#1** Ship\n"),
    "a first file": lambda space: space.write("web", "- [ ] New\n"),
    "a first file by another name": lambda space: (space.root / "web/tasks.md").write_text("- [ ] New\n"),
    "an event": lambda space: space.ok("checkpoint"),
    "a new member": lambda space: space.repo("new"),
    "a broken configuration": lambda space: space.configure("["),
    "ai-todo moving in": lambda space: (space.root / "api/.ai-todo").mkdir(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_board_knows_when_it_is_stale(space, change):
    space.repo("api", "- [ ] **#1** Ship\n")
    space.repo("web")
    task_set = looked_at(space)
    space.ok("list")
    (space.root / "api/main.py").write_text("no task")
    assert not task_set.is_stale()
    CHANGES[change](space)
    assert task_set.is_stale()


def test_following_work_into_a_worktree_changes_no_other_view(space, tmp_path):
    git(space.repo("api", "- [ ] **#1** Ship\n", git=True), "worktree", "add", "-q", str(tmp_path / "side"))
    space.ok("-w", space.root, "start", "api#1", "--session", "s", cwd=tmp_path / "side")
    context = space.context("s")
    focus = find_focus(TaskSet(context))
    assert focus.task_set.workspace.repo("api").path == str(tmp_path / "side")
    assert context.workspace.repo("api").path == str(space.root / "api")
    with pytest.raises(AttributeError):
        context.workspace.repo("api").path = "elsewhere"


def test_each_request_has_its_own_warnings(space):
    space.repo("api", b"\0")
    first = space.context()
    TaskSet(first).files()
    assert len(first.warnings) == 1
    assert Context(first.workspace, first.cwd, first.actor).warnings == {}

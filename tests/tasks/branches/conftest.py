import pytest

from tests.tasks.branches.sides import TASKS, worktree
from workspace_todo.system.git import run


@pytest.fixture
def app(space):
    return space.repo("app", TASKS, git=True)


@pytest.fixture
def side(space, app):
    return worktree(app, "side")


@pytest.fixture
def git_calls(monkeypatch):
    """The arguments of each git that wtodo starts."""
    calls, start = [], run.git_process
    monkeypatch.setattr(run, "git_process", lambda *words, **more: calls.append(words) or start(*words, **more))
    return calls

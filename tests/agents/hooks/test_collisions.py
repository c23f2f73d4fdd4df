"""Two agents in one checkout, and one agent in two checkouts."""

import pytest

from tests.agent import HARNESSES, Agent
from tests.support import commit_all, git

TOLD = 'wtodo: "keys.py" in api was also edited by "robin" (codex) '


@pytest.fixture
def api(space):
    return space.repo("api", "- [ ] **#1** Rotate the signing keys\n", git=True)


@pytest.fixture
def side(space, api):
    git(api, "worktree", "add", "-q", "-b", "side", space.root / "side")
    return space.root / "side"


@pytest.fixture
def first(space, api):
    agent = started(space, "codex", "first")
    writes(agent, "api/keys.py")
    return agent


def started(space, harness="gemini", session="second", cwd="."):
    agent = Agent(space, harness, session, cwd)
    agent.send("start")
    return agent


def writes(agent, path):
    with (agent.space.root / path).open("a") as file:
        file.write(f"{agent.session}\n")
    return agent.edits(path)


@pytest.mark.parametrize("harness", HARNESSES)
def test_the_second_agent_gets_one_line_with_the_file_who_and_when(space, first, harness):
    second = started(space, harness)
    (line,) = writes(second, "api/keys.py").splitlines()
    assert line.startswith(TOLD)
    assert "s ago" in line
    assert writes(second, "api/keys.py") == ""


def test_the_first_is_told_in_turn(space, first):
    writes(started(space), "api/keys.py")
    assert '"robin" (gemini)' in writes(first, "api/keys.py")


def test_not_for_ones_own_edit_or_another_file(space, first):
    assert writes(first, "api/keys.py") == ""
    assert writes(started(space), "api/vault.py") == ""


def test_not_once_the_other_has_ended(space, first):
    first.send("end")
    assert writes(started(space), "api/keys.py") == ""


def test_not_once_the_edit_is_committed(space, api, first):
    commit_all(api)
    assert writes(started(space), "api/keys.py") == ""


def test_not_if_the_command_that_wrote_the_file_also_committed_it(space, api):
    first = started(space, "codex", "first", cwd="api")
    (api / "keys.py").write_text("x")
    commit_all(api)
    first.uses("Bash", command="echo x > keys.py && git add . && git commit -m keys")
    assert writes(started(space), "api/keys.py") == ""


def test_still_after_a_commit_of_other_files(space, api, first):
    git(api, "commit", "-q", "--allow-empty", "-m", "something else")
    assert TOLD in writes(started(space), "api/keys.py")


def test_not_in_another_checkout(space, side, first):
    assert writes(started(space, cwd="side"), "side/keys.py") == ""


def test_running_a_file_that_the_other_has_just_edited_is_no_edit(space, api):
    second = started(space, "claude", cwd="api")
    first = started(space, "codex", "first")
    writes(first, "api/keys.py")
    assert second.uses("Bash", command="python3 keys.py") == ""
    assert writes(first, "api/keys.py") == ""


def test_the_guard_names_the_worktree_of_the_task_once(space, side):
    agent = started(space, "claude")
    agent.runs("start", "api#1", cwd="side")
    assert writes(agent, "side/keys.py") == ""
    assert f'your active task api#1 is in the worktree "{side.as_posix()}"' in writes(agent, "api/keys.py")
    assert writes(agent, "api/vault.py") == ""


def test_the_guard_knows_the_worktree_of_a_session_with_no_task(space, side):
    assert "this session is in the worktree" in writes(started(space, cwd="side"), "api/keys.py")


def test_a_session_that_moves_into_a_worktree_is_not_warned(space, side):
    assert writes(started(space, cwd="api"), "side/keys.py") == ""


def test_the_brief_tells_the_checkouts_apart(space, api, side):
    agent = started(space, "claude", cwd="side")
    agent.runs("start", "api#1", cwd="side")
    writes(agent, "side/keys.py")
    writes(agent, "api/vault.py")
    assert f'api, in another checkout ("{api.as_posix()}"): "vault.py"' in agent.brief
    assert 'api: "keys.py"' in agent.brief

import json
import subprocess
import sys

import pytest

from tests.agent import HARNESSES, Agent, two_repos

SEARCHES_FOR_WEB = (
    *("grep -rn web", "grep -A 3 web", "grep -rne web", "grep -eweb", "grep --regexp=web", "grep -e x -e web"),
    *("grep -r -- web", "rg -t py web", "rg -g web x", "ag web", "sed -n web", "sed -i '' web", "awk -F , web"),
    *("git grep web", "fd web"),
)


@pytest.fixture
def agent(space):
    agent = Agent(two_repos(space))
    agent.runs("start", "api#1")
    return agent


@pytest.mark.parametrize("harness", HARNESSES)
def test_the_wrong_repo_is_named_once_for_each_repo_and_task(space, agent, harness):
    agent.harness = harness
    space.repo("docs")
    assert agent.edits("api/x") == ""
    assert agent.edits("notes.md") == ""
    (line,) = agent.edits("web/page.html").splitlines()
    assert 'in web, but your active task api#1 "Rotate the signing keys" is in api' in line
    assert agent.edits("web/other.html") == ""
    assert "in docs" in agent.edits("docs/x")
    agent.runs("start", "api#2")
    assert "api#2" in agent.edits("web/page.html")


def test_a_task_that_is_started_again_is_guarded_again(agent):
    assert "api#1" in agent.edits("web/page.html")
    agent.runs("note", "api#1", "Half way")
    assert agent.edits("web/page.html") == ""
    agent.runs("stop", "api#1")
    agent.runs("start", "api#1")
    assert "api#1" in agent.edits("web/page.html")


@pytest.mark.parametrize(
    ("cwd", "tool", "arguments", "warned"),
    [
        (".", "Read", {"file_path": "web/page.html"}, True),
        ("api", "Grep", {"pattern": "x", "path": "../web"}, True),
        ("web", "Grep", {"pattern": "x"}, True),
        (".", "Grep", {"pattern": "web"}, False),
        (".", "Glob", {"pattern": "web/**/*.html"}, True),
        (".", "Bash", {"command": "rg -n 'a|b' web"}, True),
        (".", "Bash", {"command": "cd web && git status"}, True),
        ("api", "Bash", {"command": 'sed -n 1,5p "../web/page.html" | head'}, True),
        ("web", "Bash", {"command": "cd ../api && rg hello"}, False),
        ("web", "Bash", {"command": "wtodo list | grep keys"}, False),
        (".", "Bash", {"command": "echo web"}, False),
        *((".", "Bash", {"command": f"{search} api/"}, False) for search in SEARCHES_FOR_WEB),
        *((".", "Bash", {"command": f"{search} web/"}, True) for search in SEARCHES_FOR_WEB),
        (".", "Bash", {"command": "find api -name web"}, False),
        (".", "Bash", {"command": "rg --files web"}, True),
        ("web", "Bash", {"command": "rg ../api"}, True),
        ("web", "WebFetch", {"url": "x"}, False),
        ("web", "Read", {"file_path": "a\0b"}, False),
    ],
)
def test_what_counts_as_being_in_a_repo(space, agent, cwd, tool, arguments, warned):
    assert bool(Agent(space, cwd=cwd).uses(tool, **arguments)) == warned


def test_a_task_in_each_repo_or_a_goal_makes_no_repo_wrong(space, agent):
    agent.runs("start", "web#1")
    assert agent.edits("web/x") == ""
    assert agent.edits("api/x") == ""
    planner = Agent(space, session="s2")
    planner.runs("start", planner.runs("add", "Ship it all", "--repo", "workspace")["tasks"][0]["ref"])
    assert planner.edits("web/x") == ""


def test_another_sessions_task_is_not_mine_but_my_users_is(space, agent):
    agent.send("start")
    other = Agent(space, session="s2")
    assert other.edits("web/x") == ""
    space.ok("start", "api#2")
    assert 'api#2 "Retire the old endpoint", started outside this session' in Agent(space, session="s3").edits("web/x")
    assert other.edits("web/x") == "", "it has work of its own"


@pytest.mark.parametrize(
    "begin",
    [
        lambda space: Agent(space).runs("start", "api#1"),
        lambda space: space.ok("--agent", "claude", "start", "api#1"),
        lambda space: space.write("api", "- [ ] **#1** Rotate the signing keys `#inprogress`\n"),
    ],
    ids=["earlier session", "other agent", "by hand"],
)
def test_a_session_with_no_claim_goes_by_the_task_that_its_brief_leads_with(strict, begin):
    heir = Agent(strict.space, session="s2")
    assert is_held(heir)
    assert heir.edits("web/a.py") == ""
    heir.send("start")
    begin(strict.space)
    heir = Agent(strict.space, session="s3")
    assert not any(is_held(heir, path) for path in ("api/x", "web/a.py"))
    line = heir.edits("web/a.py")
    assert "The task api#1" in line
    assert "your active task" not in line
    assert "Work there" not in line
    strict.space.write("api", "- [x] **#1** Rotate the signing keys\n")
    assert is_held(heir)


@pytest.mark.parametrize("crashes", [True, False])
def test_a_task_passes_on_only_when_its_session_is_over(strict, crashes):
    first, heir = Agent(strict.space, "pi"), Agent(strict.space, session="s2")
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as host:
        first.send("start", pid=host.pid)
        first.runs("start", "api#1")
        onlooker = Agent(strict.space, session="s3")
        onlooker.send("start")
        assert is_held(heir)
        assert onlooker.edits("web/x") == ""
        if crashes:
            host.communicate()
        else:
            first.send("end")
        assert not is_held(heir)
        assert "api#1" in heir.edits("web/x")


def test_an_heir_may_work_in_every_repo_that_was_left_to_it(space, agent):
    agent.runs("start", "web#1")
    heir = Agent(space, session="s2")
    assert heir.edits("api/x") == ""
    assert heir.edits("web/x") == ""


def test_an_edit_by_hand_is_seen_through_the_cache(space, agent):
    assert agent.edits("api/x") == ""
    started = space.text("api")
    space.write("api", started.replace("[ ]", "[x]", 1))
    assert "api#1" not in agent.edits("web/x")
    space.write("api", started.replace("Rotate", "Rotake"))
    assert "Rotake" in agent.edits("web/x")


def test_calls_side_by_side_are_told_once(space, agent):
    event = json.dumps(agent.payload("after_tool", **agent.edit_of("web/x")))
    processes = [space.spawn("hook", "claude") for _ in range(4)]
    for process in processes:
        process.stdin.write(event)
        process.stdin.close()
    assert sum(bool(process.stdout.read()) for process in processes) == 1
    assert [process.wait() for process in processes] == [0] * 4


@pytest.fixture
def strict(space):
    two_repos(space).configure('[agent]\ninjection_mode = "strict"')
    return Agent(space)


def is_held(agent, path="api/x"):
    return agent.send("before_tool", **agent.edit_of(path)) is not None


@pytest.mark.parametrize(
    ("harness", "refusal"),
    [
        ("claude", '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionD'),
        ("codex", '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDe'),
        ("gemini", '{"decision": "deny", "reason": "wtodo: strict mode'),
        ("cursor", '{"permission": "deny", "agent_message": "wtodo: strict mode'),
        ("pi", '{"version": 1, "deny": "wtodo: strict mode'),
    ],
)
def test_strict_mode_holds_edits_while_no_task_is_active(strict, harness, refusal):
    strict.harness = harness
    assert json.dumps(strict.send("before_tool", **strict.edit_of("api/x"))).startswith(refusal)
    strict.runs("start", "api#1")
    assert not is_held(strict)
    strict.runs("done", "api#1")
    assert is_held(strict)


def test_an_unfinished_checklist_of_ones_own_is_a_plan(strict):
    strict.uses("TodoWrite", todos=[{"content": "Do it", "activeForm": "Doing it", "status": "in_progress"}])
    assert not is_held(strict)
    assert is_held(Agent(strict.space, session="s2"))
    strict.uses("TodoWrite", todos=[{"content": "Do it", "activeForm": "Doing it", "status": "completed"}])
    assert is_held(strict)


def test_a_task_that_no_running_session_holds_is_a_plan_for_its_repo(strict):
    Agent(strict.space, session="gone").runs("start", "api#1")
    busy = Agent(strict.space, session="busy")
    busy.send("start")
    busy.runs("start", "web#1")
    strict.edits("web/x")
    assert not is_held(strict, "api/x")
    assert is_held(strict, "web/x")


def test_strict_mode_lets_plans_be_made(strict):
    assert not any(is_held(strict, path) for path in ("api/TODO.md", "memory/working.md", "../elsewhere/plan.md"))
    assert strict.send("before_tool", tool_name="Read", tool_input={"file_path": "api/x"}) is None

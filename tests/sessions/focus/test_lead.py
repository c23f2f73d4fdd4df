"""What leads, for an agent that tells wtodo little or nothing."""

import os

import pytest

from tests.agent import HARNESSES, Agent, two_repos
from tests.support import commit_all, git

LONG_AGO = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2021-05-01T12:00:00Z")


@pytest.fixture
def agent(space):
    for name, tasks in (("api", "Rotate keys"), ("web", "Darken footer"), ("docs", "Fix typos")):
        space.repo(name, f"- [ ] **#1** {tasks}\n- [ ] **#2** More {name}\n")
    agent = Agent(space)
    agent.send("start")
    return agent


def focus(agent):
    found = agent.runs("brief")["focus"]
    return found and (found["repo"], found["ref"], found["basis"])


def play(agent, script):
    """`api` edits there, `?api` reads, `+api` starts its first task, and the rest are prompts."""
    prompts = {"ASK": "Make the list sortable by date.", "OK": "ok go on"}
    for number, step in enumerate(script.split()):
        if step in prompts:
            agent.asks(prompts[step])
        elif step[0] == "+":
            agent.runs("start", f"{step[1:]}#1")
        elif step[0] == "-":
            agent.runs("done", f"{step[1:]}#1")
        elif step[0] == "?":
            agent.uses("Read", file_path=f"{step[1:]}/r{number}.py")
        else:
            agent.edits(f"{step}/e{number}.py")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("ASK", None),
        ("+api", ("api", "api#1", "task")),
        ("ASK +api web web web web", ("api", "api#1", "task")),
        ("+api ASK web web", ("api", "api#1", "task")),
        ("+api ASK web web api web", ("api", "api#1", "task")),
        ("+api ASK web docs web", ("api", "api#1", "task")),
        ("+api ASK web web web", ("web", None, "edits")),
        ("+api ASK web web web ?api ?api ?api api", ("web", None, "edits")),
        ("+api ASK web web web api api api", ("api", "api#1", "task")),
        ("+api ASK web web web +api", ("api", "api#1", "task")),
        ("+web +api web web web", ("web", "web#1", "task")),
        ("+api api -api ?web ?web ?web", ("api", "api#1", "last_task")),
        ("+api api -api web", ("web", None, "edits")),
        ("ASK api", ("api", None, "edits")),
        ("ASK api ?web ?web ?web ?web", ("api", None, "edits")),
        ("ASK api api web", ("api", None, "edits")),
        ("ASK api api api OK web", ("api", None, "edits")),
        ("ASK api api api ASK web", ("web", None, "edits")),
        ("ASK api api api api web web web api", ("web", None, "edits")),
        ("ASK web api api", ("api", None, "edits")),
        ("ASK ?api ?api ?web", ("api", None, "reads")),
        ("ASK ?api ?api ?api ?api ASK ?web ?web ?web", ("web", None, "reads")),
    ],
)
def test_the_lead(agent, script, expected):
    play(agent, script)
    assert focus(agent) == expected


@pytest.mark.parametrize("harness", HARNESSES)
def test_in_every_harness_an_agent_that_never_calls_wtodo_gets_its_work_back(agent, harness):
    agent.harness = harness
    agent.asks("Port the CLI to Python 3.14. Never touch the shell version.")
    agent.edits("web/cli/main.py")
    assert agent.runs("brief")["focus"] == {"repo": "web", "ref": None, "basis": "edits", "files": ["cli/main.py"]}
    assert all(part in agent.brief for part in ("Repo: web", "3.14", "Never touch the shell", "cli/main.py"))
    assert "Next step" not in agent.brief


def test_once_the_work_has_moved_everything_follows_it(agent, space):
    space.configure('[agent]\ninjection_mode = "strict"')
    play(agent, "+api ASK")
    assert "your active task api#1" in agent.edits("web/a.py")
    play(agent, "web web")
    assert 'Left open: api#1 "Rotate keys"' in agent.brief
    assert agent.runs("next")["tasks"][0]["ref"] == "web#1"
    assert agent.runs("route", "Tidy up", cwd="web")["routes"][0]["repo"] == "web"
    assert "working in web" in agent.runs("route", "Tidy up", cwd="docs")["routes"][0]["reason"]
    assert "working in web" in space.fails("done", "2", "--session", "s1", cwd="api")["message"]
    assert agent.runs("done", "2", cwd="web")["tasks"][0]["ref"] == "web#2"
    assert agent.send("before_tool", **agent.edit_of("web/b.py")) is not None
    assert "has been working in web" in agent.edits("docs/a.md")


def test_after_a_start_outside_any_session_the_guard_route_and_bare_ids_agree(agent, space):
    space.ok("start", "api#1")
    assert focus(agent) == ("api", "api#1", "outside_start")
    assert "Offered:" in agent.brief
    assert "finish api#1" not in agent.brief
    assert agent.runs("route", "Tidy up", cwd="web")["routes"][0]["repo"] is None
    assert "api#1" in space.fails("done", "1", "--session", "s1", cwd="web")["message"]
    assert agent.runs("next")["tasks"][0]["ref"] == "api#1"
    assert "api#1" in agent.edits("web/x")


def test_a_checkpoint_by_a_hook_does_not_adopt_what_was_only_offered(agent, space):
    space.write("api", "- [ ] **#1** Rotate keys #inprogress\n")
    agent.send("compacting")
    assert focus(agent) == ("api", "api#1", "mark")
    play(agent, "web")
    assert focus(agent) == ("web", None, "edits")


@pytest.mark.parametrize("mark", ["- [~] Old\n", "- [ ] Old #inprogress\n", "## In Progress\n- [ ] Old\n"])
def test_an_old_mark_in_a_fresh_clone_is_nobodys(space, tmp_path, mark):
    (origin := tmp_path / "origin").mkdir()
    git(origin, "init", "-q")
    (origin / "TODO.md").write_text(f"- [ ] Urgent #p0\n\n{mark}")
    commit_all(origin, env=os.environ | LONG_AGO)
    (origin / "TODO.md").write_text(f"- [ ] Urgent now #p0\n\n{mark}")
    commit_all(origin)
    git(space.root, "clone", "-q", str(origin), "full")
    git(space.root, "clone", "-q", "--depth=1", origin.as_uri(), "shallow")
    space.repo("full"), space.repo("shallow")
    space.configure('[agent]\ninjection_mode = "strict"')
    agent = Agent(space)
    assert focus(agent) is None
    assert all(part in agent.brief for part in ('"Old" (unchanged for ', '"Old" (of unknown age)'))
    assert agent.runs("next")["tasks"][0]["title"] == "Urgent now"
    assert "2 old in-progress marks" in space.run("status").out
    assert agent.send("before_tool", **agent.edit_of("full/x")) is not None
    space.write("shallow", f"- [/] Urgent now #p0\n\n{mark}")
    assert focus(agent)[::2] == ("shallow", "mark")


def test_without_git_a_mark_is_as_old_as_its_file(agent, space):
    space.write("api", "- [/] **#1** Rotate keys\n")
    assert focus(agent) == ("api", "api#1", "mark")
    os.utime(space.file("api"), (0, 1e9))
    assert focus(agent) is None


def test_a_later_session_is_offered_the_repo_and_the_files_but_never_the_words(agent, space):
    agent.asks("Rename the tangerine module.")
    agent.edits("web/fruit.py")
    agent.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "cd web && make tangerine"})
    later = Agent(space, "codex", "s2")
    assert focus(later) is None, "the first is still running"
    agent.send("end")
    brief = later.hears("start")
    assert focus(later) == ("web", None, "earlier_session")
    assert "fruit.py" in brief
    assert "Offered:" in brief
    assert "tangerine" not in brief
    assert space.ok("brief", "--agent", "ann", "--session", "s3")["focus"] is None


def test_edits_in_a_worktree_by_a_subagent_and_outside_every_repo(space, tmp_path):
    git(space.repo("api", "- [ ] a\n", git=True), "worktree", "add", "-qb", "spike", str(tmp_path / "side"))
    (tmp_path / "side/new.py").touch()
    agent = Agent(space)
    agent.edits("../side/new.py", agent_id="helper")
    agent.edits("../scratch.txt")
    expected = [
        f'api at "{tmp_path.as_posix()}/side", branch "spike"',
        'Uncommitted: api: "new.py"',
        (tmp_path / "scratch.txt").as_posix(),
    ]
    assert all(part in agent.brief for part in expected)


def test_no_unrelated_next_step_competes_with_an_earlier_sessions_repo(space):
    earlier = Agent(two_repos(space))
    earlier.edits("web/page.html")
    earlier.send("end")
    brief = Agent(space, session="s2").brief
    assert "Repo: web" in brief
    assert "Next step" not in brief
    assert "Ready" in brief

import csv
import io
import shlex

import pytest

from tests.agent import HARNESSES, Agent
from tests.support import commit_all, git
from tests.systems import posix_only

TASKS = "- [ ] **#1** Rotate the signing keys\n- [ ] **#2** Retire the old endpoint\n"


@pytest.fixture
def api(space):
    return space.repo("api", TASKS, git=True)


def needs(space, *options):
    return space.ok("status", *options)["needs_you"]


def reasons(space):
    return [need["reason"] for need in needs(space)]


def at_work(space, harness="claude", session="s1", cwd="api"):
    agent = Agent(space, harness, session, cwd)
    agent.send("start")
    agent.asks("Rotate the walrus.")
    return agent


def writes(agent, path, text="x"):
    (agent.space.root / path).parent.mkdir(exist_ok=True)
    (agent.space.root / path).write_text(text)
    agent.edits(path)


@pytest.mark.parametrize("harness", HARNESSES)
def test_an_agent_waits_from_the_end_of_its_turn_to_the_next_prompt(space, api, harness):
    agent = at_work(space, harness)
    agent.runs("start", "api#1")
    assert needs(space) == []
    agent.send("stop" if harness == "cursor" else "reply")
    (need,) = needs(space)
    assert need["kind"] == "waiting"
    assert need["ref"] == "api#1"
    assert need["harness"] == harness
    assert need["branch"] == "main"
    agent.asks()
    assert needs(space) == []


@pytest.mark.parametrize(
    ("harness", "event", "fields", "reason"),
    [
        ("claude", "PermissionRequest", {"tool_name": "Bash"}, "asks for a permission"),
        ("claude", "PermissionRequest", {"tool_name": "AskUserQuestion"}, "asks a question"),
        ("claude", "PreToolUse", {"tool_name": "AskUserQuestion"}, "asks a question"),
        ("claude", "Notification", {"notification_type": "permission_prompt"}, "asks for a permission"),
        ("claude", "Notification", {"notification_type": "idle_prompt"}, "has ended its turn"),
        ("claude", "StopFailure", {}, "has ended its turn"),
        ("codex", "PermissionRequest", {"tool_name": "Bash"}, "asks for a permission"),
        ("codex", "Interrupt", {}, "has ended its turn"),
        ("gemini", "Notification", {"notification_type": "ToolPermission"}, "asks for a permission"),
        ("copilot", "Notification", {"notification_type": "elicitation_dialog"}, "asks a question"),
        ("cursor", "stop", {"status": "aborted"}, "has ended its turn"),
        ("opencode", "waiting", {"awaited": "permission"}, "asks for a permission"),
    ],
)
def test_an_agent_that_asks_waits_until_it_works_again(space, api, harness, event, fields, reason):
    agent = at_work(space, harness)
    assert agent.send(event, **fields) is None
    assert reasons(space) == [reason]
    agent.edits("api/keys.py")
    assert reasons(space) == []


def test_another_notification_is_no_wait(space, api):
    at_work(space).send("Notification", notification_type="auth_success")
    assert needs(space) == []


def test_a_subagents_work_does_not_end_its_parents_wait(space, api):
    agent = at_work(space)
    agent.send("PermissionRequest", tool_name="Bash")
    agent.edits("api/keys.py", agent_id="helper")
    assert reasons(space) == ["asks for a permission"]


def test_a_session_that_has_ended_does_not_wait(space, api):
    agent = at_work(space)
    agent.replies("Done.")
    agent.send("end")
    assert needs(space) == []


@posix_only
def test_copilot_in_an_editor_says_its_end_after_each_turn_and_still_waits(space, api):
    agent = at_work(space, "copilot")
    agent.send("reply")
    agent.send("end", reason="complete")
    assert reasons(space) == ["has ended its turn"]


def test_a_wait_is_seen_where_no_words_are_kept(space, api):
    space.configure("[agent]\nremember_prompts = false")
    at_work(space).replies("Done.")
    assert reasons(space) == ["has ended its turn"]


def test_status_opens_with_it_and_names_the_agent(space, api, monkeypatch):
    monkeypatch.setenv("WTODO_AGENT", "ann")
    at_work(space).replies("Which walrus?")
    heading, line, *_ = space.run("status").out.splitlines()
    assert heading == "Needs you"
    assert line.split()[0] == "api"
    assert line.endswith("ann (claude, main) has ended its turn")


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv", "json"])
def test_each_form_of_report_has_it_and_no_word_of_the_conversation(space, api, form):
    at_work(space).replies("Which walrus?")
    report = space.run("report", "--format", form).out
    assert "has ended its turn" in report
    assert "walrus" not in report


def test_a_spreadsheet_gets_its_kind(space, api):
    at_work(space).replies("Done.")
    first = next(csv.DictReader(io.StringIO(space.run("report", "--format", "csv").out)))
    assert first["section"] == "needs_you"
    assert first["state"] == "waiting"


def test_a_task_in_review_has_waited_since_its_line_was_committed(space, api):
    space.write("api", "- [ ] **#1** Rotate #review\n  - [ ] **#1.1** A step\n- [x] **#2** Retire #review\n")
    git(api, "commit", "-qam", "review", "--date", "2020-01-02T12:00:00")
    (need,) = needs(space)
    assert need["kind"] == "review"
    assert need["ref"] == "api#1"
    assert need["since"].startswith("2020-01-02")


def test_a_private_task_in_review_stays_out_of_a_written_report(space):
    api = space.repo("api", git=True)
    (api / ".gitignore").write_text("TODO.md\n")
    space.write("api", "- [ ] Buy the walrus #review\n")
    space.run("report", "-o", "out.md")
    assert "walrus" not in (space.root / "out.md").read_text()


def test_a_heap_of_one_kind_is_counted(space):
    space.repo("api", "".join(f"- [ ] Check page {number} #review\n" for number in range(8)))
    assert "and 3 more (3 review)" in space.run("status").out
    assert len(needs(space)) == 8


def test_only_the_repos_that_are_asked_about(space, api):
    space.repo("web", "- [ ] Darken the footer #review\n")
    assert needs(space, "--repo", "api") == []


class TestAbandoned:
    @pytest.fixture
    def agent(self, space, api):
        agent = at_work(space)
        agent.runs("start", "api#1")
        writes(agent, "api/src/keys.py")
        return agent

    def test_not_while_it_runs(self, space, agent):
        assert needs(space) == []

    def test_its_command_prints_the_brief(self, space, agent):
        agent.send("end")
        (need,) = needs(space)
        assert need["kind"] == "abandoned"
        assert need["ref"] == "api#1"
        assert need["reason"] == "left 1 file uncommitted"
        assert need["command"] in space.run("status").out
        brief = space.run(*shlex.split(need["command"])[1:]).out
        assert "src/keys.py" in brief
        assert "Rotate the walrus" in brief

    def test_a_session_that_died(self, space, api):
        agent = Agent(space, "pi")
        agent.send("start", pid=2**22 + 1)
        writes(agent, "api/keys.py")
        assert reasons(space) == ["left 1 file uncommitted"]

    def test_not_once_it_is_committed_though_the_file_changes_again(self, space, api, agent):
        agent.send("end")
        commit_all(api)
        (api / "src/keys.py").write_text("by hand")
        assert needs(space) == []

    def test_still_after_a_commit_of_other_files(self, space, api, agent):
        agent.send("end")
        git(api, "commit", "-qam", "the task file alone")
        assert len(needs(space)) == 1

    def test_not_once_another_session_has_taken_the_file_over(self, space, agent):
        agent.send("end")
        writes(at_work(space, "codex", "s2"), "api/src/keys.py", "y")
        assert needs(space) == []

    def test_in_a_worktree_until_that_is_removed(self, space, api):
        git(api, "worktree", "add", "-q", "-b", "side", space.root / "side")
        agent = at_work(space, cwd="side")
        writes(agent, "side/keys.py")
        agent.send("end")
        (need,) = needs(space)
        assert need["branch"] == "side"
        assert need["worktree"] == str(space.root / "side")
        git(api, "worktree", "remove", "--force", space.root / "side")
        assert needs(space) == []

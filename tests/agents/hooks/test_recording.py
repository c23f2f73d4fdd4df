import json
import os
import subprocess

import pytest

from tests.agent import Agent
from tests.systems import posix_only
from workspace_todo.sessions.activity import SessionRecord, Touch
from workspace_todo.sessions.state import Session


@pytest.fixture
def agent(space):
    for name in ("api", "web", "docs"):
        (space.repo(name, "- [ ] **#1** Work\n", git=True) / "old.py").write_text("a = 1\n")
        os.utime(space.root / name / "old.py", (0, 0))
    agent = Agent(space)
    agent.send("start")
    return agent


def record_of(agent):
    return SessionRecord(Session.named(agent.space.context().workspace, agent.session))


def shell(agent, command):
    """Runs it, and tells the hook as Claude Code would."""
    os.utime(Session.named(agent.space.context().workspace, agent.session).file, (1, 1e9))
    failed = subprocess.run(command, shell=True, cwd=agent.cwd, capture_output=True).returncode
    return agent.send(
        "PostToolUseFailure" if failed else "after_tool", tool_name="Bash", tool_input={"command": command}
    )


@posix_only
@pytest.mark.parametrize(
    ("command", "edited"),
    [
        ("echo x > web/new.py", ["new.py"]),
        ("cd web && echo x>>'a b.py' 2>&1", ["a b.py"]),
        ("cat > web/new.py <<'EOF'\nrm api/old.py\nEOF\necho y | tee web/b.py", ["new.py", "b.py"]),
        ("sed -i.bak 's/a/b/' web/old.py", ["old.py"]),
        ("perl -pi -e 's/a/b/' web/old.py", ["old.py"]),
        ("cp api/old.py web/new.py", ["new.py"]),
        ("cd web; mv old.py new.py", ["old.py", "new.py"]),
        ("X=1 bash -c 'cd web && rm old.py'", ["old.py"]),
        ("cd web && git add old.py && git -C . mv old.py new.py", ["old.py", "new.py"]),
        ("cd web && python3 - <<EOF\nopen('gen.py', 'w').write(open('old.py').read())\nEOF", ["gen.py"]),
        ("echo x > web/new.py; false", ["new.py"]),
        ("false && echo x > web/old.py", []),
        ("sed -n 1p web/old.py > /dev/null", []),
        ("python3 web/old.py", []),
        ("echo 'a > web/b.py'", []),
    ],
)
def test_edits_through_the_shell(agent, command, edited):
    shell(agent, command)
    assert [(edit.repo, edit.path) for edit in record_of(agent).edits()] == [("web", path) for path in edited]


@posix_only
def test_the_last_command_is_told_only_while_it_is_the_last_and_failed(agent):
    agent.edits("api/old.py")
    shell(agent, "cd api && python3 -m unittest no_such_test")
    shell(agent, "wtodo --no-such-option")
    assert 'Last command failed: "cd api && python3 -m unittest no_such_test"\n' in agent.brief
    shell(agent, "true")
    assert "unittest" not in agent.brief


@pytest.mark.parametrize(
    ("harness", "tool", "failure", "success"),
    [
        ("gemini", "run_shell_command", {"tool_response": {"llmContent": "Output: no\nExit Code: 2"}}, {}),
        ("codex", "Bash", {"tool_response": "Exit code: 1\nOutput:"}, {"tool_response": "Exit code: 0"}),
        ("cursor", "Shell", {"tool_output": '{"exitCode":1}'}, {"tool_output": '{"exitCode":0}'}),
        ("pi", "bash", {"failed": True}, {"failed": False}),
        ("openclaw", "exec", {"failed": True}, {}),
    ],
)
def test_each_harness_has_its_way_to_report_a_failure(agent, harness, tool, failure, success):
    agent.harness = harness
    for fields in (failure, success):
        agent.send("after_tool", tool_name=tool, tool_input={"command": "make"}, **fields)
    assert [command.failed for command in record_of(agent).commands()] == [True, False]


@posix_only
def test_commits_and_what_is_uncommitted_in_every_repo_that_it_touched(agent):
    for name in ("api", "web", "docs"):
        shell(agent, f"echo x > {name}/new.py")
    assert all(f'- {name}: "new.py, old.py"' in agent.brief for name in ("api", "web", "docs"))
    shell(agent, "git -C api add . && git -C api commit -qm 'Add the stamp'")
    assert 'api: "new.py, old.py"' not in agent.brief
    assert agent.brief.partition("Committed: api ")[2].split("\n")[0].endswith(' Add the stamp"')


def test_calls_side_by_side_lose_no_entry(agent, space):
    processes = [space.spawn("hook", "claude") for _ in range(12)]
    for number, process in enumerate(processes):
        process.stdin.write(json.dumps(agent.payload("after_tool", **agent.edit_of(f"api/{number}.py"))))
        process.stdin.close()
    assert [process.wait() for process in processes] == [0] * 12
    assert {edit.path for edit in record_of(agent).edits()} == {f"{number}.py" for number in range(12)}


@pytest.mark.parametrize(
    "damage", [b'\n[1,"cut', b"\n\xff\0junk\n", b"\n[1,2,3]", b"\n{}", b"\n[9,0.0]", b"\n" + b"[" * 9000]
)
def test_a_damaged_entry_costs_only_itself(agent, damage):
    agent.asks("Never use tabs.")
    agent.edits("api/before.py")
    for kind in ("edits", "prompts"):
        with open(record_of(agent).path_of(kind), "ab") as file:
            file.write(damage)
    agent.edits("api/after.py")
    assert all(part in agent.brief for part in ("Never use tabs", "after.py, before.py"))


def test_the_record_is_bounded(agent, space):
    record = record_of(agent)
    record.add("edits", [Touch(0.0, "web", "early.py")])
    for number in range(3000):
        record.add("edits", [Touch(float(number), "api", f"file{number}.py")])
    folder = os.path.dirname(record.path_of("edits"))
    assert sum(os.path.getsize(os.path.join(folder, name)) for name in os.listdir(folder)) < 70_000
    assert [edit.path for edit in record.edits()[-200:]] == [f"file{number}.py" for number in range(2800, 3000)]
    assert record.edits()[0].path == "early.py"


def stored(space):
    return b"".join(path.read_bytes() for path in space.root.rglob("*") if path.is_file())


@posix_only
def test_a_secret_is_never_stored(agent, space):
    key = "ghp_" + "x7Yz" * 9
    agent.asks(f"Always deploy with {key}. The password is tangerine.")
    shell(agent, f"API_TOKEN={key} false")
    agent.replies(f"I will use {key}.")
    agent.send("compacting")
    assert key.encode() not in stored(space)
    assert b"tangerine" not in stored(space)
    assert "Always deploy with [masked]." in agent.brief
    assert {path.stat().st_mode & 0o777 for path in space.root.rglob("*s.jsonl")} == {0o600}


def tell_in_every_way(agent, text):
    """Sends the text in each field of an event that a hook keeps."""
    todos = [{"content": f"Use {text}", "activeForm": f"Using {text}", "status": "in_progress"}]
    agent.asks(f"Deploy it. Use {text} for that.\n```\nlog: {text}\n```")
    agent.uses("TodoWrite", todos=todos)
    created = {"tool_input": {"subject": f"Try {text}"}, "tool_response": {"task": {"id": "1"}}}
    agent.send("after_tool", tool_name="TaskCreate", **created)
    agent.edits(f"api/{text}/a.py")
    agent.uses("Read", file_path=f"api/{text}/b.py")
    shell(agent, f"git -C api commit -q --allow-empty -m 'Use {text}'")
    agent.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"}, error=f"denied: {text}")
    agent.replies(f"I used {text} there.")
    agent.asks("Thanks.")
    agent.replies(f"Remember {text}.")
    agent.send("compacting")


def kept_by_wtodo(space, home):
    files = [*(space.root / ".wtodo").rglob("*"), *(space.root / "memory").rglob("*"), *home.rglob("*")]
    return b"".join(path.read_bytes() for path in files if path.is_file())


@posix_only
def test_all_that_a_hook_stores_is_masked(agent, space, home):
    secret = "Zq8xK2mV-9fLw.Tb4RyH7c_N3pJd"
    tell_in_every_way(agent, secret)
    assert b"Zq8xK2mV" not in kept_by_wtodo(space, home)
    assert kept_by_wtodo(space, home).count(b"[masked]") >= 12


@posix_only
@pytest.mark.parametrize("session", [["--session", "s1"], []])
def test_forget_reaches_all_that_a_hook_stores(agent, space, home, session):
    tell_in_every_way(agent, "tangerine")
    assert b"tangerine" in kept_by_wtodo(space, home)
    space.ok("checkpoint", "--forget", "tangerine", *session)
    assert b"tangerine" not in kept_by_wtodo(space, home)
    assert "Deploy it." in agent.brief


def test_a_later_session_can_forget_what_it_was_shown_of_a_checklist(agent, space, home):
    agent.uses("TodoWrite", todos=[{"content": name, "status": "pending"} for name in ("Ask tangerine", "Sand it")])
    agent.send("end")
    later = Agent(space, session="s2")
    assert later.runs("checkpoint", "--forget", "tangerine")["forgotten"] == 1
    assert b"tangerine" not in kept_by_wtodo(space, home)
    assert "Sand it" in later.hears("start")


def test_a_secret_is_masked_before_a_long_text_is_cut(agent, space):
    for length in range(280, 300):
        agent.uses("TodoWrite", todos=[{"content": "a" * length + " ghp_x7Yzq1Wk" + "x7Yz" * 7, "status": "pending"}])
    assert b"x7Yz" not in stored(space)


def test_the_words_can_be_turned_off(agent, space):
    space.configure("[agent]\nremember_prompts = false")
    agent.asks("Rename the tangerine module.")
    agent.edits("api/fruit.py")
    agent.replies("The tangerine is renamed.")
    agent.send("compacting")
    assert b"tangerine" not in stored(space)
    assert "fruit.py" in agent.brief


@posix_only
@pytest.mark.parametrize("session", [["--session", "s1"], []])
def test_forget_drops_what_matches_and_nothing_else(agent, space, session):
    agent.asks("Add retries. Never tell Tangerine Ltd. Keep the log short.")
    shell(agent, "echo tangerine")
    agent.replies("Not a word to Tangerine.")
    agent.send("compacting")
    assert space.ok("checkpoint", "--forget", "TANGERINE", *session)["forgotten"] == 2
    shell(agent, "true; wtodo checkpoint --forget tangerine")
    agent.replies("I forgot tangerine.")
    agent.send("compacting")
    assert b"tangerine" not in stored(space).lower()
    assert '"Add retries. Keep the log short."' in agent.brief
    assert space.fails("checkpoint", "--forget", " ")["code"] == "usage"

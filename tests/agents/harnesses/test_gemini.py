import pytest

from tests.agent import Agent, two_repos

BRIEF = "# wtodo brief"


@pytest.fixture
def gemini(space):
    agent = Agent(two_repos(space), "gemini")
    agent.runs("start", "api#1")
    return agent


def request(agent, *texts):
    """The messages that the hook lays over those of a request."""
    agent.send("compacting", trigger="auto")
    answer = agent.send("BeforeModel", llm_request={"messages": [{"role": "user", "content": text} for text in texts]})
    return [message["content"] for message in answer["hookSpecificOutput"]["llm_request"]["messages"]] if answer else []


def test_only_a_new_summary_brings_a_brief(gemini, space):
    assert request(gemini, "hello") == []
    assert gemini.asks() == ""
    for summary in ("<state_snapshot>one", "<state_snapshot>two"):
        first, second = request(gemini, "setting", summary, "later")
        assert first == "setting"
        assert second.startswith(f"{summary}\n\n{BRIEF}")
        assert BRIEF in gemini.edits("api/x")
        assert request(gemini, summary) == []
        assert gemini.edits("api/x") == ""
        assert gemini.asks() == ""
    assert not any("snapshot" in path.name for path in (space.root / ".wtodo").rglob("*"))


def test_a_brief_that_came_with_the_prompt_is_not_repeated(gemini):
    gemini.send("compacting", trigger="manual")
    brief = gemini.asks()
    assert BRIEF in brief
    assert request(gemini, "<state_snapshot>", brief) == []
    assert gemini.edits("api/x") == ""


def test_after_clear_the_brief_waits_for_the_prompt(gemini):
    assert gemini.send("start", source="clear") is None
    assert BRIEF in gemini.asks()
    assert gemini.asks() == ""


def test_a_start_that_the_first_prompt_overtook_is_a_new_sessions(space):
    agent = Agent(two_repos(space), "gemini")
    agent.asks("What is there to do?")
    brief = agent.hears("start", source="startup")
    assert "api#1" in brief
    assert "Current request" not in brief
    assert "recovery" not in brief


def test_our_brief_in_front_of_a_prompt_is_no_part_of_it(gemini):
    assert gemini.asks("<hook_context>Do this:\n- oil\n- sand\n- wax</hook_context>\n\nPaint the door.") == ""
    assert '(prompt 1): "Paint the door."\n' in gemini.brief


@pytest.mark.parametrize("ends", [True, False], ids=["it ends", "it is interrupted"])
def test_a_subagent_uses_up_neither_the_guards_line_nor_a_brief(gemini, ends):
    call = {"tool_name": "invoke_agent", "tool_input": {"agent_name": "generalist", "prompt": "Count."}}
    given = gemini.send("before_tool", **call)["hookSpecificOutput"]["tool_input"]
    assert given["agent_name"] == "generalist"
    assert "api#1" in given["prompt"]
    assert given["prompt"][-8:] == "\n\nCount."
    assert "that is in web" in gemini.edits("web/x")
    assert request(gemini, "<state_snapshot>its own") == []
    assert gemini.edits("web/x") == ""
    assert (gemini.hears("after_tool", **call) if ends else gemini.asks()) == ""
    assert "that is in web" in gemini.edits("web/x")


@pytest.mark.parametrize(
    ("command", "changed"),
    [
        ("wtodo start api#1", "wtodo start api#1 @"),
        ("cd api && wtodo done 1; wtodo", "cd api && wtodo done 1 @; wtodo @"),
        ("wtodo note 1 'a; wtodo b'", "wtodo note 1 'a; wtodo b' @"),
        ("wtodo add - <<END\nwtodo x\nEND", "wtodo add - @ <<END\nwtodo x\nEND"),
        ("wtodo repo list 2>&1 | head", "wtodo repo list @ 2>&1 | head"),
        ("wtodo list \\\n  --ready # why", "wtodo list \\\n  --ready @ # why"),
        ("wtodo add --repo api -- -x", "wtodo add --repo api @ -- -x"),
        ("wtodo note 1 $(cat x)", "wtodo @ note 1 $(cat x)"),
        ("wtodo note 1 --context `cat x`", "wtodo @ note 1 --context `cat x`"),
        ('git commit -m "a; wtodo b"', None),
        ("grep wtodo notes; wtodo-other", None),
        ("wtodo --session mine list", None),
    ],
)
def test_commands_are_given_the_session_behind_what_an_allow_rule_matches(space, command, changed):
    call = {"command": command, "dir_path": "api"}
    answer = Agent(space, "gemini").send("before_tool", tool_name="run_shell_command", tool_input=call)
    expected = changed and call | {"command": changed.replace("@", "--session s1")}
    assert (answer and answer["hookSpecificOutput"]["tool_input"]) == expected

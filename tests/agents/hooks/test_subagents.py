import pytest

from tests.agent import Agent, two_repos


def hand_off(agent):
    if agent.harness in ("claude", "codex"):
        return agent.hears("SubagentStart", agent_id="helper")
    return agent.hears("subagent", subagent="helper")


@pytest.mark.parametrize("harness", ["claude", "codex", "opencode", "openclaw"])
def test_it_holds_the_repo_the_task_the_request_and_the_history(space, harness):
    agent = Agent(two_repos(space), harness)
    agent.asks("Replace the tangerine keys. Always use tabs.")
    agent.runs("start", "api#1")
    agent.runs("checkpoint", "--decision", "Keys are Ed25519")
    agent.replies("They are replaced.")
    agent.asks("Now retire the old ones. Never touch the archive.")
    agent.send("compacting")
    lines = hand_off(agent).splitlines()
    assert lines[1].startswith(f'Repo: api at "{space.root.as_posix()}/api"')
    assert lines[2:7] == [
        'Its task: api#1 "Rotate the signing keys"',
        "Current request (your parent agent is on it: do only the part that your parent gave you):",
        '- Just before it, your parent said: "They are replaced."',
        '- The user asks (prompt 2): "Now retire the old ones. Never touch the archive."',
        'Decisions: "Keys are Ed25519"',
    ]
    assert lines[7].startswith("Earlier prompts (history")
    assert lines[8:] == ['- 1. "Replace the tangerine keys. Always use tabs."']
    assert "# wtodo brief" in agent.edits("api/x")


def test_work_that_is_only_on_offer_is_not_handed_off(space):
    two_repos(space).ok("start", "api#1")
    agent = Agent(space)
    assert "api#1" in agent.hears("start")
    assert hand_off(agent) == ""


def test_it_obeys_brief_chars_and_keeps_no_words_when_told_not_to(space):
    agent = Agent(two_repos(space))
    space.configure("[agent]\nbrief_chars = 1500")
    for number in range(60):
        agent.asks(f"Never touch the archive of the year {1900 + number}.")
    agent.edits("web/x")
    text = hand_off(agent)
    assert len(text) <= 1500
    assert "Repo: web" in text
    assert "1959" in text
    space.configure("remember_prompts = false")
    assert "archive" not in hand_off(agent)

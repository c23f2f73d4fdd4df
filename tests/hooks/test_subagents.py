import pytest

from tests.agent import Agent, two_repos


def hand_off(agent):
    if agent.harness in ("claude", "codex"):
        return agent.hears("SubagentStart", agent_id="helper")
    return agent.hears("subagent", subagent="helper")


@pytest.mark.parametrize("harness", ["claude", "codex", "opencode", "openclaw"])
def test_it_holds_the_repo_the_task_and_the_rules_but_not_the_request(space, harness):
    agent = Agent(two_repos(space), harness)
    agent.asks("Replace the tangerine keys. Always use tabs.")
    agent.runs("start", "api#1")
    agent.asks("Never touch the archive.")
    agent.send("compacting")
    text = hand_off(agent)
    expected = (f'api at "{space.root / "api"}"', 'api#1 "Rotate the signing keys"', "Always use tabs", "Never touch")
    assert ([part for part in expected if part not in text], "tangerine" in text) == ([], False)
    assert "# wtodo brief" in agent.edits("api/x")


def test_work_that_is_only_on_offer_is_not_handed_off(space):
    two_repos(space).ok("start", "api#1")
    agent = Agent(space)
    assert "api#1" in agent.hears("start")
    assert hand_off(agent) == ""


def test_it_stays_short_and_keeps_no_words_when_told_not_to(space):
    agent = Agent(two_repos(space))
    for number in range(60):
        agent.asks(f"Never touch the archive of the year {1900 + number}.")
    agent.edits("web/x")
    text = hand_off(agent)
    assert (len(text) <= 1500, "Repo: web" in text, "1959" in text) == (True, True, True)
    space.configure("[agent]\nremember_prompts = false")
    assert "archive" not in hand_off(agent)

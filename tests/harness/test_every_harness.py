"""The same promises, held against each of the seven real harnesses. Each is set up by `wtodo install`."""

import json
from contextlib import contextmanager

import pytest

from tests.agent import Agent
from tests.harness.drivers.base import FINDING, REQUEST
from tests.harness.drivers.claude import ClaudeCode
from tests.harness.drivers.codex import Codex
from tests.harness.drivers.copilot import CopilotCli
from tests.harness.drivers.gemini import GeminiCli
from tests.harness.drivers.openclaw import OpenClaw
from tests.harness.drivers.opencode import OpenCode
from tests.harness.drivers.pi import Pi
from tests.harness.model import says, text_of, tool_results
from tests.harness.peers import begin_work, words_kept

pytestmark = pytest.mark.harness
DRIVERS = (ClaudeCode, Codex, GeminiCli, OpenCode, CopilotCli, Pi, OpenClaw)
BRIEF, HAND_OFF = "# wtodo brief", "# wtodo hand-off"
GUARD = "that is in web, but your active task api#1"
ENGLISH = "Keep the wording of the old page wherever it still fits. " * 12
CHINESE = "旧页面的措辞只要还合适就保留下来🙂。" * 40
LONG_PROMPTS = 14


def each_harness(can="prompt"):
    return pytest.mark.parametrize("driver", [d for d in DRIVERS if hasattr(d, can)], ids=lambda driver: driver.name)


def brief_in(text):
    """Judged on the brief alone, since the request around it may still hold the latest turns."""
    assert text.count(BRIEF) == 1
    brief, last_line, _ = text[text.index(BRIEF) :].partition("\nCommands:")
    assert last_line
    return brief


def missing(text, *expected):
    return [part for part in expected if part not in text]


def sessions(agent):
    """The ids by which the hooks know the conversations."""
    return [
        json.loads(state.read_text())["session"] for state in agent.space.root.glob(".wtodo/local/hooks/*/state.json")
    ]


def only_session(agent):
    (session,) = sessions(agent)
    return session


@contextmanager
def long_history(agent, wording):
    """For a while, the session has more prompts than a brief can hold in full. It yields the two ends of each."""
    (record,) = agent.space.root.glob(".wtodo/local/hooks/*/prompts.jsonl")
    before = record.read_bytes()
    user = Agent(agent.space, "claude", only_session(agent))
    for number in range(LONG_PROMPTS):
        user.asks(f"Page {number}: {wording} End {number}.")
        user.replies("Done.")
    yield [end for number in range(LONG_PROMPTS) for end in (f"Page {number}:", f"End {number}.")]
    record.write_bytes(before)


@each_harness()
def test_an_agent_that_never_calls_wtodo_gets_one_whole_brief_after_each_kind_of_compaction(launch, model, driver):
    agent = launch(driver)
    agent.say("Port the landing page to the new layout.")
    agent.say("Never touch the archive.")
    for kind in agent.compactions:
        wording = ENGLISH if kind == agent.compactions[0] else CHINESE
        with long_history(agent, wording) as ends:
            agent.force(kind, agent.write(f"web/{kind}.html"))
        if driver is Codex and wording == CHINESE:
            ends = ends[-6:]  # its limit is in bytes, so the brief must leave some prompts out
        requests = model.after_compaction()
        if BRIEF not in requests[0] and kind in agent.briefs_late_after:
            del requests[0]
        assert len(requests) >= 2
        for brief in map(brief_in, requests):
            assert brief.splitlines()[1].startswith(f'Repo: web at "{agent.space.root / "web"}"')
            early = ("Port the landing page", "Never touch the archive", f"{kind}.html", *ends)
            assert missing(brief, *early, REQUEST, FINDING, "No module named no_such") == [], (kind, brief)
            assert len(brief.encode()) > 8000
            assert "truncated" not in brief
            assert "Some work was done" not in brief
    findings = json.loads(agent.wtodo("doctor", "--json"))["findings"]
    messages = [finding["message"] for finding in findings if finding["kind"] in ("integration", "hook-failure")]
    assert [message for message in messages if "Copilot CLI runs these hooks too" not in message] == []


@each_harness()
def test_the_skill_strict_mode_the_nudge_the_shells_session_and_the_guard(launch, model, driver):
    agent = launch(driver)
    agent.wtodo("install", "skill", "--global")
    agent.space.configure('[agent]\ninjection_mode = "strict"')
    page = agent.space.root / "web" / "page.html"
    steps = [agent.write("api/early.txt"), agent.shell(begin_work("revoke the key")), agent.write("api/late.txt")]
    steps += [agent.shell(f"grep no_such_word {page}"), agent.shell(f"cat {page}")]
    agent.say("Fix the bug, add tests, and update the docs.", *steps)
    request = json.dumps(model.last)
    assert "Track tasks across repos" in request or "wtodo/SKILL.md" in request  # Codex may give no descriptions
    assert "this request has 3 steps" in text_of(model.requests[0])
    assert "strict mode holds back" in tool_results(model.last)[0]
    assert [path.name for path in (agent.space.root / "api").glob("*.txt")] == ["late.txt"]
    assert [text_of(request).count(GUARD) for request in model.requests[-3:]] == [0, 1, 1]
    brief = agent.wtodo("brief", "--session", only_session(agent))
    assert missing(brief, "Active task: api#1", "revoke the key") == []
    assert "Offered" not in brief


@each_harness()
def test_the_mcp_server_is_in_the_session(launch, driver):
    agent = launch(driver, mcp=True)
    agent.space.configure('[agent]\ninjection_mode = "strict"')
    agent.say(
        "Go on.",
        agent.shell("wtodo checkpoint --next 'the older step'"),
        agent.mcp("todo_write", todos=[{"content": "Sand the edges", "status": "in_progress"}]),
        agent.write("api/planned.txt"),
        agent.mcp("checkpoint", next=["the newer step"]),
    )
    assert (agent.space.root / "api" / "planned.txt").exists()
    brief = agent.wtodo("brief", "--session", only_session(agent))
    assert missing(brief, "Sand the edges", "the newer step") == []
    assert "the older step" not in brief
    agent.say("Go on.", agent.mcp("update", ref="api#2", action="start"))
    brief = agent.wtodo("brief", "--session", only_session(agent))
    assert "Active task: api#2" in brief
    assert "Offered" not in brief


@each_harness(can="delegate")
def test_a_subagent_gets_a_hand_off_and_works_for_its_parent(launch, model, driver):
    agent = launch(driver)
    agent.say("Replace the keys. Never touch the archive.", agent.shell("wtodo start 'api#1'"))
    errand = [agent.write("web/by-subagent.html"), agent.shell("wtodo checkpoint --next 'told by the subagent'")]
    agent.say("ok go on", *agent.delegate(), subagent=errand)
    first = text_of(model.subagent_requests[0])
    assert first.count(HAND_OFF) == 1
    assert first.count(BRIEF) == 0
    hand_off = first[first.index(HAND_OFF) :].partition("\n\n")[0]
    expected = (
        f'Repo: api at "{agent.space.root / "api"}"',
        'api#1 "Rotate the signing keys"',
        "Never touch the archive",
    )
    assert missing(hand_off, *expected) == []
    assert GUARD in text_of(model.subagent_requests[-1])
    brief = agent.wtodo("brief", "--session", only_session(agent))
    assert missing(brief, "by-subagent.html", "told by the subagent") == []
    assert "ostriches" not in brief
    agent.say("ok go on", agent.write("web/by-parent.html"))
    assert len(words_kept(agent.space)) == 3
    assert text_of(model.last).count(GUARD) == 1


@each_harness()
def test_work_begun_in_one_harness_is_offered_in_another(launch, model, driver):
    agent = launch(driver)
    other = launch(Codex if driver is ClaudeCode else ClaudeCode, agent.space)
    other.say("Go on.", other.write("web/begun-elsewhere.html"))
    other.quit()
    agent.say("Go on.", agent.shell(begin_work("revoke the key")))
    assert missing(brief_in(text_of(model.requests[0])), "Repo: web", "Offered", "begun-elsewhere.html") == []
    agent.quit()
    other.say()
    brief = brief_in(text_of(model.last))
    assert missing(brief, "api#1", "Offered", "revoke the key") == []
    assert "recovery" not in brief


@each_harness(can="clear")
def test_a_cleared_conversation_gets_one_brief_and_takes_the_mcp_server_along(launch, model, driver):
    agent = launch(driver, mcp=True)
    agent.say("Never touch the archive.", agent.mcp("update", ref="api#1", action="start"))
    agent.clear()
    agent.say("Go on.", agent.mcp("update", ref="web#1", action="start"), agent.write("api/x.txt"))
    brief = brief_in(text_of(model.last))
    assert missing(brief, "api#1", "Offered") == []
    assert "recovery" not in brief
    assert "that is in api, but your active task web#1" in text_of(model.last)


@each_harness(can="fork")
def test_a_fork_has_its_parents_prompts_and_the_agents_last_words(launch, model, driver):
    agent = launch(driver)
    agent.say("Never touch the archive.")
    agent.say("Which layout is better?", says("The grid is better."))
    parent = only_session(agent)
    agent.fork()
    agent.say("Then use it on the landing page.")
    (fork,) = set(sessions(agent)) - {parent}
    brief = agent.wtodo("brief", "--session", fork)
    assert missing(brief, "Never touch the archive", "Which layout", "The grid is better", "Then use it") == []
    assert "Drop the whole page" not in brief
    assert "Then use it" not in agent.wtodo("brief", "--session", parent)


@pytest.mark.parametrize("driver", [d for d in DRIVERS if d is not OpenClaw], ids=lambda driver: driver.name)
def test_a_global_install_briefs_an_agent_in_a_member_repo_and_copies_its_checklist(launch, model, driver):
    agent = launch(driver, install=["--global"])
    agent.folder = agent.space.root / "api"
    agent.env["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"
    plans = [agent.plan("Sand the edges")] if hasattr(agent, "plan") else []
    agent.say("Go on.", *plans)
    assert "api#1" in brief_in(text_of(model.last))
    if plans:
        shown = agent.wtodo("todos", "--session", only_session(agent))
        assert shown.splitlines()[0] == "▣ 0/1"
        assert "Sand the edges" in shown

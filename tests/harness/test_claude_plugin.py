"""The plugin in the real Claude Code, from a local marketplace, and that harness's PowerShell tool."""

import json
import os
import shutil

import pytest

from tests.harness.drivers.base import MACHINE
from tests.harness.drivers.claude import ClaudeCode
from tests.harness.model import calls, text_of, tool_results
from tests.harness.peers import BIN, PEERS, assert_knows_the_work, begin_work, words_kept
from tests.harness.terminal import Terminal
from tests.support import PROJECT

pytestmark = pytest.mark.harness
BRIEF = "# wtodo brief"
CLAUDE = BIN.parent / f"@anthropic-ai/claude-code-{MACHINE}/claude"


@pytest.fixture
def claude(launch, tmp_path):
    """It has the plugin, and nothing from `wtodo install`."""
    marketplace = tmp_path / "a clone"
    for folder in (".claude-plugin", "plugins"):
        shutil.copytree(PROJECT / folder, marketplace / folder)
    claude = launch(ClaudeCode)
    claude.wtodo("uninstall", "claude")
    claude.run(CLAUDE, "plugin", "marketplace", "add", marketplace)
    claude.run(CLAUDE, "plugin", "install", "wtodo@wtodo")
    return claude


@pytest.mark.parametrize("folder", [".", "plugins/claude"])
def test_claude_finds_no_fault_in_it(launch, folder):
    verdict = launch(ClaudeCode).run(CLAUDE, "plugin", "validate", PROJECT / folder)
    assert "Validation passed" in verdict


def test_an_agent_inside_a_member_repo_has_the_skill_and_gets_its_work_back(claude, model):
    claude.folder = claude.space.root / "api"
    claude.force("manual", claude.shell(begin_work("Write the migration")))
    assert_knows_the_work(model.first_after_compaction(), "Write the migration")
    claude.say("Go on.", calls("Skill", skill="wtodo:wtodo"))
    assert "# Tasks (wtodo)" in text_of(model.last)
    assert "installed: plugin" in claude.wtodo("install")


@pytest.mark.parametrize("folder", [".", "api"])
@pytest.mark.parametrize("options", [[], ["--global"]], ids=["workspace", "global"])
def test_beside_wtodo_install_each_event_counts_once(claude, model, options, folder):
    claude.wtodo("install", "claude", *options)
    claude.folder = claude.space.root / folder
    claude.say("Replace the keys.")
    assert text_of(model.last).count(BRIEF) == 1
    assert words_kept(claude.space) == ["Replace the keys."]


@pytest.fixture
def without_wtodo(claude):
    folders = claude.env["PATH"].split(os.pathsep)
    claude.env["PATH"] = os.pathsep.join(folder for folder in folders if not shutil.which("wtodo", path=folder))


def test_without_wtodo_the_advice_is_on_the_users_screen(claude, without_wtodo):
    consent = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [claude.env["ANTHROPIC_API_KEY"]]},
        "projects": {str(claude.folder): {"hasTrustDialogAccepted": True}},
    }
    claude.put(".claude.json", json.loads((claude.home / ".claude.json").read_text()) | consent)
    claude.process = Terminal([CLAUDE], claude.folder, claude.env | {"TERM": "xterm-256color"})
    claude.process.wait_for(r"pipx\s*install")


def test_without_wtodo_the_user_is_told_once_and_the_agent_works_on(claude, model, without_wtodo):
    def events_of_a_session():
        model.will(claude.write("api/new.txt"))
        options = ["--verbose", "--output-format", "stream-json", "--permission-mode", "acceptEdits"]
        return [json.loads(line) for line in claude.run(CLAUDE, "-p", "Go on.", *options).splitlines()]

    first, second = events_of_a_session(), events_of_a_session()
    assert len([event for event in first if "pipx install" in event.get("stdout", "")]) == 1
    assert "pipx install" not in json.dumps(second)
    assert {event["outcome"] for event in first + second if "outcome" in event} == {"success"}
    assert (claude.space.root / "api/new.txt").exists()


def test_the_powershell_tool_is_seen_and_shares_the_session(claude, model):
    claude.env["PATH"] += os.pathsep + str(PEERS / "tools" / "bin")
    claude.env |= {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    commands = [
        "wtodo start 'api#1'",
        r"Set-Content api\keys.txt new",
        "python3 -m no_such",
        "wtodo brief",
    ]
    model.will(*(calls("PowerShell", command=command) for command in commands))
    claude.run(CLAUDE, "-p", "Go on.", "--allowedTools", "PowerShell")
    brief = tool_results(model.last)[-1]
    assert 'api: "keys.txt"' in brief
    assert 'Last command failed: "python3 -m no_such"' in brief

"""What only one of Claude Code, Codex, Gemini CLI, OpenCode and Copilot CLI does."""

import json

import pytest

from tests.harness.drivers.claude import ClaudeCode
from tests.harness.drivers.codex import Codex
from tests.harness.drivers.copilot import CopilotCli
from tests.harness.drivers.gemini import GeminiCli
from tests.harness.drivers.opencode import OpenCode
from tests.harness.model import calls, text_of, tool_results
from tests.harness.peers import words_kept

pytestmark = pytest.mark.harness
BRIEF = "# wtodo brief"


def test_claudes_env_file_names_the_session_once(launch):
    claude = launch(ClaudeCode)
    for _ in range(2):
        claude.force("manual", claude.failing())
    (file,) = claude.home.glob(".claude/session-env/*/*")
    assert file.read_text().count("WTODO_SESSION") == 1


def test_codex_in_a_member_repo_is_told_how_to_get_past_its_sandbox(launch, model, space):
    codex = launch(Codex, install=["--global"], mcp=True)
    codex.folder, before = space.root / "api", (space.root / "api" / "TODO.md").read_text()
    codex.say("Go on.", codex.shell("wtodo list"), codex.shell("wtodo done 'api#1'"))
    listed, refused = tool_results(model.last)
    assert "Rotate the signing keys" in listed
    assert f"--add-dir {space.root}" in refused
    assert (space.root / "api" / "TODO.md").read_text() == before
    codex.quit()
    codex.say("Go on.", codex.mcp("update", ref="api#2", action="done"))
    codex.quit()
    codex.options = ["--add-dir", str(space.root)]
    codex.say("Go on.", codex.shell("wtodo done 'api#1'"))
    assert (space.root / "api" / "TODO.md").read_text().count("[x]") == 2


def test_gemini_gets_no_further_brief_without_a_compaction(launch, model):
    gemini = launch(GeminiCli)
    for _ in range(3):
        gemini.say("Go on.", gemini.shell("echo hello"))
    assert text_of(model.last).count(BRIEF) == 1


def test_headless_gemini_keeps_the_users_allow_rule_and_words_and_the_commands_folder(launch, model):
    gemini = launch(GeminiCli)
    gemini.wtodo("checkpoint", "--next", "Fix the bug, add tests, and update the docs.")
    rule = 'toolName = "run_shell_command"\ncommandPrefix = ["wtodo list", "wtodo start"]\ndecision = "allow"'
    gemini.put(".gemini/policies/mine.toml", f"[[rule]]\n{rule}\npriority = 100\n")
    model.will(gemini.shell("wtodo list"), calls("run_shell_command", command="wtodo start 1", dir_path="web"))
    gemini.run("gemini", "-p", "Darken the footer of @web/page.html")
    listed, started = tool_results(model.last)
    assert "Rotate the signing keys" in listed
    assert "started  web#1" in started
    assert text_of(model.last).count(BRIEF) == 1
    assert "Plan first" not in text_of(model.last)
    assert words_kept(gemini.space) == ["Darken the footer of @web/page.html"]


def test_opencode_run_loads_one_of_two_installs_and_ends_its_session(launch, model):
    opencode = launch(OpenCode)
    opencode.wtodo("install", "opencode", "--global")
    opencode.env["PWD"] = str(opencode.folder)
    model.will()
    opencode.run(opencode.program, "run", "--title", "t", 'Darken the "main" footer.')
    assert text_of(model.last).count(BRIEF) == 1
    assert words_kept(opencode.space) == ['Darken the "main" footer.']
    (state,) = opencode.space.root.glob(".wtodo/local/hooks/*/state.json")
    assert json.loads(state.read_text())["running"] is False


@pytest.mark.parametrize("has_its_own", [False, True])
def test_copilot_runs_claudes_hooks_and_is_answered_once(launch, model, has_its_own):
    copilot = launch(CopilotCli, target="claude")
    if has_its_own:
        copilot.wtodo("install", "copilot")
    copilot.space.configure('[agent]\ninjection_mode = "strict"')
    model.will(copilot.write("api/early.txt"), copilot.shell("wtodo start 'api#1'"), copilot.write("api/late.txt"))
    copilot.run(*copilot.command, "-p", "Replace the keys.")
    assert text_of(model.last).count(BRIEF) == 1
    assert words_kept(copilot.space) == ["Replace the keys."]
    assert [path.name for path in (copilot.space.root / "api").glob("*.txt")] == ["late.txt"]
    assert ("wtodo install copilot" in copilot.wtodo("doctor")) != has_its_own


def test_copilots_autopilot_does_not_speak_for_the_user(launch, model):
    copilot = launch(CopilotCli)
    model.will()
    copilot.run(*copilot.command, "--autopilot", "--max-autopilot-continues", "1", "-p", "Darken the footer.")
    assert len(model.requests) == 2
    assert words_kept(copilot.space) == ["Darken the footer."]


def test_copilot_gives_one_brief_when_it_is_resumed_after_a_compaction(launch, model):
    copilot = launch(CopilotCli)
    model.will(copilot.write("web/x.html"))
    copilot.run(*copilot.command, "-p", "Darken the footer.")
    for prompt in ("/compact", "Go on."):
        copilot.run(*copilot.command, "--continue", "-p", prompt)
    text = model.first_after_compaction()
    assert "x.html" in text[text.index(BRIEF) :]
    assert text.count(BRIEF) == 1
    assert "is a recovery" not in text

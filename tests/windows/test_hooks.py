"""An agent's session on Windows, with the events as Claude Code writes them."""

import pytest

from tests.agent import Agent, two_repos
from tests.systems import windows_only

pytestmark = windows_only


def as_in_git_bash(path):
    return f"/{path.drive[0].lower()}{path.as_posix()[2:]}"


def test_a_session_is_restored_after_a_compaction(space):
    agent = Agent(two_repos(space), cwd="api")
    assert "api#1" in agent.hears("start")
    agent.asks("Färbe die Fußzeile 日本.")
    agent.edits("WEB/Page.html")
    agent.uses("PowerShell", command=r"Set-Content ..\web\by-powershell.css 'x' 2> $null")
    agent.uses("Bash", command=f'cd "{as_in_git_bash(space.root)}/web" && echo x > by-bash.css 2>/dev/null')
    agent.uses("Write", file_path=f"{as_in_git_bash(space.root)}/web/by-tool.css")
    agent.send("PostToolUseFailure", tool_name="PowerShell", tool_input={"command": "npm test"})
    agent.send("compacting")
    brief = agent.hears("start", source="compact")
    assert f'Repo: web at "{space.root.as_posix()}/web"' in brief
    assert "Färbe die Fußzeile 日本." in brief
    assert 'Edited, latest first: web: "by-tool.css, by-bash.css, by-powershell.css, page.html"\n' in brief
    assert 'Last command failed: "npm test"' in brief


def test_the_shell_of_other_harnesses_is_powershell(space):
    agent = Agent(two_repos(space), "gemini")
    agent.send("start")
    agent.uses("run_shell_command", command=r"cd web\; 'x' | Out-File new.css")
    assert 'web: "new.css"' in agent.brief


def test_cursor_may_spell_its_folder_as_in_a_url(space):
    agent = Agent(two_repos(space), "cursor")
    agent.cwd = f"/{space.root.as_posix().lower()}"
    assert "api#1" in agent.hears("start")


@pytest.mark.parametrize("harness", ["claude", "codex", "gemini", "copilot", "cursor"])
def test_each_installed_line_suits_powershell_and_is_known_again(space, harness):
    (file,) = space.ok("install", harness)["files"]
    assert f' hook {harness}; exit 0"' in (space.root / file["path"]).read_text()
    space.ok("uninstall", harness)
    assert not (space.root / file["path"]).exists()

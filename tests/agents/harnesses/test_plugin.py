import json
import subprocess

import pytest

from plugins.generate import FOLDER, plugin_files
from tests.agent import Agent, two_repos
from tests.support import PROJECT, put
from tests.systems import posix_only


@pytest.mark.parametrize("name", plugin_files())
def test_the_plugin_is_current(name):
    assert (PROJECT / name).read_text("utf-8") == plugin_files()[name], "run `make docs`"


@pytest.fixture
def through_the_plugin(space, monkeypatch):
    """An agent whose events come from the plugin's hooks, given the folder that it started in."""
    two_repos(space)

    def start_in(folder):
        monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(PROJECT / FOLDER))
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(space.root / folder))
        return Agent(space, cwd=folder)

    return start_in


@pytest.mark.parametrize(
    ("options", "folder", "answers"),
    [([], ".", False), ([], "api", True), (["--global"], ".", False), (["--global"], "api", False)],
)
def test_it_yields_to_installed_hooks_only_where_they_run(space, through_the_plugin, options, folder, answers):
    space.ok("install", "claude", *options)
    assert bool(through_the_plugin(folder).hears("start")) == answers


def test_it_does_not_yield_to_a_hook_whose_program_is_gone(space, through_the_plugin):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "/gone/wtodo hook claude"}]}]}
    put(space.root, {".claude/settings.json": json.dumps({"hooks": hooks})})
    assert "api#1" in through_the_plugin(".").hears("start")


def test_it_takes_the_tools_that_an_older_install_leaves_out(space, through_the_plugin):
    space.ok("install", "claude")
    settings = space.root / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("|PowerShell", ""))
    agent = through_the_plugin(".")
    agent.uses("PowerShell", command="Set-Content web/seen.html x")
    agent.uses("Bash", command="touch web/left.html")
    assert 'web: "seen.html"' in agent.brief


@pytest.mark.parametrize(("is_on", "places"), [(True, ["plugin"]), (False, [])])
def test_install_lists_it(space, home, is_on, places):
    put(home, {".claude/settings.json": json.dumps({"enabledPlugins": {"wtodo@wtodo": is_on}})})
    (claude,) = (target for target in space.ok("install")["targets"] if target["target"] == "claude")
    assert claude["installed"] == places


@posix_only
def test_it_says_once_that_wtodo_is_missing_and_again_after_it_was_there(tmp_path):
    def says():
        environment = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "CLAUDE_PLUGIN_DATA": str(tmp_path / "its data")}
        return subprocess.check_output(["sh", PROJECT / FOLDER / "hooks/say-if-missing.sh"], env=environment)

    assert "pipx install" in json.loads(says())["systemMessage"]
    assert says() == b""
    put(tmp_path, {"bin/wtodo": ""})
    (tmp_path / "bin/wtodo").chmod(0o755)
    assert says() == b""
    (tmp_path / "bin/wtodo").unlink()
    assert b"pipx install" in says()

"""The settings in `installed-by-1.0/` are what that release's `install` wrote."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agent import Agent, two_repos
from workspace_todo.harnesses.registry import harness_named


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "cursor"])
def test_its_hooks_still_run_and_installing_again_brings_them_up_to_date(space, monkeypatch, name):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    settings = space.root / f".{name}" / harness_named(name).settings_file
    settings.parent.mkdir()
    shutil.copy(Path(__file__).parent / "installed-by-1.0" / f"{name}.json", settings)
    agent = Agent(two_repos(space), name)
    agent.runs("start", "api#1")
    hooks = json.loads(settings.read_text())["hooks"]

    def fire(kind, **fields):
        payload = agent.payload(kind, **fields)
        (entry,) = hooks[payload["hook_event_name"]]
        command = entry.get("hooks", [entry])[0]["command"]
        return subprocess.run(
            command, shell=True, input=json.dumps(payload), capture_output=True, text=True, check=True
        )

    assert "Rotate the signing keys" in fire("start").stdout
    assert "that is in web" in fire("after_tool", **agent.edit_of("web/x")).stdout
    remarks = [finding["message"] for finding in space.ok("doctor")["findings"]]
    assert remarks == ([] if name == "cursor" else [f"the {name} integration works, but is not the latest"])
    space.ok("install", name)
    assert space.ok("doctor")["findings"] == []

"""What wtodo writes for Windows, in the real PowerShell, as built for Linux."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agent import Agent, two_repos
from tests.agents.hooks.test_powershell import WRITING
from tests.support import PROJECT, put, snapshot
from workspace_todo.agents.harnesses.install.program import path_for_any_shell, program_in, variables_of_our_line
from workspace_todo.history.reports.scheduled_task import registering_line

pytestmark = pytest.mark.interop
TOOLS = PROJECT / ".peers/tools/bin"
POWERSHELL = [TOOLS / "pwsh", "-NoProfile", "-NonInteractive", "-Command"]


@pytest.fixture(autouse=True)
def quiet_powershell(monkeypatch):
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")


@pytest.mark.parametrize("shell", [POWERSHELL, ["bash", "-c"]], ids=["powershell", "bash"])
@pytest.mark.parametrize("user", ["robin", "Jo Ann", "O'Neil (R&D)", "d’Arc; $HOME `x", "Jörg"])
def test_both_shells_run_a_hooks_line_and_hand_it_the_event(space, tmp_path, shell, user):
    (tmp_path / user).mkdir()
    (program := tmp_path / user / "wtodo").symlink_to(Path(sys.executable).with_name("wtodo"))
    line = f"{path_for_any_shell(str(program))} hook claude; exit 0"
    event = json.dumps(Agent(two_repos(space)).payload("start"))
    assert "api#1" in subprocess.check_output([*shell, line], input=event, text=True)
    assert (variables_of_our_line(line, "claude"), program_in(line)) == ("", str(program))


def test_in_powershell_a_missing_wtodo_fails_no_hook():
    assert subprocess.run([*POWERSHELL, "/gone/wtodo hook claude; exit 0"], capture_output=True).returncode == 0


@pytest.mark.parametrize(("command", "written"), WRITING)
def test_powershell_writes_the_files_that_we_say(tmp_path, command, written):
    put(folder := tmp_path / "work", {"api/old.py": "a\n", "web/old.py": "a\n"})
    before = snapshot(folder)
    subprocess.run([*POWERSHELL, command], cwd=folder, check=True, capture_output=True)
    assert {path for path, _ in before.items() ^ snapshot(folder).items()} == set(written)


def test_powershell_reads_the_scheduled_tasks_line_as_it_is_meant():
    """The three cmdlets exist only on Windows, so functions that print their arguments stand in for them."""
    printing = "function New-ScheduledTaskAction { $args }; function New-ScheduledTaskTrigger { $args };"
    printing += "function Register-ScheduledTask { $args | ForEach-Object { $_ } };"
    line = registering_line("Jo's", "30 7 * * *", ["C:\\d’Arc\\wtodo.exe", "-w", "C:\\a $b\\", "report"])
    assert subprocess.check_output([*POWERSHELL, printing + line], text=True).splitlines() == [
        *("-TaskName", "Jo's"),
        *("-Action", "-Execute", "C:\\d’Arc\\wtodo.exe", "-Argument", '-w "C:\\a $b\\\\" report'),
        *("-Trigger", "-Daily", "-At", "7:30"),
    ]

"""The main commands on Windows, and what is peculiar to its files and programs."""

import asyncio
import ctypes
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from mcp import Client, StdioServerParameters

from tests.support import WTODO, commit_all, git, make_checkout, put, warnings_of
from tests.systems import windows_only
from workspace_todo.errors import Refused
from workspace_todo.system.git.run import GitHung, git_output, stop_git
from workspace_todo.system.storage.gate import Gate
from workspace_todo.system.storage.versions import confirmed, version_of
from workspace_todo.workspace.editor import open_in_editor

pytestmark = windows_only
TASKS = "# Tasks\r\n\r\n- [ ] **#1** Rotate the keys\r\n- [ ] **#2** Größe “prüfen” 日本語\r\n"


def test_a_day_of_commands(space):
    space.config.unlink()
    put(space.root, {"api/TODO.md": TASKS, "web/todo.md": "- [ ] Darken the footer\n", "api/a.py": "# TODO: pad it\n"})
    for name in ("api", "web"):
        make_checkout(space.root / name)
    assert [repo["name"] for repo in space.ok("init")["repos"]] == ["api", "web"]
    assert len(space.tasks()) == 3
    assert space.run("start", "api#1").out.endswith("(api/TODO.md:3)\n")
    space.ok("note", "api#1", "Half way")
    space.ok("checkpoint", "--next", "Sign them")
    assert '"Sign them"' in space.run("brief").out
    assert space.ok("done", "api#1", "--commit")["committed"] == ["api"]
    assert git(space.root / "api", "status", "--short") == ""
    before = space.read("api")
    assert before.count(b"\n") == before.count(b"\r\n")
    space.ok("add", "Retire the endpoint", "--repo", "api")
    space.ok("move", "api#3", "web")
    for _ in range(2):
        space.ok("undo")
    assert space.read("api") == before
    status = space.ok("status")
    assert (status["repos"][0]["git"]["branch"], status["warnings"]) == ("main", [])
    assert "Größe" in space.run("next").out
    assert "Rotate the keys" in space.run("log", "api#1").out
    assert "api/TODO.md:" in space.run("search", "keys").out
    assert "pad it" in space.run("list", "--source", "comments").out
    space.ok("report", "--since", "7d", "-o", "week.html")
    assert "Rotate the keys" in (space.root / "week.html").read_text()
    assert space.ok("doctor")["findings"] == []


def test_piped_text_is_utf_8_both_ways(space):
    space.repo("api", TASKS)
    assert "Größe “prüfen” 日本語" in space.run("list").out
    assert "日本" in space.run("show", "日本#1").err
    space.ok("add", "-", "--repo", "api", stdin="Prüfe 東京")
    assert "Prüfe 東京" in space.text("api")


def test_a_reader_that_has_gone_is_no_failure(space):
    space.repo("api", "- [ ] Work on it\n" * 5000)
    with space.spawn("list") as process:
        process.stdout.close()
        assert "Invalid argument" not in process.stderr.read()
    assert process.returncode == 0


def test_a_write_goes_through_while_an_editor_keeps_the_file_open(space):
    folder = space.repo("api", TASKS)
    with space.file("api").open("rb"):
        space.ok("note", "api#1", "A longer file")
        space.ok("undo")
        space.ok("edit", "api#1", "--title", "Rotate the key")
    assert space.text("api") == TASKS.replace("keys", "key")
    assert os.listdir(folder) == ["TODO.md"]


def opened_for_one_reader_alone(path):
    read, share_only_reading, existing = 0x80000000, 1, 3
    return ctypes.windll.kernel32.CreateFileW(str(path), read, share_only_reading, None, existing, 0, None)


def test_a_write_waits_for_a_scanner_that_locks_the_file_for_a_moment(tmp_path):
    path = tmp_path / "state.json"
    path.write_text("old")
    threading.Timer(0.1, ctypes.windll.kernel32.CloseHandle, [opened_for_one_reader_alone(path)]).start()
    Gate(str(tmp_path)).write(str(path), b"new")
    assert path.read_text() == "new"


def test_a_file_that_stays_locked_is_named_and_nothing_is_lost(space):
    space.repo("api", TASKS)
    web = space.repo("web", "- [ ] Darken the footer\n")
    handle = opened_for_one_reader_alone(space.file("api"))
    error = space.fails("move", "api#1", "web")
    ctypes.windll.kernel32.CloseHandle(handle)
    assert "another program has it open" in error["message"]
    assert (space.text("api"), space.text("web")) == (TASKS, "- [ ] Darken the footer\n")
    assert os.listdir(web) == ["TODO.md"]


def test_parallel_writes_are_all_kept(space):
    space.repo("api", TASKS)
    processes = [space.spawn("add", f"Task {number}", "--repo", "api") for number in range(4)]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 4
    assert len(space.tasks()) == 6


def test_parallel_appends_are_all_kept(tmp_path):
    def append():
        for _ in range(200):
            Gate(str(tmp_path)).append(str(tmp_path / "log"), b"line\n")

    threads = [threading.Thread(target=append) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (tmp_path / "log").read_bytes() == b"line\n" * 800


def test_a_second_edit_in_one_tick_is_seen_in_a_file_that_was_made_long_ago(tmp_path, monkeypatch):
    path = tmp_path / "TODO.md"
    path.write_text("one")
    later = time.time_ns() + 3600 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    os.utime(path, ns=(later, later))
    version = version_of(str(path))
    path.write_text("two")
    os.utime(path, ns=(later, later))
    assert confirmed(version) is None


@pytest.mark.parametrize("git_is_installed", [True, False])
def test_a_git_that_came_with_a_clone_is_not_run(space, monkeypatch, git_is_installed):
    folder = space.repo("api", TASKS, git=True)
    shutil.copy(shutil.which("wtodo"), folder / "git.exe")  # which knows none of git's options
    if not git_is_installed:
        folders = os.environ["PATH"].split(os.pathsep)
        monkeypatch.setenv("PATH", os.pathsep.join(one for one in folders if not Path(one, "git.exe").exists()))
    warnings = warnings_of(space.ok("status", cwd="api"))
    assert ("git is not installed" in warnings, "git failed" in warnings) == (not git_is_installed, False)


def test_a_git_that_hangs_is_not_taken_for_one_that_found_nothing(space):
    folder = space.repo("api", git=True)
    put(folder, {"big.txt": "line\n" * 500_000})
    commit_all(folder)
    with pytest.raises(GitHung), git_output(str(folder), "grep", "line", timeout=0.2, worst_status=1) as output:
        output.read(1)
        while psutil.Process().children():  # it waits for us to read on, until it is ended
            time.sleep(0.05)


def test_stopping_a_launcher_ends_what_it_started():
    sleeping = "print(flush=True); import time; time.sleep(600)"
    launching = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {sleeping!r}], stdout=sys.stdout)"
    with subprocess.Popen([sys.executable, "-c", launching], stdout=subprocess.PIPE) as launcher:
        launcher.stdout.readline()
        stop_git(launcher, force=True)
        assert launcher.communicate(timeout=60)[0] == b""


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """A batch file, as the `code` command is. It gives the file that takes its arguments."""
    put(tmp_path, {"an editor/code.cmd": '@echo %*> "%~dp0arguments"\r\n'})
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", f'"{tmp_path}\\an editor\\code" --wait')
    return tmp_path / "an editor/arguments"


def test_the_editor_may_be_a_batch_file_with_backslashes_and_spaces_in_its_path(editor):
    open_in_editor("C:\\src\\TODO.md", 3)
    assert editor.read_text().split() == ["--wait", "--goto", "C:\\src\\TODO.md:3"]


def test_a_files_name_is_no_command_for_such_an_editor(editor):
    with pytest.raises(Refused, match="batch file"):
        open_in_editor("C:\\src\\R&D\\TODO.md", 3)
    assert not editor.exists()


def test_the_scheduled_task_runs_the_report(space):
    space.repo("api", TASKS)
    assert "sends no mail" in space.fails("install", "cron")["message"]
    answer = space.ok("install", "cron", "-o", "the week.html")
    assert answer["line"].endswith("-Trigger (New-ScheduledTaskTrigger -Daily -At 8:00)")
    subprocess.run(answer["command"], check=True, capture_output=True)
    assert "api" in (space.root / "the week.html").read_text()


def test_the_mcp_server_answers(space):
    async def call():
        server = StdioServerParameters(command=WTODO[0], args=[*WTODO[1:], "mcp"], cwd=space.root, env=dict(os.environ))
        async with Client(server) as client:
            return await client.call_tool("list", {})

    space.repo("api", TASKS)
    assert "日本語" in asyncio.run(call()).content[0].text


def test_git_files_that_are_not_utf_8_stop_nothing(space):
    folder = space.repo("api", TASKS, git=True)
    put(folder, {".git/info/attributes": b"# Gr\xf6\xdfe\n"})
    space.ok("install", "git")
    assert (folder / ".git/info/attributes").read_bytes().startswith(b"# Gr\xf6\xdfe\n")

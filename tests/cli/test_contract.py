"""What programs rely on: JSON keys, exit codes, and which stream gets what."""

import subprocess
import sys

import pytest

from tests.support import WTODO
from tests.systems import posix_only
from workspace_todo import __version__
from workspace_todo.cli.main import JOBS

COMMANDS = [name for _, names in JOBS.values() for name in names.split()]


def test_a_task_as_json(demo):
    answer = demo.ok("show", "gp#13")
    assert answer["version"] == 1
    assert answer["warnings"] == []
    assert answer["tasks"] == [
        {
            "ref": "GoProX#13",
            "repo": "GoProX",
            "source": None,
            "id": "13",
            "title": "Archive SD cards to the NAS",
            "state": "open",
            "archived": False,
            "hidden": False,
            "inferred": False,
            "file": str(demo.file("GoProX")),
            "line": 10,
            "url": None,
            "section": "Tasks",
            "parent": None,
            "tags": ["storage"],
            "priority": None,
            "due": None,
            "defer": None,
            "every": None,
            "owner": None,
            "notes": ["depends-on: pi-infra#2.2"],
            "depends_on": ["pi-infra#2.2"],
            "blocked": True,
            "branches": [],
            "pulls": [],
        }
    ]


def test_status_as_json(demo):
    first, *_, last = demo.ok()["repos"]
    assert first["counts"] == {"open": 5, "active": 1, "blocked": 1, "done": 6}
    assert first["path"] == str(demo.root / "GoProX")
    assert first["git"] is None
    assert first["error"] is None
    assert [task["ref"] for task in first["active"]] == ["GoProX#12.3"]
    assert last["name"] == "workspace"


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["lsit"], 2, "usage"),
        (["list", "--state", "x"], 2, "usage"),
        (["done"], 2, "usage"),
        (["show", "x#1"], 1, "not_found"),
    ],
)
def test_a_failure_is_one_line_on_stderr_or_an_object(demo, arguments, status, code):
    plain, as_json = demo.run(*arguments), demo.run(*arguments, "--json")
    assert plain.code == status
    assert plain.out == ""
    assert plain.err.count("\n") == 1
    assert as_json.code == status
    assert as_json.json["error"]["code"] == code
    assert as_json.json["version"] == 1


def test_help_groups_the_commands_and_each_has_an_example(space):
    overview = space.run("--help").out
    assert all(f"\n{job}:\n" in overview for job in JOBS)
    assert "..." not in overview.partition("Look:")[2]
    for name in COMMANDS:
        assert f"\n  {name} " in overview
        assert f"wtodo {name}" in space.run(name, "--help").out.partition("Examples:")[2]
    assert space.run("--version").out == f"wtodo {__version__}\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("list --repo pi-", ["pi-infra", "pi-oliver"]),
        ("done pi-i", ["pi-infra#2"]),
        ("show gp#12.", ["gp#12.3"]),
        ("sta", ["start"]),
    ],
)
def test_completion(demo, monkeypatch, line, expected):
    monkeypatch.setenv("_WTODO_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"wtodo {line}")
    monkeypatch.setenv("COMP_CWORD", str(len(line.split())))
    assert {f"plain,{word}" for word in expected} <= set(demo.spawn().communicate()[0].split())


def test_a_closed_pipe_is_quiet(space):
    space.repo("r", "".join(f"- [ ] task {n}\n" for n in range(5000)))
    with space.spawn("list") as process:
        process.stdout.close()
        assert process.stderr.read() == ""
        assert process.wait() == 0


@posix_only
def test_a_closed_stream_is_no_failure(demo):
    assert subprocess.run(["sh", "-c", '"$@" list >&-', "sh", *WTODO], cwd=demo.root).returncode == 0


@posix_only
def test_it_runs_with_an_empty_environment(demo):
    done = subprocess.run(
        [*WTODO, "-w", demo.root, "list", "quick"], env={"LC_ALL": "C", "PYTHONUTF8": "0"}, capture_output=True
    )
    assert "クイックスタート" in done.stdout.decode()


HEAVY = {"rich.console", "git", "tomlkit", "tomllib", "pathspec", "filelock", "mcp", "jinja2", "textual", "yaml"}


@pytest.mark.parametrize(
    ("arguments", "also"),
    [
        (["list"], {"rich", "workspace_todo.operations.transaction", "workspace_todo.output.common.repos"}),
        (["status"], {"workspace_todo.operations.transaction"}),
        (["brief"], {"rich", "workspace_todo.agents.hooks"}),
        (["add", "x", "--repo", "gp"], {"rich", "workspace_todo.history", "workspace_todo.operations.routing.router"}),
        (["add", "gp: x"], {"rich", "workspace_todo.history"}),
        (["route", "Oil the gimbal"], {"rich", "workspace_todo.history", "workspace_todo.operations.transaction"}),
        (["done", "gp#14"], {"rich", "workspace_todo.history", "workspace_todo.sessions.focus.focus"}),
    ],
)
def test_fast_paths_import_nothing_heavy(demo, arguments, also):
    demo.ok("list")
    script = "import sys; known = set(sys.modules); from workspace_todo.cli.main import run; run(sys.argv[1:]); "
    script += "print(*set(sys.modules) - known, file=sys.stderr)"
    imported = set(
        subprocess.run(
            [sys.executable, "-c", script, *arguments], cwd=demo.root, capture_output=True, text=True
        ).stderr.split()
    )
    assert "click" in imported
    assert not imported & (HEAVY | also)

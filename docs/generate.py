"""Writes the docs that are made from the program itself. `make docs` runs it, and a test fails when they are stale."""

import asyncio
import inspect
import io
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

import click
from rich.console import Console
from rich.segment import Segment, Segments
from rich.terminal_theme import MONOKAI

from workspace_todo.agents.harnesses.registry import harness_named
from workspace_todo.agents.hooks.respond import respond
from workspace_todo.cli.main import run, wtodo
from workspace_todo.mcp.tools import Tools
from workspace_todo.output.common.terminal import show_page
from workspace_todo.output.status.view import status_of
from workspace_todo.system import clock
from workspace_todo.tasks.query import Filters
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.tui.app import BoardApp
from workspace_todo.tui.keys import KEYS
from workspace_todo.tui.snapshot import ALL, load_snapshot
from workspace_todo.workspace.actor import Actor, default_agent
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.load import open_context

DOCS = Path(__file__).parent
_START = datetime(2026, 3, 2, 9).astimezone()  # in the local zone, so that the picture is the same in each

# rich's own template fetches a web font. This one needs no network.
SVG = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: {char_height}px }}
.{unique_id}-title {{ font: bold 18px sans-serif }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


def command_reference() -> str:
    top = click.Context(wtodo, info_name="wtodo", terminal_width=100, **wtodo.context_settings)
    opening = "# Commands\n\n`make docs` writes this page: all `--help`, the board's keys and the MCP tools.\n"
    return "".join([opening, *_sections(top), *_keys_of_the_board(), *_mcp_tools()])


def _keys_of_the_board() -> Iterator[str]:
    yield "\n## Keys of the board\n\n| Key | What it does |\n|---|---|\n"
    for key in KEYS:
        yield f"| `{key.shown}` | {key.meaning} |\n"


def _mcp_tools() -> Iterator[str]:
    yield "\n## MCP tools\n\n| Tool | Arguments (required ones in bold) | What the model is told |\n|---|---|---|\n"
    for name, tool in Tools(open_context).by_name().items():
        arguments = []
        for argument in inspect.signature(tool).parameters.values():
            is_required = argument.default is argument.empty
            arguments.append(f"**`{argument.name}`**" if is_required else f"`{argument.name}`")
        yield f"| `{name}` | {', '.join(arguments)} | {' '.join(tool.__doc__.split())} |\n"


def _sections(ctx: click.Context) -> Iterator[str]:
    level = "###" if ctx.parent and ctx.parent.parent else "##"
    yield f"\n{level} {ctx.command_path}\n\n```text\n{ctx.get_help()}\n```\n"
    if isinstance(ctx.command, click.Group):
        for name in ctx.command.list_commands(ctx):
            yield from _sections(click.Context(ctx.command.get_command(ctx, name), ctx, name))


def status_picture() -> str:
    with _demo() as context:
        page = status_of(TaskSet(context), context.workspace.repos).page()
    console = _recorder(88)
    show_page(page, console)
    return console.export_svg(title="wtodo status", theme=MONOKAI, code_format=SVG, unique_id="status")


def board_picture() -> str:
    with _demo() as context:
        return asyncio.run(_board_as_svg(BoardApp(load_snapshot(context, Filters(), ALL))))


async def _board_as_svg(app: BoardApp) -> str:
    width, height = 140, 26
    async with app.run_test(size=(width, height)) as pilot:
        app.main.panes.show_tasks("GoProX#13")
        # Git's state, the agents and the task's history each arrive from a thread.
        deadline = time.monotonic() + 60
        while not all(text in _screen_text(app) for text in (" * ", "claude", "History")):
            assert time.monotonic() < deadline, _screen_text(app)
            await pilot.pause(0.05)
        console = _recorder(width)
        for strip in app.screen._compositor.render_strips():
            console.print(Segments([*strip, Segment.line()]), end="")
    return console.export_svg(title="wtodo board", theme=MONOKAI, code_format=SVG, unique_id="board")


def _screen_text(app: BoardApp) -> str:
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def _let_an_agent_work(context: Context, repo: str) -> None:
    folder, harness = context.workspace.repo(repo).path, harness_named("claude")
    edit = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": f"{folder}/nfs/exports"}}
    for fields in ({"hook_event_name": "SessionStart", "source": "startup"}, edit):
        event = harness.read({"session_id": "demo", "cwd": folder, **fields})
        respond(context.acting_as(Actor("claude", "demo")), harness, event)


def _recorder(width: int) -> Console:
    return Console(record=True, width=width, file=io.StringIO(), force_terminal=True, highlight=False)


@contextmanager
def _demo() -> Iterator[Context]:
    """A copy of the fixtures on a working morning: an agent is at a task, another task is due, and a repo is dirty."""
    now = _START + timedelta(hours=1)
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(clock, "now", lambda: now),
        mock.patch("time.time", now.timestamp),
    ):
        root = Path(folder).resolve()
        shutil.copytree(DOCS.parent / "fixtures", root / "fixtures")
        shutil.copy(DOCS.parent / "WORKSPACE.toml", root)
        context = open_context(Actor(default_agent()), str(root), str(root))
        for repo in context.workspace.members:
            _make_checkout(repo.path, "python-rewrite" if repo.name == "GoProX" else "main")
        (root / "fixtures/GoProX/firmware.py").touch()
        _run(root, "edit", "pion-mcp#cma1bg", "--due", "today")
        _run(root, "--agent", "claude", "--session", "demo", "start", "pi-infra#2.2")
        _let_an_agent_work(context, "pi-infra")
        yield context


def _run(root: Path, *arguments: str) -> None:
    with mock.patch("sys.stdout", io.TextIOWrapper(io.BytesIO())):
        assert run(["--workspace", str(root), *arguments]) == 0


def _make_checkout(folder: str, branch: str) -> None:
    identity = ["-c", "user.name=wtodo", "-c", "user.email=wtodo@example.com"]
    for arguments in (
        ["init", "-b", branch],
        ["add", "."],
        [*identity, "commit", "-m", "Start", f"--date={_START.isoformat()}"],
    ):
        environment = {"PATH": os.environ["PATH"]}
        subprocess.run(["git", "-C", folder, *arguments], env=environment, capture_output=True, check=True)


GENERATED = {"commands.md": command_reference, "status.svg": status_picture, "board.svg": board_picture}

if __name__ == "__main__":
    for name, generate in GENERATED.items():
        (DOCS / name).write_text(generate(), "utf-8")

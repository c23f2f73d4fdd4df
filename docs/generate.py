"""Writes the docs that are made from the program itself. `make docs` runs it, and a test fails when they are stale."""

import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from rich.console import Console
from rich.terminal_theme import MONOKAI

from workspace_todo.board.board import Board
from workspace_todo.cli.main import wtodo
from workspace_todo.render.terminal import show_page
from workspace_todo.views.status import status_of
from workspace_todo.workspace.actor import Actor, default_agent
from workspace_todo.workspace.load import open_context

DOCS = Path(__file__).parent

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
    return "# Commands\n\nThis page is `--help` for every command. `make docs` writes it.\n" + "".join(_sections(top))


def _sections(ctx: click.Context) -> Iterator[str]:
    level = "###" if ctx.parent and ctx.parent.parent else "##"
    yield f"\n{level} {ctx.command_path}\n\n```text\n{ctx.get_help()}\n```\n"
    if isinstance(ctx.command, click.Group):
        for name in ctx.command.list_commands(ctx):
            yield from _sections(click.Context(ctx.command.get_command(ctx, name), ctx, name))


def status_picture() -> str:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        shutil.copytree(DOCS.parent / "fixtures", root / "fixtures")
        shutil.copy(DOCS.parent / "WORKSPACE.toml", root)
        board = Board(open_context(Actor(default_agent()), str(root), str(root)))
        for repo in board.workspace.members:
            _make_checkout(repo.path, "python-rewrite" if repo.name == "GoProX" else "main")
        (root / "fixtures/GoProX/firmware.py").touch()
        page = status_of(board, board.workspace.repos).page()
    console = Console(record=True, width=84, file=io.StringIO(), force_terminal=True, highlight=False)
    show_page(page, console)
    return console.export_svg(title="wtodo status", theme=MONOKAI, code_format=SVG, unique_id="status")


def _make_checkout(folder: str, branch: str) -> None:
    identity = ["-c", "user.name=wtodo", "-c", "user.email=wtodo@example.com"]
    for arguments in (["init", "-b", branch], ["add", "."], [*identity, "commit", "-m", "Start"]):
        environment = {"PATH": os.environ["PATH"]}
        subprocess.run(["git", "-C", folder, *arguments], env=environment, capture_output=True, check=True)


GENERATED = {"commands.md": command_reference, "status.svg": status_picture}

if __name__ == "__main__":
    for name, generate in GENERATED.items():
        (DOCS / name).write_text(generate(), "utf-8")

from typing import Any

import click

from workspace_todo.cli.app import App, LazyGroup, command
from workspace_todo.cli.options import stacked
from workspace_todo.cli.stdin import read_json
from workspace_todo.operations.memory.checklist import (
    parse_items,
    read_checklist,
    with_full_refs,
    write_checklist,
)
from workspace_todo.output.todos import ChecklistView, SettingsView, SnapshotNamesView, SnapshotView
from workspace_todo.workspace.config import INJECTION_MODES

# The pi extension passes its own flags on as these.
_setting_flags = stacked(
    click.option("--disabled", "enabled", flag_value=False, default=None, type=bool, help="Override `enabled`."),
    click.option("--mode", "injection_mode", type=click.Choice(INJECTION_MODES), help="Override `injection_mode`."),
    click.option(
        "--snapshot/--no-snapshot", "snapshot_every_call", default=None, help="Override `snapshot_every_call`."
    ),
)


@command(
    "todos",
    "wtodo todos",
    """echo '{"todos": [{"content": "Run the tests", "status": "in_progress"}]}' | wtodo todos write""",
    cls=LazyGroup,
    modules={"promote": "todos_promote"},
    invoke_without_command=True,
)
def todos(app: App) -> None:
    """Show or change this session's checklist."""
    if click.get_current_context().invoked_subcommand is None:
        app.show(ChecklistView(read_checklist(app.context)))


@command("write", "wtodo todos write < checklist.json")
@_setting_flags
def write(app: App, **flags: Any) -> None:
    """Replace the checklist with JSON from standard input.

    That is {"todos": [{"content", "activeForm", "status"}]}, where a status is pending, in_progress or
    completed. An item may also name a task, as "ref".
    """
    payload = read_json("The earlier list is kept.")
    items = with_full_refs(app.task_set, parse_items(payload))
    app.show(ChecklistView(write_checklist(app.context, items, flags)))


@command("clear", "wtodo todos clear")
def clear(app: App) -> None:
    """Empty the checklist. Its snapshots stay."""
    app.show(ChecklistView(write_checklist(app.context, [], {"enabled": True})))


@command("list", "wtodo todos list")
def list_snapshots(app: App) -> None:
    """List the snapshots, newest first."""
    app.show(SnapshotNamesView(app.workspace))


@command("show", "wtodo todos show   # the newest")
@click.argument("name", metavar="[FILE]", required=False)
def show(app: App, name: str | None) -> None:
    """Print a snapshot that `todos list` names."""
    app.show(SnapshotView(app.workspace, name))


@command("config", "wtodo todos config")
@_setting_flags
def config(app: App, **flags: Any) -> None:
    """Show each [agent] setting and where it came from."""
    app.show(SettingsView(app.workspace, flags))


for subcommand in (write, list_snapshots, show, clear, config):
    todos.add_command(subcommand)

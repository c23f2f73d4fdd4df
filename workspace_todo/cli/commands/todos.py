import json
import os
from typing import Any

import click

from workspace_todo.cli.app import App, LazyGroup, command
from workspace_todo.cli.options import read_stdin, stacked
from workspace_todo.errors import UsageError
from workspace_todo.operations.memory.checklist import (
    SYMBOLS,
    Checklist,
    parse_items,
    read_checklist,
    with_full_refs,
    write_checklist,
)
from workspace_todo.output.page import NOTICE, QUIET, REF, Page, Table
from workspace_todo.sessions import snapshots
from workspace_todo.sessions.paths import snapshot_folder
from workspace_todo.workspace.agent_settings import agent_settings
from workspace_todo.workspace.config import INJECTION_MODES

_STYLES = {"pending": "", "in_progress": f"bold {NOTICE}", "completed": QUIET}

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
    modules=dict.fromkeys(["write", "list", "show", "clear", "config"], "todos") | {"promote": "todos_promote"},
    invoke_without_command=True,
)
def todos(app: App) -> None:
    """Show or change this session's checklist."""
    if click.get_current_context().invoked_subcommand is None:
        _show(app, read_checklist(app.context))


@command("write", "wtodo todos write < checklist.json")
@_setting_flags
def write(app: App, **flags: Any) -> None:
    """Replace the checklist with JSON from standard input.

    That is {"todos": [{"content", "activeForm", "status"}]}, where a status is pending, in_progress or
    completed. An item may also name a task, as "ref".
    """
    # A model may well hand it over in a code fence.
    text = read_stdin().strip().removeprefix("```json").strip("`")
    try:
        payload = json.loads(text)
    except (ValueError, RecursionError) as error:
        signs = {
            "It has non-breaking spaces.": "\xa0" in text,
            "It has curly quotes.": "“" in text,
            "It is empty.": not text,
        }
        hints = [hint for hint, applies in signs.items() if applies]
        raise UsageError(
            f"standard input is not JSON: {error}", " ".join([*hints, "The earlier list is kept."])
        ) from None
    items = with_full_refs(app.task_set, parse_items(payload))
    _show(app, write_checklist(app.context, items, flags))


@command("clear", "wtodo todos clear")
def clear(app: App) -> None:
    """Empty the checklist. Its snapshots stay."""
    _show(app, write_checklist(app.context, [], {"enabled": True}))


@command("list", "wtodo todos list")
def list_snapshots(app: App) -> None:
    """List the snapshots, newest first."""
    names, folder = snapshots.names(app.workspace), snapshot_folder(app.workspace)
    app.emit(
        lambda: {"snapshots": [{"name": name, "file": os.path.join(folder, name)} for name in names]},
        lambda: Page().table(Table([name] for name in names)),
    )


@command("show", "wtodo todos show   # the newest")
@click.argument("name", metavar="[FILE]", required=False)
def show(app: App, name: str | None) -> None:
    """Print a snapshot that `todos list` names."""
    name = name or next(iter(snapshots.names(app.workspace)), "the newest")
    text = snapshots.read(app.workspace, name)
    app.emit(lambda: {"name": name, "text": text}, lambda: Page().table(Table([line] for line in text.splitlines())))


@command("config", "wtodo todos config")
@_setting_flags
def config(app: App, **flags: Any) -> None:
    """Show each [agent] setting and where it came from."""
    settings = agent_settings(app.workspace, flags)
    app.emit(
        lambda: {"settings": {name: {"value": value, "source": source} for name, (value, source) in settings.items()}},
        lambda: Page().table(
            Table([name, json.dumps(value), (source, QUIET)] for name, (value, source) in settings.items())
        ),
    )


def _show(app: App, checklist: Checklist) -> None:
    def view() -> Page:
        page = Page().line((checklist.tally, "bold"), ("" if checklist.own else "  from an earlier session", QUIET))
        for item in checklist.items:
            page.line(
                (f"{SYMBOLS[item.status]} {item.content}", _STYLES[item.status]),
                (f"  {item.ref}" if item.ref else "", REF),
            )
        return page

    counts = {"done": checklist.done, "total": len(checklist.items), "own": checklist.own}
    app.emit(lambda: {"todos": [item.as_json() for item in checklist.items], **counts}, view)

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import ref_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import editing
from workspace_todo.operations.transaction.apply import Operation


@command(
    "note",
    'wtodo note GoProX#12.3 "The HERO9 reports its model in lower case"',
    'wtodo note GoProX#12.3 --context "Parser done; writing the tests"',
)
@ref_argument
@click.argument("text")
@click.option("--context", is_flag=True, help="Say where you are in the task. It replaces the last context.")
@changes_tasks
def note(app: App, ref: str, text: str, context: bool) -> Operation:
    """Append a note to a task, or set its working context."""
    write = editing.set_context if context else editing.add_note
    return lambda change: write(change, change.resolve(ref), text)

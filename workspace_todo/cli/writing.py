"""What the commands that change tasks share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from workspace_todo.cli.app import App
from workspace_todo.cli.options import stacked
from workspace_todo.operations.transaction.apply import Operation, apply
from workspace_todo.output.changes import ChangeView

write_options = stacked(
    click.option("--dry-run", is_flag=True, help="Print the diff, and write nothing."),
    click.option("--commit/--no-commit", default=None, help="Commit the change in its repo [default: auto_commit]."),
)
with_subtasks_option = click.option("--with-subtasks", is_flag=True, help="Its subtasks too.")


def changes_tasks(function: Callable[..., Operation]) -> Callable[..., Any]:
    """For a command that returns an operation: applies it as one change, and shows what it did."""

    @wraps(function)
    def run(app: App, dry_run: bool, commit: bool | None, **arguments: Any) -> None:
        operation = function(app, **arguments)
        app.show(ChangeView(apply(app.context, operation, dry_run=dry_run, commit=commit)))

    return write_options(run)

"""What the commands that change tasks share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from workspace_todo.cli.app import App
from workspace_todo.cli.options import stacked
from workspace_todo.operations.transaction.apply import Operation, Outcome, apply
from workspace_todo.output.changes import outcome_data, outcome_page
from workspace_todo.output.page import Page

write_options = stacked(
    click.option("--dry-run", is_flag=True, help="Print the diff, and write nothing."),
    click.option("--commit/--no-commit", default=None, help="Commit the change in its repo [default: auto_commit]."),
)
with_subtasks_option = click.option("--with-subtasks", is_flag=True, help="Its subtasks too.")


def changes_tasks(function: Callable[..., Operation]) -> Callable[..., Any]:
    """For a command that returns an operation: applies it as one change, and reports what it did."""

    @wraps(function)
    def run(app: App, dry_run: bool, commit: bool | None, **arguments: Any) -> None:
        report(app, apply(app.context, function(app, **arguments), dry_run=dry_run, commit=commit))

    return write_options(run)


def report(app: App, outcome: Outcome) -> None:
    page = outcome_page(outcome) if outcome.effects else Page().line("Nothing to change.")
    app.emit(lambda: outcome_data(outcome), lambda: page)

import click
from click.core import ParameterSource

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.errors import UsageError
from workspace_todo.output.list import ListToReadView, ListView, LocationsView, RefsView
from workspace_todo.tasks.query import Filters


@command(
    "list",
    "wtodo list firmware",
    "wtodo list --repo . --ready --sort priority",
    "wtodo list --state done --tag api",
    "wtodo list --format ics > tasks.ics",
)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@filter_options
@click.option("--refs", "only_refs", is_flag=True, help="Print the refs alone, one on each line.")
@click.option(
    "--format",
    "layout",
    type=click.Choice(["ics", "locations"]),
    help="The dated tasks for a calendar, or `file:line: text` for an editor.",
)
def list_tasks(app: App, words: tuple[str, ...], filters: Filters, only_refs: bool, layout: str | None) -> None:
    """List the unfinished tasks of every repo.

    TEXT keeps those with all its words in their title, tags or notes. A terminal groups them by repo unless --sort
    is given, and folds deferred ones into a count. `ls` is short for `list`.
    """
    filters = filters._replace(text=" ".join(words))
    if layout and (only_refs or app.as_json):
        raise UsageError("--format goes with neither --refs nor --json", "Leave one out.")
    if layout == "ics":
        from workspace_todo.output.calendar import CalendarView  # it loads icalendar

        app.show(CalendarView(app.task_set, filters))
    elif layout == "locations":
        app.show(LocationsView(app.task_set, filters))
    elif only_refs:
        app.show(RefsView(app.task_set, filters))
    elif app.on_terminal:
        is_sorted = click.get_current_context().get_parameter_source("sort") != ParameterSource.DEFAULT
        app.show(ListToReadView(app.task_set, filters, by_repo=not is_sorted))
    else:
        app.show(ListView(app.task_set, filters))

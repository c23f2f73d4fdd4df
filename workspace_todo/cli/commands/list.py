import click
from click.core import ParameterSource

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.output.list import ListToReadView, ListView, RefsView
from workspace_todo.tasks.query import Filters


@command(
    "list", "wtodo list firmware", "wtodo list --repo . --ready --sort priority", "wtodo list --state done --tag api"
)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@filter_options
@click.option("--refs", "only_refs", is_flag=True, help="Print the refs alone, one on each line.")
def list_tasks(app: App, words: tuple[str, ...], filters: Filters, only_refs: bool) -> None:
    """List the unfinished tasks of every repo.

    TEXT keeps those with all its words in their title, tags or notes. A terminal groups them by repo unless --sort
    is given, and folds deferred ones into a count. `ls` is short for `list`.
    """
    filters = filters._replace(text=" ".join(words))
    if only_refs:
        app.show(RefsView(app.task_set, filters))
    elif app.on_terminal:
        is_sorted = click.get_current_context().get_parameter_source("sort") != ParameterSource.DEFAULT
        app.show(ListToReadView(app.task_set, filters, by_repo=not is_sorted))
    else:
        app.show(ListView(app.task_set, filters))

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import filter_options
from workspace_todo.errors import UsageError
from workspace_todo.tasks.query import Filters


@command("board", "wtodo board", "wtodo board --group media --priority high")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@filter_options
def board(app: App, words: tuple[str, ...], filters: Filters) -> None:
    """Show every repo's work live, and change it by keys.

    It takes the filters of `list`. Press ? for the keys.
    """
    if not app.is_interactive:
        raise UsageError("the board needs a terminal", "In a pipe or a script, use `wtodo list` or `wtodo status`.")
    from workspace_todo.tui.app import run_board  # it loads Textual

    app.exit_code = run_board(app.context, filters._replace(text=" ".join(words)))

import gc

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
    from workspace_todo.tui.app import BoardApp
    from workspace_todo.tui.snapshot import ALL, load_snapshot

    app.context.status_line = None  # it would write over the screen
    gc.freeze()  # the modules stay, so no key need wait while they are searched for garbage
    screen = BoardApp(load_snapshot(app.context, filters._replace(text=" ".join(words)), ALL))
    gc.enable()  # other commands are over too soon to need it
    screen.run()
    app.context.warnings.clear()  # it has shown them
    app.status = screen.return_code or 0

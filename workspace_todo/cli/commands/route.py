import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import read_stdin
from workspace_todo.operations.inputs import one_line
from workspace_todo.operations.routing.router import Router
from workspace_todo.output.routes import route_data, routes_page
from workspace_todo.system.text.encoding import split_lines


@command("route", 'wtodo route "Check the firmware before an import"', "wtodo route - --json < ideas.txt")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
def route(app: App, words: tuple[str, ...]) -> None:
    """Say where `add` would put a task, and why.

    It changes no task. With - for the text, it routes each line of standard input.
    """
    lines = words == ("-",)
    texts = [line.rstrip("\r\n") for line in split_lines(read_stdin())] if lines else [one_line(" ".join(words))]
    router = Router(app.task_set)
    routes = [router.route(text) for text in texts]
    app.emit(lambda: {"routes": [route_data(route) for route in routes]}, lambda: routes_page(routes, texts=lines))

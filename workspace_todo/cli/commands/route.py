import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.stdin import read_stdin
from workspace_todo.operations.inputs import one_line
from workspace_todo.output.route import routes_of
from workspace_todo.system.text.encoding import split_lines


@command("route", 'wtodo route "Check the firmware before an import"', "wtodo route - --json < ideas.txt")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
def route(app: App, words: tuple[str, ...]) -> None:
    """Say where `add` would put a task, and why.

    It changes no task. With - for the text, it routes each line of standard input.
    """
    if words == ("-",):
        texts = [line.rstrip("\r\n") for line in split_lines(read_stdin())]
        app.show(routes_of(app.task_set, texts, repeats_texts=True))
    else:
        text = one_line(" ".join(words))
        app.show(routes_of(app.task_set, [text], repeats_texts=False))

import click

from workspace_todo.agents.brief.layout import MIN_CHARS
from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_ref
from workspace_todo.output.brief import brief_of


@command("brief", "wtodo brief", "wtodo brief GoProX#12.4   # to hand to a subagent")
@click.argument("ref", required=False, shell_complete=complete_ref)
@click.option(
    "--max-chars",
    type=click.IntRange(MIN_CHARS),
    metavar="N",
    help="The most that it prints [default: brief_chars, or 2000; 9000 once a session has a request].",
)
def brief(app: App, ref: str | None, max_chars: int | None) -> None:
    """Say where work stands, for an agent with no context.

    It gives the repo and the task, the current request, what was decided and done, and the user's earlier prompts.
    With REF, it is a self-contained hand-off of that task.
    """
    app.show(brief_of(app.task_set, ref, max_chars))

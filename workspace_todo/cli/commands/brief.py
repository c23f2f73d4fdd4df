import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import complete_ref
from workspace_todo.memory.brief.compose import MAX_CHARS, MIN_CHARS
from workspace_todo.views.brief import brief_of


@command("brief", "wtodo brief", "wtodo brief GoProX#12.4   # to hand to a subagent")
@click.argument("ref", required=False, shell_complete=complete_ref)
@click.option(
    "--max-chars",
    type=click.IntRange(MIN_CHARS),
    default=MAX_CHARS,
    metavar="N",
    help=f"The most that it prints [default: {MAX_CHARS}].",
)
def brief(app: App, ref: str | None, max_chars: int) -> None:
    """Say where work stands, for an agent with no context.

    It gives the active task with its repo, the next step, and what was decided. With REF, it is a
    self-contained hand-off of that task.
    """
    app.show(brief_of(app.board, ref, max_chars))

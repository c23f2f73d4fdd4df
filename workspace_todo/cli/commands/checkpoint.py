import click

from workspace_todo.cli.app import App, command
from workspace_todo.operations.memory.checkpointing import Notes
from workspace_todo.output.checkpoint import checkpointed


@command(
    "checkpoint",
    "wtodo checkpoint",
    'wtodo checkpoint --decision "Target Python 3.14" --next "Port the MAX parser"',
    'wtodo checkpoint --pending ""   # nothing is pending any more',
)
@click.option("--progress", multiple=True, metavar="TEXT", help="How far the work has come.")
@click.option("--decision", "decisions", multiple=True, metavar="TEXT", help="A decision; it joins the earlier ones.")
@click.option("--exchange", multiple=True, metavar="TEXT", help="What was last asked and answered.")
@click.option("--pending", multiple=True, metavar="TEXT", help="What is waited for, or owed.")
@click.option("--next", multiple=True, metavar="TEXT", help="What to do next.")
@click.option("--forget", metavar="TEXT", help="Drop whatever holds this text from what the hooks kept.")
def checkpoint(app: App, forget: str | None, **notes: tuple[str, ...]) -> None:
    """Save where you are, for the next brief.

    It captures the active tasks and their repos' git state. Each option can be repeated, and one that is
    left out keeps its value for as long as the work stays in one family of tasks.
    """
    app.show(checkpointed(app.context, Notes(**notes), forget))

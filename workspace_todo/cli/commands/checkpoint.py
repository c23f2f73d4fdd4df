import click

from workspace_todo.cli.app import App, command
from workspace_todo.operations.memory import forgetting
from workspace_todo.operations.memory.checkpointing import Notes, Saved, save_checkpoint
from workspace_todo.output.data import tasks_data
from workspace_todo.output.page import GOOD, QUIET, REF, Page, Table
from workspace_todo.output.tasklist import short_path, title_span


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
    forgotten = None if forget is None else forgetting.forget(app.context, forget)
    only_forgets = forget is not None and not any(notes.values())
    saved = Saved(app.task_set, [], []) if only_forgets else save_checkpoint(app.context, Notes(**notes))

    def view() -> Page:
        page = Page() if only_forgets else _page(app, saved)
        if forgotten is not None:
            page.line(("forgot", GOOD), f"  {forgotten} of the sentences, commands and items that the hooks had kept")
        return page

    data = {"tasks": tasks_data(saved.task_set, saved.tasks), "files": saved.files, "forgotten": forgotten or 0}
    app.emit(lambda: data, view)


def _page(app: App, saved: Saved) -> Page:
    page = Page().table(Table([("checkpoint", GOOD), (task.ref, REF), title_span(task)] for task in saved.tasks))
    if not saved.tasks:
        page.line(("checkpoint", GOOD), "  with no active task")
    markdown = [short_path(path, app.context.cwd) for path in saved.files if not path.endswith(".json")]
    return page.line((f"in {', '.join(markdown)}", QUIET)) if markdown else page

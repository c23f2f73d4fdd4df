import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_unfinished
from workspace_todo.cli.writing import changes_tasks, with_subtasks_option
from workspace_todo.operations import lifecycle
from workspace_todo.operations.transaction.apply import Operation


@command(
    "done",
    "wtodo done GoProX#12.3 pion-mcp#k3fq7x",
    "wtodo done --next",
    "wtodo done --from-commits --dry-run",
    "wtodo done GoProX#12 --with-subtasks",
)
@click.argument("refs", metavar="REF...", nargs=-1, shell_complete=complete_unfinished)
@with_subtasks_option
@click.option("--next", "go_on", is_flag=True, help="Finish a parent whose last step it was, and start the next step.")
@click.option("--from-commits", is_flag=True, help="The tasks that commits of the last 30 days say they fix.")
@changes_tasks
def done(app: App, refs: tuple[str, ...], with_subtasks: bool, go_on: bool, from_commits: bool) -> Operation:
    """Tick tasks off, and say what that unblocks.

    With --next and no REF, it is the task that you started. A commit names a task by its full ref, as in
    "Fixes GoProX#12.3".
    """
    if from_commits:
        if refs or go_on:
            raise click.UsageError("--from-commits takes no REF and no --next.")
        from workspace_todo.operations.from_commits import done_from_commits  # it loads the reading of git's history

        return lambda change: done_from_commits(change, with_subtasks=with_subtasks)
    if go_on:
        from workspace_todo.operations.advancing import done_and_next, own_task  # it loads all of `next`

        return lambda change: done_and_next(
            change, change.resolve_all(refs or [own_task(change.task_set)]), with_subtasks=with_subtasks
        )
    if not refs:
        raise click.UsageError("Missing argument 'REF...'.")
    return lambda change: lifecycle.done(change, change.resolve_all(refs), with_subtasks=with_subtasks)

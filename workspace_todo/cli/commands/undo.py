from workspace_todo.cli.app import App, command
from workspace_todo.cli.writing import write_options
from workspace_todo.operations.transaction.undo import undo as undo_last
from workspace_todo.output.undo import UndoView


@command("undo", "wtodo undo", "wtodo undo --dry-run")
@write_options
def undo(app: App, dry_run: bool, commit: bool | None) -> None:
    """Take back your last change; repeat it to go further.

    That is the last change of this session or, with no session, of this agent. It declines if the same
    lines have changed since.
    """
    events, outcome = undo_last(app.context, dry_run=dry_run, commit=commit)
    app.show(UndoView(events, outcome))

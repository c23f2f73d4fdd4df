from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import refs_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import archiving
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.tasks.refs import has_ended


@command("restore", "wtodo restore GoProX#3")
@refs_argument
@changes_tasks
def restore(app: App, refs: tuple[str, ...]) -> Operation:
    """Bring back archived, deleted or pruned tasks.

    Their subtasks come with them, each in the state that it had.
    """
    return lambda change: archiving.restore(change, change.resolve_all(refs, pruned=True, among=has_ended))

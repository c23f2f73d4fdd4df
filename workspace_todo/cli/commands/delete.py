from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import refs_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.operations import archiving
from workspace_todo.operations.transaction.apply import Operation


@command("delete", "wtodo delete GoProX#14")
@refs_argument
@changes_tasks
def delete(app: App, refs: tuple[str, ...]) -> Operation:
    """Delete tasks and their subtasks, softly.

    They stay in the file as deleted tasks, and `restore` brings them back.
    """
    return lambda change: archiving.delete(change, change.resolve_all(refs))

import click

from workspace_todo.cli.app import App, command
from workspace_todo.cli.completion import complete_ref
from workspace_todo.cli.options import link_options, ref_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.errors import UsageError
from workspace_todo.operations import linking
from workspace_todo.operations.transaction.apply import Operation


@command("unlink", "wtodo unlink GoProX#12 pi-infra#3", "wtodo unlink GoProX#12 --depends-on pi-infra#3")
@ref_argument
@click.argument("other", required=False, shell_complete=complete_ref)
@link_options
@changes_tasks
def unlink(app: App, ref: str, other: str | None, links: list[tuple[str, str]]) -> Operation:
    """Remove links between tasks.

    With OTHER, it removes every link between the two; with an option, only that kind.
    """
    if not links and not other:
        raise UsageError("name the other task", f"`wtodo show {ref}` lists its links.")
    unwanted: list[tuple[str | None, str]] = list(links)
    if other:
        unwanted.append((None, other))  # of any kind
    return lambda change: linking.unlink(change, change.resolve(ref), unwanted)

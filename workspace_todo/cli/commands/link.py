from workspace_todo.cli.app import App, command
from workspace_todo.cli.options import link_options, ref_argument
from workspace_todo.cli.writing import changes_tasks
from workspace_todo.errors import UsageError
from workspace_todo.operations import linking
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.operations.transaction.change import Change


@command("link", "wtodo link GoProX#12 --depends-on pi-infra#3", "wtodo link GoProX#14 --duplicate-of GoProX#9")
@ref_argument
@link_options
@changes_tasks
def link(app: App, ref: str, links: list[tuple[str, str]]) -> Operation:
    """Make a task wait for another, in any repo.

    It can also say that tasks are related, or that one is a duplicate. A cycle is refused.
    """
    if not links:
        raise UsageError("say how they are linked: --depends-on, --blocks, --related or --duplicate-of")

    def operation(change: Change) -> None:
        task = change.resolve(ref)
        linking.link(change, task, [(kind, change.resolve_target(other)) for kind, other in links])

    return operation

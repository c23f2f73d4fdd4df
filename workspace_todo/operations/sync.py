"""Writing the meta-TODO's index."""

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.operations.transaction.apply import retrying
from workspace_todo.operations.transaction.index import index_line, with_index
from workspace_todo.operations.transaction.index_row import index_row
from workspace_todo.operations.transaction.transaction import Revision, Transaction
from workspace_todo.sources.repo_sources import read_main_file
from workspace_todo.system.text.encoding import decode, split_lines
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.locate import remember_root
from workspace_todo.workspace.model import Workspace


def index_revision(context: Context) -> Revision | None:
    """What would bring the index up to date, or None if it is. It describes the main checkouts, not a worktree."""
    workspace = context.workspace
    meta = read_main_file(workspace, workspace.inbox)
    if meta.error:
        raise meta.error.at("the meta-TODO cannot be written")
    decoded = decode(meta.data or b"")
    at_home = workspace.with_main_checkouts()
    task_set = TaskSet(Context(at_home, context.cwd, context.actor))
    rows = [index_row(task_set, repo, meta.path) for repo in at_home.members]
    lines = split_lines(decoded.text if decoded.text.strip() else "# TODO\n\n## Tasks\n")
    indexed = "".join(with_index(lines, meta.path, rows))
    try:
        data = decoded.revised(indexed)
    except Refused as error:
        raise error.at(meta.path) from None
    return None if data == meta.data else Revision(meta.source, meta.data, data)


def sync_workspace(context: Context, *, add_index: bool = True) -> bool:
    """Write the index, and record the root so that members outside it can find it. Says whether the index changed."""
    workspace = context.workspace

    def attempt(_: int) -> bool:
        revision = index_revision(context) if add_index or index_start(workspace) else None
        if revision:
            transaction.write_derived(revision)
        return revision is not None

    with Transaction(context) as transaction:
        try:
            remember_root(workspace.root)
        except (OSError, WtodoError) as error:
            context.warn(None, f"repos outside the root will need -w, as the root could not be recorded: {error}")
        return retrying(context, attempt)


def index_start(workspace: Workspace) -> int | None:
    """The line on which the index starts."""
    return index_line(decode(read_main_file(workspace, workspace.inbox).data or b"").lines)

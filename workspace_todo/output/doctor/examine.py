"""All of doctor's checks, and the repairs that it can make."""

from workspace_todo.operations.linking import repair_reworded_links
from workspace_todo.operations.renumber import repair_duplicate_ids
from workspace_todo.operations.sync import sync_workspace
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.output.doctor.finding import Finding
from workspace_todo.output.doctor.git import examine_git
from workspace_todo.output.doctor.integrations import examine_integrations
from workspace_todo.output.doctor.state import examine_state
from workspace_todo.output.doctor.workspace import examine_workspace
from workspace_todo.tasks.dependencies import FIX_THE_LINK
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context


def examine(task_set: TaskSet) -> list[Finding]:
    workspace = task_set.workspace
    return [
        *examine_state(task_set.context),
        *examine_workspace(task_set),
        *examine_git(workspace),
        *examine_integrations(workspace),
    ]


def repair(context: Context) -> list[str]:
    """Says what was done."""
    renumbered = apply(context, repair_duplicate_ids).effects
    fixed = [f"{task.ref} is the new id of “{task.title}”, which {remark}" for _, task, remark in renumbered]
    relinked = apply(context, repair_reworded_links).effects
    fixed += [f"{task.ref} now {remark}, which was reworded" for _, task, remark in relinked]
    for warning in [warning for warning in context.warnings if warning[1].endswith(FIX_THE_LINK)]:
        del context.warnings[warning]
    if sync_workspace(context, add_index=False):
        fixed.append("refreshed the index")
    return fixed

"""What someone who finishes a task should know: that it has yet to land, or that their last command failed."""

from workspace_todo.model import Task
from workspace_todo.sessions.activity import SessionRecord
from workspace_todo.sessions.state import Session
from workspace_todo.system.text.quoting import first_few, quoted
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX

_MOST_NAMED = 3


def remarks_on_landing(task_set: TaskSet, task: Task) -> list[str]:
    """For a task that is being finished in a worktree. Empty for any other."""
    repo = task_set.repo_of(task)
    if not repo.in_worktree or task_set.branches.has_landed_finished(task):
        return []
    remarks = [f"on {task_set.branch_of(repo)}, not merged"]
    waiters = [one for one in task_set.dependencies.waiting_on(task) if one.repo != INBOX]  # a goal is no work
    outside = [one.ref for one in waiters if not task_set.branches.share_a_checkout(task_set.repo_of(one), repo)]
    if outside:
        remarks.append(f"until it lands, it still blocks {first_few(outside, _MOST_NAMED)}")
    if len(outside) < len(waiters):
        remarks.append("what it unblocks is ready only on this branch")
    return remarks


def warn_of_a_failed_command(context: Context, finished: list[Task]) -> None:
    """By what the hooks have recorded. Nothing is run."""
    if not (finished and context.actor.session):
        return
    commands = SessionRecord(Session.named(context.workspace, context.actor.session)).commands()
    if commands and commands[-1].failed:
        cause = f"this session's last command failed: {quoted(commands[-1].text)}"
        context.warn(finished[0].repo, f"{cause}. If the work is not finished, run `wtodo reopen {finished[0].ref}`.")

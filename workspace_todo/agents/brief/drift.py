"""What has changed since a checkpoint was made."""

from collections.abc import Iterator

from workspace_todo.agents.brief.budget import Parts, Quote
from workspace_todo.sessions.checkpoints import Checkpoint, SavedGitState
from workspace_todo.system.git.run import GitFailed, run_git
from workspace_todo.system.git.status import GitState
from workspace_todo.system.text.quoting import and_more, counted, name_for_model, ref_for_model
from workspace_todo.tasks.task_set import TaskSet

_MOST_NAMED = 5
_MOST_COMMITS = 100


def closed_tasks(task_set: TaskSet, checkpoint: Checkpoint) -> Iterator[Parts]:
    closers = {event.ref: event for event in task_set.ledger.recently_done}
    for ref in checkpoint.tasks:
        task, closer = task_set.follow(ref), closers.get(ref)
        if task is None:
            yield (Quote(ref), " can no longer be found")
        elif task.ref != ref:
            yield (Quote(ref), f" is now {ref_for_model(task.ref)}")
        closed_by_caller = closer is not None and task_set.actor.owns(closer.agent, closer.session)
        if task and not task.unfinished and not closed_by_caller:
            who: Parts = (" by ", Quote(closer.agent)) if closer else ()
            yield (f"{ref_for_model(task.ref)} was closed ({task.state})", *who)


def git_changes(task_set: TaskSet, name: str, then: SavedGitState, now: GitState) -> Iterator[Parts]:
    if now.branch != then.branch:
        yield (
            f"{name_for_model(name)} switched branch, from ",
            Quote(then.branch or "detached"),
            " to ",
            Quote(now.branch or "detached"),
        )
    if then.head and now.head != then.head:
        yield _commits(task_set, name, then.head)
    known = set(then.dirty)
    if new := [path for path in now.dirty_files if path not in known]:
        yield (f"{name_for_model(name)} has newly dirty files: ", *file_names(new))


def file_names(paths: list[str]) -> Parts:
    parts: Parts = (Quote(", ".join(paths[:_MOST_NAMED])),)
    if len(paths) > _MOST_NAMED:
        parts += (f" {and_more(len(paths) - _MOST_NAMED)}",)
    return parts


def _commits(task_set: TaskSet, name: str, since: str) -> Parts:
    workspace = task_set.workspace
    try:
        log = run_git(
            workspace.repo(name).path,
            "log",
            f"-{_MOST_COMMITS}",
            "--no-show-signature",
            "--format=%s",
            f"{since}..HEAD",
            "--",
            timeout=workspace.git_timeout,
        )
    except GitFailed:
        log = b""
    subjects = log.decode("utf-8", "replace").split("\n")[:-1]
    if not subjects:
        return (f"{name_for_model(name)} is no longer at commit {since[:7]}",)
    count = counted(len(subjects), "commit")
    if len(subjects) == _MOST_COMMITS:
        count = f"{_MOST_COMMITS} or more commits"
    return (f"{name_for_model(name)} has {count}, latest first: ", Quote("; ".join(subjects[:3])))

"""One repo's row in the meta-TODO's index. It has the numbers of `status`, and says what they leave out."""

import os

from workspace_todo.model import State, Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.text.markdown import escape_text, link_target
from workspace_todo.system.text.quoting import counted
from workspace_todo.tasks.not_counted import not_counted_in
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.privacy import may_copy

_TITLE_LENGTH = 80
_MOST_LINKS = 5


def index_row(task_set: TaskSet, repo: Repo, meta_file: str) -> str:
    """Nothing in it comes from a file that is more private than the meta-TODO."""
    main = task_set.main_file(repo)
    # The index is shared, and each machine has its own copy of the issues.
    files = [file for file in task_set.files_counted_for(repo) if not file.source.is_copy]
    broken = [file for file in files if file.error]
    private = [file for file in files if file.total and not _may_tell_of(task_set, file, meta_file)]
    public = [file for file in files if file not in broken and file not in private]
    dormant = [file for file in public if task_set.is_dormant(file)]
    shown = [file for file in public if file not in dormant]
    with_work = [file for file in shown if file.source.name and file.unfinished]

    name = escape_text(repo.name)
    if os.path.exists(main.path):
        name = _link(repo.name, main.path, meta_file)
    if (broken or private) and not any(file.total for file in public):
        return f"| {name} | | | | {'cannot be read' if broken else 'private'} |"

    left_out = [
        (len(with_work[_MOST_LINKS:]), "more source"),
        (len(dormant), "dormant plan"),
        (len(private), "private source"),
        (len(broken), "unreadable source"),
    ]
    also_in = [_link(file.source.name, file.path, meta_file) for file in with_work[:_MOST_LINKS]]
    also_in += [counted(number, noun) for number, noun in left_out if number]
    if not_counted := not_counted_in(task_set, repo):
        also_in.append(f"{counted(len(not_counted), 'file')} not counted")
    if repo.issues:
        also_in.append("its forge (not counted)")
    # The index is committed, and a worktree is only on this machine.
    in_worktrees = {task for file in shown for task in file.started_unmarked if _is_in_a_worktree(task_set, task)}
    active = [task for file in shown for task in file.active if task not in in_worktrees]
    still_open = sum(file.counts[State.OPEN] for file in shown) + len(in_worktrees)
    numbers = (still_open, len(active), sum(file.counts[State.DONE] for file in shown))
    cells = [name, *map(str, numbers), _working_on(active)]
    if also_in:
        cells.append(", ".join(also_in))
    return f"| {' | '.join(cells)} |"


def _is_in_a_worktree(task_set: TaskSet, task: Task) -> bool:
    claim = task_set.ledger.claims.get(task.ref)
    return claim is not None and claim.worktree is not None


def _may_tell_of(task_set: TaskSet, file: TaskFile, meta_file: str) -> bool:
    paths = {file.path, *(task.file for task in file.active if task.file)}
    return all(may_copy(task_set.workspace, origin=path, to=meta_file) for path in paths)


def _link(text: str, path: str, meta_file: str) -> str:
    return f"[{escape_text(text)}]({link_target(relative_path(path, os.path.dirname(meta_file)))})"


def _working_on(active: list[Task]) -> str:
    if not active:
        return ""
    first, *others = active
    title = first.title if len(first.title) <= _TITLE_LENGTH else f"{first.title[:_TITLE_LENGTH]}..."
    more = f" (+{len(others)})" if others else ""
    return f"`{first.ref}` {escape_text(title)}{more}"

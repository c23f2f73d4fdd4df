"""Answers as JSON. These keys are a promise: one may be added, and none is ever removed."""

import json
import re
from typing import Any

from workspace_todo.model import State, Task
from workspace_todo.system.text.encoding import legible
from workspace_todo.tasks.overview import RepoStatus, SourceStatus, only_tasks_changed
from workspace_todo.tasks.task_set import TaskSet

VERSION = 1
Data = dict[str, Any]

# JSON must escape the C0 controls. These others also act on a terminal.
_UNSAFE = "[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"


def answer_json(data: Data, warnings: list[tuple[str | None, str]]) -> str:
    answer = {"version": VERSION, **data, "warnings": [{"repo": repo, "message": text} for repo, text in warnings]}
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", legible(json.dumps(answer, ensure_ascii=False)))


def task_data(task_set: TaskSet, task: Task) -> Data:
    return {
        "ref": task.ref,
        "repo": task.repo,
        "source": task.source or None,
        "id": task.id,
        "title": task.title,
        "state": task.state,
        "archived": task.archived,
        "inferred": task.inferred,
        "file": task_set.path_of(task),
        "line": task.line,
        "section": task.section,
        "parent": task.parent_ref,
        "tags": task.tags,
        "priority": task.priority,
        "due": task.due,
        "defer": task.defer,
        "every": task.every,
        "owner": task.owner,
        "notes": task.notes,
        "depends_on": [target.ref for target in task_set.dependencies.of(task)],
        "blocked": task_set.dependencies.is_blocked(task),
    }


def tasks_data(task_set: TaskSet, tasks: list[Task]) -> list[Data]:
    return [task_data(task_set, task) for task in tasks]


def git_data(task_set: TaskSet, status: RepoStatus) -> Data | None:
    if (state := status.git) is None:
        return None
    return {
        "branch": state.branch,
        "dirty": bool(state.dirty_files),
        "only_tasks_changed": only_tasks_changed(task_set, status),
        "ahead": state.ahead,
        "behind": state.behind,
    }


def source_data(status: SourceStatus) -> Data:
    file = status.file
    return {
        "name": file.source.name or None,
        "kind": file.source.kind,
        "file": file.path,
        "counts": status.counts._asdict(),
        "folded": status.folded,
        "inferred": file.inferred,
        "read_only": not file.takes_changes,
        "error": file.error and str(file.error),
    }


def repo_data(task_set: TaskSet, status: RepoStatus) -> Data:
    file = status.file
    return {
        "name": file.repo.name,
        "path": file.repo.path,
        "file": file.path,
        "counts": status.counts._asdict(),
        State.ACTIVE: tasks_data(task_set, status.active),
        "inferred": any(source.file.inferred for source in status.sources),
        "sources": [source_data(source) for source in status.sources],
        "git": git_data(task_set, status),
        "error": file.error and str(file.error),
    }

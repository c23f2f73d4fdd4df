"""Repairing ids that two machines both gave out."""

import os
from functools import partial

from workspace_todo.errors import Conflict, WtodoError
from workspace_todo.formats.markdown.renumber import RENUMBERED_FROM, separate_twins
from workspace_todo.model import Action
from workspace_todo.operations.transaction.change import Change
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.actor import Actor, default_agent
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.load import find_workspace
from workspace_todo.workspace.worktrees import seen_from


def repair_duplicate_ids(change: Change) -> None:
    """Of tasks that share an id, the first in the file keeps it. The others get new ones, with their subtasks."""
    for file in map(change.task_set.main_file, change.workspace.repos):
        if any(problem.kind == "duplicate-id" for problem in file.problems):
            try:
                _repair(change, file)
            except Conflict as error:
                change.context.warn(file.repo.name, f"its duplicate ids were left as they are: {error}")


def highest_issued(todo_file: str) -> int:
    """The highest root number that a workspace has seen in this file. A merge must work without one, so 0 will do."""
    folder = os.path.dirname(todo_file)
    try:
        if workspace := find_workspace(None, folder):
            context = Context(seen_from(workspace, folder), folder, Actor(default_agent()))
            for repo in context.workspace.repos:
                if os.path.realpath(repo.main_path()) == todo_file:
                    return Change(TaskSet(context)).issued(repo, "")
    except (WtodoError, OSError):
        pass  # WORKSPACE.toml may be in the middle of the same merge
    return 0


def _repair(change: Change, file: TaskFile) -> None:
    draft = change.draft(file)
    new_ids, displaced = separate_twins(draft.document, partial(change.issued, file.repo))
    former_ids = {draft.token(task): task.id for task in new_ids}
    gave_way = [draft.token(task) for task in displaced]
    with change.writing_to(draft) as writer:
        writer.change_ids(new_ids)
    with change.writing_each(draft, gave_way) as tasks:
        for writer, task in tasks:
            writer.add_notes(task, [f"{RENUMBERED_FROM}: {former_ids[draft.token(task)]}"])
    for token in sorted(former_ids):
        was = f"was {file.repo.name}#{former_ids[token]}"
        change.record(Action.RENUMBER, draft, token, was, text=was)

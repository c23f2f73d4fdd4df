"""Naming a task by its words, or by the start of its handle."""

import re
from collections import Counter
from collections.abc import Callable

from workspace_todo.board.board import Board
from workspace_todo.model import Task, is_a_handle, split_written
from workspace_todo.todofile.letters import folded

_SHORTEST_START, _WHOLE_HANDLE = 3, 6


def tasks_meant(board: Board, typed: str, wanted: Callable[[Task], bool], *, comments: bool = False) -> list[Task]:
    """All that it could mean. A whole ref or a number means none, since that would be a guess at a slip."""
    workspace, text = board.workspace, typed.strip()
    name, key = split_written(text)
    repo = workspace.find_repo(name) if name else None
    if not any(map(str.isalpha, key if repo else text)) or workspace.find_repo(text):
        return []
    repos = [repo] if repo else workspace.repos
    tasks = [task for home in repos for task in board.tasks_of(home) if wanted(task)]
    if comments:
        tasks += [task for file in board.comments_in(list(repos)) for task in file.tasks]
    is_one_word = " " not in text
    by_handle = [task for task in tasks if _starts_its_handle(key.lower(), task)] if is_one_word else []
    is_a_whole_ref = is_one_word and ("#" in text or (is_a_handle(key) and not key.isalpha()))
    if is_a_whole_ref:
        return by_handle if repo or not name else []
    words = folded(key if repo else text).split()
    by_title = [task for task in tasks if _has_all(words, task.title)]
    if not by_title and words[1:]:
        # Where titles are the same, as "unit tests" often is, the other words may name its repo, section or parent.
        named = (task for task in tasks if any(_has_all([word], task.title) for word in words))
        by_title = [task for task in named if _has_all(words, _with_its_surroundings(board, task))]
    return list(dict.fromkeys([*by_handle, *by_title]))


def told_apart(board: Board, candidates: list[Task]) -> dict[Task, str]:
    """For each of those that share a title in one repo, the parent or the section whose words would name it."""
    uses = Counter((task.repo, task.title) for task in candidates)
    twins = (task for task in candidates if uses[task.repo, task.title] > 1)
    return {task: parent.title if (parent := board.parent(task)) else task.section or "" for task in twins}


def _starts_its_handle(typed: str, task: Task) -> bool:
    source, _, start = typed.rpartition("/")
    is_a_start = _SHORTEST_START <= len(start) < _WHOLE_HANDLE and source in ("", task.source.lower())
    return is_a_start and task.key.rpartition("/")[2].startswith(start) and is_a_handle(task.key.rpartition("/")[2])


def _has_all(words: list[str], text: str) -> bool:
    """Each must start a word of the text, so that "ai" does not find "email"."""
    plain = folded(text)
    return all(word in plain and re.search(rf"(?<![a-z0-9]){re.escape(word)}", plain) for word in words)


def _with_its_surroundings(board: Board, task: Task) -> str:
    return " ".join([task.repo, task.source, *task.headings, *(up.title for up in board.ancestors(task)), task.title])

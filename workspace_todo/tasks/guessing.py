"""Naming a task by its words, or by the start of its handle."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from enum import IntEnum
from typing import NamedTuple

from workspace_todo.model import Action, Task, is_a_handle, split_written
from workspace_todo.system import clock
from workspace_todo.system.text.letters import folded
from workspace_todo.tasks.events import Event, read_events
from workspace_todo.tasks.series import LEAST_BETWEEN_ROUNDS
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_SHORTEST_START, _WHOLE_HANDLE = 3, 6
_PUNCTUATION = "*_~`'\"()[].,:;!?"
_FORMER_TITLES_COUNT_FOR = timedelta(days=7)


class Fit(IntEnum):
    """How well words fit a task. A better fit is greater."""

    NONE = 0
    WITH_ITS_SURROUNDINGS = 1
    """Some of the words name its repo, section or parent, as in "lexer unit tests"."""
    IN_ITS_TITLE = 2
    EXACT_TITLE = 3


class Guess(NamedTuple):
    """The tasks that some words fit best.

    A task's state plays no part in that. So a command that changes the state cannot hand its words to another task.
    """

    tasks: list[Task]
    fit: Fit
    words: list[str]
    repos: list[Repo]


def guess_at(task_set: TaskSet, typed: str, *, comments: bool = False) -> Guess:
    """Among all tasks, the pruned too. A whole ref or a number fits none, since that would be a guess at a slip."""
    workspace, text = task_set.workspace, typed.strip()
    name, key = split_written(text)
    repo = workspace.find_repo(name) if name else None
    wording = key if repo else text
    if not any(map(str.isalpha, wording)) or workspace.find_repo(text):
        return Guess([], Fit.NONE, [], [])
    repos = [repo] if repo else list(workspace.repos)
    files = [file for home in repos for file in (*task_set.files_of(home), *task_set.pruned_files(home))]
    if comments:
        files += task_set.comments_in(repos)

    is_one_word = " " not in text
    may_be_a_handle = is_one_word and (repo is not None or not name)
    is_a_whole_ref = is_one_word and ("#" in text or (is_a_handle(key) and not key.isalpha()))
    words = [] if is_a_whole_ref else folded(wording).split()
    fits = {}
    for task in (task for file in files for task in file.tasks):
        fits[task] = _fit_of_task(task_set, words, task)
        if may_be_a_handle and _starts_its_handle(key.lower(), task):
            fits[task] = max(fits[task], Fit.IN_ITS_TITLE)
    best = max(fits.values(), default=Fit.NONE)
    return Guess([task for task, fit in fits.items() if fit and fit == best], best, words, repos)


def better_fit_of_late(task_set: TaskSet, guess: Guess, chosen: Task) -> Event | None:
    """The event in which another task, which the words fitted better, lately lost its title or left their repo."""
    if guess.fit == Fit.EXACT_TITLE:
        return None
    for event in reversed(read_events(task_set.context, since=clock.now() - _FORMER_TITLES_COUNT_FOR)):
        if event.action not in (Action.EDIT, Action.MOVE, Action.DELETE):
            continue
        title = event.was if event.action == Action.EDIT else event.title
        was_in_reach = task_set.workspace.find_repo(event.ref.repo) in guess.repos
        fitted_better = was_in_reach and _fit_of_title(guess.words, title or "") > guess.fit
        if fitted_better and task_set.follow(event.to or event.ref) is not chosen:
            return event
    return None


def earlier_rounds(task_set: TaskSet, task: Task, finished: list[Task]) -> Iterator[Task]:
    """Those of `finished` that are this repeating task in a round that is long over. They are no other task."""
    if not any(one.every for one in [task, *task_set.ancestors(task)]):
        return
    lately = read_events(task_set.context, since=clock.now() - LEAST_BETWEEN_ROUNDS)
    if not any(event.action == Action.DONE and _is_about(event, task) for event in lately):
        yield from (one for one in finished if (one.repo, one.title) == (task.repo, task.title))


def told_apart(task_set: TaskSet, candidates: list[Task]) -> dict[Task, str]:
    """For each of those that share a title in one repo, the parent or the section whose words would name it."""
    uses = Counter((task.repo, task.title) for task in candidates)
    places = {}
    for task in candidates:
        if uses[task.repo, task.title] > 1:
            parent = task_set.parent(task)
            places[task] = parent.title if parent else task.section or ""
    return places


def _starts_its_handle(typed: str, task: Task) -> bool:
    source, _, start = typed.rpartition("/")
    is_a_start = _SHORTEST_START <= len(start) < _WHOLE_HANDLE and source in ("", task.source.lower())
    return is_a_start and task.key.rpartition("/")[2].startswith(start) and is_a_handle(task.key.rpartition("/")[2])


def _is_about(event: Event, task: Task) -> bool:
    return (event.ref.repo, event.title) == (task.repo, task.title)


def _fit_of_task(task_set: TaskSet, words: list[str], task: Task) -> Fit:
    title = folded(task.title)
    if not any(_has(word, title) for word in words):
        return Fit.NONE
    if fit := _fit_of_title(words, task.title):
        return fit
    surroundings = folded(_with_its_surroundings(task_set, task))
    return Fit.WITH_ITS_SURROUNDINGS if all(_has(word, surroundings) for word in words) else Fit.NONE


def _fit_of_title(words: list[str], title: str) -> Fit:
    plain = folded(title)
    if not words:
        return Fit.NONE
    if _without_punctuation(words) == _without_punctuation(plain.split()):
        return Fit.EXACT_TITLE
    return Fit.IN_ITS_TITLE if all(_has(word, plain) for word in words) else Fit.NONE


def _without_punctuation(words: list[str]) -> list[str]:
    return [word.strip(_PUNCTUATION) or word for word in words]


def _has(word: str, text: str) -> bool:
    """Whether it starts a word of the folded text, so that "ai" does not find "email".

    A number must be whole: "1" finds none of "12", "1.2", "2.1" and "1b".
    """
    word = word.strip(_PUNCTUATION) or word
    if word not in text:
        return False
    pattern = rf"(?<![a-z0-9]){re.escape(word)}"
    if word[0].isdigit():
        pattern = rf"(?<!\d)(?<!\d[.,:/-]){pattern}"
    if word[-1].isdigit():
        pattern = rf"{pattern}(?![a-z]|[.,:/-]?\d)"
    return re.search(pattern, text) is not None


def _with_its_surroundings(task_set: TaskSet, task: Task) -> str:
    return " ".join(
        [task.repo, task.source, *task.headings, *(up.title for up in task_set.ancestors(task)), task.title]
    )

"""`list` for a person at a terminal: by repo, and with its surroundings where a title says little alone."""

import re
from collections.abc import Iterator
from itertools import groupby

from workspace_todo.model import State, Task
from workspace_todo.output.page import INFERRED, QUIET, REF, Page, Row, Span, Table, counted
from workspace_todo.output.tasklist import STATE_STYLES, task_marks, title_span, with_depths
from workspace_todo.system.text.quoting import shortened
from workspace_todo.tasks.task_set import TaskSet

_MOST_WORDS_THAT_SAY_LITTLE = 2
_MOST_WIDE_LETTERS_THAT_SAY_LITTLE = 8
_LONGEST_PLACE = 40
_HEADING_OF_ANY_LIST = r"(?i)\W*(?:(?:open |active )?tasks?|to[ -]?dos?(?: list|\.md)?|backlog|open|inbox)\W*"


def reading_page(task_set: TaskSet, tasks: list[Task], deferred: list[Task], *, by_repo: bool) -> Page:
    page, places = Page(), _places(task_set, tasks)
    if by_repo:
        for repo, group in groupby(tasks, key=lambda task: task.repo):
            _add_repo(page, task_set, repo, list(group), places)
    elif tasks:
        page.table(Table(_rows(task_set, tasks, places, marks_inferred=True)))
    if deferred:
        first_day = min(task_set.readiness.deferred_until(task) or "" for task in deferred)
        until = f"until {first_day}" + " or later" * (len(deferred) > 1)
        page.gap().line((f"{counted(len(deferred), 'task')} deferred {until}: add --all.", QUIET))
    return page


def _add_repo(page: Page, task_set: TaskSet, repo: str, tasks: list[Task], places: dict[Task, str]) -> None:
    all_inferred = all(task.inferred for task in tasks)
    heading: list[Span] = [(repo, "bold"), (f"  {counted(len(tasks), 'task')}", QUIET)]
    page.gap().line(heading, [(" (inferred)", INFERRED)] if all_inferred else [])
    # A table for each source, so that the long refs of a plan do not narrow the main file's titles.
    for _, of_source in groupby(tasks, key=lambda task: task.source):
        page.table(Table(_rows(task_set, list(of_source), places, marks_inferred=not all_inferred), indent=2))


def _rows(task_set: TaskSet, tasks: list[Task], places: dict[Task, str], *, marks_inferred: bool) -> Iterator[Row]:
    for task, depth in with_depths(tasks):
        # An indented task has its parent right above it.
        place = [(f"  ‹ {places[task]}", QUIET)] if task in places and not depth else []
        marks = [mark for mark in task_marks(task_set, task) if marks_inferred or mark[1] != INFERRED]
        state = "" if task.state == State.OPEN else task.state
        title = [("  " * depth, ""), title_span(task), *place, *marks]
        yield [(task.ref, REF), (state, STATE_STYLES[task.state]), title]


def _places(task_set: TaskSet, tasks: list[Task]) -> dict[Task, str]:
    """For a title that says little, what it stands under. For twins, the nearest thing that tells them apart."""
    by_title: dict[tuple[str, str], list[Task]] = {}
    for task in tasks:
        by_title.setdefault((task.repo, _words_of(task.title).casefold()), []).append(task)
    places = {}
    for (_, title), twins in by_title.items():
        if len(twins) == 1 and not _says_little(title):
            continue
        above = {task: _names_above(task_set, task) for task in twins}
        shared = set.intersection(*map(set, above.values()))
        for task, names in above.items():
            if telling := [name for name in names if name not in shared] or names:
                places[task] = shortened(telling[0], _LONGEST_PLACE)
    return places


def _says_little(title: str) -> bool:
    # Chinese and Japanese put no space between words.
    is_unspaced = re.search("[\u3040-\u30ff\u4e00-\u9fff]", title) is not None
    if is_unspaced:
        return len(title) <= _MOST_WIDE_LETTERS_THAT_SAY_LITTLE
    return len(title.split()) <= _MOST_WORDS_THAT_SAY_LITTLE


def _names_above(task_set: TaskSet, task: Task) -> list[str]:
    """Its parents and headings, the nearest first."""
    headings = [heading for heading in task.headings if not re.fullmatch(_HEADING_OF_ANY_LIST, heading)]
    names = [*headings, *(parent.title for parent in task_set.ancestors(task))]
    said_already = (task.repo.casefold(), _words_of(task.title).casefold())
    return [words for words in map(_words_of, reversed(names)) if words.casefold() not in said_already]


def _words_of(text: str) -> str:
    return re.sub(r"\*\*|`|\[([^\[\]]*+)\]\([^\s()]*+\)", lambda match: match[1] or "", text).strip(" :")

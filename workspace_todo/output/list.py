"""`list`: the tasks that pass some filters. A pipe gets a line for each, and a terminal gets them by repo."""

import os
import re
from itertools import groupby

from workspace_todo.model import State, Task
from workspace_todo.output.common.copies import copy_hints
from workspace_todo.output.common.page import INFERRED, QUIET, REF, Page, Row, Table
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.task_rows import STATE_STYLES, labels_of, set_off, title_span, with_depths
from workspace_todo.output.common.view import Data, View, limit_hints
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.text.quoting import counted, printable, shortened
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import TaskSet

_MOST_WORDS_THAT_SAY_LITTLE = 2
_MOST_WIDE_LETTERS_THAT_SAY_LITTLE = 8
_LONGEST_SURROUNDING = 40
_HEADING_OF_ANY_LIST = r"(?i)\W*(?:(?:open |active )?tasks?|to[ -]?dos?(?: list|\.md)?|backlog|open|inbox)\W*"
_CHINESE_OR_JAPANESE = "[\u3040-\u30ff\u4e00-\u9fff]"
_BOLD_CODE_OR_LINK = r"\*\*|`|\[(?P<label>[^\[\]]*+)\]\([^\s()]*+\)"


class Listing(View):
    """What the forms of the list share."""

    def __init__(self, task_set: TaskSet, found: list[Task], limit: int | None) -> None:
        self.task_set = task_set
        self.tasks = found[:limit]
        self.total = len(found)
        self.left_out = self.total - len(self.tasks)

    def data(self) -> Data:
        return {"tasks": tasks_data(self.task_set, self.tasks), "total": self.total}

    def hints(self) -> list[str]:
        return [*limit_hints(self.left_out), *copy_hints(self.task_set)]


class ListView(Listing):
    """For a pipe. Scripts read it, so each title is as it is written."""

    with_guests = True

    def __init__(self, task_set: TaskSet, filters: Filters) -> None:
        super().__init__(task_set, matching(task_set, filters, with_guests=self.with_guests), filters.limit)

    def page(self) -> str:
        lines = []
        for task, depth in with_depths(self.tasks):
            line = "  ".join((task.ref, task.state, "  " * depth + task.title))
            for text, _ in set_off(labels_of(self.task_set, task)):
                line += text
            lines.append(printable(line).rstrip() + "\n")
        return "".join(lines)


class RefsView(ListView):
    """For `--refs`. They are mostly piped into a change, which a task that only another branch has would refuse."""

    with_guests = False

    def page(self) -> str:
        return "".join(f"{printable(task.ref)}\n" for task in self.tasks)


class LocationsView(ListView):
    """For an editor's quickfix list, which looks for each file from where the command was run."""

    def page(self) -> str:
        lines = []
        for task in self.tasks:
            path = relative_path(self.task_set.path_of(task), os.getcwd())
            lines.append(printable(f"{path}:{task.line}: {task.ref} {task.title}") + "\n")
        return "".join(lines)


class ListToReadView(Listing):
    """For a person at a terminal. Deferred tasks are only counted, and the caller's repo comes first."""

    is_paged = True

    def __init__(self, task_set: TaskSet, filters: Filters, *, by_repo: bool) -> None:
        self._by_repo = by_repo
        self._deferred_until: list[str] = []
        found = []
        for task in matching(task_set, filters, with_guests=True):
            day = task_set.readiness.deferred_until(task)
            if day and not filters.everything:
                self._deferred_until.append(day)
            else:
                found.append(task)
        here = task_set.context.here()
        if by_repo and here:
            found.sort(key=lambda task: task.repo != here.name)
        super().__init__(task_set, found, filters.limit)
        self._surroundings = _surroundings_of(task_set, self.tasks)

    def page(self) -> Page:
        page = Page()
        if self._by_repo:
            for repo, tasks in groupby(self.tasks, key=lambda task: task.repo):
                self._add_repo(page, repo, list(tasks))
        elif self.tasks:
            page.table(Table(self._rows(self.tasks, says_inferred=True)))
        if self._deferred_until:
            page.gap().line((self._deferred_remark(), QUIET))
        return page

    def hints(self) -> list[str]:
        if not self.total and not self._deferred_until:
            return ["No task matches.", *copy_hints(self.task_set)]
        return super().hints()

    def _add_repo(self, page: Page, repo: str, tasks: list[Task]) -> None:
        all_inferred = all(task.inferred for task in tasks)
        heading = [(repo, "bold"), (f"  {counted(len(tasks), 'task')}", QUIET)]
        if all_inferred:
            heading.append((" (inferred)", INFERRED))
        page.gap().line(heading)
        # A table for each source, so that the long refs of a plan do not narrow the main file's titles.
        for _, of_source in groupby(tasks, key=lambda task: task.source):
            page.table(Table(self._rows(list(of_source), says_inferred=not all_inferred), indent=2))

    def _rows(self, tasks: list[Task], *, says_inferred: bool) -> list[Row]:
        rows: list[Row] = []
        for task, depth in with_depths(tasks):
            title = [("  " * depth, ""), title_span(task)]
            # An indented task has its parent right above it.
            if task in self._surroundings and not depth:
                title.append((f"  ‹ {self._surroundings[task]}", QUIET))
            labels = labels_of(self.task_set, task)
            if not says_inferred:
                labels = [(text, role) for text, role in labels if role != INFERRED]
            state = "" if task.state == State.OPEN else task.state
            rows.append([(task.ref, REF), (state, STATE_STYLES[task.state]), title + set_off(labels)])
        return rows

    def _deferred_remark(self) -> str:
        number = len(self._deferred_until)
        until = min(self._deferred_until)
        if number > 1:
            until += " or later"
        return f"{counted(number, 'task')} deferred until {until}: add --all."


def _surroundings_of(task_set: TaskSet, tasks: list[Task]) -> dict[Task, str]:
    """The parent or heading to show beside each title that says little alone, or that several tasks share."""
    by_title: dict[tuple[str, str], list[Task]] = {}
    for task in tasks:
        by_title.setdefault((task.repo, _words_of(task.title).casefold()), []).append(task)
    surroundings = {}
    for (_, title), twins in by_title.items():
        if len(twins) == 1 and not _says_little(title):
            continue
        above = {task: _names_above(task_set, task) for task in twins}
        above_all = set.intersection(*map(set, above.values()))
        for task, names in above.items():
            distinctive = [name for name in names if name not in above_all]
            best = distinctive or names
            if best:
                surroundings[task] = shortened(best[0], _LONGEST_SURROUNDING)
    return surroundings


def _says_little(title: str) -> bool:
    if re.search(_CHINESE_OR_JAPANESE, title):  # they put no space between words
        return len(title) <= _MOST_WIDE_LETTERS_THAT_SAY_LITTLE
    return len(title.split()) <= _MOST_WORDS_THAT_SAY_LITTLE


def _names_above(task_set: TaskSet, task: Task) -> list[str]:
    """Its parents and headings, the nearest first."""
    headings = [heading for heading in task.headings if not re.fullmatch(_HEADING_OF_ANY_LIST, heading)]
    parents = [parent.title for parent in task_set.ancestors(task)]
    names = [_words_of(name) for name in reversed(headings + parents)]
    said_already = (task.repo.casefold(), _words_of(task.title).casefold())
    return [name for name in names if name.casefold() not in said_already]


def _words_of(text: str) -> str:
    """The text without its Markdown."""
    return re.sub(_BOLD_CODE_OR_LINK, r"\g<label>", text).strip(" :")

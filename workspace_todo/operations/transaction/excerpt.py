"""Editing a large file without reading all of it twice.

A draft proves an edit harmless by reading the file before and after it. In a long list, nearly all of those lines are
tasks that the task set knows already. So the draft is told to leave them unread, and reads only an *excerpt*: the
families that are edited, their neighbours, a sample of the rest, and every line that is no task's.

That proof is as good as the full one while the edit stays inside its families and leaves their neighbours as they
were, since the scanner is then in its old state when it reaches the first unread line. Whenever that is in doubt,
`NeedsTheWholeFile` is raised, and the operation runs again on all of the file.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import attrgetter

from workspace_todo.formats.core.draft import Draft, NeedsTheWholeFile
from workspace_todo.model import Task, topmost
from workspace_todo.sources.source import Contents
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.sources.text import contents_of

LEAST_TASKS = 1000
"""Below this, an excerpt would save too little to be felt."""
SAMPLES_OF_A_LOOK = 10
"""The file's habits, such as its sign for a finished task, are learnt from these."""

_REACHES_FAR = re.compile(r"%%|<!--|-->|```|~~~|<<|>>|\|\||==")
"""These can pair up with another line anywhere in the file."""
_FIELDS = attrgetter(*Task.__slots__)
_IDENTITY = attrgetter("key", "title", "parent", "headings")


class Excerpt:
    def __init__(self, file: TaskFile, edited: Iterable[Task]) -> None:
        self._file = file
        self._edited = {topmost(task, file.by_key) for task in edited}
        tops = file.children[None]
        places = [place for place, top in enumerate(tops) if top in self._edited]
        with_neighbours = {top for place in places for top in tops[max(place - 1, 0) : place + 2]}
        read = with_neighbours | {topmost(task, file.by_key) for task in _samples(file)}
        self.unread = {line for top in tops if top not in read for line in range(top.line, top.end + 1)}
        """The numbers of the lines that the draft passes over."""

    @staticmethod
    def suits(file: TaskFile) -> bool:
        """Whether the file is a long list in which each task can be read without the others."""
        is_a_plain_list = file.marks_start and not (file.inferred or file.problems or file.source.is_plan)
        return is_a_plain_list and file.total >= LEAST_TASKS

    def check_original(self, draft: Draft) -> None:
        """The excerpt must read just as it does within the whole file."""
        known = [task for task in self._file.tasks if task.line not in self.unread]
        original = draft.original
        is_a_list = original.form.is_markdown and all(item.form.is_listed for item in original.items.values())
        reads_the_same = list(map(_FIELDS, original.tasks)) == list(map(_FIELDS, known))
        edited_lines = _lines_of(self._edited)
        repeats = any(task.every for task in known if task.line in edited_lines)  # its other rounds may be anywhere
        if repeats or not (is_a_list and reads_the_same) or original.problems or draft.dialect.managed:
            raise NeedsTheWholeFile

    def check_edits(self, draft: Draft) -> None:
        """Only the edited families may have changed, and no task may have come, gone, moved or been renamed."""
        if not _changed_in_place(draft, self._edited):
            raise NeedsTheWholeFile
        before, after = draft.original.tasks, draft.document.tasks
        if len(before) != len(after) or draft.document.problems:
            raise NeedsTheWholeFile
        edited_lines = _lines_of(self._edited)
        for was, now in zip(before, after, strict=True):
            if draft.token(now) != was.line or _IDENTITY(was) != _IDENTITY(now):
                raise NeedsTheWholeFile
            if was.line not in edited_lines and _FIELDS(_shifted(was, now.line - was.line)) != _FIELDS(now):
                raise NeedsTheWholeFile

    def contents_after(self, draft: Draft) -> Contents:
        """All the tasks of the edited file: the excerpt's as they now read, and the others at their new lines."""
        self.check_edits(draft)
        tasks = []
        shift = 0
        read = iter(draft.document.tasks)
        for task in self._file.tasks:
            if task.line not in self.unread:
                now = next(read)
                shift = now.line - task.line  # an edited family is followed by a neighbour, which was read too
                tasks.append(now)
            else:
                tasks.append(_shifted(task, shift))
        uncounted = self._file.uncounted + draft.document.uncounted - draft.original.uncounted
        return contents_of(draft.document)._replace(tasks=tasks, uncounted=uncounted)


def _samples(file: TaskFile) -> list[Task]:
    """A few tasks of each look, and all twins, whose handles depend on each other."""
    by_look = defaultdict(list)
    for task in file.tasks:
        by_look[task.state, task.section, not task.id, not task.tags, not task.notes, not task.parent].append(task)
    samples = [task for tasks in by_look.values() for task in tasks[:SAMPLES_OF_A_LOOK]]
    with_handles = [task for task in file.tasks if not task.id]
    uses = Counter(task.title for task in with_handles)
    return samples + [task for task in with_handles if uses[task.title] > 1]


def _lines_of(tops: Iterable[Task]) -> set[int]:
    return {line for top in tops for line in range(top.line, top.end + 1)}


def _changed_in_place(draft: Draft, tops: set[Task]) -> bool:
    """Whether each line that was replaced, removed or inserted lies in these families, and has no far reach."""
    inside = _lines_of(tops)
    for token, text in draft.touched:
        is_new = token > len(draft.original_texts)  # it was checked when it was inserted
        if not (is_new or token in inside) or _REACHES_FAR.search(text):
            return False
    return True


def _shifted(task: Task, lines: int) -> Task:
    """The task as it reads that many lines further down."""
    if not lines:
        return task
    copy = Task(*_FIELDS(task))
    copy.line += lines
    copy.end += lines
    if task.note_lines:
        copy.note_lines = tuple(number + lines for number in task.note_lines)
    return copy

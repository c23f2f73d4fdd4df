"""`merge`: tasks of many repos as one Markdown document."""

from workspace_todo.model import UNFINISHED, State, Task
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.task_rows import TAGS_SAID_ANOTHER_WAY, labels_of
from workspace_todo.output.common.view import Data, View, limit_hints
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.text.markdown import escape_text, link_target
from workspace_todo.tasks.query import Filters, matching
from workspace_todo.tasks.task_set import TaskSet

GROUPINGS = ("repo", "tag", "priority")
_NO_PRIORITY = "No priority"
_NO_TAG = "No tag"


class MergeView(View):
    """Its links are relative to the caller's folder."""

    def __init__(self, task_set: TaskSet, filters: Filters, grouping: str) -> None:
        found = matching(task_set, filters)
        self._task_set = task_set
        self._grouping = grouping
        self._tasks = found[: filters.limit]
        self._left_out = len(found) - len(self._tasks)
        paths = {task_set.path_of(task) for task in self._tasks}
        self._link_to = {path: link_target(relative_path(path, task_set.context.cwd)) for path in paths}

    def data(self) -> Data:
        return {"tasks": tasks_data(self._task_set, self._tasks), "markdown": self.page()}

    def page(self) -> str:
        lines = [f"# Tasks in {escape_text(self._task_set.workspace.name)}"]
        for heading, tasks in self._groups().items():
            lines += ["", f"## {escape_text(heading)}", ""]
            trail: list[Task] = []
            for task in tasks:
                while trail and self._task_set.parent(task) is not trail[-1]:
                    trail.pop()
                lines += self._item(task, "  " * len(trail))
                trail.append(task)
        if not self._tasks:
            lines += ["", "No task matches."]
        return "\n".join(lines) + "\n"

    def hints(self) -> list[str]:
        return limit_hints(self._left_out)

    def _groups(self) -> dict[str, list[Task]]:
        """The tasks under each heading, in the document's order."""
        groups: dict[str, list[Task]] = {}
        for task in self._tasks:
            for heading in _headings_for(task, self._grouping):
                groups.setdefault(heading, []).append(task)
        if self._grouping == "repo":
            return groups
        order = sorted(groups, key=lambda heading: (heading in (_NO_PRIORITY, _NO_TAG), heading))
        return {heading: groups[heading] for heading in order}

    def _item(self, task: Task, indent: str) -> list[str]:
        box = " " if task.state in UNFINISHED else "x"
        url = self._task_set.url_of(task)
        target = link_target(url) if url else f"{self._link_to[self._task_set.path_of(task)]}#L{task.line}"
        link = f"[`{task.ref}`]({target})"
        labels = "".join(text for text, _ in labels_of(self._task_set, task))
        line = f"{indent}- [{box}] {link} {escape_text(task.title + labels)}"
        if task.state not in (State.OPEN, State.DONE):
            line += f" ({task.state})"
        notes = [f"{indent}  > {escape_text(note.strip())}" for note in task.notes]
        return [line, *notes]


def _headings_for(task: Task, grouping: str) -> list[str]:
    if grouping == "repo":
        return [task.repo]
    if grouping == "priority":
        return [_NO_PRIORITY if task.priority is None else f"Priority {task.priority}"]
    tags = {tag.casefold() for tag in task.tags if tag not in TAGS_SAID_ANOTHER_WAY}
    return [f"#{tag}" for tag in tags] or [_NO_TAG]

"""`merge`: tasks of many repos as one Markdown document."""

from workspace_todo.model import PRIORITY_TAGS, STATE_TAGS, UNFINISHED, State, Task
from workspace_todo.output.tasklist import task_marks
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.text.markdown import escape_text, link_target
from workspace_todo.tasks.task_set import TaskSet

GROUPINGS = ("repo", "tag", "priority")


def merged_markdown(task_set: TaskSet, tasks: list[Task], grouping: str, base: str) -> str:
    """Links are relative to the folder `base`."""
    groups: dict[tuple[int, str], list[Task]] = {}
    for task in tasks:
        for key in _groups_of(task, grouping):
            groups.setdefault(key, []).append(task)
    sources = {path: link_target(relative_path(path, base)) for path in set(map(task_set.path_of, tasks))}
    lines = [f"# Tasks in {escape_text(task_set.workspace.name)}"]
    order = list(groups) if grouping == "repo" else sorted(groups)
    for key in order:
        lines += ["", f"## {escape_text(key[1])}", ""]
        trail: list[Task] = []
        for task in groups[key]:
            while trail and task_set.parent(task) is not trail[-1]:
                trail.pop()
            lines += _item(task_set, task, "  " * len(trail), sources[task_set.path_of(task)])
            trail.append(task)
    return "\n".join([*lines, *([] if tasks else ["", "No task matches."]), ""])


def _groups_of(task: Task, grouping: str) -> list[tuple[int, str]]:
    if grouping == "repo":
        return [(0, task.repo)]
    if grouping == "priority":
        return [(1, "No priority") if task.priority is None else (0, f"Priority {task.priority}")]
    tags = {tag.casefold() for tag in task.tags if tag not in STATE_TAGS and tag not in PRIORITY_TAGS}
    return [(0, f"#{tag}") for tag in tags] or [(1, "No tag")]


def _item(task_set: TaskSet, task: Task, indent: str, source: str) -> list[str]:
    marks = "".join(text for text, _ in task_marks(task_set, task)[1:])
    state = "" if task.state in (State.OPEN, State.DONE) else f" ({task.state})"
    box = " " if task.state in UNFINISHED else "x"
    line = f"{indent}- [{box}] [`{task.ref}`]({source}#L{task.line}) {escape_text(task.title + marks)}{state}"
    return [line, *(f"{indent}  > {escape_text(note.strip())}" for note in task.notes)]

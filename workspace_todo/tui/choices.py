"""What the dialogs for moving and for linking offer."""

from collections.abc import Iterator

from workspace_todo.model import Task
from workspace_todo.operations.placing import Destination
from workspace_todo.output.common.page import QUIET, REF
from workspace_todo.output.common.task_rows import title_span
from workspace_todo.system.text.letters import folded
from workspace_todo.tui.rows import ListRow, tasks_in
from workspace_todo.tui.snapshot import ALL, Snapshot

LINK_KINDS_BY_LABEL = {"waits for": "depends-on", "blocks": "blocks", "related to": "related-to"}
_MOST_TASKS = 500


def destinations(snapshot: Snapshot, task: Task, text: str) -> Iterator[ListRow]:
    """The sections of its file, the other repos, and last a new section with the name that was typed."""
    task_set = snapshot.task_set
    typed = text.strip()
    wanted = folded(typed)
    sections = dict.fromkeys(other.section for other in task_set.file_of(task).tasks if other.unfinished)
    names = [("section", name) for name in sections if name and name != task.section]
    # A task of another source can move to its own repo's main file.
    names += [("repo", repo.name) for repo in task_set.workspace.repos if repo.name != task.repo or task.source]
    fitting = [(kind, name) for kind, name in names if wanted in folded(name)]
    fitting.sort(key=lambda pair: not folded(pair[1]).startswith(wanted))
    for kind, name in fitting:
        yield _destination_row(kind, name)
    is_a_new_name = all(wanted != folded(name) for _, name in fitting)
    if wanted and is_a_new_name:
        yield _destination_row("section", typed, " (new)")


def _destination_row(kind: str, name: str, remark: str = "") -> ListRow:
    style = REF if kind == "repo" else ""
    return ListRow(f"{kind}:{name}", spans=((f" {kind:8}", QUIET), (name, style), (remark, QUIET)))


def destination_of(row: ListRow) -> Destination:
    kind, _, name = row.key.partition(":")
    return Destination(repo=name) if kind == "repo" else Destination(section=name)


def link_targets_for(snapshot: Snapshot, tasks: list[Task], text: str) -> Iterator[ListRow]:
    """The other tasks that have the text. Those that are linked already come first."""
    dependencies = snapshot.task_set.dependencies
    linked = {*dependencies.prerequisites(tasks[0]), *dependencies.waiting_on(tasks[0])}
    others = [task for task in tasks_in(snapshot, ALL, text) if task not in tasks]
    others.sort(key=lambda task: task not in linked)
    for task in others[:_MOST_TASKS]:
        aside = " (linked; picking it again unlinks)" if task in linked else ""
        yield ListRow(task.ref, task=task, spans=((f" {task.ref} ", REF), title_span(task), (aside, QUIET)))

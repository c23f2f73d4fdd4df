"""What the dialogs for moving and for linking offer."""

from collections.abc import Iterator
from itertools import islice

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
    task_set, wanted = snapshot.task_set, folded(text.strip())
    sections = dict.fromkeys(other.section for other in task_set.file_of(task).tasks if other.unfinished)
    names = [("section", name) for name in sections if name and name != task.section]
    names += [("repo", repo.name) for repo in task_set.workspace.repos if repo.name != task.repo or task.source]
    fitting = [(kind, name) for kind, name in names if wanted in folded(name)]
    for kind, name in sorted(fitting, key=lambda pair: not folded(pair[1]).startswith(wanted)):
        yield ListRow(f"{kind}:{name}", spans=((f" {kind:8}", QUIET), (name, REF if kind == "repo" else "")))
    if wanted and all(wanted != folded(name) for _, name in fitting):
        yield ListRow(
            f"section:{text.strip()}", spans=((f" {'section':8}", QUIET), (text.strip(), ""), (" (new)", QUIET))
        )


def destination_of(row: ListRow) -> Destination:
    kind, _, name = row.key.partition(":")
    return Destination(repo=name) if kind == "repo" else Destination(section=name)


def link_targets_for(snapshot: Snapshot, tasks: list[Task], text: str) -> Iterator[ListRow]:
    """Those that are linked already come first."""
    dependencies = snapshot.task_set.dependencies
    linked = {*dependencies.prerequisites(tasks[0]), *dependencies.waiting_on(tasks[0])}
    others = sorted(
        (task for task in tasks_in(snapshot, ALL, text) if task not in tasks), key=lambda t: t not in linked
    )
    for task in islice(others, _MOST_TASKS):
        aside = " (linked; picking it again unlinks)" if task in linked else ""
        yield ListRow(task.ref, task=task, spans=((f" {task.ref} ", REF), title_span(task), (aside, QUIET)))

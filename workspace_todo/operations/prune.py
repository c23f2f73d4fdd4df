"""Moving old finished work to an archive file, and back."""

import os
from datetime import timedelta

from workspace_todo.formats.core.draft import DraftLine
from workspace_todo.formats.core.inline import STRIKE
from workspace_todo.formats.core.relocate import cut_families
from workspace_todo.formats.markdown.convert import add_boxes, with_box
from workspace_todo.formats.markdown.placement import Spot, put, spot_out_of_sight
from workspace_todo.formats.markdown.states import strike_through
from workspace_todo.formats.markdown.taskline import TaskLine
from workspace_todo.model import UNFINISHED, Action, State, Task
from workspace_todo.operations.returning import former_place, keep_priority, place_for_the_log, spot_to_return_to
from workspace_todo.operations.transaction.change import Change
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.events import Event, read_events
from workspace_todo.workspace.privacy import privacy_of

_HEADER = (
    "# Task archive",
    "",
    "<!-- wtodo:archive v1. `wtodo restore REF` brings a task back. -->",
    "",
    "## Pruned Tasks",
    "",
)


def prune(change: Change, finished: list[Task], older_than: timedelta) -> None:
    """A family's age is that of its newest date, on a line or in the event log. One with neither stays."""
    task_set = change.task_set
    endings = (
        event
        for event in read_events(change.context)
        if event.action in (Action.DONE, Action.CANCEL, Action.DELETE, Action.ARCHIVE)
    )
    logged: dict[str, str] = {}
    for event in endings:
        if event.action != Action.ARCHIVE or event.ref not in logged:
            logged[event.ref] = event.time[:10]
    cutoff = (change.today - older_than).isoformat()
    old: dict[TaskFile, list[Task]] = {}
    undated: dict[str, int] = {}
    for root in finished:
        ended = max((task.closed or logged.get(task.ref, "") for task in task_set.family(root)), default="")
        if not older_than or (ended and ended <= cutoff):
            old.setdefault(task_set.file_of(root), []).append(root)
        elif not ended:
            undated[root.repo] = undated.get(root.repo, 0) + 1
    for repo, number in undated.items():
        change.context.warn(repo, f"{number} finished with no known date, and stayed. --older-than 0d takes them too.")
    for file, roots in old.items():
        archive = file.source.archive_for(change.today)
        if _is_private_enough(archive, file):
            _move_to_archive(change, file, archive, roots)
        else:
            change.context.warn(
                file.repo.name,
                f"nothing was pruned, since {archive.path} would be more public than {file.path}. "
                "Have git ignore the archive too, and give it the same permissions.",
            )


def _is_private_enough(archive: Source, file: TaskFile) -> bool:
    needed, actual = privacy_of(archive.workspace, file.path), privacy_of(archive.workspace, archive.path)
    if not os.path.exists(archive.path):
        actual = actual._replace(shut_out=needed.shut_out)  # the transaction makes it so
    return actual.covers(needed)


def bring_back(change: Change, head: Task, departure: Event | None) -> None:
    archive, current = change.edit(head)
    draft = change.draft(change.task_set.main_file(change.files[archive].repo))
    states = {archive.token(member): member.state for member in archive.document.family(current)}
    place = former_place(draft, departure)
    spot = spot_to_return_to(draft, current, place)
    (cut,) = cut_families(archive, [current], spot.indent)
    lines = {}
    for line in cut:
        text = line.text
        loses_its_box = line.token in states and not draft.dialect.boxes
        lines[line.token] = draft.new_line(_without_box(text, states[line.token]) if loses_its_box else text)
    put(draft, spot, [list(lines.values())])
    change.settle()
    keep_priority(draft, lines[head.line].token, place)
    for token in states:
        change.record(Action.RESTORE, draft, lines[token].token)


def _move_to_archive(change: Change, file: TaskFile, destination: Source, roots: list[Task]) -> None:
    draft, archive = change.draft(file), change.draft(change.task_set.read(destination))
    if archive.document.is_boxless:
        add_boxes(archive)  # someone began it by hand, and its bullets would stop being tasks beside ours
    members = {member.line: member for root in roots for member in change.task_set.family(root)}
    families: list[list[DraftLine]] = []
    for cut in cut_families(draft, [draft.task(root.line) for root in roots]):
        families.append([])
        for line in cut:
            task, text = members.get(line.token), line.text
            # The archive always has boxes, or a later `convert` would leave it with two dialects.
            families[-1].append(archive.new_line(with_box(text, task.state) if task else text))
            if task:
                details = place_for_the_log(change, task)
                details["ref"] = task.ref
                change.record(Action.PRUNE, archive, families[-1][-1].token, **details)
    put(archive, spot_out_of_sight(archive, "archive") if archive.lines else Spot(0, "", "", before=_HEADER), families)
    change.settle()


def _without_box(text: str, state: State) -> str:
    line = TaskLine(text)
    if state not in UNFINISHED and not line.text.startswith(STRIKE):
        strike_through(line)
    return f"{line.lead}{line.label.lstrip()}{line.text}{line.block_id}"

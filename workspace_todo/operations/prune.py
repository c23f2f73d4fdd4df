"""Moving old finished work to an archive file, and back."""

import os
from datetime import timedelta

from workspace_todo.model import Action, Task
from workspace_todo.operations.returning import standing_before, standing_for_the_log
from workspace_todo.operations.transaction.change import Change
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.events import Event, read_events
from workspace_todo.workspace.privacy import privacy_of


def prune(change: Change, finished: list[Task], older_than: timedelta) -> None:
    """Move the families that are old enough, by their newest date on a line or in the log. One with none stays."""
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
    archive, current = change.locate(head)
    draft = change.draft(change.task_set.main_file(change.files[archive].repo))
    states = {archive.token(member): member.state for member in archive.family(head.line)}
    with change.writing_to(archive) as writer:
        (lines,) = writer.cut_out([current])
    with change.writing_to(draft) as writer:
        new_tokens = writer.take_back(current, lines, states, standing_before(draft, departure))
    for token in states:
        change.record(Action.RESTORE, draft, new_tokens[token])


def _move_to_archive(change: Change, file: TaskFile, destination: Source, roots: list[Task]) -> None:
    draft, archive = change.draft(file), change.draft(change.task_set.read(destination))
    if archive.document.is_boxless:
        with change.writing_to(archive) as writer:
            writer.add_boxes()  # someone began it by hand, and its bullets would stop being tasks beside ours
    members = {member.line: member for root in roots for member in change.task_set.family(root)}
    details = {token: standing_for_the_log(change, member) for token, member in members.items()}
    with change.writing_to(draft) as writer:
        families = writer.cut_out([draft.task(root.line) for root in roots])
    with change.writing_to(archive) as writer:
        new_tokens = writer.take_in_pruned(families, {token: member.state for token, member in members.items()})
    for token, new_token in new_tokens.items():
        details[token]["ref"] = members[token].ref
        change.record(Action.PRUNE, archive, new_token, **details[token])

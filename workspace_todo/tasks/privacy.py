"""Which refs and events come from a private file. `workspace/privacy.py` says which files those are."""

from workspace_todo.model import Action, Ref
from workspace_todo.tasks.events import Event
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.privacy import is_private


def path_behind(task_set: TaskSet, ref: Ref) -> str | None:
    """The file that holds this ref's task, or held it. None if its repo or its source has left the workspace."""
    repo = task_set.workspace.find_repo(ref.repo)
    if repo is None:
        return None
    source = task_set.repo_sources(repo).by_name.get(ref.key.rpartition("/")[0])
    is_one_file = source is not None and source.path in source.parts
    task = None if is_one_file else task_set.at(ref)
    if task:
        return task_set.path_of(task)
    return source.path if source else None


def is_private_origin(task_set: TaskSet, path: str | None) -> bool:
    """Whether the file that `path_behind` gave is private. One that is gone may have been, so it counts."""
    return path is None or is_private(task_set.workspace, path)


def by_privacy(task_set: TaskSet, events: list[Event]) -> tuple[list[Event], list[Event]]:
    """Those that may be shared, and those that tell of a task in a private file."""
    paths = [{path_behind(task_set, ref) for ref in _refs_in(event)} for event in events]
    private_paths = {path for path in set().union(*paths) if is_private_origin(task_set, path)}
    shared: list[Event] = []
    private: list[Event] = []
    for event, its_paths in zip(events, paths, strict=True):
        if its_paths & private_paths:
            private.append(event)
        else:
            shared.append(event)
    return shared, private


def _refs_in(event: Event) -> list[Ref]:
    if event.action is Action.ACCEPT:
        return [event.ref]  # it names a repo, and tells of an edit to its file
    # A link's event has the titles of its target and of that task's neighbours.
    seen = Ref(event.seen.partition("\t")[0]) if event.seen else None
    return [ref for ref in (event.ref, event.to, event.follows, seen) if ref and ref.key]

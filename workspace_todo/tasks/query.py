"""The filters that every listing shares."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from workspace_todo.errors import NotFound, did_you_mean
from workspace_todo.formats.core.fields import read_owner
from workspace_todo.model import COMMENTS, MAIN, STATES, UNFINISHED, State, Task
from workspace_todo.sources.registry import KINDS
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.text.letters import folded, section_title
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo

_STATE_ORDER = (State.ACTIVE, State.OPEN, State.DONE, State.CANCELLED, State.DELETED)
SORTS: dict[str, Callable[[Task], Any] | None] = {
    "file": None,
    "priority": lambda task: (task.priority is None, task.priority or 0),
    "due": lambda task: (task.due is None, task.due or ""),
    "state": lambda task: _STATE_ORDER.index(task.state),
    "title": lambda task: folded(task.title),
    "repo": lambda task: task.repo.casefold(),
}


class Filters(NamedTuple):
    """Several repos, groups, sources or states mean any of them; several tags mean all of them."""

    text: str = ""
    repos: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    not_tags: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    priority: int | None = None
    owner: str | None = None
    due_before: str | None = None
    overdue: bool = False
    section: str | None = None
    blocked: bool = False
    ready: bool = False
    everything: bool = False
    sort: str = "file"
    limit: int | None = None


def repos_in_scope(context: Context, repos: Sequence[str] = (), groups: Sequence[str] = ()) -> list[Repo]:
    """Those named, and those in the groups named. With neither, all."""
    workspace = context.workspace
    if not repos and not groups:
        return workspace.repos
    chosen = {context.repo(name) for name in repos}
    for group in groups:
        members = {repo for repo in workspace.members if folded(group) in map(folded, repo.groups)}
        if not members:
            known = [name for repo in workspace.members for name in repo.groups]
            hint = did_you_mean(group, known) or f"Set `groups` in {workspace.config_file}."
            raise NotFound(f"no repo is in the group {group!r}", hint)
        chosen |= members
    return [repo for repo in workspace.repos if repo in chosen]


def in_sources(source: Source, names: Sequence[str]) -> bool:
    """Whether it has one of these names or kinds. The main file is `main`. With no names, any source will do."""
    if not names:
        return True
    own_names = ((source.name or MAIN).casefold(), source.kind)
    return any(name.casefold() in own_names for name in names)


def check_source_names(task_set: TaskSet, repos: list[Repo], names: Sequence[str]) -> None:
    """Raises NotFound for a name that none of these repos has. Such a slip must not look like an empty list."""
    if not names:
        return
    known = [
        MAIN,
        COMMENTS,
        *KINDS,
        *(source.name for repo in repos for source in task_set.sources(repo) if source.name),
    ]
    for name in names:
        if name.casefold() not in map(str.casefold, known):
            raise NotFound(f"there is no source {name!r}", did_you_mean(name, known) or "`wtodo show REPO` lists them.")


def files_in_scope(task_set: TaskSet, repos: list[Repo], sources: Sequence[str]) -> list[TaskFile]:
    """The comments in code are among them only when they are named."""
    check_source_names(task_set, repos, sources)
    files = task_set.files(repos, only=lambda source: in_sources(source, sources))
    if COMMENTS in map(str.casefold, sources):
        files += task_set.comments_in(repos)
    return files


def guests_in(task_set: TaskSet, repos: list[Repo], sources: Sequence[str]) -> list[Task]:
    guests = task_set.branches.added_in(repos)
    return [task for task in guests if in_sources(task_set.file_of(task).source, sources)]


def matching(task_set: TaskSet, filters: Filters, *, with_guests: bool = False) -> list[Task]:
    """Sorted, but not yet cut to the limit. `with_guests` adds the tasks that only another branch has."""
    repos = repos_in_scope(task_set.context, filters.repos, filters.groups)
    files = files_in_scope(task_set, repos, filters.sources)
    if not (filters.everything or filters.states):
        files = [file for file in files if file.unfinished]
    if filters.text:
        for file in files:
            file.complete_notes(file.tasks)
    tasks = [task for file in files for task in task_set.listed(file, with_hidden=filters.everything)]
    task_set.survey_branches(repos)
    if with_guests and (guests := guests_in(task_set, repos, filters.sources)):
        order = {repo.name: position for position, repo in enumerate(repos)}
        tasks = sorted([*tasks, *guests], key=lambda task: order[task.repo])
    for test in _tests(task_set, filters):
        tasks = list(filter(test, tasks))
    if key := SORTS[filters.sort]:
        tasks.sort(key=key)
    return tasks


def _tests(task_set: TaskSet, filters: Filters) -> list[Callable[[Task], bool]]:
    states = filters.states or (STATES if filters.everything else UNFINISHED)
    words = folded(filters.text).split()
    wanted, unwanted = ({folded(tag.lstrip("#")) for tag in tags} for tags in (filters.tags, filters.not_tags))
    owner = _owner_named(filters.owner) if filters.owner else ""
    section = folded(section_title(filters.section or ""))
    is_blocked = task_set.dependencies.is_blocked

    def in_state(task: Task) -> bool:
        return task.state in states and (not task.archived or filters.everything or task.state not in UNFINISHED)

    def has_words(task: Task) -> bool:
        text = folded(" ".join([task.title, *task.tags, *task.notes]))
        return all(word in text for word in words)

    def is_ready(task: Task) -> bool:
        return task.unfinished and not is_blocked(task) and not task_set.readiness.hold_on(task)

    tests: list[Callable[[Task], bool]] = [in_state]
    if words:
        tests.append(has_words)
    if wanted:
        tests.append(lambda task: wanted.issubset(map(folded, task.tags)))
    if unwanted:
        tests.append(lambda task: unwanted.isdisjoint(map(folded, task.tags)))
    if (least_urgent := filters.priority) is not None:
        tests.append(lambda task: task.priority is not None and task.priority <= least_urgent)
    if owner:
        tests.append(lambda task: folded(task.owner or "") == owner)
    if day := filters.due_before:
        tests.append(lambda task: task.due is not None and task.due < day)
    if filters.blocked:
        tests.append(is_blocked)
    if filters.overdue:
        tests.append(task_set.readiness.is_overdue)
    if section:
        tests.append(lambda task: section in folded(" ".join(task.headings)))
    if filters.ready:
        tests.append(is_ready)
    return tests


def _owner_named(typed: str) -> str:
    """Read as in a file, so that `@sam` and `sam (ops)` both mean sam."""
    return folded(read_owner(typed))

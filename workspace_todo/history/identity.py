"""Telling which entries are about the same task, although its ref and its title change.

Each entry knows the task's name before and after, and those two are the same task. The rules below join the names
that no entry connects.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from workspace_todo.history.model import CLOCK_SLACK, HistoryEntry, TaskHistory, TaskName, place_of
from workspace_todo.model import UNFINISHED, Action, Ref, Task
from workspace_todo.tasks.task_set import TaskSet


class CurrentTasks:
    """The tasks as they are now, the pruned ones too."""

    def __init__(self, task_set: TaskSet) -> None:
        self._task_set = task_set
        self._by_title: dict[str, dict[str, list[Task]]] = {}

    def at(self, ref: Ref) -> Iterator[Task]:
        """The one in its file first."""
        if task := self._task_set.at(ref):
            yield task
        if repo := self._task_set.workspace.find_repo(ref.repo):
            yield from (file.by_key[ref.key] for file in self._task_set.pruned_files(repo) if ref.key in file.by_key)

    def named(self, name: TaskName) -> Task | None:
        return next((task for task in self.at(name.ref) if task.title == name.title), None)

    def titled(self, repo_name: str, title: str) -> list[Task]:
        if repo_name not in self._by_title:
            by_title = self._by_title[repo_name] = {}
            if repo := self._task_set.workspace.find_repo(repo_name):
                for file in [*self._task_set.files_of(repo), *self._task_set.pruned_files(repo)]:
                    for task in file.tasks:
                        by_title.setdefault(task.title, []).append(task)
        return self._by_title[repo_name].get(title, [])

    def namesakes(self, name: TaskName) -> list[Task]:
        """In its own source only, since many plans have a step of one title."""
        return [task for task in self.titled(name.ref.repo, name.title) if place_of(task.ref) == place_of(name.ref)]


def sort_by_task(current: CurrentTasks, entries: list[HistoryEntry]) -> list[TaskHistory]:
    """Each history keeps the order of `entries`."""
    sorter = _Sorter(current, entries)
    sorter.join_moves_by_hand()
    sorter.find_current_tasks()
    sorter.join_names_that_only_the_log_has()
    sorter.join_loose_ends()
    return sorter.histories()


class _NameGroups:
    """Disjoint sets of names. Each is known by one of its names, its root."""

    def __init__(self) -> None:
        self._parents: dict[TaskName, TaskName] = {}

    def root_of(self, name: TaskName) -> TaskName:
        while (parent := self._parents.setdefault(name, name)) != name:
            self._parents[name] = self._parents[parent]
            name = parent
        return name

    def join(self, first: TaskName, second: TaskName) -> None:
        self._parents[self.root_of(first)] = self.root_of(second)

    def by_root(self) -> dict[TaskName, list[TaskName]]:
        groups: dict[TaskName, list[TaskName]] = {}
        for name in list(self._parents):
            groups.setdefault(self.root_of(name), []).append(name)
        return groups


class _Sighting(NamedTuple):
    """A name that a version of a file shows."""

    time: float
    name: TaskName


class _Sorter:
    def __init__(self, current: CurrentTasks, entries: list[HistoryEntry]) -> None:
        self._current = current
        self._entries = entries
        self._observed = [entry for entry in entries if not entry.is_logged]
        self._tasks: dict[TaskName, Task] = {}
        self._groups = _NameGroups()
        for entry in entries:
            self._groups.join(entry.name, entry.old_name)

    def join_moves_by_hand(self) -> None:
        """A task left one source, and at about that time one with its title entered another."""
        removals: dict[str, list[HistoryEntry]] = {}
        for entry in self._observed:
            if entry.action is Action.REMOVE:
                removals.setdefault(entry.title, []).append(entry)
        arrivals = [entry for entry in self._observed if entry.action is Action.ADD and entry.title in removals]
        pairs = [(gone, new) for new in arrivals for gone in removals[new.title] if _is_a_move(gone, new)]
        # A report sees one removal twice, in git and against its bookmark, so it is the names that pair off.
        left: set[TaskName] = set()
        arrived: set[TaskName] = set()
        for removal, arrival in sorted(pairs, key=lambda pair: _unlikeliness(*pair)):
            if removal.name not in left and arrival.name not in arrived:
                left.add(removal.name)
                arrived.add(arrival.name)
                self._groups.join(removal.name, arrival.name)

    def find_current_tasks(self) -> None:
        for names in self._groups.by_root().values():
            for name in names:
                if task := self._current.named(name):
                    self._tasks[name] = task

    def join_names_that_only_the_log_has(self) -> None:
        """Such a name was changed before a commit could see it, or is older than the commits that were read."""
        sightings = self._sightings_by_ref()
        known = {*self._tasks, *(sighting.name for some in sightings.values() for sighting in some)}
        known_groups = {self._groups.root_of(name) for name in known}
        last_logged = {
            name: entry.time
            for entry in self._entries
            for name in (entry.name, entry.old_name)
            if entry.is_logged and name not in known
        }
        adrift = {name for name in last_logged if self._groups.root_of(name) not in known_groups}
        for name, time in last_logged.items():
            self._place_logged_name(name, time, sightings.get(name.ref, []), is_adrift=name in adrift)

    def join_loose_ends(self) -> None:
        """A task that is not there, and never left, was renumbered by a merge or reworded on the merge's other side."""
        root_of = self._groups.root_of
        removed = (entry.name for entry in self._observed if entry.action is Action.REMOVE)
        accounted_for = {root_of(name) for name in (*self._tasks, *removed)}
        last_names = {root_of(entry.name): entry.name for entry in self._observed}
        for root, name in last_names.items():
            if root in accounted_for:
                continue
            namesakes = self._current.namesakes(name)
            task = namesakes[-1] if namesakes else next(self._current.at(name.ref), None)
            if task:
                self._join_to_task(name, task)

    def histories(self) -> list[TaskHistory]:
        histories = {root: TaskHistory(names=set(names)) for root, names in self._groups.by_root().items()}
        for entry in self._entries:
            histories[self._groups.root_of(entry.name)].entries.append(entry)
        for name, task in self._tasks.items():
            history = histories[self._groups.root_of(name)]
            # Of several tasks that fit, it is the one at the ref where the history ends.
            latest = max(reversed(history.entries), key=lambda entry: entry.time)
            if history.task is None or task.ref == latest.ref:
                history.task = task
        return list(histories.values())

    def _sightings_by_ref(self) -> dict[Ref, list[_Sighting]]:
        """Oldest first."""
        sightings: dict[Ref, list[_Sighting]] = {}
        for entry in sorted(self._observed, key=_time_seen):
            for name in (entry.name, entry.old_name):
                sightings.setdefault(name.ref, []).append(_Sighting(_time_seen(entry), name))
        return sightings

    def _place_logged_name(self, name: TaskName, time: float, sightings: list[_Sighting], *, is_adrift: bool) -> None:
        """`sightings` are those of its ref. `is_adrift` says that no entry connects it to a known name."""
        holder = next(self._current.at(name.ref), None)
        # A rebase may have given the task another id, and its own to another task.
        namesakes = self._current.namesakes(name) if is_adrift and holder else []
        next_sighting = bisect_left(sightings, time - CLOCK_SLACK, key=lambda sighting: sighting.time)
        if len(namesakes) == 1:
            self._join_to_task(name, namesakes[0])
        elif next_sighting < len(sightings):
            self._groups.join(name, sightings[next_sighting].name)
        elif holder:
            self._join_to_task(name, holder)
        elif sightings:
            self._groups.join(name, sightings[-1].name)
        else:
            self._groups.join(name, TaskName(name.ref, ""))  # so that all the titles of this ref are one task
            if is_adrift and (arrival := self._arrival_elsewhere(name, time)):
                self._groups.join(name, arrival.name)

    def _arrival_elsewhere(self, name: TaskName, after: float) -> HistoryEntry | None:
        """For a task that was moved by hand to another source of its repo, before any commit saw it."""
        arrivals = self._arrivals.get((name.ref.repo, name.title), [])
        elsewhere = (entry for entry in arrivals if entry.place != place_of(name.ref))
        return next((entry for entry in elsewhere if _time_seen(entry) >= after - CLOCK_SLACK), None)

    @cached_property
    def _arrivals(self) -> dict[tuple[str, str], list[HistoryEntry]]:
        """By repo and title."""
        arrivals: dict[tuple[str, str], list[HistoryEntry]] = {}
        for entry in self._observed:
            if entry.action is Action.ADD:
                arrivals.setdefault((entry.repo, entry.title), []).append(entry)
        return arrivals

    def _join_to_task(self, name: TaskName, task: Task) -> None:
        its_name = TaskName(task.ref, task.title)
        self._tasks[its_name] = task
        self._groups.join(name, its_name)


def _is_a_move(removal: HistoryEntry, arrival: HistoryEntry) -> bool:
    """Whether the two are one task that moved.

    A finished task moves only within its repo, and stays finished. Anything else is a chore that came round.
    """
    is_put_away = removal.repo == arrival.repo and arrival.state not in UNFINISHED
    return (removal.removes_unfinished or is_put_away) and removal.may_have_led_to(arrival)


class _Unlikeliness(NamedTuple):
    """Sorts the likeliest move first."""

    crosses_repos: bool
    seconds_apart: float
    has_another_key: bool


def _unlikeliness(removal: HistoryEntry, arrival: HistoryEntry) -> _Unlikeliness:
    old_key, new_key = (entry.ref.key.rpartition("/")[2] for entry in (removal, arrival))
    return _Unlikeliness(removal.repo != arrival.repo, abs(removal.time - arrival.time), old_key != new_key)


def _time_seen(entry: HistoryEntry) -> float:
    return max(entry.time, entry.recorded)

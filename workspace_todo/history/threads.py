"""Telling which happenings are about the same task, although its ref and its title change."""

from bisect import bisect_left
from collections.abc import Iterator

from workspace_todo.board.board import Board
from workspace_todo.history.model import WTODO, Happening, Name, Thread
from workspace_todo.model import UNFINISHED, Action, Ref, Task

MOVE_WITHIN = 86400
"""A task that leaves one file, and enters another within so many seconds, was moved by hand."""


class Present:
    """The tasks as they are now, the pruned ones too."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._titles: dict[str, dict[str, list[Task]]] = {}

    def at(self, ref: Ref) -> Iterator[Task]:
        name, _, key = ref.partition("#")
        if repo := self._board.workspace.find_repo(name):
            if task := self._board.main_file(repo).by_key.get(key):
                yield task
            yield from (file.by_key[key] for file in self._board.pruned_files(repo) if key in file.by_key)

    def titled(self, name: str, title: str) -> list[Task]:
        if name not in self._titles:
            self._titles[name] = {}
            repo = self._board.workspace.find_repo(name)
            for file in [self._board.main_file(repo), *self._board.pruned_files(repo)] if repo else []:
                for task in file.tasks:
                    self._titles[name].setdefault(task.title, []).append(task)
        return self._titles[name].get(title, [])


class _Groups:
    """Disjoint sets of names."""

    def __init__(self) -> None:
        self._parents: dict[Name, Name] = {}

    def find(self, name: Name) -> Name:
        while (parent := self._parents.setdefault(name, name)) != name:
            self._parents[name] = self._parents[parent]
            name = parent
        return name

    def join(self, first: Name, second: Name) -> None:
        self._parents[self.find(first)] = self.find(second)

    def members(self) -> dict[Name, list[Name]]:
        groups: dict[Name, list[Name]] = {}
        for name in list(self._parents):
            groups.setdefault(self.find(name), []).append(name)
        return groups


def gather_threads(present: Present, happenings: list[Happening]) -> list[Thread]:
    """Each thread keeps the order of `happenings`."""
    groups = _Groups()
    for happening in happenings:
        groups.join(*happening.names)
    seen = [happening for happening in happenings if happening.source != WTODO]
    _join_moves(groups, seen)
    tasks = {
        name: task
        for names in groups.members().values()
        for name in names
        if (task := next((task for task in present.at(name[0]) if task.title == name[1]), None))
    }
    _join_unseen(groups, present, happenings, seen, tasks)
    _join_loose_ends(groups, present, seen, tasks)

    threads = {root: Thread(names=set(names)) for root, names in groups.members().items()}
    for happening in happenings:
        thread = threads[groups.find((happening.ref, happening.title))]
        thread.happenings.append(happening)
    for name, task in tasks.items():
        thread = threads[groups.find(name)]
        latest = max(reversed(thread.happenings), key=lambda happening: happening.time)
        if thread.task is None or task.ref == latest.ref:
            thread.task = task
    return list(threads.values())


def _join_moves(groups: _Groups, seen: list[Happening]) -> None:
    left = {one.title: one for one in seen if one.action == Action.REMOVE and one.state in UNFINISHED}
    for arrival in seen if left else ():
        leaving = left.get(arrival.title) if arrival.action == Action.ADD else None
        if leaving and leaving.repo != arrival.repo and abs(leaving.time - arrival.time) <= MOVE_WITHIN:
            groups.join(left.pop(arrival.title).names[0], arrival.names[0])


def _join_unseen(
    groups: _Groups, present: Present, happenings: list[Happening], seen: list[Happening], tasks: dict[Name, Task]
) -> None:
    """A name that only the event log has was changed before a commit could see it, or is older than what was read."""
    sightings: dict[str, list[tuple[float, Name]]] = {}
    for happening in sorted(seen, key=lambda happening: max(happening.time, happening.recorded)):
        for name in happening.names:
            sightings.setdefault(name[0], []).append((max(happening.time, happening.recorded), name))
    known = {*tasks, *(name for found in sightings.values() for _, name in found)}
    anchored = {groups.find(name) for name in known}
    unseen = {
        name: (happening.time, groups.find(name) in anchored)
        for happening in happenings
        if happening.source == WTODO
        for name in happening.names
        if name not in known
    }
    for name, (moment, is_anchored) in unseen.items():
        ref, title = name
        found = sightings.get(ref, [])
        # A rebase may have given the task another id, and its own to another task.
        namesakes = [] if is_anchored or not any(present.at(ref)) else present.titled(ref.repo, title)
        if len(namesakes) == 1:
            _join_to_task(groups, tasks, name, namesakes[0])
        elif (after := bisect_left(found, moment - 2, key=lambda sighting: sighting[0])) < len(found):
            groups.join(name, found[after][1])
        elif task := next(present.at(ref), None):
            _join_to_task(groups, tasks, name, task)
        else:
            groups.join(name, found[-1][1] if found else (ref, ""))


def _join_loose_ends(groups: _Groups, present: Present, seen: list[Happening], tasks: dict[Name, Task]) -> None:
    """A task that is not there, and never left, was renumbered by a merge or reworded on the merge's other side."""
    settled = {groups.find(name) for name in tasks} | {
        groups.find(h.names[0]) for h in seen if h.action == Action.REMOVE
    }
    latest = {groups.find(happening.names[0]): happening.names[0] for happening in seen}
    for root, (ref, title) in latest.items():
        if root not in settled:
            namesakes = present.titled(ref.repo, title)
            if task := namesakes[-1] if namesakes else next(present.at(ref), None):
                _join_to_task(groups, tasks, (ref, title), task)


def _join_to_task(groups: _Groups, tasks: dict[Name, Task], name: Name, task: Task) -> None:
    tasks[task.ref, task.title] = task
    groups.join(name, (task.ref, task.title))

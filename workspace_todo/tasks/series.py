"""Which round of a repeating task follows which. The event log records that when a round is added."""

from datetime import timedelta
from functools import cached_property

from workspace_todo.model import Action, Ref, State, Task, split_written
from workspace_todo.system import clock
from workspace_todo.tasks.events import read_events
from workspace_todo.tasks.task_set import TaskSet

LEAST_BETWEEN_ROUNDS = timedelta(hours=12)
"""Words that name a repeating task again within this time still mean the round that was finished."""


class Series:
    def __init__(self, task_set: TaskSet) -> None:
        self._task_set = task_set

    def round_after(self, task: Task) -> Task | None:
        """The round that was added when this one was finished before, whatever has become of its title and place."""
        task_set = self._task_set
        if not task_set.ledger.was_finished_before(task.ref):
            return None
        if ref := task_set.ledger.round_after(task.ref):
            following = task_set.follow(ref) or task_set.pruned_at(ref)
            # On another branch, or after a merge, its id may be another task's.
            if following and following is not task and following.every and following.state != State.DELETED:
                return following
        return self._added_elsewhere(task)

    def broken_off(self) -> list[Task]:
        """The finished rounds that nothing follows, as when one was ticked in an editor."""
        ledger = self._task_set.ledger
        over = (rounds for rounds in self._rounds_alike.values() if not any(task.unfinished for task in rounds))
        latest = (max(rounds, key=lambda task: task.planned or "") for rounds in over)
        return [
            task
            for task in latest
            if task.state == State.DONE and not task.archived and not ledger.round_after(task.ref)
        ]

    def _added_elsewhere(self, task: Task) -> Task | None:
        """For a round that another program or another clone finished: the first later one that says the same."""
        alike = self._rounds_alike.get(_likeness(task), [])
        later = [other for other in alike if (other.planned or "") > (task.planned or "")]
        return min(later, key=lambda other: other.planned or "", default=None)

    @cached_property
    def _rounds_alike(self) -> dict[object, list[Task]]:
        alike: dict[object, list[Task]] = {}
        for file in self._task_set.loaded_files():
            for task in file.tasks:
                if task.every and task.state != State.DELETED:
                    alike.setdefault(_likeness(task), []).append(task)
        return alike

    def was_just_moved_on(self, task: Task, typed: str) -> bool:
        """For a task that repeats in place: whether what the caller typed names a round of it that is over."""
        key = split_written(typed.strip().strip("`*"))[1].lower()
        if not task.every or task.key.rpartition("/")[2] == key.rpartition("/")[2]:
            return False
        return Ref.of(task.repo, key) in self._finished or task.ref in self._lately_moved_on

    @cached_property
    def _finished(self) -> set[Ref]:
        return set(self._task_set.ledger.finished_in)

    @cached_property
    def _lately_moved_on(self) -> set[Ref]:
        events = read_events(self._task_set.context, since=clock.now() - LEAST_BETWEEN_ROUNDS)
        return {event.to for event in events if event.action == Action.DONE and event.to}


def _likeness(task: Task) -> object:
    return task.repo, task.source, task.parent, task.title

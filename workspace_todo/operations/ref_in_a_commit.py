"""Which task a ref in a commit's message meant when it was written. A merge may since have given its id to another."""

import os

from workspace_todo.formats.core.same_title import is_surely_reworded
from workspace_todo.formats.markdown.renumber import former_ids
from workspace_todo.model import Action, Ref, Task
from workspace_todo.sources.taskfile import parse
from workspace_todo.system.git.closing import ClosingCommit
from workspace_todo.system.git.history import TrackedFile, exactly, tracked_file
from workspace_todo.tasks.events import read_events
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_MOST_COMMITS_OF_ONE_SECOND = 20


class RefInACommit:
    def __init__(self, task_set: TaskSet, repo: Repo, key: str, commit: ClosingCommit, checkout: str) -> None:
        """`checkout` is the one that has the commit, which need not be the repo's."""
        self._task_set, self._key, self._commit, self._checkout = task_set, key, commit, checkout
        holder = task_set.at(Ref.of(repo.name, key))
        self._file = task_set.file_of(holder) if holder else task_set.main_file(repo)
        self._id = key.removeprefix(f"{self._file.source.name}/")
        self.former_holders = self._file.former_ids.get(self._id, [])
        """The tasks whose notes say that they had to give up this id."""

    def task_meant(self, holder: Task | None) -> Task | None:
        """The task that was meant, or None in doubt. `holder` has the ref now. Raises GitFailed or Refused."""
        file = self._file
        is_one_text_file = file.takes_changes and os.path.isfile(file.path)
        tracked = tracked_file(file.path, self._task_set.workspace.git_timeout) if is_one_text_file else None
        if tracked is None:
            return None if self.former_holders else holder
        if os.path.samefile(tracked.checkout.path, self._checkout):
            in_the_commit = self._tasks_in(tracked, f"{self._commit.sha}:{tracked.path}")
        else:
            in_the_commit = self._tasks_known_to_the_author(tracked)
        then = next((task for task in in_the_commit if task.key == self._key), None)

        # A rebase or a squash puts a renumbering under a message that was written before it.
        renumberings = self._renumberings_in(in_the_commit if then else file.tasks)
        if renumberings and renumberings > self._renumberings_in(self._tasks_known_to_the_author(tracked)):
            return None
        if then is None or then.id is None:
            return holder
        with_its_title = [task for task in (holder, *self.former_holders) if task and task.title == then.title]
        if with_its_title:
            return None if with_its_title[1:] else with_its_title[0]
        is_title_in_use = any(task.title == then.title for task in file.tasks)
        is_contested = is_title_in_use or self._renumberings_in(file.tasks) > renumberings
        return holder if holder and not is_contested and self._was_retitled(then, holder) else None

    def _tasks_in(self, tracked: TrackedFile, blob: str) -> list[Task]:
        data = tracked.checkout.blobs([blob]).get(blob)
        return parse(self._file.source, data).tasks if data else []

    def _renumberings_in(self, tasks: list[Task]) -> int:
        """How often a task gave up this id, or that of its parent."""
        given_up = (old.lstrip("#") for task in tasks if task.notes for old in former_ids(task))
        return sum(self._id == old or self._id.startswith(f"{old}.") for old in given_up)

    def _tasks_known_to_the_author(self, tracked: TrackedFile) -> list[Task]:
        """The file as it was last committed before the message was written."""
        authored = self._commit.authored
        limits = (f"--min-age={authored}", f"--max-count={_MOST_COMMITS_OF_ONE_SECOND}")
        for earlier in tracked.checkout.commits("HEAD", [exactly(tracked.path)], *limits):
            # Within one second, only a merge that the commit descends from is surely the earlier one.
            is_earlier = earlier.committed < authored or (
                " " in earlier.parents and self._follows(tracked, earlier.sha)
            )
            if is_earlier and earlier.changes:
                return self._tasks_in(tracked, earlier.changes[0][2])
        return []

    def _follows(self, tracked: TrackedFile, sha: str) -> bool:
        if sha == self._commit.sha or not os.path.samefile(tracked.checkout.path, self._checkout):
            return False
        return not tracked.git("rev-list", "--max-count=1", sha, f"^{self._commit.sha}", "--")

    def _was_retitled(self, then: Task, now: Task) -> bool:
        if is_surely_reworded(then.title, now.title):
            return True
        edits = (event for event in read_events(self._task_set.context) if event.action == Action.EDIT)
        return any(edit.was == then.title and self._task_set.follow(edit.ref) is now for edit in edits)

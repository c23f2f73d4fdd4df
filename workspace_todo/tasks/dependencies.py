"""What each task waits for, across repos."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from workspace_todo.formats.core.handles import handle_of
from workspace_todo.model import Ref, State, Task, is_a_handle, split_written
from workspace_todo.tasks.branches.branches import Branches
from workspace_todo.tasks.forge_refs import forge_target
from workspace_todo.tasks.tree import TaskTree

FIX_THE_LINK = "`wtodo doctor --fix` rewrites the link."

_BitSet = int
"""A set of tasks as a number, with one bit for each. In a chain of 3,000 tasks, Python's sets take a quarter second."""
_NO_TASKS: _BitSet = 0


class LinkTarget(NamedTuple):
    """The far end of a link."""

    ref: Ref
    task: Task | None
    problem: str | None = None
    """Why it cannot be counted on: it is gone, or cannot be read."""
    is_reworded: bool = False
    """The link still has the handle that its task had before an edit by hand."""
    is_finished: bool | None = None
    """For the task that waits, where a branch makes that differ from the task's own state."""

    @property
    def blocks(self) -> bool:
        if self.problem is not None:
            return True
        if self.is_finished is not None:
            return not self.is_finished
        return self.task is not None and self.task.unfinished


class WrittenLink(NamedTuple):
    task: Task
    kind: str
    written: str
    """The target as the file spells it."""
    target: LinkTarget


class Dependencies:
    def __init__(self, tree: TaskTree, branches: Branches) -> None:
        self._branches = branches
        self._tree = tree
        self._targets: dict[Task, list[LinkTarget]] = {}
        self._blocked: dict[Task, bool] = {}
        self._finished_by_handle: dict[str, dict[tuple[str, str], Task]] = {}

    def of(self, task: Task) -> list[LinkTarget]:
        """What the task itself depends on, whichever of the two tasks says so."""
        if task not in self._stated:
            return []
        if task not in self._targets:
            by_ref = {}
            for stated in self._stated[task]:
                target = LinkTarget(stated.ref, stated) if isinstance(stated, Task) else self.target(task, stated)
                by_ref[target.ref] = self._as_seen_by(task, target)
            self._targets[task] = list(by_ref.values())
        return self._targets[task]

    def prerequisites(self, task: Task) -> list[Task]:
        """The tasks that it or an ancestor depends on, finished or not."""
        line = [task, *self._tree.ancestors(task)]
        return [target.task for link in line for target in self.of(link) if target.task]

    def is_blocked(self, task: Task) -> bool:
        may_wait = task in self._stated or (task.parent and self._stated)
        if not (may_wait and task.unfinished):
            return False
        if task not in self._blocked:
            parent = self._tree.parent(task)
            own = any(target.blocks for target in self.of(task))
            self._blocked[task] = own or (parent is not None and self.is_blocked(parent))
        return self._blocked[task]

    def blockers(self, task: Task) -> list[LinkTarget]:
        """Its own and its ancestors'."""
        chain = [task, *reversed(self._tree.ancestors(task))] if self.is_blocked(task) else []
        return [target for link in chain if link.unfinished for target in self.of(link) if target.blocks]

    @cached_property
    def blocked_tasks(self) -> list[Task]:
        heads = [task for task in self._stated if self.is_blocked(task)]
        return list(dict.fromkeys(task for head in heads for task in self._tree.family(head) if self.is_blocked(task)))

    @property
    def awaited(self) -> Iterable[Task]:
        """The tasks that an unfinished one depends on."""
        return self._waiting.keys()

    def waiting_on(self, task: Task) -> list[Task]:
        return self._waiting.get(task, [])

    def needing(self, task: Task) -> dict[Task, Task]:
        """The unfinished tasks that depend on this one or an ancestor, each with the one that it depends on."""
        return {waiter: link for link in [task, *self._tree.ancestors(task)] for waiter in self.waiting_on(link)}

    def awaited_by(self, waiters: Iterable[Task]) -> dict[Task, Task]:
        """Every unfinished task that they wait for, directly or not, each with the first of them that does."""
        reached: dict[Task, Task] = {}
        for waiter in waiters:
            stack = self.prerequisites(waiter)
            while stack:
                task = stack.pop()
                if task.unfinished and task not in reached:
                    reached[task] = waiter
                    stack += self._must_wait_for(task)
        return reached

    def count_unblocked_by(self, tasks: list[Task]) -> dict[Task, int]:
        """How many tasks wait for each or for an ancestor of it, directly or through others."""
        if not self._waiting:
            return dict.fromkeys(tasks, 0)
        lines = {task: [task, *self._tree.ancestors(task)] for task in tasks}
        waiters = self._waiters_of_each([member for line in lines.values() for member in line])
        counts = {}
        for task, line in lines.items():
            of_the_line = _NO_TASKS
            for member in line:
                of_the_line |= waiters[member]
            counts[task] = of_the_line.bit_count()
        return counts

    def _waiters_of_each(self, starts: list[Task]) -> dict[Task, _BitSet]:
        """All that wait for each task, directly or not. Each task is worked out once, after its waiters."""
        positions: dict[Task, int] = {}
        waiters: dict[Task, _BitSet] = {}
        entered: set[Task] = set()
        stack = list(starts)
        while stack:
            task = stack[-1]
            if task not in entered:
                entered.add(task)
                stack += [waiter for waiter in self.waiting_on(task) if waiter not in entered]
                continue
            stack.pop()
            if task in waiters:
                continue
            waiters[task] = _NO_TASKS
            for waiter in self.waiting_on(task):
                position = positions.setdefault(waiter, len(positions))
                waiters[task] |= 1 << position
                # In a cycle one waiter is not worked out yet, and counts for itself alone.
                waiters[task] |= waiters.get(waiter, _NO_TASKS)
        return waiters

    def links(self) -> Iterator[WrittenLink]:
        """Every link in the workspace."""
        for task in self._linking_tasks():
            for kind, written in task.links:
                yield WrittenLink(task, kind, written, self.target(task, written))

    def _linking_tasks(self) -> list[Task]:
        files = [file for repo in self._tree.workspace.repos for file in self._tree.files_of(repo) if file.has_links]
        return [task for file in files for task in file.tasks if task.links]

    def full_ref(self, repo: str, written: str) -> Ref:
        """A link's target with its repo's own name. Words such as `legal sign-off` stay as they are."""
        if " " in written or ":" in written:
            return Ref(written)
        name, key = split_written(written)
        found = self._tree.workspace.find_repo(name or repo)
        return Ref.of(found.name if found else name, key)

    def target(self, holder: Task, written: str) -> LinkTarget:
        """What a link of `holder` stands for. A bare key names a task of the holder's own source."""
        tree, ref = self._tree, self.full_ref(holder.repo, written)
        if holder.source and ref.key and "#" not in written:
            own = Ref.of(holder.repo, f"{holder.source}/{ref.key}")
            ref = own if "/" not in ref.key or tree.at(own) else ref
        if on_a_forge := forge_target(tree, holder, ref):
            return LinkTarget(*on_a_forge)
        if task := tree.follow(ref):
            return LinkTarget(task.ref, task, _problem_of(task))
        if later_refs := tree.ledger.forward(ref):
            ref = later_refs[-1]
        key = ref.key
        home = tree.workspace.find_repo(ref.repo) if key else None
        if home is None:
            return LinkTarget(ref, None, "is in no repo of this workspace" if key else "is not a task")
        if tree.main_file(home).error:
            return LinkTarget(ref, None, "is in a repo that cannot be read")
        if any(file.error and key.startswith(f"{file.source.name}/") for file in tree.files_of(home)):
            return LinkTarget(ref, None, "is in a source that cannot be read")
        if task := tree.pruned_at(ref) or self._finished_twin(ref):
            return LinkTarget(ref, task, _problem_of(task))
        if task := self._branches.guest_at(ref):
            return LinkTarget(ref, task, _problem_of(task))
        if not tree.ledger.was_pruned(ref) and (task := tree.reworded(ref)):
            if holder.unfinished:
                cause = f"{holder.ref} links to {ref}, which seems to be {task.ref} now, reworded by hand"
                tree.context.warn(holder.repo, f"{cause}. {FIX_THE_LINK}", topic=cause)
            return LinkTarget(task.ref, task, _problem_of(task), is_reworded=True)
        if key in tree.main_file(home).ids:
            return LinkTarget(ref, None, "is the id of several tasks")
        return LinkTarget(ref, None, None if tree.ledger.was_pruned(ref) else "does not exist")

    def path_between(self, starts: list[Task], goals: set[Task]) -> list[Task] | None:
        """A chain in which each task must wait for the next, from one of `starts` to one of `goals`."""
        came_from: dict[Task, Task | None] = dict.fromkeys(starts)
        queue = list(starts)
        for task in queue:
            if task in goals:
                path = [task]
                while previous := came_from[path[-1]]:
                    path.append(previous)
                return path[::-1]
            for following in self._must_wait_for(task):
                if following not in came_from:
                    came_from[following] = task
                    queue.append(following)
        return None

    def cycles(self) -> list[list[Task]]:
        """One cycle for each knot of unfinished tasks that wait for each other."""
        finished: set[Task] = set()
        found = []
        for start in self._stated:
            if start in finished or not start.unfinished:
                continue
            # The path walked so far, with what each of its tasks still has to be followed to.
            trail = {start: iter(self._must_wait_for(start))}
            while trail:
                task = next(reversed(trail))
                following = next(trail[task], None)
                if following is None:
                    finished.add(trail.popitem()[0])
                elif following in trail:
                    tasks = list(trail)
                    found.append(tasks[tasks.index(following) :])
                    finished.update(tasks)
                    break
                elif following.unfinished and following not in finished:
                    trail[following] = iter(self._must_wait_for(following))
        return found

    def _finished_twin(self, ref: Ref) -> Task | None:
        """The finished task that had this handle, until another with its title was written in by hand."""
        tree = self._tree
        repo, (source, _, handle) = tree.workspace.find_repo(ref.repo), ref.key.rpartition("/")
        if repo is None or not is_a_handle(handle):
            return None
        if repo.name not in self._finished_by_handle:
            # One that wtodo finished under its present ref was still open when the twin came, and may be either.
            finished_as_twins = tree.ledger.finished_in
            self._finished_by_handle[repo.name] = {
                (task.source, handle_of(task.title)): task
                for task in tree.tasks_of(repo)
                if task.state in (State.DONE, State.CANCELLED) and not task.id and task.ref not in finished_as_twins
            }
        return self._finished_by_handle[repo.name].get((source, handle))

    def _must_wait_for(self, task: Task) -> list[Task]:
        # A parent ends after its children, and a child starts after whatever its ancestors depend on.
        return [*self.prerequisites(task), *self._tree.children(task)]

    @cached_property
    def _stated(self) -> dict[Task, list[str | Task]]:
        """For each task that depends on any: its links as they are written, and the tasks that say they block it.

        A link is followed only when it is asked for, since most of a tracker's belong to finished tasks.
        """
        stated: dict[Task, list[str | Task]] = {}
        for task in self._linking_tasks():
            for kind, written in task.links:
                if kind == "depends-on":
                    stated.setdefault(task, []).append(written)
                elif kind == "blocks" and (waiter := self.target(task, written).task):
                    stated.setdefault(waiter, []).append(task)
        return stated

    def _as_seen_by(self, waiter: Task, target: LinkTarget) -> LinkTarget:
        """A task that is finished on a branch blocks until it lands, unless the waiter is on that branch."""
        task = target.task
        if task is None or not (task in self._tree.guests or self._tree.repo_of(task).in_worktree):
            return target
        return target._replace(is_finished=self._branches.is_finished_for(waiter, task))

    @cached_property
    def _waiting(self) -> dict[Task, list[Task]]:
        waiting: dict[Task, list[Task]] = {}
        for task in (task for task in self._stated if task.unfinished):
            for target in self.of(task):
                if target.task:
                    waiting.setdefault(target.task, []).append(task)
        return waiting


def _problem_of(target: Task) -> str | None:
    return "was deleted" if target.state == State.DELETED else None

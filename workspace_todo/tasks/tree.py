"""Every task of a workspace at one moment, by ref and by family."""

from functools import cached_property

from workspace_todo.model import (
    COMMENTS,
    Ref,
    Task,
    family_of,
    in_order_of_ids,
    in_plan_order,
    is_a_handle,
    siblings_name,
)
from workspace_todo.tasks.files import WorkspaceFiles
from workspace_todo.tasks.ledger import Ledger


class TaskTree(WorkspaceFiles):
    """The second layer of a `TaskSet`: the task that a ref means, and its family. It knows nothing of links."""

    @cached_property
    def ledger(self) -> Ledger:
        """With each claim under the ref that its task has now."""
        ledger = self._logged
        # Reading a claim's file may carry the claim over to another handle.
        present_refs = {ref: self.renumbered(ref, claim.title) for ref, claim in list(ledger.claims.items())}
        for ref, now in present_refs.items():
            if now != ref and ref in ledger.claims:
                claim = ledger.claims.pop(ref)
                if ledger.has_ended_as(claim, now):
                    continue
                task = self.at(now)
                family = self.top(task).ref if task else now
                ledger.claims.setdefault(now, claim._replace(family=family))
        return ledger

    def at(self, ref: Ref) -> Task | None:
        """The task with exactly this ref."""
        repo, key = self.workspace.find_repo(ref.repo), ref.key
        if repo is None:
            return None
        if key.startswith(f"{COMMENTS}/") and (task := self.comments_in([repo])[0].by_key.get(key)):
            return task
        # A key may have a slash of its own, as Taskmaster's do.
        by_name, name = self.repo_sources(repo).by_name, key
        while name:
            name = name.rpartition("/")[0]
            if name in by_name and (task := self.read(by_name[name]).by_key.get(key)):
                return task
        return None

    def pruned_at(self, ref: Ref) -> Task | None:
        repo = self.workspace.find_repo(ref.repo)
        archives = self.pruned_files(repo) if repo else []
        return next((file.by_key[ref.key] for file in archives if ref.key in file.by_key), None)

    def follow(self, ref: Ref) -> Task | None:
        """The task that has this ref, or had it before a move or a new title."""
        if task := self.at(ref):
            return task
        later = self.ledger.forward(ref)
        for later_ref in reversed(later):
            if task := self.at(later_ref):
                return task
        return self._formerly_at(later[-1] if later else ref)

    def _formerly_at(self, ref: Ref) -> Task | None:
        """For a ref that the event log knows nothing of: its source has another name, or its task another place."""
        repo = self.workspace.find_repo(ref.repo)
        if repo is None or not ref.key:
            return None
        name, _, key = ref.key.rpartition("/")
        found = []
        for file in self.files_of(repo):
            if name in file.source.other_names:
                found.append(file.by_key.get(f"{file.source.name}/{key}"))
            else:
                found.append(file.former_keys.get(ref.key))
        tasks = [task for task in found if task]
        return tasks[0] if len(tasks) == 1 else None

    def reworded(self, ref: Ref) -> Task | None:
        """The task that had this handle until someone changed its title by hand, if there can be no doubt."""
        repo = self.workspace.find_repo(ref.repo)
        name, _, handle = ref.key.rpartition("/")
        source = self.repo_sources(repo).by_name.get(name) if repo else None
        if source is None or not is_a_handle(handle):
            return None
        from workspace_todo.tasks.rewording import reworded_task  # it loads the reading of git's history

        return reworded_task(self.read(source), ref.key, self._logged.sighting_of(ref))

    def renumbered(self, ref: Ref, title: str) -> Ref:
        """The present ref of the task that had this ref and title. A merge may have given that id to another."""
        holder = self.at(ref)
        if holder is None:
            return Ref(self._logged.carried_over.get(ref, ref))
        if holder.id is None or holder.title.startswith(title):
            return ref
        former = self.file_of(holder).former_ids.get(holder.id, [])
        return next((task.ref for task in former if task.title.startswith(title)), ref)

    def parent(self, task: Task) -> Task | None:
        return self.file_of(task).by_key[task.parent] if task.parent else None

    def ancestors(self, task: Task) -> list[Task]:
        """The topmost first."""
        parent = self.parent(task)
        return [*self.ancestors(parent), parent] if parent else []

    def top(self, task: Task) -> Task:
        ancestors = self.ancestors(task)
        return ancestors[0] if ancestors else task

    def children(self, task: Task) -> list[Task]:
        return self.in_plan_order(self.file_of(task).children.get(task.key, []))

    def in_plan_order(self, siblings: list[Task]) -> list[Task]:
        """For all the children of one parent, or all the top tasks of one source, as the source lists them."""
        if len(siblings) < 2:
            return list(siblings)
        if not self.file_of(siblings[0]).source.is_in_order_of_lines:
            return in_order_of_ids(siblings)
        was_ordered_by_move = siblings_name(siblings[0]) in self._logged.ordered
        return list(siblings if was_ordered_by_move else in_plan_order(siblings))

    def plan_position(self, task: Task) -> int:
        """How many of its siblings come before it."""
        if task not in self._plan_positions:
            siblings = self.in_plan_order(self.file_of(task).children[task.parent])
            self._plan_positions.update((sibling, position) for position, sibling in enumerate(siblings))
        return self._plan_positions[task]

    @cached_property
    def _plan_positions(self) -> dict[Task, int]:
        return {}

    def family(self, task: Task) -> list[Task]:
        return family_of(task, self.file_of(task).children)

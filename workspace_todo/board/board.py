"""Every task of a workspace at one moment. Files are read when they are first needed."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from workspace_todo.board.dependencies import Dependencies
from workspace_todo.errors import Locked, WtodoError, explain
from workspace_todo.model import Ref, Task, family_of, in_plan_order
from workspace_todo.sources.taskfile import TaskFile, read_task_file
from workspace_todo.storage.files import list_folder
from workspace_todo.workspace.model import AI_TODO_FOLDERS, ARCHIVE_NAME, Repo, Workspace

if TYPE_CHECKING:
    from workspace_todo.board.ledger import Ledger


# The other kinds are untidy but change no answer, so only `doctor` mentions them.
_PROBLEMS_WORTH_A_WARNING = ("conflict", "unclosed", "no-tasks", "colour-codes", "date", "duplicate-id")
_MOST_WARNINGS_PER_FILE = 3


class Board:
    def __init__(self, workspace: Workspace, files: list[TaskFile] | None = None) -> None:
        """`files` stand in for what is on disk."""
        self.workspace = workspace
        self._files = {file.repo.name: file for file in files or ()}
        self._pruned: dict[str, list[TaskFile]] = {}
        self._elsewhere: dict[Task, TaskFile] = {}
        self.dependencies = Dependencies(self)

    @cached_property
    def ledger(self) -> "Ledger":
        from workspace_todo.board.ledger import load_ledger

        ledger = load_ledger(self.workspace)
        moved = {ref: now for ref, claim in ledger.claims.items() if (now := self.renumbered(ref, claim.title)) != ref}
        for ref, now in moved.items():
            claim, task = ledger.claims.pop(ref), self.at(now)
            ledger.claims.setdefault(now, claim._replace(family=self.top(task).ref if task else now))
        return ledger

    def file(self, repo: Repo) -> TaskFile:
        if repo.name not in self._files:
            self._files[repo.name] = read_task_file(self.workspace, repo)
        return self._files[repo.name]

    def files(self, repos: list[Repo] | None = None) -> list[TaskFile]:
        """The files that an answer covers, by default all. Whatever is wrong with them becomes a warning."""
        files = [self.file(repo) for repo in (self.workspace.repos if repos is None else repos)]
        for file in files:
            self._warn_about(file)
        return files

    def loaded_files(self) -> list[TaskFile]:
        return list(self._files.values())

    def pruned_files(self, repo: Repo) -> list[TaskFile]:
        """The archives that `prune` wrote, ours and ai-todo's."""
        if repo.name not in self._pruned:
            folder, name = os.path.split(self.file(repo).path)
            states = AI_TODO_FOLDERS if name.lower() == "todo.md" else ()
            shelves = (os.path.join(folder, state, "archives") for state in states)
            paths = [
                os.path.join(shelf, name) for shelf in shelves for name in list_folder(shelf) if name.endswith(".md")
            ]
            paths = [path for path in [self.archive_path(repo), *paths] if os.path.exists(path)]
            self._pruned[repo.name] = [self.adopt(read_task_file(self.workspace, repo, path)) for path in paths]
        return self._pruned[repo.name]

    def archive_path(self, repo: Repo) -> str:
        """Where `prune` writes, unless ai-todo manages the file. Two members in one folder each get their own."""
        folder, name = os.path.split(self.file(repo).path)
        shared = repo.todo and any(other.path == repo.path for other in self.workspace.repos if other is not repo)
        return os.path.join(folder, f"{os.path.splitext(name)[0]}-archive.md" if shared else ARCHIVE_NAME)

    def adopt(self, file: TaskFile) -> TaskFile:
        """Make the tasks of a file other than a repo's TODO known to `file_of`."""
        self._elsewhere.update(dict.fromkeys(file.tasks, file))
        return file

    def file_of(self, task: Task) -> TaskFile:
        return self._elsewhere.get(task) or self._files[task.repo]

    def is_pruned(self, task: Task) -> bool:
        return task in self._elsewhere

    def at(self, ref: Ref) -> Task | None:
        """The task with exactly this ref."""
        repo = self.workspace.find_repo(ref.repo)
        return self.file(repo).by_key.get(ref.key) if repo else None

    def follow(self, ref: Ref) -> Task | None:
        """The task that has this ref, or had it before a move or a new title."""
        return self.at(ref) or next(filter(None, map(self.at, reversed(self.ledger.forward(ref)))), None)

    def renumbered(self, ref: Ref, title: str) -> Ref:
        """The present ref of the task that had this ref and title. A merge may have given that id to another."""
        holder = self.at(ref)
        if holder is None or holder.id is None or holder.title.startswith(title):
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
        return (self.ancestors(task) or [task])[0]

    def children(self, task: Task) -> list[Task]:
        return in_plan_order(self.file_of(task).children.get(task.key, []))

    def family(self, task: Task) -> list[Task]:
        return family_of(task, self.file_of(task).children)

    def _warn_about(self, file: TaskFile) -> None:
        name = file.repo.name
        if file.error:
            self.workspace.warn(name, str(file.error))
        elif file.repo.in_worktree:
            self.workspace.warn(name, f"in this worktree, {name} means {file.path}")
        problems = [problem for problem in file.problems if problem.kind in _PROBLEMS_WORTH_A_WARNING]
        for problem in problems[:_MOST_WARNINGS_PER_FILE]:
            self.workspace.warn(name, f"{file.path}:{problem.line}: {problem.message}. {problem.remedy}")
        if (more := len(problems) - _MOST_WARNINGS_PER_FILE) > 0:
            self.workspace.warn(name, f"{file.path} has {more} more such problems. `wtodo doctor` lists them.")


def open_board(workspace: Workspace) -> Board:
    """The board for a command that only reads. It first settles any change that a killed process left half done."""
    if any(name.startswith("journal.") for name in list_folder(workspace.state.local)):
        from workspace_todo.changes.transaction import Transaction

        try:
            with Transaction(workspace, timeout=0):
                pass
        except Locked:
            pass  # its writer is alive
        except (OSError, WtodoError) as error:
            workspace.warn(None, f"an interrupted change could not be finished: {explain(error)}")
    return Board(workspace)

"""Every task of a workspace at one moment, by file and by family. Files are read when they are first needed."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from workspace_todo.git.checkouts import branch_at
from workspace_todo.model import COMMENTS, Ref, State, Task, family_of, in_plan_order
from workspace_todo.sources.repo_sources import RepoSources
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.storage.versions import Version, version_of
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo

if TYPE_CHECKING:
    from workspace_todo.board.ledger import Ledger

# The other kinds are untidy but change no answer, so only `doctor` mentions them.
_PROBLEMS_WORTH_A_WARNING = (
    "conflict",
    "unclosed",
    "no-tasks",
    "colour-codes",
    "date",
    "duplicate-id",
    "quoted-box",
    "obsidian-dependency",
    "stray-byte",
    "unreadable",
    "not-counted",
)
_MOST_WARNINGS_PER_FILE = 3


class TaskTree:
    def __init__(self, context: Context, stand_ins: Iterable[TaskFile] = (), ledger: "Ledger | None" = None) -> None:
        """Each of `stand_ins` is taken in place of what is on disk for its source, and `ledger` for the event log."""
        self.context = context
        self.workspace = context.workspace
        self.actor = context.actor
        self._sources: dict[str, RepoSources] = {}
        self._files: dict[tuple[str, str], TaskFile] = {}
        """By the names of the repo and of the source."""
        self._files_by_repo: dict[str, list[TaskFile]] = {}
        self._archives: dict[str, list[TaskFile]] = {}
        self._archive_of: dict[Task, TaskFile] = {}
        self._dormant: dict[str, set[str]] = {}
        self._branches: dict[str, str | None] = {}
        self._versions: list[Version] = []
        if ledger:
            self.ledger = self._logged = ledger
        for file in stand_ins:
            self._take_in(file)

    @cached_property
    def _logged(self) -> "Ledger":
        from workspace_todo.board.ledger import load_ledger

        self._versions.append(version_of(self.workspace.state.events))
        ledger = load_ledger(self.context)
        self._versions += ledger.versions
        return ledger

    @cached_property
    def ledger(self) -> "Ledger":
        """With each claim under the ref that its task has now."""
        ledger = self._logged
        moved = {ref: now for ref, claim in ledger.claims.items() if (now := self.renumbered(ref, claim.title)) != ref}
        for ref, now in moved.items():
            claim, task = ledger.claims.pop(ref), self.at(now)
            ledger.claims.setdefault(now, claim._replace(family=self.top(task).ref if task else now))
        return ledger

    @property
    def versions(self) -> list[Version]:
        """Of every file that has been read so far, as it was then."""
        return [*self._versions, *(version for found in self._sources.values() for version in found.versions)]

    def repo_sources(self, repo: Repo) -> RepoSources:
        if repo.name not in self._sources:
            self._sources[repo.name] = RepoSources(self.workspace, repo)
        return self._sources[repo.name]

    def sources(self, repo: Repo) -> list[Source]:
        return self.repo_sources(repo).sources

    def read(self, source: Source) -> TaskFile:
        if not source.is_archive and (known := self._files.get((source.repo.name, source.name))):
            return known
        return self._take_in(self.repo_sources(source.repo).read([source])[0])

    def main_file(self, repo: Repo) -> TaskFile:
        """The one that `add` writes to. Its error, if any, stands for the repo's."""
        return self.read(self.sources(repo)[0])

    def files_of(self, repo: Repo) -> list[TaskFile]:
        """The main file, and then each other source that holds anything."""
        if repo.name not in self._files_by_repo:
            sources = self.sources(repo)
            for file in self.repo_sources(repo).read(s for s in sources if (repo.name, s.name) not in self._files):
                self._take_in(file)
            files = (self._files[repo.name, source.name] for source in sources)
            self._files_by_repo[repo.name] = [file for file in files if not (file.source.name and file.is_empty)]
        return self._files_by_repo[repo.name]

    def files(self, repos: Iterable[Repo] | None = None, only: Callable[[Source], bool] = bool) -> list[TaskFile]:
        """The files that an answer covers, by default all. Whatever is wrong with them becomes a warning."""
        repos = self.workspace.repos if repos is None else list(repos)
        files = _each_once([file for repo in repos for file in self.files_of(repo) if only(file.source)])
        for repo in repos:
            for cause, remedy in self.repo_sources(repo).warnings:
                self.context.warn(repo.name, f"{cause}. {remedy}")
        for file in files:
            self._warn_about(file)
        return files

    def files_with_marks(self, repos: Iterable[Repo] | None = None) -> list[TaskFile]:
        """Those with an active task, but for dormant plans. It warns of nothing."""
        repos = self.workspace.repos if repos is None else list(repos)
        files = _each_once([file for repo in repos for file in self.files_of(repo)])
        return [file for file in files if file.counts[State.ACTIVE] and not self.is_dormant(file)]

    def is_dormant(self, file: TaskFile) -> bool:
        """Whether it is a plan with unfinished steps, which nobody has touched or started for long."""
        if not (file.source.is_plan and file.unfinished):
            return False
        if file.repo.name not in self._dormant:
            from workspace_todo.sources.dormancy import long_untouched

            plans = [other for other in self.files_of(file.repo) if other.source.is_plan and other.unfinished]
            claimed = {ref.rpartition("/")[0] for ref in self._logged.claims}
            untouched = long_untouched(self.workspace, file.repo, [plan.path for plan in plans])
            self._dormant[file.repo.name] = {
                plan.path
                for plan in plans
                if plan.path in untouched and f"{plan.repo.name}#{plan.source.name}" not in claimed
            }
        return file.path in self._dormant[file.repo.name]

    def comments_in(self, repos: list[Repo]) -> list[TaskFile]:
        """The TODO and FIXME comments of each. They are part of no answer that does not ask for them."""
        from workspace_todo.sources.comments import read_comments

        unread = [repo for repo in repos if (repo.name, COMMENTS) not in self._files]
        for file in read_comments(self.workspace, unread):
            self._take_in(file)
        files = [self._files[repo.name, COMMENTS] for repo in repos]
        for file in files:
            self._warn_about(file)
        return files

    def listed(self, file: TaskFile) -> list[Task]:
        """Its tasks, without ticked boxes that may only be features. A section in which wtodo ticked one is no such."""
        if file.total == file.counts.total() or not any(task.unlisted for task in file.tasks):
            return file.tasks
        finished = self._logged.finished_in
        worked_on = {task.section for task in file.tasks if task.ref in finished}
        return [task for task in file.tasks if not task.unlisted or task.section in worked_on]

    def loaded_files(self) -> list[TaskFile]:
        return list(self._files.values())

    def pruned_files(self, repo: Repo) -> list[TaskFile]:
        """The archives that `prune` wrote."""
        if repo.name not in self._archives:
            archives = [archive for source in self.sources(repo) for archive in source.archives()]
            self._archives[repo.name] = [self.read(archive) for archive in archives]
        return self._archives[repo.name]

    def tasks_of(self, repo: Repo) -> list[Task]:
        return [task for file in self.files_of(repo) for task in self.listed(file)]

    def active_in(self, repo: Repo) -> list[Task]:
        return [task for file in self.files_of(repo) for task in file.active]

    def file_of(self, task: Task) -> TaskFile:
        return self._archive_of.get(task) or self._files[task.repo, task.source]

    def path_of(self, task: Task) -> str:
        return task.file or self.file_of(task).path

    def repo_of(self, task: Task) -> Repo:
        return self.file_of(task).repo

    def branch_of(self, repo: Repo) -> str | None:
        if repo.name not in self._branches:
            self._branches[repo.name] = branch_at(repo.path)
        return self._branches[repo.name]

    def is_pruned(self, task: Task) -> bool:
        return task in self._archive_of

    def at(self, ref: Ref) -> Task | None:
        """The task with exactly this ref."""
        repo, key = self.workspace.find_repo(ref.repo), ref.key
        if repo is None:
            return None
        if key.startswith(f"{COMMENTS}/") and (task := self.comments_in([repo])[0].by_key.get(key)):
            return task
        for source in self.sources(repo):
            may_hold_it = not source.name or key.startswith(f"{source.name}/")
            if may_hold_it and (task := self.read(source).by_key.get(key)):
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
        return next(filter(None, map(self.at, reversed(later))), None) or self._formerly_at([ref, *later][-1])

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

    def _take_in(self, file: TaskFile) -> TaskFile:
        if file.source.is_archive:
            self._archive_of.update(dict.fromkeys(file.tasks, file))
        else:
            self._files[file.repo.name, file.source.name] = file
            if not file.marks_start and (file.counts[State.OPEN] or file.started_unmarked):
                self._show_claims_in(file)
        return file

    def _show_claims_in(self, file: TaskFile) -> None:
        prefix = Ref.of(file.repo.name, f"{file.source.name}/" if file.source.name else "")
        titles = {ref.key: claim.title for ref, claim in self._logged.claims.items() if ref.startswith(prefix)}
        if titles or file.started_unmarked:
            file.show_as_started(titles)

    def _warn_about(self, file: TaskFile) -> None:
        name, warn = file.repo.name, self.context.warn
        if file.error:
            warn(name, str(file.error))
        elif file.repo.in_worktree and not file.source.name:
            warn(name, f"in this worktree, {name} means {file.path}")
        problems = [problem for problem in file.problems if problem.kind in _PROBLEMS_WORTH_A_WARNING]
        for problem in problems[:_MOST_WARNINGS_PER_FILE]:
            warn(name, f"{problem.file or file.path}:{problem.line}: {problem.message}. {problem.remedy}")
        if (more := len(problems) - _MOST_WARNINGS_PER_FILE) > 0:
            warn(name, f"{file.path} has {more} more such problems. `wtodo doctor` lists them.")


def _each_once(files: list[TaskFile]) -> list[TaskFile]:
    """A file that several members link to counts for the one that has the file itself, or else for the first."""
    owners: dict[str, TaskFile] = {}
    for file in files:
        if file.source.real_path == file.path or file.source.real_path not in owners:
            owners[file.source.real_path] = file
    return [file for file in files if owners[file.source.real_path] is file or file.error]

"""Reading a workspace's files, each at most once."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property

from workspace_todo.model import COMMENTS, Action, Ref, State, Task, is_a_handle, topmost
from workspace_todo.sources.branches.model import FINISHED_STAGES, SideBranch
from workspace_todo.sources.branches.remembered import RepoBranches, branches_of
from workspace_todo.sources.dormancy import long_untouched
from workspace_todo.sources.forges.stored import StoredCopy
from workspace_todo.sources.repo_sources import RepoSources
from workspace_todo.sources.source import Source, owners_among
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.git.branch_files import Repository
from workspace_todo.system.git.checkouts import branch_at, checkout_above, is_a_hash
from workspace_todo.system.storage.versions import Version, version_of
from workspace_todo.tasks.ledger import Claim, Ledger, load_ledger
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.main_file import TODO_NAMES
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.worktrees import worktree_of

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
_PROBLEMS_ALWAYS_SAID = ("conflict", "unreadable", "stray-byte")
_MOST_WARNINGS_PER_FILE = 3


class WorkspaceFiles:
    """The first layer of a `TaskSet`: its sources, each read when it is first needed, and which task is in which."""

    def __init__(self, context: Context, stand_ins: Iterable[TaskFile] = (), ledger: Ledger | None = None) -> None:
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
        self._hidden: set[Task] = set()
        self.guests: dict[Task, TaskFile] = {}
        """The tasks that only another branch has, each with a file that stands for the one there."""
        self._side_branches: dict[str, RepoBranches] = {}
        self._dormant: dict[str, set[str]] = {}
        self._branches: dict[str, str | None] = {}
        self._versions: list[Version] = []

        if ledger:
            self._logged = ledger
        for file in stand_ins:
            self._take_in(file)

    @cached_property
    def _logged(self) -> Ledger:
        state = self.workspace.state
        self._versions += [version_of(state.events), version_of(state.private_events)]
        ledger = load_ledger(self.context)
        self._versions += ledger.versions
        return ledger

    @property
    def versions(self) -> list[Version]:
        """Of every file that has been read so far, as it was then."""
        return [*self._versions, *(version for found in self._sources.values() for version in found.versions)]

    def repo_sources(self, repo: Repo) -> RepoSources:
        if repo.name not in self._sources:
            self._sources[repo.name] = RepoSources(self.workspace, repo)
        return self._sources[repo.name]

    def search_afresh(self, repo: Repo) -> None:
        """Look into each of its Markdown files again, unless its sources are in use already."""
        if repo.name not in self._sources:
            self._sources[repo.name] = RepoSources(self.workspace, repo, afresh=True)

    def sources(self, repo: Repo) -> list[Source]:
        return self.repo_sources(repo).sources

    def read(self, source: Source) -> TaskFile:
        if not source.is_archive and (known := self._files.get((source.repo.name, source.name))):
            return known
        return self._take_in(self.repo_sources(source.repo).read([source])[0])

    def main_file(self, repo: Repo) -> TaskFile:
        """It need not exist. Its error, if any, stands for the repo's."""
        return self.read(self.sources(repo)[0])

    def file_to_add_to(self, repo: Repo) -> TaskFile:
        """The main file. While there is none, the repo's only list with a main file's name serves, if it has one."""
        main = self.main_file(repo)
        if main.error or repo.todo or repo is self.workspace.inbox or os.path.lexists(main.path):
            return main
        lists = [file for file in map(self.read, self.sources(repo)[1:]) if _could_be_main(file)]
        return lists[0] if len(lists) == 1 else main

    def files_of(self, repo: Repo) -> list[TaskFile]:
        """The main file, and then each other source that holds anything."""
        if repo.name not in self._files_by_repo:
            sources = self.sources(repo)
            unread = [source for source in sources if (repo.name, source.name) not in self._files]
            for file in self.repo_sources(repo).read(unread):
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

    def files_counted_for(self, repo: Repo) -> list[TaskFile]:
        """Its own share of `files()`: without one that it links to and another member has. It warns of nothing."""
        files = self.files_of(repo)
        if all(file.source.real_path == file.path for file in files):
            return files
        everything = _each_once([file for other in self.workspace.repos for file in self.files_of(other)])
        return [file for file in files if file in everything]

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
            plans = [other for other in self.files_of(file.repo) if other.source.is_plan and other.unfinished]
            claimed = {ref.rpartition("/")[0] for ref in self._logged.claims}
            untouched = long_untouched(self.workspace, file.repo, [plan.path for plan in plans])
            self._dormant[file.repo.name] = {
                plan.path
                for plan in plans
                if plan.path in untouched and f"{plan.repo.name}#{plan.source.name}" not in claimed
            }
        return file.path in self._dormant[file.repo.name]

    def dormant_files(self, repo: Repo) -> set[TaskFile]:
        return {file for file in self.files_of(repo) if self.is_dormant(file)}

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

    def listed(self, file: TaskFile, *, with_hidden: bool = False) -> list[Task]:
        """The tasks that views show."""
        tasks = self._without_features(file)
        if with_hidden or not file.hidden:
            return tasks
        return [task for task in tasks if task not in file.hidden]

    def is_hidden(self, task: Task) -> bool:
        return task in self._hidden

    def _without_features(self, file: TaskFile) -> list[Task]:
        """A ticked box may only be a feature. Once wtodo has ticked one, all of its section's are tasks."""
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
        return [task for file in self.files_of(repo) for task in self.listed(file, with_hidden=True)]

    def active_in(self, repo: Repo) -> list[Task]:
        return [task for file in self.files_of(repo) for task in file.active]

    def file_of(self, task: Task) -> TaskFile:
        return self._archive_of.get(task) or self.guests.get(task) or self._files[task.repo, task.source]

    def path_of(self, task: Task) -> str:
        return task.file or self.file_of(task).path

    def path_to_edit(self, task: Task) -> str:
        """For the user's editor. Refused for a copy, in which an edit would be lost."""
        if self.is_from_a_forge(task):
            raise self.file_of(task).refusal(Action.EDIT, task)
        return self.path_of(task)

    def url_of(self, task: Task) -> str | None:
        file = self._files.get((task.repo, task.source))
        return file.source.url_of(task) if file else None

    def is_from_a_forge(self, task: Task) -> bool:
        file = self._files.get((task.repo, task.source))
        return file is not None and file.source.is_copy

    def repo_of(self, task: Task) -> Repo:
        return self.file_of(task).repo

    def branch_of(self, repo: Repo) -> str | None:
        if repo.name not in self._branches:
            self._branches[repo.name] = branch_at(repo.path)
        return self._branches[repo.name]

    def side_branches(self, repo: Repo) -> list[SideBranch]:
        """Those that have changed a task, and have not landed."""
        if repo.name not in self._side_branches:
            self.survey_branches([repo])
        return self._side_branches[repo.name].branches

    def survey_branches(self, repos: list[Repo]) -> None:
        """Have them ready for `side_branches`. After a change in many repos, it is quicker to ask about all at once."""
        unknown = [repo for repo in repos if repo.name not in self._side_branches]
        for repo, found in zip(unknown, branches_of(self.context, unknown), strict=True):
            self._side_branches[repo.name] = found
            self.rest_on(found.versions)
            for warning in found.warnings:
                self.context.warn(repo.name, warning)

    def rest_on(self, versions: list[Version]) -> None:
        """Note that an answer depends on these files too."""
        self._versions += versions

    def is_held_in_another_checkout(self, file: TaskFile, key: str, claim: Claim) -> bool:
        """Whether the claim was made in another checkout than the caller's, and the task is still under way there."""
        repo = file.repo
        folder = os.path.normpath(os.path.join(self.workspace.root, claim.worktree)) if claim.worktree else repo.home
        if folder == repo.path:
            return False
        there = [one for one in self.side_branches(repo) if one.folder == folder or one.name == claim.branch]
        stages = [task.stage for one in there for task in one.tasks if key in (task.key, task.key_at_fork)]
        if stages:
            return stages[0] not in FINISHED_STAGES
        return os.path.isdir(folder) and not went_with_its_branch(file, claim, folder)

    def is_pruned(self, task: Task) -> bool:
        return task in self._archive_of

    def _take_in(self, file: TaskFile) -> TaskFile:
        if file.source.is_archive:
            self._archive_of.update(dict.fromkeys(file.tasks, file))
        else:
            self._files[file.repo.name, file.source.name] = file
            if file.unfinished:
                self._carry_over_claims_in(file)
            if file.counts[State.OPEN] or file.started_unmarked or file.source.is_copy:
                self._show_claims_in(file)
            if (hidden := self._hidden_by_source.get((file.repo.name, file.source.name), {})) or file.hidden:
                file.hide(hidden)
                self._hidden |= file.hidden
        return file

    @cached_property
    def _hidden_by_source(self) -> dict[tuple[str, str], dict[str, str]]:
        """By the names of the repo and of the source, the key and title of each hidden task."""
        by_source: dict[tuple[str, str], dict[str, str]] = {}
        for ref, title in self._logged.hidden.items():
            repo, key = self.workspace.find_repo(Ref(ref).repo), Ref(ref).key
            # A key may have a slash of its own, so each part before a slash may be its source's name.
            name = key
            while repo and name:
                name = name.rpartition("/")[0]
                by_source.setdefault((repo.name, name), {})[key] = title
        return by_source

    def _carry_over_claims_in(self, file: TaskFile) -> None:
        """An earlier release may have logged a claim by another handle, as 1.1 did for a round of a repeating task."""
        prefix = _start_of_refs_in(file)
        for ref, claim in list(self._logged.claims.items()):
            is_a_handle_here = ref.startswith(prefix) and is_a_handle(ref.removeprefix(prefix))
            if not is_a_handle_here or ref.key in file.by_key:
                continue
            if task := file.unfinished_that_had(ref.key, claim.title):
                self._logged.carry_over(ref, task.ref, topmost(task, file.by_key).ref)

    def _show_claims_in(self, file: TaskFile) -> None:
        """A claimed task is active, though its file has no such mark, or has it only in the claim's worktree."""
        prefix = _start_of_refs_in(file)
        titles = {}
        for ref, claim in self._logged.claims.items():
            if not ref.startswith(prefix):
                continue
            if claim.worktree and claim.worktree != worktree_of(self.workspace, file.repo):
                is_shown = self.is_held_in_another_checkout(file, ref.key, claim)
            else:
                is_shown = not file.marks_start
            if is_shown:
                titles[ref.key] = claim.title
        if file.source.is_copy:
            titles = dict.fromkeys(titles, "")  # a forge gives no number out twice, so any title will do
        if titles or file.started_unmarked:
            file.show_as_started(titles)

    def _warn_about(self, file: TaskFile) -> None:
        name, warn = file.repo.name, self.context.warn
        if file.error:
            warn(name, str(file.error))
        elif file.repo.in_worktree and not file.source.name:
            warn(name, f"in this worktree, {name} means {file.path}", topic=f"worktree {file.path}")
        elif file.source.is_copy:
            copy = StoredCopy(self.workspace.state, name)
            if warning := copy.warning_if_older(self.workspace.stale_after):
                warn(name, warning, topic=f"copy of {name}")
        problems = [problem for problem in file.problems if problem.kind in _PROBLEMS_WORTH_A_WARNING]
        problems.sort(key=lambda problem: problem.kind not in _PROBLEMS_ALWAYS_SAID)
        for problem in problems[:_MOST_WARNINGS_PER_FILE]:
            path = problem.file or file.path
            # A problem that has only moved to another line is no news. One more of its kind is.
            alike = sum(other.message == problem.message for other in problems)
            topic = None if problem.kind in _PROBLEMS_ALWAYS_SAID else f"{path} {alike} {problem.message}"
            warn(name, f"{path}:{problem.line}: {problem.message}. {problem.remedy}", topic=topic)
        if (more := len(problems) - _MOST_WARNINGS_PER_FILE) > 0:
            message = f"{file.path} has {more} more such problems. `wtodo doctor` lists them."
            warn(name, message, topic=message)


def went_with_its_branch(file: TaskFile, claim: Claim, folder: str) -> bool:
    """For a claim that was made in this folder, and whose mark is nowhere: whether its branch was deleted.

    A branch that was only renamed still has the mark. So in a file that takes none, the claim is kept.
    """
    top = checkout_above(folder)
    if not (file.marks_start and claim.branch and top) or claim.branch == branch_at(top) or is_a_hash(claim.branch):
        return False
    names = Repository.at(top).branch_names()
    return names is not None and claim.branch not in names


def _start_of_refs_in(file: TaskFile) -> str:
    return Ref.of(file.repo.name, f"{file.source.name}/" if file.source.name else "")


def _could_be_main(file: TaskFile) -> bool:
    has_such_a_name = file.source.may_be_main and os.path.basename(file.path).lower() in TODO_NAMES
    is_only_a_page = file.source.is_read_with_caution and not file.total
    return has_such_a_name and file.takes(Action.ADD) and not (is_only_a_page or file.error)


def _each_once(files: list[TaskFile]) -> list[TaskFile]:
    owners = owners_among(file.source for file in files)
    return [file for file in files if owners[file.source.real_path] is file.source or file.error]

"""The histories of what was pushed to each repo's upstream, read without touching a working tree."""

from typing import NamedTuple

from workspace_todo.history.gaps import listed
from workspace_todo.history.listing import Branch
from workspace_todo.history.opening import Whereabouts, histories_at, locate
from workspace_todo.history.pushed_files import pushed_main_file, pushed_other_files
from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.sources.branches.model import SideBranch
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.git.history import QUIET_FETCH
from workspace_todo.system.git.run import GitFailed, run_git
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX, Repo
from workspace_todo.workspace.parallel import in_parallel, in_parallel_with_progress

FETCH_TIMEOUT = 120.0


class Fetched(NamedTuple):
    task_set: TaskSet
    """With the tasks as they were pushed."""
    histories: list[RepoHistory]
    failures: dict[str, str]
    """By repo, why its fetch failed."""


class _PushedTasks(TaskSet):
    """The upstream may have sources that the working tree has not, and lack some that it has."""

    def __init__(self, context: Context, files: dict[str, list[TaskFile]]) -> None:
        super().__init__(context, [file for some in files.values() for file in some])
        self._pushed = {name: [file.source for file in some] for name, some in files.items()}

    def survey_branches(self, repos: list[Repo]) -> None:
        """The local branches are no part of what was pushed."""

    def side_branches(self, repo: Repo) -> list[SideBranch]:
        return []

    def sources(self, repo: Repo) -> list[Source]:
        return self._pushed.get(repo.name) or super().sources(repo)


def fetch_histories(task_set: TaskSet, repos: list[Repo]) -> Fetched:
    """A repo with no upstream is read as it is."""
    failures: dict[str, str] = {}
    if any(repo.issues for repo in repos):
        failures = _refresh_issues(task_set, repos)
        task_set = TaskSet(task_set.context)
    places = locate(task_set, repos)
    branches = {one for place in places for one in (place.home, place.of_main_file) if one and one.git.upstream}
    outcomes = in_parallel_with_progress(task_set.context, "Fetching", _fetch, branches)
    fetched = dict(zip(branches, outcomes, strict=True))
    pushed: dict[Branch | None, Branch] = {local: branch for local, (branch, _) in fetched.items()}
    local = []
    for place in places:
        own = [fetched[branch] for branch in (place.home, place.of_main_file) if branch in fetched]
        if failure := next((failure for _, failure in own if failure), None):
            failures[place.repo.name] = f"{failure}. {failures.get(place.repo.name, '')}".removesuffix(". ")
        if not own and place.repo.name != INBOX and any(file.total for file in task_set.files_of(place.repo)):
            local.append(place.repo.name)
    if local:
        task_set.context.warn(
            None, f"there is no upstream to fetch for {listed(local)}, so the local file is reported."
        )
    places = [
        one._replace(home=pushed.get(one.home, one.home), of_main_file=pushed.get(one.of_main_file, one.of_main_file))
        for one in places
    ]
    on_disk = {repo: [task_set.read(source) for source in task_set.sources(repo)] for repo in repos}
    turned = in_parallel(lambda place: _as_pushed(place, on_disk[place.repo]), places)
    task_set = _PushedTasks(task_set.context, {place.repo.name: files for place, files in turned})
    return Fetched(task_set, histories_at(task_set, [place for place, _ in turned]), failures)


def _refresh_issues(task_set: TaskSet, repos: list[Repo]) -> dict[str, str]:
    """By repo, what went wrong."""
    from workspace_todo.operations.sync_issues import sync_issues  # it loads the HTTP client

    failed = [sync for sync in sync_issues(task_set, repos) if sync.error]
    return {sync.repo: f"{sync.error} Its issues are reported as last synced" for sync in failed}


def _fetch(branch: Branch) -> tuple[Branch, str | None]:
    """The branch of the upstream, and what went wrong."""
    checkout, name = branch.checkout, branch.git.upstream
    failure = None
    timeout = max(FETCH_TIMEOUT, checkout.timeout)
    try:
        run_git(checkout.path, *QUIET_FETCH, timeout=timeout, online=True)
        checkout = checkout.with_downloads(timeout)
    except GitFailed as error:
        failure = f"{error.cause}. {name} is reported as last fetched"
    try:
        tip = checkout.git("rev-parse", "--verify", "@{upstream}").decode().strip()
    except GitFailed:
        return branch, f"its upstream {name} is gone, so the local file is reported"
    return branch._replace(checkout=checkout, pushed_tip=tip), failure


def _as_pushed(place: Whereabouts, on_disk: list[TaskFile]) -> tuple[Whereabouts, list[TaskFile]]:
    main, *others = on_disk
    if place.of_main_file and place.of_main_file.pushed_tip and place.main_path:
        main, path = pushed_main_file(main.source, place.of_main_file, place.main_path)
        place = place._replace(main_path=path)
    if place.home and place.home.pushed_tip:
        copies = [file for file in others if file.source.is_copy]
        in_the_repo = [file.source for file in others if file not in copies]
        others = [*pushed_other_files(main.source, in_the_repo, place.home), *copies]
    return place, [main, *others]

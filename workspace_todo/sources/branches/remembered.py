"""A repo's branches. While no branch moves and no worktree's task file changes, they come from one cache entry."""

from functools import partial
from typing import NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.sources.branches.model import SideBranch
from workspace_todo.system import clock
from workspace_todo.system.git.branch_files import Repository
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.storage.versions import Version, all_confirmed, version_of
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.parallel import in_parallel
from workspace_todo.workspace.progress import ProgressMeter

_WORTH_THREADS = 8


class RepoBranches(NamedTuple):
    branches: list[SideBranch]
    """Those that have changed a task."""
    warnings: list[str]
    versions: list[Version]
    """Of the files that the answer rests on."""
    day: str = ""
    """On which it was worked out. Branches grow old with no file changing."""


def branches_of(context: Context, repos: list[Repo]) -> list[RepoBranches]:
    """For each repo. It never raises: what cannot be read becomes a warning."""
    workspace = context.workspace
    found = {repo: _remembered(workspace, repo) for repo in repos}
    changed = [repo for repo in repos if found[repo] is None]
    if not changed:
        return [branches for repo in repos if (branches := found[repo])]
    with ProgressMeter(context, "Reading branches"):
        if len(changed) >= _WORTH_THREADS:
            found.update(zip(changed, in_parallel(partial(_surveyed, workspace), changed), strict=True))
        return [found[repo] or _surveyed(workspace, repo) for repo in repos]


def _remembered(workspace: Workspace, repo: Repo) -> RepoBranches | None:
    """None if something has changed since they were last surveyed."""
    last = _load(workspace, repo)
    if last is None and checkout_above(repo.home) is None:
        return RepoBranches([], [], [])
    if last is None or last.day != clock.today().isoformat():
        return None
    as_stored = list(last.versions)
    if not all_confirmed(last.versions):
        return None
    if last.versions != as_stored:
        _store(workspace, repo, last)  # without the checksums, so that the next reader can skip the files
    return last


def _surveyed(workspace: Workspace, repo: Repo) -> RepoBranches:
    """A hook starts no git: it goes by the last survey, and by the files of the worktrees."""
    top = checkout_above(repo.home)
    if top is None:
        return RepoBranches([], [], [])
    repository = Repository.at(top)
    found = RepoBranches([], [], list(map(version_of, repository.paths_to_watch())), clock.today().isoformat())
    names = repository.branch_names()
    worktrees = repository.other_worktrees()
    if names is not None and len(names) <= 1 and not worktrees:
        _store(workspace, repo, found)
        return found
    surveyed: list[Version] = []
    if workspace.is_for_a_hook:
        if last := _load(workspace, repo):
            found.branches.extend(branch for branch in last.branches if names is None or branch.name in names)
            if len(found.branches) == len(last.branches):  # or else one may have been renamed
                surveyed = last.versions
        if not worktrees:
            return found

    from workspace_todo.sources.branches.survey import BranchSurvey  # it loads the readers of git and of every format

    at_home = workspace.with_main_checkouts()
    survey = BranchSurvey(at_home, at_home.repo(repo.name), repository)
    try:
        if workspace.is_for_a_hook:
            found.branches.extend(survey.finished_in_worktrees(surveyed))
        else:
            found.branches.extend(survey.branches())
    except WtodoError as error:
        found.warnings.append(f"the tasks on its other branches are left out: {error}")
        return found
    found.warnings.extend(survey.warnings)
    found.versions.extend(survey.versions)
    if not workspace.is_for_a_hook:
        _store(workspace, repo, found)
    return found


def _cache_entry(repo: Repo) -> tuple[str, object]:
    return f"branches:{repo.name}:{repo.home}", (repo.name, repo.home, repo.todo, repo.sources, repo.encoding)


def _load(workspace: Workspace, repo: Repo) -> RepoBranches | None:
    stored = workspace.cache.get(*_cache_entry(repo))
    if stored is None:
        return None
    branches, *others = stored
    return RepoBranches([SideBranch.from_plain_data(branch) for branch in branches], *others)


def _store(workspace: Workspace, repo: Repo, found: RepoBranches) -> None:
    branches = [branch.as_plain_data() for branch in found.branches]
    workspace.cache.put(*_cache_entry(repo), (branches, found.warnings, found.versions, found.day))

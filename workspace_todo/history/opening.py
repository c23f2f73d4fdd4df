"""Opening the histories of many repos at once."""

import os
from typing import NamedTuple

from workspace_todo.history.listing import Branch, CommitListing, MainListing
from workspace_todo.history.other_listing import OtherListing
from workspace_todo.history.renaming import owners_of_files
from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.sources.places import is_in_place
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.history import GitCheckout, tracked_file
from workspace_todo.system.storage.files import is_within
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.git_survey import GitSurvey
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.parallel import in_parallel_with_progress


class Whereabouts(NamedTuple):
    """Where git has a repo. A branch is None outside any checkout, and in one that git fails on."""

    repo: Repo
    home: Branch | None
    of_main_file: Branch | None
    """The same, unless that file is a link into another checkout."""
    main_path: str | None
    """Relative to its checkout."""


def open_histories(task_set: TaskSet, repos: list[Repo]) -> list[RepoHistory]:
    return histories_at(task_set, locate(task_set, repos))


def locate(task_set: TaskSet, repos: list[Repo]) -> list[Whereabouts]:
    timeout = task_set.workspace.git_timeout
    mains = [task_set.sources(repo)[0] for repo in repos if os.path.isdir(repo.path)]
    homes = {main.repo: top for main in mains if (top := checkout_above(os.path.realpath(main.repo.path)))}
    # The history of a file that may not be read would tell what it holds.
    readable = (main for main in mains if is_in_place(main, main.path))
    tracked = {main.repo: file for main in readable if (file := tracked_file(main.path, timeout))}
    linked = {repo: file.checkout.path for repo, file in tracked.items() if file.checkout.path not in homes.values()}
    branches = _branches(task_set, homes) | _branches(task_set, linked)
    found = []
    for repo in repos:
        home, file = branches.get(homes.get(repo, "")), tracked.get(repo)
        of_main_file = branches.get(file.checkout.path) if file else None
        found.append(Whereabouts(repo, home, of_main_file, file.path if file else None))
    return found


def histories_at(task_set: TaskSet, places: list[Whereabouts]) -> list[RepoHistory]:
    owners = owners_of_files(task_set, [place.repo for place in places])
    histories = []
    for place in places:
        sources = task_set.sources(place.repo)
        files = [task_set.read(source) for source in sources if owners[source.real_path] is source]
        histories.append(RepoHistory(place.repo, files, place.home or place.of_main_file, _listings(place, files)))
    in_parallel_with_progress(task_set.context, "Listing commits", RepoHistory.open, histories)
    return histories


def _branches(task_set: TaskSet, checkouts: dict[Repo, str]) -> dict[str, Branch]:
    """By checkout. A member may be a folder of a larger one, and several may share one."""
    first_members: dict[str, Repo] = {}
    for repo, top in checkouts.items():
        first_members.setdefault(top, Repo(repo.name, top, top))
    asking = GitSurvey(task_set.context, list(first_members.values()))
    for repo in checkouts:
        task_set.files_of(repo)  # while git works
    states, timeout = asking.states(), task_set.workspace.git_timeout
    return {
        top: Branch(GitCheckout(top, timeout), states[member.name])
        for top, member in first_members.items()
        if member.name in states
    }


def _listings(place: Whereabouts, files: list[TaskFile]) -> list[CommitListing]:
    main: CommitListing | None = None
    if place.of_main_file and place.main_path and files and not files[0].source.name:
        main = MainListing(place.of_main_file, files[0], place.main_path)
    listings = [main] if main else []
    if place.home and (others := [file for file in files if file.source.name and _lies_in(file, place.home.checkout)]):
        listings.append(OtherListing(place.home, others, main))
    return listings


def _lies_in(file: TaskFile, checkout: GitCheckout) -> bool:
    source = file.source
    if source.is_copy:
        return False
    may_be_read = not file.error or is_in_place(source, source.path)
    return may_be_read and (source.real_path == source.path or is_within(source.real_path, checkout.path))

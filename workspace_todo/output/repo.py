"""`repo list`, `repo add`, `repo remove` and `repo clone`: the workspace's members."""

from dataclasses import dataclass

from workspace_todo.operations.cloning import Clone
from workspace_todo.output.common.page import BAD, GOOD, QUIET, REF, Page, Row, Table, aside, short_path
from workspace_todo.output.common.repos import error_text
from workspace_todo.output.common.view import Data, View
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_CLONE_STYLES = {"cloned": GOOD, "failed": BAD}


class MembersView(View):
    def __init__(self, task_set: TaskSet) -> None:
        members = task_set.workspace.members
        task_set.files(members)  # for its warnings
        self._main_files = [task_set.main_file(repo) for repo in members]

    def data(self) -> Data:
        return {"repos": [_member_data(file) for file in self._main_files]}

    def page(self) -> Page:
        return Page().table(Table([_member_row(file.repo) for file in self._main_files]))


@dataclass
class RepoAddedView(View):
    repo: Repo

    def data(self) -> Data:
        return {"repos": [_name_and_path(self.repo)]}

    def page(self) -> Page:
        return Page().line(("member  ", GOOD), (self.repo.name, REF), f"  {self.repo.home}")


@dataclass
class RepoRemovedView(View):
    repo: Repo

    def data(self) -> Data:
        return {"repos": [_name_and_path(self.repo)]}

    def page(self) -> Page:
        return Page().line(("removed  ", GOOD), (self.repo.name, REF), aside(f"{self.repo.home} is untouched"))


@dataclass
class ClonesView(View):
    clones: list[Clone]
    cwd: str

    def data(self) -> Data:
        repos = [_name_and_path(clone.repo) | {"result": clone.result, "error": clone.error} for clone in self.clones]
        return {"repos": repos}

    def page(self) -> Page:
        if not self.clones:
            return Page().line("The workspace has no members yet.")
        return Page().table(Table([self._row(clone) for clone in self.clones]))

    def hints(self) -> list[str]:
        if any(clone.result == "cloned" for clone in self.clones):
            return ["`wtodo install git` has git merge their TODO files task by task."]
        return []

    def fails(self, *, strict: bool) -> bool:
        return any(clone.error for clone in self.clones)

    def _row(self, clone: Clone) -> Row:
        remark = clone.error or (short_path(clone.repo.home, self.cwd), QUIET)
        return [(clone.result, _CLONE_STYLES.get(clone.result, QUIET)), (clone.repo.name, REF), remark]


def _name_and_path(repo: Repo) -> Data:
    return {"name": repo.name, "path": repo.home}


def _member_data(main_file: TaskFile) -> Data:
    repo = main_file.repo
    return {
        "name": repo.name,
        "aliases": repo.aliases,
        "groups": repo.groups,
        "path": repo.path,
        "file": main_file.path,
        "url": repo.url or None,
        "error": error_text(main_file),
    }


def _member_row(repo: Repo) -> Row:
    aliases = [f"alias {alias}" for alias in repo.aliases]
    groups = [f"group {group}" for group in repo.groups]
    return [(repo.name, REF), [(repo.path, ""), aside(", ".join(aliases + groups))]]

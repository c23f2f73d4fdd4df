"""`init`: the new workspace's members, the files written, and the paths accepted."""

from dataclasses import dataclass

from workspace_todo.output.common.page import GOOD, QUIET, REF, Page, Row, Table, short_path
from workspace_todo.output.common.view import Data, View
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.text.quoting import counted
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Reach


@dataclass
class InitView(View):
    context: Context
    accepted: list[Reach]
    wrote_config: bool
    wrote_index: bool

    def data(self) -> Data:
        workspace = self.context.workspace
        return {
            "root": workspace.root,
            "repos": [{"name": repo.name, "path": repo.home} for repo in workspace.members],
            "files": self._written(),
            "accepted": [reach._asdict() | {"url": reach.url or None} for reach in self.accepted],
        }

    def page(self) -> Page:
        root = self.context.workspace.root
        members = self.context.workspace.members
        page = Page().line(f"{root} is a workspace of {counted(len(members), 'repo')}.")
        page.table(Table([[(repo.name, REF), relative_path(repo.home, root)] for repo in members], indent=2))
        page.table(Table([[("wrote", GOOD), short_path(path, self.context.cwd)] for path in self._written()]))
        if self.accepted:
            page.line("These lie outside the root, and wtodo may now read and write them:")
            page.table(Table([_accepted_row(reach) for reach in self.accepted]))
        return page.line(("Next: `wtodo status`. `wtodo repo add PATH` adds a repo from anywhere.", QUIET))

    def _written(self) -> list[str]:
        workspace = self.context.workspace
        paths = []
        if self.wrote_config:
            paths.append(workspace.config_file)
        if self.wrote_index:
            paths.append(workspace.inbox.main_path())
        return paths


def _accepted_row(reach: Reach) -> Row:
    what = f"`{reach.key}` of {reach.repo}"
    if reach.url:
        what += f", cloned from {reach.url}"
    return [("accepted", GOOD), reach.path, (what, QUIET)]

"""`install HARNESS` and `uninstall HARNESS`: the files that were edited, and what is left for the user to do."""

from dataclasses import dataclass

from workspace_todo.agents.harnesses.harness import Advice
from workspace_todo.agents.harnesses.install.edits import FileEdit, make_edits, plan_install, plan_uninstall
from workspace_todo.agents.harnesses.install.targets import InstallTarget
from workspace_todo.operations.transaction.baseline import diff_of
from workspace_todo.output.common.page import DRY_RUN, GOOD, QUIET, REF, Page, Row, Table, short_path
from workspace_todo.output.common.view import Data, View
from workspace_todo.workspace.load import current_folder


@dataclass
class HarnessEditsView(View):
    target: InstallTarget
    edits: list[FileEdit]
    steps: list[Advice]
    dry_run: bool

    def data(self) -> Data:
        return {
            "target": self.target.name,
            "dry_run": self.dry_run,
            "files": [{"path": edit.path, "action": edit.action, "diff": _diff(edit)} for edit in self.edits],
            "steps": [step._asdict() for step in self.steps],
        }

    def page(self) -> Page:
        page = Page()
        for edit in self.edits:
            # A whole file of ours is no news, but a change to one of the user's is.
            is_the_users = not self.target.owns_whole(edit.path)
            if is_the_users and (self.dry_run or edit.action == "changed"):
                page.diff(_diff(edit))
        page.table(Table([_edit_row(edit) for edit in self.edits]))
        if not self.edits:
            page.line(f"{self.target.name} is not installed in {self.target.root or 'the home folder'}.")
        if self.dry_run:
            return page.line(DRY_RUN)
        for step in self.steps:
            page.gap().line(step.text)
            page.table(Table([[(command, REF)] for command in step.commands], indent=2))
        return page


def installed(target: InstallTarget, dry_run: bool) -> HarnessEditsView:
    edits = plan_install(target)
    steps = target.advice_after_install()
    if not dry_run:
        make_edits(target, edits)
    return HarnessEditsView(target, edits, steps, dry_run)


def uninstalled(target: InstallTarget, dry_run: bool) -> HarnessEditsView:
    edits = plan_uninstall(target)
    if not dry_run:
        make_edits(target, edits, uninstalling=True)
    steps = target.advice_after_uninstall() if edits else []
    return HarnessEditsView(target, edits, steps, dry_run)


def _edit_row(edit: FileEdit) -> Row:
    style = QUIET if edit.action == "unchanged" else GOOD
    return [(edit.action, style), short_path(edit.path, current_folder())]


def _diff(edit: FileEdit) -> str:
    name = short_path(edit.path, current_folder()).lstrip("/")
    return diff_of(name, edit.before or b"", edit.after or b"")

"""`doctor`: each finding with its remedy, and what `--fix` has mended."""

from dataclasses import dataclass

from workspace_todo.operations.linking import repair_reworded_links
from workspace_todo.operations.renumber import repair_duplicate_ids
from workspace_todo.operations.sync import sync_workspace
from workspace_todo.operations.transaction.apply import apply
from workspace_todo.output.common.page import BAD, GOOD, QUIET, Page, short_path
from workspace_todo.output.common.view import Data, View
from workspace_todo.output.doctor.finding import Finding
from workspace_todo.output.doctor.git import examine_git
from workspace_todo.output.doctor.integrations import examine_integrations
from workspace_todo.output.doctor.series import series_broken_off
from workspace_todo.output.doctor.state import examine_state
from workspace_todo.output.doctor.workspace import examine_workspace
from workspace_todo.system.text.quoting import counted
from workspace_todo.tasks.dependencies import FIX_THE_LINK
from workspace_todo.tasks.task_set import open_task_set
from workspace_todo.workspace.context import Context


@dataclass
class DoctorView(View):
    findings: list[Finding]
    fixed: list[str]
    cwd: str

    def data(self) -> Data:
        return {"findings": [finding._asdict() for finding in self.findings], "fixed": self.fixed}

    def page(self) -> Page:
        page = Page()
        for repair in self.fixed:
            page.line(("fixed: ", GOOD), repair)
        problems = [finding for finding in self.findings if not finding.minor]
        remarks = [finding for finding in self.findings if finding.minor]
        for finding in problems + remarks:
            place = f"{short_path(finding.file, self.cwd)}:{finding.line}: "
            label = ("remark: ", QUIET) if finding.minor else ("problem: ", BAD)
            page.line((place, "bold"), label, f"{finding.message}.")
            page.line((finding.remedy, QUIET), indent=2)
        if not problems:
            return page.line(("No problems.", GOOD))
        return page.line(f"{counted(len(problems), 'problem')}.")

    def fails(self, *, strict: bool) -> bool:
        return any(strict or not finding.minor for finding in self.findings)


def examined(context: Context, *, fix: bool) -> DoctorView:
    """Run every check. With `fix`, first mend what can be mended."""
    fixed = _repair(context) if fix else []
    task_set = open_task_set(context)
    findings = [
        *examine_state(context),
        *examine_workspace(task_set),
        *series_broken_off(task_set),
        *examine_git(context.workspace),
        *examine_integrations(context.workspace),
    ]
    return DoctorView(findings, fixed, context.cwd)


def _repair(context: Context) -> list[str]:
    """Returns a line for each repair."""
    fixed = []
    for _, task, remark in apply(context, repair_duplicate_ids).effects:
        fixed.append(f"{task.ref} is the new id of “{task.title}”, which {remark}")
    for _, task, remark in apply(context, repair_reworded_links).effects:
        fixed.append(f"{task.ref} now {remark}, which was reworded")
    for repo, message in list(context.warnings):
        if message.endswith(FIX_THE_LINK):
            del context.warnings[repo, message]
    if sync_workspace(context, add_index=False):
        fixed.append("refreshed the index")
    return fixed

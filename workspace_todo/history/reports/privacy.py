"""Leaving private tasks out of a report that is written to a more public file."""

from functools import cache

from workspace_todo.history.reports.model import Report
from workspace_todo.model import Ref, Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.tasks.overview import DORMANT, RepoStatus, total_of
from workspace_todo.tasks.privacy import path_behind
from workspace_todo.workspace.privacy import may_copy


def fit_for(report: Report, output: str) -> tuple[Report, list[str]]:
    """The report as that file may hold it, and the paths of the task files that it leaves out."""
    task_set = report.task_set

    @cache
    def is_allowed(path: str | None) -> bool:
        return not path or may_copy(task_set.workspace, origin=path, to=output)

    def may_tell_of(ref: str | None) -> bool:
        return ref is None or is_allowed(path_behind(task_set, Ref(ref)))

    def may_show(task: Task) -> bool:
        # A task that only a branch has is as private as its file there, and as the one that it is to land in.
        return is_allowed(report.on_disk.path_of(task)) and is_allowed(report.on_disk.file_of(task).path)

    def may_sum_up(file: TaskFile) -> bool:
        # In a tracker's folder, each task has a file of its own.
        return file.is_empty or all(map(is_allowed, {file.path, *(task.file for task in file.active)}))

    def status_of(status: RepoStatus) -> RepoStatus:
        sources = [source for source in status.sources if may_sum_up(source.file)]
        counts = total_of(source.counts for source in sources if source.folded != DORMANT)
        on_branches = [task for task in status.on_branches if may_show(task)]
        return status._replace(sources=sources, counts=counts, on_branches=on_branches)

    left_out = [file.path for file in report.files if not may_sum_up(file)]
    fitted = report._replace(
        repos=[status_of(status) for status in report.repos],
        sections={
            name: [item for item in items if may_tell_of(item.task.ref)] for name, items in report.sections.items()
        },
        findings=[finding for finding in report.findings if may_tell_of(finding.ref)],
        needs=[need for need in report.needs if need.task is None or may_show(need.task)],
        goals=[goal for goal in report.goals if may_tell_of(goal.task.ref)],
        warnings={
            (repo, message): topic
            for (repo, message), topic in report.warnings.items()
            if not any(path in message for path in left_out)
        },
    )
    return fitted, left_out

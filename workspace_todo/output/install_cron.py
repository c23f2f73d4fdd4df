"""`install cron`: a crontab line that runs `wtodo report`."""

import os
import sys
from dataclasses import dataclass
from typing import NamedTuple

from workspace_todo.agents.harnesses.install.program import wtodo_command
from workspace_todo.errors import UsageError
from workspace_todo.history.reports.crontab import checked_schedule, crontab_line, shell_command
from workspace_todo.history.reports.run import check_output
from workspace_todo.history.reports.scheduled_task import command_line, registering_line
from workspace_todo.output.common.view import Data, View
from workspace_todo.system.storage.state import file_name_for
from workspace_todo.tasks.query import repos_in_scope
from workspace_todo.workspace.context import Context


class CronJob(NamedTuple):
    schedule: str
    since: str
    form: str | None
    output: str | None
    """The file to keep fresh. With none, cron mails the news."""
    fetch: bool
    repos: tuple[str, ...]
    groups: tuple[str, ...]


@dataclass
class CronView(View):
    line: str
    command: str

    def data(self) -> Data:
        return {"line": self.line, "command": self.command}

    def page(self) -> str:
        return self.line + "\n"


def cron_line_for(context: Context, job: CronJob) -> CronView:
    """Raises now whatever the job would fail on later, when nobody is watching."""
    repos_in_scope(context, job.repos, job.groups)
    if job.output:
        check_output(context.workspace, job.output)
    if sys.platform == "win32":
        return _scheduled_task(context, job)
    command = shell_command(_arguments(context, job))
    return CronView(crontab_line(checked_schedule(job.schedule), command), command)


def _scheduled_task(context: Context, job: CronJob) -> CronView:
    if not job.output:
        raise UsageError("the Task Scheduler of Windows sends no mail", "Name a file to keep fresh, with -o.")
    name, words = f"wtodo report {file_name_for(os.path.abspath(job.output))}", _arguments(context, job)
    return CronView(registering_line(name, checked_schedule(job.schedule), words), command_line(words))


def _arguments(context: Context, job: CronJob) -> list[str]:
    arguments = [*wtodo_command(), "-w", context.workspace.root, "report", "--since", job.since]
    if job.output:
        arguments += ["-o", os.path.abspath(job.output)]
    else:
        arguments.append("--if-changed")
    if job.form:
        arguments += ["--format", job.form]
    if job.fetch:
        arguments.append("--fetch")
    for name in job.repos:
        arguments += ["--repo", context.repo(name).name]
    for name in job.groups:
        arguments += ["--group", name]
    return arguments

"""For `doctor`: what is wrong with wtodo's own files, and with what a clone brought."""

import os
import stat
from collections.abc import Iterator

from workspace_todo.errors import Refused
from workspace_todo.output.doctor.finding import Finding
from workspace_todo.system.storage.incidents import incidents
from workspace_todo.tasks.recovery import journal_files, try_to_recover
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

_MOST_OBSTACLES = 20


def examine_state(context: Context) -> list[Finding]:
    workspace = context.workspace
    return [*_interrupted(context), *_not_accepted(workspace), *list(_obstacles(workspace))[:_MOST_OBSTACLES]]


def _interrupted(context: Context) -> Iterator[Finding]:
    workspace = context.workspace
    failure = try_to_recover(context)
    if failure and (left := journal_files(workspace)):
        remedy = "Mend that, and run `wtodo doctor` again."
        yield Finding("interrupted-change", None, left[-1], 1, failure.removesuffix("."), remedy)
    for path, message, needs_a_look in incidents(workspace.state):
        if needs_a_look:
            remedy = "Delete this file once the tasks are right."
        else:
            remedy = "Make the change again. This remark goes after a week, or when you delete that file."
        yield Finding("interrupted-change", None, path, 1, message.removesuffix("."), remedy, minor=not needs_a_look)


def _not_accepted(workspace: Workspace) -> Iterator[Finding]:
    for reach in workspace.withheld:
        message = f"`{reach.key}` of {reach.repo} names {reach.path}, outside the root, and is skipped"
        remedy = f"If you trust this file, run `wtodo init` in {workspace.root}."
        yield Finding("not-accepted", reach.repo, workspace.config_file, 1, message, remedy)


def _obstacles(workspace: Workspace) -> Iterator[Finding]:
    """Whatever under `.wtodo` is neither a folder nor a regular file."""
    gate, waiting = workspace.state.gate, [workspace.state.path]
    while waiting:
        path = waiting.pop()
        try:
            status = gate.stat(path)
        except (OSError, Refused):
            continue  # another user's
        if status is None or stat.S_ISREG(status.st_mode):
            continue
        if stat.S_ISDIR(status.st_mode):
            waiting += [os.path.join(path, name) for name in gate.names(path)]
        else:
            message = "this is a link, a pipe or a device, which wtodo does not open"
            yield Finding("obstacle", None, path, 1, message, "Move it away.")

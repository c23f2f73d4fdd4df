"""What is wrong with a workspace, where, and what to do about it."""

from collections.abc import Iterator
from functools import partial

from workspace_todo.errors import MissingRepo, WtodoError
from workspace_todo.operations.membership import config_line_of
from workspace_todo.operations.sync import index_revision, index_start
from workspace_todo.output.doctor.finding import Finding
from workspace_todo.output.doctor.renumbered import links_to_renumbered
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.files import relative_path
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.discover import matching_checkouts


def examine_workspace(task_set: TaskSet) -> list[Finding]:
    return [
        *_membership(task_set),
        *_files(task_set),
        *_links(task_set),
        *_index(task_set),
        *links_to_renumbered(task_set),
    ]


def _every_file(task_set: TaskSet) -> list[TaskFile]:
    """All task files, read with no warning, since each fault becomes a finding."""
    return [file for repo in task_set.workspace.repos for file in task_set.files_of(repo)]


def _membership(task_set: TaskSet) -> Iterator[Finding]:
    workspace = task_set.workspace
    for file in _every_file(task_set):
        repo = file.repo
        error = file.error
        if isinstance(error, MissingRepo):
            line = config_line_of(workspace, repo)
            yield Finding("missing-repo", repo.name, workspace.config_file, line, error.cause, error.remedy)
        elif error:
            yield Finding("unreadable", repo.name, file.path, 1, error.cause, error.remedy)
    for repo in workspace.repos:
        for cause, remedy in task_set.repo_sources(repo).warnings:
            yield Finding("too-many-sources", repo.name, workspace.config_file, 1, cause, remedy)
    # A `!pattern` says that a repo was left out on purpose.
    patterns = ["*", *(pattern for pattern in workspace.discover if pattern.startswith("!"))]
    for _, path in matching_checkouts(workspace, patterns, partial(task_set.context.warn, None)):
        folder = relative_path(path, workspace.root)
        remedy = f'Run `wtodo repo add {path}`, or add "!{folder}" to `discover`.'
        message = f"the git repo {folder} is not a member"
        yield Finding("not-a-member", None, workspace.config_file, 1, message, remedy, minor=True)


def _files(task_set: TaskSet) -> Iterator[Finding]:
    for file in _every_file(task_set):
        name = file.repo.name
        for problem in file.problems:
            yield Finding(problem.kind, name, problem.file or file.path, problem.line, problem.message, problem.remedy)
        is_for_tasks_alone = file.source.kind in ("todo", "ai-todo") and file.repo is not task_set.workspace.inbox
        if file.uncounted and file.total and is_for_tasks_alone:
            message = f"bullets with no box are not counted as tasks ({file.uncounted} here)"
            remedy = "Put `[ ]` before those that are tasks."
            yield Finding("uncounted", name, file.path, 1, message, remedy, minor=True)


def _links(task_set: TaskSet) -> Iterator[Finding]:
    for task, kind, written, target in task_set.dependencies.links():
        place = (task.repo, task_set.path_of(task), task.line)
        # "Related: see the wiki" is a remark. Only a dependency can do harm by naming no task.
        looks_like_a_ref = target.ref.key and " " not in target.ref and ":" not in target.ref
        is_remark = kind != "depends-on" and not looks_like_a_ref
        if target.is_reworded and task.unfinished:
            message = f"{task.ref} {kind} {written}, which was reworded by hand and seems to be {target.ref} now"
            yield Finding("reworded-link", *place, message, "Run `wtodo doctor --fix`.")
        if target.problem and task.unfinished and not (is_remark or task_set.is_from_a_forge(task)):
            remedy = f"Bring it back, or run `wtodo unlink {task.ref} '{target.ref}'`."
            yield Finding("dangling-link", *place, f"{task.ref} {kind} {target.ref}, which {target.problem}", remedy)
    for cycle in task_set.dependencies.cycles():
        first = cycle[0]
        message = f"these tasks wait for each other: {' → '.join(task.ref for task in [*cycle[:20], first])}"
        yield Finding(
            "cycle", first.repo, task_set.path_of(first), first.line, message, "Break it with `wtodo unlink`."
        )


def _index(task_set: TaskSet) -> Iterator[Finding]:
    meta = task_set.main_file(task_set.workspace.inbox)
    try:
        line = None if task_set.workspace.implicit else index_start(task_set.workspace)
        if line and index_revision(task_set.context):
            message, remedy = "the index is out of date", "Run `wtodo sync`."
            yield Finding("stale-index", meta.repo.name, meta.path, line, message, remedy, minor=True)
    except WtodoError as error:
        yield Finding("stale-index", meta.repo.name, meta.path, 1, "the index cannot be written", str(error))

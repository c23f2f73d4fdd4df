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
from workspace_todo.tasks.task_set import Board
from workspace_todo.workspace.discover import matching_checkouts


def examine_workspace(board: Board) -> list[Finding]:
    return [*_membership(board), *_files(board), *_links(board), *_index(board), *links_to_renumbered(board)]


def _every_file(board: Board) -> list[TaskFile]:
    """Unlike `board.files`, it warns of nothing, since each fault becomes a finding."""
    return [file for repo in board.workspace.repos for file in board.files_of(repo)]


def _membership(board: Board) -> Iterator[Finding]:
    workspace = board.workspace
    for file in _every_file(board):
        repo = file.repo
        if error := file.error:
            if isinstance(error, MissingRepo):
                kind, place = "missing-repo", (workspace.config_file, config_line_of(workspace, repo))
            else:
                kind, place = "unreadable", (file.path, 1)
            yield Finding(kind, repo.name, *place, error.cause, error.remedy)
    for repo in workspace.repos:
        for cause, remedy in board.repo_sources(repo).warnings:
            yield Finding("too-many-sources", repo.name, workspace.config_file, 1, cause, remedy)
    # A `!pattern` says that a repo was left out on purpose.
    patterns = ["*", *(pattern for pattern in workspace.discover if pattern.startswith("!"))]
    for _, path in matching_checkouts(workspace, patterns, partial(board.context.warn, None)):
        folder = relative_path(path, workspace.root)
        remedy = f'Run `wtodo repo add {path}`, or add "!{folder}" to `discover`.'
        yield Finding(
            "not-a-member", None, workspace.config_file, 1, f"the git repo {folder} is not a member", remedy, True
        )


def _files(board: Board) -> Iterator[Finding]:
    for file in _every_file(board):
        name = file.repo.name
        for problem in file.problems:
            yield Finding(problem.kind, name, problem.file or file.path, problem.line, problem.message, problem.remedy)
        is_for_tasks_alone = file.source.kind in ("todo", "ai-todo") and file.repo is not board.workspace.inbox
        if file.uncounted and file.total and is_for_tasks_alone:
            message = f"bullets with no box are not counted as tasks ({file.uncounted} here)"
            yield Finding("uncounted", name, file.path, 1, message, "Put `[ ]` before those that are tasks.", True)


def _links(board: Board) -> Iterator[Finding]:
    for task, kind, written, target in board.dependencies.links():
        place = (task.repo, board.path_of(task), task.line)
        # "Related: see the wiki" is a remark. Only a dependency can do harm by naming no task.
        is_remark = kind != "depends-on" and (not target.ref.key or " " in target.ref or ":" in target.ref)
        if target.is_reworded and task.unfinished:
            message = f"{task.ref} {kind} {written}, which was reworded by hand and seems to be {target.ref} now"
            yield Finding("reworded-link", *place, message, "Run `wtodo doctor --fix`.")
        if target.problem and task.unfinished and not is_remark:
            remedy = f"Bring it back, or run `wtodo unlink {task.ref} '{target.ref}'`."
            yield Finding("dangling-link", *place, f"{task.ref} {kind} {target.ref}, which {target.problem}", remedy)
    for cycle in board.dependencies.cycles():
        first = cycle[0]
        message = f"these tasks wait for each other: {' → '.join(task.ref for task in [*cycle[:20], first])}"
        yield Finding("cycle", first.repo, board.path_of(first), first.line, message, "Break it with `wtodo unlink`.")


def _index(board: Board) -> Iterator[Finding]:
    meta = board.main_file(board.workspace.inbox)
    try:
        line = None if board.workspace.implicit else index_start(board.workspace)
        if line and index_revision(board.workspace):
            yield Finding(
                "stale-index", meta.repo.name, meta.path, line, "the index is out of date", "Run `wtodo sync`."
            )
    except WtodoError as error:
        yield Finding("stale-index", meta.repo.name, meta.path, 1, "the index cannot be written", str(error))

"""The TODO and FIXME comments of a repo's tracked files. It is a source that is read only when it is asked for."""

import os
from functools import cache, partial

from workspace_todo.errors import Refused
from workspace_todo.formats.comments import WORDS, CodeComment, lines_in_comments, read_comment
from workspace_todo.formats.core.handles import assign_handles
from workspace_todo.model import COMMENTS, MAX_TITLE, Action, Problem, State, Task, put_in_source
from workspace_todo.sources.elsewhere import is_not_our_code
from workspace_todo.sources.repo_sources import sources_of
from workspace_todo.sources.source import Contents, Source
from workspace_todo.sources.taskfile import TaskFile, summarise
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.grep import GrepLine, grep
from workspace_todo.system.git.patterns import Patterns
from workspace_todo.system.git.run import GitFailed
from workspace_todo.system.storage.files import read_regular
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.parallel import in_parallel

MAX_LINES = 200_000
"""Of git's answer, in which each comment takes up to four."""
_LINES_AFTER = 3
_MOST_BYTES_LEXED = 512 * 1024


class Comments(Source):
    kind = COMMENTS

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        place = f"{task.file}:{task.line}" if task else self.path
        remedy = f"Edit the code, or make a task of it with `wtodo add --from {task.ref if task else 'REF'}`."
        return Refused("it is a comment in code, which wtodo never changes", remedy, place=place)


def read_comments(workspace: Workspace, repos: list[Repo]) -> list[TaskFile]:
    return in_parallel(partial(_read, workspace), repos)


def _read(workspace: Workspace, repo: Repo) -> TaskFile:
    source = Comments(workspace, repo, repo.path, COMMENTS)
    first_here = next(other for other in (*workspace.repos, repo) if other.path == repo.path)
    is_in_git = os.path.isdir(repo.path) and checkout_above(repo.path) is not None
    if not is_in_git or first_here.name != repo.name:
        return TaskFile(source, None)
    try:
        lines, is_cut = grep(repo.path, WORDS, after=_LINES_AFTER, limit=MAX_LINES, timeout=workspace.git_timeout)
    except GitFailed as error:
        return TaskFile(source, None, error=error.at("its comments were not searched"))
    tasks = _tasks_in(repo, _the_repos_own(workspace, repo, lines))
    message = f"only the first {len(tasks):,} comments are listed"
    problems = [Problem(1, "not-counted", message, "Use `git grep` for the rest.")] if is_cut else []
    return TaskFile(source, None, summarise(Contents(tasks, problems)))


def _the_repos_own(workspace: Workspace, repo: Repo, lines: list[GrepLine]) -> list[GrepLine]:
    """The lines of the repo's own code, each with its file's whole path."""
    prefix = repo.path.rstrip(os.sep) + os.sep
    inner_repos = tuple(other.path + os.sep for other in workspace.repos if other.path.startswith(prefix))
    sources = (source for source in sources_of(workspace, repo) if source.kind != "readme")
    task_files = {path for source in sources for path in (*source.parts, *source.related_paths())}
    patterns = Patterns(repo.sources)

    whole_paths = {}
    for path in {line.path for line in lines}:
        whole = os.path.join(repo.path, *path.split("/"))
        is_left_out = patterns.leaves_out(path) or is_not_our_code(path)
        if not (is_left_out or whole.startswith(inner_repos) or whole in task_files):
            whole_paths[path] = whole
    return [line._replace(path=whole_paths[line.path]) for line in lines if line.path in whole_paths]


def _tasks_in(repo: Repo, lines: list[GrepLine]) -> list[Task]:
    texts = {(path, number): text for path, number, text in lines}
    in_comments = cache(_lines_in_comments)
    tasks = []
    for path, number, text in lines:
        following = [texts.get((path, number + step), "") for step in range(1, _LINES_AFTER + 1)]
        comment = read_comment(path, text, following)
        if comment and (comment.is_certain or _is_a_comment(comment, number, in_comments(path))):
            section = path[len(repo.path) + 1 :].replace(os.sep, "/")
            title = comment.text[:MAX_TITLE] or f"{comment.word} in {section}"
            task = Task(repo.name, "", None, title, State.OPEN, False, False, number, number, section, None, file=path)
            task.owner = comment.owner
            if comment.word == "FIXME":
                task.tags = ("fixme",)
            tasks.append(task)
    # With the file in it, a handle does not change when the same words turn up in another.
    assign_handles(tasks, {}, {task: f"{task.section}\n{task.title}" for task in tasks})
    put_in_source(tasks, COMMENTS)
    return tasks


def _is_a_comment(comment: CodeComment, number: int, in_comments: set[int] | None) -> bool:
    return comment.has_an_opener if in_comments is None else number in in_comments


def _lines_in_comments(path: str) -> set[int] | None:
    """None if the file cannot be taken apart."""
    try:
        data = read_regular(path, _MOST_BYTES_LEXED)
    except (OSError, Refused):
        return None
    return lines_in_comments(path, (data or b"").decode("utf-8-sig", "replace"))

"""What the shell offers for an argument."""

from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from workspace_todo.cli.app import App
from workspace_todo.errors import WtodoError
from workspace_todo.model import COMMENTS, MAIN, PRIORITY_TAGS, STATE_TAGS, Task
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.text.quoting import printable, shortened
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_MOST_COMPLETIONS = 200


def complete_repo(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        repos = ctx.ensure_object(App).workspace.repos
    except WtodoError:
        return []
    names = [name for repo in repos for name in (repo.name, *repo.aliases)]
    return [name for name in names if _begins_with(name, typed)]


def complete_ref(ctx: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    return _refs(ctx, typed, lambda task: True)


def complete_unfinished(ctx: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    return _refs(ctx, typed, lambda task: task.unfinished)


def complete_finished(ctx: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    return _refs(ctx, typed, lambda task: not task.unfinished)


def complete_repo_or_ref(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    if "#" in typed:
        return complete_ref(ctx, parameter, typed)
    return complete_repo(ctx, parameter, typed)


def complete_source(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        task_set, repos = _scope_so_far(ctx)
    except WtodoError:
        return []
    names = {MAIN, COMMENTS}
    for repo in repos:
        for file in task_set.files_of(repo):
            names |= {file.source.name, file.source.kind}
    return sorted(name for name in names if name and _begins_with(name, typed))[:_MOST_COMPLETIONS]


def complete_tag(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        task_set, repos = _scope_so_far(ctx)
    except WtodoError:
        return []
    tags = {tag for repo in repos for task in task_set.tasks_of(repo) for tag in task.tags}
    tags -= {*STATE_TAGS, *PRIORITY_TAGS}
    return sorted(printable(tag) for tag in tags if _begins_with(tag, typed))[:_MOST_COMPLETIONS]


def _scope_so_far(ctx: click.Context) -> tuple[TaskSet, list[Repo]]:
    """The tasks, and the repos that the command line has named so far. With none named, it is all of them."""
    task_set = ctx.ensure_object(App).task_set
    named = [task_set.context.repo(name) for name in ctx.params.get("repos") or ()]
    return task_set, named or task_set.workspace.repos


def _refs(ctx: click.Context, typed: str, fits: Callable[[Task], bool]) -> list[CompletionItem]:
    """Repos, until only one can be meant, and then its tasks."""
    name, hash_sign, key = typed.partition("#")
    try:
        task_set = ctx.ensure_object(App).task_set
        if hash_sign:
            return _refs_in(task_set, task_set.context.repo(name), f"{name}#", key, fits)
    except WtodoError:
        return []
    repos = [repo for repo in task_set.workspace.repos if _begins_with(repo.name, name)]
    if len(repos) == 1:
        return _refs_in(task_set, repos[0], f"{repos[0].name}#", "", fits)
    return [CompletionItem(f"{repo.name}#") for repo in repos]


def _refs_in(
    task_set: TaskSet, repo: Repo, prefix: str, key: str, fits: Callable[[Task], bool]
) -> list[CompletionItem]:
    """Another source is offered as a whole, as a folder is, until it is the only choice left."""
    files = list(task_set.files_of(repo))
    if key.startswith(f"{COMMENTS}/"):
        files += task_set.comments_in([repo])
    tasks: list[Task] = []
    folded: list[TaskFile] = []
    for file in files:
        fitting = [task for task in file.tasks if fits(task)]
        if fitting and file.source.name and file.source.name.startswith(key):
            folded.append(file)
        else:
            tasks += [task for task in fitting if task.key.startswith(key)]
    if len(folded) == 1 and not tasks:
        only_source = folded.pop()
        tasks = [task for task in only_source.tasks if fits(task)]
    tasks.sort(key=lambda task: not task.unfinished)
    folded.sort(key=lambda file: not file.unfinished)

    items = []
    for task in tasks[:_MOST_COMPLETIONS]:
        items.append(CompletionItem(prefix + task.key, help=printable(shortened(task.title))))
    for file in folded[:_MOST_COMPLETIONS]:
        items.append(CompletionItem(f"{prefix}{file.source.name}/", help=f"{file.unfinished} unfinished"))
    return items


def _begins_with(name: str, typed: str) -> bool:
    return name.casefold().startswith(typed.casefold())

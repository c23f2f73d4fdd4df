"""What the shell offers for an argument."""

from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from workspace_todo.cli.app import App
from workspace_todo.errors import WtodoError
from workspace_todo.model import COMMENTS, MAIN, PRIORITY_TAGS, STATE_TAGS, Task
from workspace_todo.output.page import printable
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.text.quoting import shortened

_MOST_COMPLETIONS = 200


def complete_repo(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        repos = ctx.ensure_object(App).workspace.repos
    except WtodoError:
        return []
    return [
        name for repo in repos for name in (repo.name, *repo.aliases) if name.casefold().startswith(typed.casefold())
    ]


def complete_ref(ctx: click.Context, _: click.Parameter, typed: str) -> list["CompletionItem"]:
    return _refs(ctx, typed, lambda task: True)


def complete_unfinished(ctx: click.Context, _: click.Parameter, typed: str) -> list["CompletionItem"]:
    return _refs(ctx, typed, lambda task: task.unfinished)


def complete_finished(ctx: click.Context, _: click.Parameter, typed: str) -> list["CompletionItem"]:
    return _refs(ctx, typed, lambda task: not task.unfinished)


def _refs(ctx: click.Context, typed: str, fits: Callable[[Task], bool]) -> list["CompletionItem"]:
    name, has_key, key = typed.partition("#")
    try:
        task_set = ctx.ensure_object(App).task_set
        repos = [task_set.context.repo(name)] if has_key else task_set.workspace.repos
    except WtodoError:
        return []
    repos = [repo for repo in repos if has_key or repo.name.casefold().startswith(name.casefold())]
    if len(repos) > 1:
        return [CompletionItem(f"{repo.name}#") for repo in repos]
    files = [file for repo in repos for file in task_set.files_of(repo)]
    files += task_set.comments_in(repos) if key.startswith(f"{COMMENTS}/") else []

    def prefix_of(file: TaskFile) -> str:
        return f"{name if has_key else file.repo.name}#"

    fitting = {file: [task for task in file.tasks if fits(task)] for file in files}
    files = [file for file in files if fitting[file]]
    # Another source is offered as a whole, as a folder is, until it is the only one left.
    folded = [file for file in files if file.source.name and file.source.name.startswith(key)]
    tasks = [(file, task) for file in files if file not in folded for task in fitting[file] if task.key.startswith(key)]
    if len(folded) == 1 and not tasks:
        tasks, folded = [(folded[0], task) for task in fitting[folded[0]]], []
    tasks.sort(key=lambda pair: not pair[1].unfinished)
    folded.sort(key=lambda file: not file.unfinished)
    return [
        *(
            CompletionItem(prefix_of(file) + task.key, help=printable(shortened(task.title)))
            for file, task in tasks[:_MOST_COMPLETIONS]
        ),
        *(
            CompletionItem(f"{prefix_of(file)}{file.source.name}/", help=f"{file.unfinished} unfinished")
            for file in folded[:_MOST_COMPLETIONS]
        ),
    ]


def complete_source(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        task_set = ctx.ensure_object(App).task_set
        repos = [task_set.context.repo(name) for name in ctx.params.get("repos") or ()] or task_set.workspace.repos
    except WtodoError:
        return []
    sources = [file.source for repo in repos for file in task_set.files_of(repo)]
    names = {MAIN, COMMENTS, *(source.name for source in sources), *(source.kind for source in sources)}
    return sorted(name for name in names if name and name.casefold().startswith(typed.casefold()))[:_MOST_COMPLETIONS]


def complete_repo_or_ref(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    return complete_ref(ctx, parameter, typed) if "#" in typed else complete_repo(ctx, parameter, typed)


def complete_tag(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        task_set = ctx.ensure_object(App).task_set
        repos = [task_set.context.repo(name) for name in ctx.params.get("repos") or ()] or task_set.workspace.repos
    except WtodoError:
        return []
    tags = {tag for repo in repos for task in task_set.tasks_of(repo) for tag in task.tags}
    tags -= {*STATE_TAGS, *PRIORITY_TAGS}
    return sorted(printable(tag) for tag in tags if tag.casefold().startswith(typed.casefold()))[:_MOST_COMPLETIONS]

"""Arguments that several commands take, with their shell completion."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from workspace_todo.cli.app import App, Decorator
from workspace_todo.errors import Refused, WtodoError
from workspace_todo.model import COMMENTS, MAIN, State
from workspace_todo.render.page import printable

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from workspace_todo.sources.taskfile import TaskFile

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
    from click.shell_completion import CompletionItem

    name, has_key, key = typed.partition("#")
    try:
        board = ctx.ensure_object(App).board
        repos = [board.context.repo(name)] if has_key else board.workspace.repos
    except WtodoError:
        return []
    repos = [repo for repo in repos if has_key or repo.name.casefold().startswith(name.casefold())]
    if len(repos) > 1:
        return [CompletionItem(f"{repo.name}#") for repo in repos]
    files = [file for repo in repos for file in board.files_of(repo)]
    files += board.comments_in(repos) if key.startswith(f"{COMMENTS}/") else []

    def prefix_of(file: "TaskFile") -> str:
        return f"{name if has_key else file.repo.name}#"

    # Another source is offered as a whole, as a folder is, until it is the only one left.
    folded = [file for file in files if file.source.name and file.source.name.startswith(key)]
    tasks = [(file, task) for file in files if file not in folded for task in file.tasks if task.key.startswith(key)]
    if len(folded) == 1 and not tasks:
        tasks, folded = [(folded[0], task) for task in folded[0].tasks], []
    tasks.sort(key=lambda pair: not pair[1].unfinished)
    folded.sort(key=lambda file: not file.unfinished)
    return [
        *(
            CompletionItem(prefix_of(file) + task.key, help=printable(task.title[:60]))
            for file, task in tasks[:_MOST_COMPLETIONS]
        ),
        *(
            CompletionItem(f"{prefix_of(file)}{file.source.name}/", help=f"{file.unfinished} unfinished")
            for file in folded[:_MOST_COMPLETIONS]
        ),
    ]


def complete_source(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        board = ctx.ensure_object(App).board
        repos = [board.context.repo(name) for name in ctx.params.get("repos") or ()] or board.workspace.repos
    except WtodoError:
        return []
    sources = [file.source for repo in repos for file in board.files_of(repo)]
    names = {MAIN, COMMENTS, *(source.name for source in sources), *(source.kind for source in sources)}
    return sorted(name for name in names if name and name.casefold().startswith(typed.casefold()))[:_MOST_COMPLETIONS]


def complete_repo_or_ref(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    return complete_ref(ctx, parameter, typed) if "#" in typed else complete_repo(ctx, parameter, typed)


def stacked(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


ref_argument = click.argument("ref", shell_complete=complete_ref)
refs_argument = click.argument("refs", metavar="REF...", nargs=-1, required=True, shell_complete=complete_ref)
repos_option = click.option(
    "--repo",
    "repos",
    multiple=True,
    metavar="REPO",
    shell_complete=complete_repo,
    help="Only this repo; `.` is where you are.",
)
groups_option = click.option("--group", "groups", multiple=True, metavar="GROUP", help="Only the repos of this group.")


source_option = click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="SOURCE",
    shell_complete=complete_source,
    help="Only this source, by its name or its kind; `main` is the main file.",
)


def filter_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """The filters, passed on as one argument: `filters`."""
    from workspace_todo.board.query import SORTS, Filters

    @wraps(function)
    def with_filters(app: App, **arguments: Any) -> Any:
        given = {name: arguments.pop(name) for name in Filters._fields if name != "text"}
        if given["due_before"]:
            from workspace_todo.changes.inputs import due_date

            given["due_before"] = due_date(given["due_before"])
        return function(app, filters=Filters(**given), **arguments)

    return stacked(
        repos_option,
        groups_option,
        source_option,
        click.option("--tag", "tags", multiple=True, metavar="TAG", help="With this tag; repeat it to need several."),
        click.option("--not-tag", "not_tags", multiple=True, metavar="TAG", help="Without this tag."),
        click.option(
            "--state",
            "states",
            multiple=True,
            type=click.Choice([state.value for state in State]),
            help="In this state; repeatable.",
        ),
        click.option("--priority", type=click.IntRange(0, 3), metavar="N", help="This priority or a more urgent one."),
        click.option("--owner", metavar="NAME", help="With this owner."),
        click.option("--due-before", metavar="DATE", help="Due before this day."),
        click.option("--overdue", is_flag=True, help="Unfinished, and due before today."),
        click.option("--section", metavar="TEXT", help="Under a heading that has this text."),
        click.option("--blocked", is_flag=True, help="Waiting for another task."),
        click.option("--ready", is_flag=True, help="Unfinished, not deferred, and waiting for nothing."),
        click.option("--all", "everything", is_flag=True, help="Finished, archived and deleted tasks too."),
        click.option("--sort", type=click.Choice(list(SORTS)), default="file", help="The order [default: file]."),
        click.option("--limit", type=click.IntRange(0), metavar="N", help="At most this many."),
    )(with_filters)


def link_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """An option for each kind of link, passed on as one argument: `links`, in pairs of kind and ref."""
    flags = {
        "depends-on": ("--depends-on", "REF waits for this task."),
        "blocks": ("--blocks", "This task waits for REF."),
        "related-to": ("--related", "The two are related."),
        "duplicate-of": ("--duplicate-of", "REF repeats this task."),
    }

    @wraps(function)
    def with_links(app: App, **arguments: Any) -> Any:
        links = [(kind, ref) for kind in flags for ref in arguments.pop(kind.replace("-", "_"))]
        return function(app, links=links, **arguments)

    options = (
        click.option(
            flag, kind.replace("-", "_"), multiple=True, metavar="TASK", shell_complete=complete_ref, help=text
        )
        for kind, (flag, text) in flags.items()
    )
    return stacked(*options)(with_links)


def read_stdin(limit: int = 2 * 1024 * 1024) -> str:
    """Standard input as text, in any encoding that a TODO file may have."""
    from workspace_todo.todofile.encoding import decode, without_stray_bytes

    data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    if len(data) > limit:
        raise Refused(f"standard input is over the limit of {limit >> 20} MB", "Send it in parts.")
    try:
        text, encoding = decode(data)
        # One stray byte must not turn every other line into Windows-1252.
        return (
            "".join(decode(line)[0] for line in data.splitlines(True))
            if encoding == "windows-1252"
            else without_stray_bytes(text)
        )
    except Refused as error:
        raise error.at("standard input") from None

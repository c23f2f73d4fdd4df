"""Arguments that several commands take."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from workspace_todo.cli.app import App, Decorator
from workspace_todo.cli.completion import complete_finished, complete_source, complete_tag, complete_unfinished
from workspace_todo.cli.completion import complete_ref as complete_ref
from workspace_todo.cli.completion import complete_repo as complete_repo
from workspace_todo.errors import Refused, UsageError
from workspace_todo.model import State
from workspace_todo.operations.inputs import due_date, priority_level
from workspace_todo.system.text.encoding import decode
from workspace_todo.tasks.query import SORTS, Filters


def _priority(typed: object) -> int:
    try:
        return priority_level(str(typed))
    except UsageError as error:
        raise click.BadParameter(str(error)) from None


priority_type = click.types.FuncParamType(_priority)
"""Takes 0 to 3, `p1` or a word such as `high`, and gives the number."""


def stacked(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


ref_argument = click.argument("ref", shell_complete=complete_ref)
refs_argument, unfinished_refs_argument, finished_refs_argument = (
    click.argument("refs", metavar="REF...", nargs=-1, required=True, shell_complete=complete)
    for complete in (complete_ref, complete_unfinished, complete_finished)
)
repos_option = click.option(
    "-r",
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

    @wraps(function)
    def with_filters(app: App, **arguments: Any) -> Any:
        given = {name: arguments.pop(name) for name in Filters._fields if name != "text"}
        if given["due_before"]:
            given["due_before"] = due_date(given["due_before"])
        return function(app, filters=Filters(**given), **arguments)

    return stacked(
        repos_option,
        groups_option,
        source_option,
        click.option(
            "-t",
            "--tag",
            "tags",
            multiple=True,
            metavar="TAG",
            shell_complete=complete_tag,
            help="With this tag; repeat it to need several.",
        ),
        click.option(
            "--not-tag", "not_tags", multiple=True, metavar="TAG", shell_complete=complete_tag, help="Without this tag."
        ),
        click.option(
            "--state",
            "states",
            multiple=True,
            type=click.Choice([state.value for state in State]),
            help="In this state; repeatable.",
        ),
        click.option(
            "-p",
            "--priority",
            type=priority_type,
            metavar="N",
            help="This priority or a more urgent one: 0 to 3, or a word such as high.",
        ),
        click.option("--owner", metavar="NAME", help="With this owner."),
        click.option("--due-before", metavar="DATE", help="Due before this day."),
        click.option("--overdue", is_flag=True, help="Unfinished, and due before today."),
        click.option("--section", metavar="TEXT", help="Under a heading that has this text."),
        click.option("--blocked", is_flag=True, help="Waiting for another task."),
        click.option(
            "--ready", is_flag=True, help="Unfinished, waiting for nothing, and neither deferred nor on hold."
        ),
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
    """Standard input as text. It is what its BOM says, or else UTF-8."""
    data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    if len(data) > limit:
        raise Refused(f"standard input is over the limit of {limit >> 20} MB", "Send it in parts.")
    try:
        decoded = decode(data)
    except Refused as error:
        raise error.at("standard input") from None
    if line := decoded.undecoded_line:
        raise Refused(f"line {line} of standard input is not {decoded.encoding.upper()}", "Send it as UTF-8.")
    return decoded.text

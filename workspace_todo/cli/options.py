"""Arguments that several commands take."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from workspace_todo.cli.app import App, Decorator
from workspace_todo.cli.completion import (
    complete_finished,
    complete_ref,
    complete_repo,
    complete_source,
    complete_tag,
    complete_unfinished,
)
from workspace_todo.errors import UsageError
from workspace_todo.model import State
from workspace_todo.operations.inputs import priority_level
from workspace_todo.operations.typed_dates import due_date
from workspace_todo.tasks.query import SORTS, Filters

Refs = tuple[str, ...]


def _priority(typed: object) -> int:
    try:
        return priority_level(str(typed))
    except UsageError as error:
        raise click.BadParameter(str(error)) from None


priority_type = click.types.FuncParamType(_priority)
"""Takes 0 to 3, `p1` or a word such as `high`, and gives the number."""


def stacked(*decorators: Decorator) -> Decorator:
    """One decorator that does what these would, written above one another."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _refs_argument(complete: Callable[..., Any]) -> Decorator:
    return click.argument("refs", metavar="REF...", nargs=-1, required=True, shell_complete=complete)


ref_argument = click.argument("ref", shell_complete=complete_ref)
refs_argument = _refs_argument(complete_ref)
unfinished_refs_argument = _refs_argument(complete_unfinished)
finished_refs_argument = _refs_argument(complete_finished)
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
        click.option("--all", "everything", is_flag=True, help="Finished, archived, deleted and hidden tasks too."),
        click.option("--sort", type=click.Choice(list(SORTS)), default="file", help="The order [default: file]."),
        click.option("--limit", type=click.IntRange(0), metavar="N", help="At most this many."),
    )(with_filters)


def link_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """An option for each kind of link, passed on as one argument: `links`, in pairs of kind and ref."""

    @wraps(function)
    def with_links(
        app: App, depends_on: Refs, blocks: Refs, related: Refs, duplicate_of: Refs, **arguments: Any
    ) -> Any:
        by_kind = {"depends-on": depends_on, "blocks": blocks, "related-to": related, "duplicate-of": duplicate_of}
        links = [(kind, ref) for kind, refs in by_kind.items() for ref in refs]
        return function(app, links=links, **arguments)

    def option(flag: str, meaning: str) -> Decorator:
        return click.option(flag, multiple=True, metavar="TASK", shell_complete=complete_ref, help=meaning)

    return stacked(
        option("--depends-on", "REF waits for this task."),
        option("--blocks", "This task waits for REF."),
        option("--related", "The two are related."),
        option("--duplicate-of", "REF repeats this task."),
    )(with_links)

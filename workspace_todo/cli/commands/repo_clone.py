import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from threading import Lock

import click

from workspace_todo.cli.app import App, command
from workspace_todo.errors import WtodoError
from workspace_todo.operations.cloning import Clone, Cloner, check_presence, not_accepted_clones, wants_a_person
from workspace_todo.output.page import BAD, GOOD, QUIET, REF, Page, Row, Table
from workspace_todo.output.tasklist import short_path
from workspace_todo.workspace.locate import remember_root
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.progress import ProgressMeter

_STYLES = {"cloned": GOOD, "failed": BAD}


@command("clone", "wtodo repo clone", "wtodo repo clone GoProX pi-infra")
@click.argument("names", nargs=-1, metavar="[REPO]...")
@click.option("--jobs", type=click.IntRange(1, 64), default=8, metavar="N", help="How many at once [default: 8].")
@click.option("--dry-run", is_flag=True, help="Say which are missing, and clone none.")
def clone(app: App, names: tuple[str, ...], jobs: int, dry_run: bool) -> None:
    """Clone the missing members, each from its url.

    A folder that holds anything is left alone. It exits 1 if a member is still missing.
    """
    workspace = app.workspace
    workspace.require_config()
    repos = list(dict.fromkeys(map(app.context.repo, names))) or list(workspace.members)
    clones = [check_presence(app.context, repo) for repo in repos]
    if not dry_run and (wanted := sum(clone.result != "present" for clone in clones)):
        clones = _clone_all(app, repos, jobs, wanted)
        with suppress(OSError, WtodoError):  # `wtodo sync` tries again, and says why it failed
            remember_root(workspace.root)
    if not names:
        clones += not_accepted_clones(app.context)
    app.status = int(any(clone.error for clone in clones))
    app.emit(lambda: {"repos": [_data(clone) for clone in clones]}, lambda: _page(clones, app.context.cwd))
    if any(clone.result == "cloned" for clone in clones):
        app.hint("`wtodo install git` has git merge their TODO files task by task.")


def _clone_all(app: App, repos: list[Repo], jobs: int, total: int) -> list[Clone]:
    with _progress(app, total) as (progress, finished):
        cloner = Cloner(app.context, progress, finished)
        clones = cloner.clone_all(repos, jobs)
    can_ask = sys.stdin.isatty() and sys.stderr.isatty()
    for position, clone in enumerate(clones):
        if can_ask and wants_a_person(clone):
            app.hint(f"{clone.repo.name} needs a login, so git may now ask.")
            clones[position] = cloner.clone_asking(clone.repo)
    return clones


@contextmanager
def _progress(app: App, total: int) -> Iterator[tuple[Callable[[Repo, int], None], Callable[[Clone], None]]]:
    """A status line on a terminal, and elsewhere a line as each repo ends."""
    numbers, lock = count(1), Lock()
    running: dict[str, int] = {}
    with ProgressMeter(app.context, "Cloning", total) as progress:

        def describe() -> None:
            progress.describe(", ".join(f"{name} {percent}%" for name, percent in running.items()))

        def advance(repo: Repo, percent: int) -> None:
            with lock:
                running[repo.name] = percent
                describe()

        def finish(clone: Clone) -> None:
            with lock:
                running.pop(clone.repo.name, None)
                describe()
                progress.advance()
                if not app.context.status_line:
                    app.hint(f"[{next(numbers)}/{total}] {clone.result} {clone.repo.name}")

        yield advance, finish


def _data(clone: Clone) -> dict[str, object]:
    return {"name": clone.repo.name, "path": clone.repo.home, "result": clone.result, "error": clone.error}


def _page(clones: list[Clone], cwd: str) -> Page:
    def row(clone: Clone) -> Row:
        remark = clone.error or (short_path(clone.repo.home, cwd), QUIET)
        return [(clone.result, _STYLES.get(clone.result, QUIET)), (clone.repo.name, REF), remark]

    return Page().table(Table(map(row, clones))) if clones else Page().line("The workspace has no members yet.")

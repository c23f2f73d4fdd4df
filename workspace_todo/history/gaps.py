"""Saying where histories fall short, once for each repo."""

from datetime import datetime

from workspace_todo.history.repo_history import RepoHistory
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import INBOX

_MOST_NAMED = 8


def warn_of_gaps(context: Context, histories: list[RepoHistory], since: float) -> None:
    # Few inboxes are in git, and a report lists the whole inbox anyway.
    worth_saying = [one for one in histories if not one.failure and (one.name != INBOX or len(histories) == 1)]
    if outside_git := [part for one in worth_saying if (part := _outside_git(one))]:
        consequence = "so an edit by hand shows only where its line has a date"
        context.warn(None, f"git has no history of the tasks of {listed(outside_git)}, {consequence}.")
    for history in histories:
        if history.failure:
            context.warn(history.name, f"its history is left out: {history.failure}. Run `git log` there to see why.")
        elif cut := _cut_short(history, since):
            context.warn(history.name, cut)
        if history.unreadable:
            commits = listed([sha[:7] for sha in history.unreadable])
            cause = next(iter(history.unreadable.values()))
            context.warn(history.name, f"its history skips the commit {commits}: {cause}.")


def listed(names: list[str], most: int = _MOST_NAMED) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def _outside_git(history: RepoHistory) -> str | None:
    """The repo's name, with the sources meant if git has its others."""
    with_tasks = [file for file in history.files.values() if file.total and not file.source.is_copy]
    untraced = [file.source.name or "main" for file in with_tasks if not history.is_traced(file)]
    if not untraced:
        return None
    return history.name if len(untraced) == len(with_tasks) else f"{history.name} ({listed(untraced, 3)})"


def _cut_short(history: RepoHistory, since: float) -> str | None:
    begins = max((time for listing in history.listings if (time := listing.begins) is not None), default=None)
    if begins is None or begins < since:
        return None
    day = f"{datetime.fromtimestamp(begins):%Y-%m-%d}"
    if any(listing.shallow_ends for listing in history.listings):
        return f"the clone is shallow, so its history begins on {day}. `git fetch --unshallow` brings the rest."
    return f"git was too slow, so its history before {day} is left out. Raise `git_timeout`."

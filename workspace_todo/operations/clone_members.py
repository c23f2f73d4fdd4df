"""Cloning the missing members, while telling the user how far that has come."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Lock

from workspace_todo.errors import WtodoError
from workspace_todo.operations.cloning import Clone, Cloner, check_presence, not_accepted_clones, wants_a_person
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.locate import remember_root
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.progress import ProgressMeter

Tell = Callable[[str], None]


def clone_members(
    context: Context, names: Sequence[str], *, jobs: int, dry_run: bool, tell: Tell, may_ask: bool
) -> list[Clone]:
    """Clone the named members, or with no name all, and return what became of each.

    `tell` gets lines for the user. With `may_ask`, git may ask them for a login.
    """
    workspace = context.workspace
    workspace.require_config()
    named = dict.fromkeys(context.repo(name) for name in names)
    repos = list(named or workspace.members)
    clones = [check_presence(context, repo) for repo in repos]
    missing = sum(clone.result != "present" for clone in clones)
    if missing and not dry_run:
        with ProgressMeter(context, "Cloning", missing) as meter:
            progress = _CloneProgress(meter, missing, tell=None if context.status_line else tell)
            cloner = Cloner(context, progress.advance, progress.finish)
            clones = cloner.clone_all(repos, jobs)
        if may_ask:
            clones = [_again_with_a_login(cloner, clone, tell) for clone in clones]
        with suppress(OSError, WtodoError):  # `wtodo sync` tries again, and says why it failed
            remember_root(workspace.root)
    if not names:
        clones += not_accepted_clones(context)
    return clones


def _again_with_a_login(cloner: Cloner, clone: Clone, tell: Tell) -> Clone:
    if not wants_a_person(clone):
        return clone
    tell(f"{clone.repo.name} needs a login, so git may now ask.")
    return cloner.clone_asking(clone.repo)


class _CloneProgress:
    """Shows each running clone on the meter. Several threads call it."""

    def __init__(self, meter: ProgressMeter, total: int, tell: Tell | None) -> None:
        """`tell` gets a line as each repo ends. It is for when nobody sees the meter."""
        self._meter = meter
        self._total = total
        self._tell = tell
        self._finished = 0
        self._percentages: dict[str, int] = {}
        self._lock = Lock()

    def advance(self, repo: Repo, percent: int) -> None:
        with self._lock:
            self._percentages[repo.name] = percent
            self._describe()

    def finish(self, clone: Clone) -> None:
        with self._lock:
            self._finished += 1
            self._percentages.pop(clone.repo.name, None)
            self._describe()
            self._meter.advance()
            if self._tell:
                self._tell(f"[{self._finished}/{self._total}] {clone.result} {clone.repo.name}")

    def _describe(self) -> None:
        self._meter.describe(", ".join(f"{name} {percent}%" for name, percent in self._percentages.items()))

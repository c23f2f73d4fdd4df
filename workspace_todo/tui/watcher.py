"""The thread that keeps the board up to date. While nothing changes, it only asks files for their times."""

import os
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from workspace_todo.errors import WtodoError, explain
from workspace_todo.model import Ref
from workspace_todo.sessions.activity import SessionRecord
from workspace_todo.sessions.focus.workers import Worker, workers
from workspace_todo.sessions.needs.gather import needs_you
from workspace_todo.sessions.needs.model import Need
from workspace_todo.sessions.state import Session, all_sessions
from workspace_todo.system import clock
from workspace_todo.system.git.checkouts import git_folder_of
from workspace_todo.system.git.status import GitState
from workspace_todo.tasks.query import Filters
from workspace_todo.tui.snapshot import Snapshot, load_snapshot
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.git_survey import GitSurvey
from workspace_todo.workspace.load import reloaded
from workspace_todo.workspace.model import Repo

_SECONDS_BETWEEN_LOOKS = 0.7
_SECONDS_BETWEEN_AGENTS = 10
"""A harness that was killed changes no file."""
_SECONDS_BETWEEN_SURVEYS = 60
"""An edit to code changes nothing in git's own folder."""


class News(NamedTuple):
    """Each part is None if it is as it was."""

    snapshot: Snapshot | None = None
    git: dict[str, GitState] | None = None
    agents: list[Worker] | None = None
    needs: list[Need] | None = None
    failure: str | None = None
    select: Ref | None = None
    """The task of that snapshot to put the cursor on."""


class Watcher:
    def __init__(self, snapshot: Snapshot, scope: str, publish: Callable[[News], object]) -> None:
        self.scope = scope
        self._snapshot = snapshot
        self._filters: Filters = snapshot.filters
        self._publish = publish
        self._git: dict[str, GitState] = {}
        self._agents: list[Worker] = []
        self._git_times: dict[str, object] = {}
        self._session_times: object = None
        self._needs_rest_on: object = None
        self._failure: str | None = None
        self._surveyed = self._asked_for_agents = 0.0
        self._loading = threading.Lock()
        self._stopped = threading.Event()

    def start(self) -> None:
        # Apart, so that a git which hangs never holds up the tasks.
        for look in (self._look_at_tasks, self._look_at_git):
            threading.Thread(target=self._keep_looking, args=[look], daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def fresh_context(self) -> Context:
        """With the configuration as it is now, and no warning yet."""
        return reloaded(self._snapshot.task_set.context.afresh())

    def reload(self, select: Ref | None = None) -> None:
        """Publishes a new snapshot, or why there is none."""
        with self._loading:
            try:
                self._snapshot = load_snapshot(self.fresh_context(), self._filters, self.scope)
            except (WtodoError, OSError) as error:
                if explain(error) != self._failure:
                    self._failure = explain(error)
                    self._publish(News(failure=self._failure))
                return
            self._failure = None
            self._session_times = None
            self._publish(News(snapshot=self._snapshot, select=select))

    def _keep_looking(self, look: Callable[[], None]) -> None:
        while not self._stopped.is_set():
            try:
                look()
            except (WtodoError, OSError) as error:
                self._publish(News(failure=explain(error)))
            except Exception as error:  # a thread that died would leave the board frozen, with no word of it
                self._publish(News(failure=f"{error!r}, which is a fault of wtodo's"))
            self._stopped.wait(_SECONDS_BETWEEN_LOOKS)

    def _look_at_tasks(self) -> None:
        if self._failure or self._snapshot.day != clock.today() or self._snapshot.task_set.is_stale():
            self.reload()
        task_set = self._snapshot.task_set
        sessions = all_sessions(task_set.workspace)
        times = [_time_of(path) for session in sessions for path in _signs_of_life(session)]
        is_due = bool(sessions) and time.monotonic() - self._asked_for_agents > _SECONDS_BETWEEN_AGENTS
        if times != self._session_times or is_due:
            self._session_times = times
            self._asked_for_agents = time.monotonic()
            self._agents = [worker for worker in workers(task_set) if worker.running]
            self._publish(News(agents=self._agents))

    def _look_at_git(self) -> None:
        snapshot = self._snapshot
        repos = [status.file.repo for status in snapshot.repos]
        times = {repo.name: self._signs_of_change(snapshot, repo) for repo in repos}
        if time.monotonic() - self._surveyed > _SECONDS_BETWEEN_SURVEYS:
            self._surveyed = time.monotonic()
        else:
            repos = [repo for repo in repos if times[repo.name] != self._git_times.get(repo.name)]
        self._git_times = dict(times)
        states = GitSurvey(snapshot.task_set.context.afresh(), repos).states() if repos else {}
        if self._git | states != self._git:
            self._git = self._git | states
            self._publish(News(git=self._git))
        self._look_at_needs(snapshot)

    def _look_at_needs(self, snapshot: Snapshot) -> None:
        """They may ask git, so they are worked out again only when something that they rest on has changed."""
        agents = self._agents
        waits = {(agent.session, agent.repo, agent.wait) for agent in agents}
        rest_on = (snapshot, self._git, waits, self._surveyed)
        if rest_on != self._needs_rest_on:
            self._needs_rest_on = rest_on
            statuses = [status._replace(git=self._git.get(status.file.repo.name)) for status in snapshot.repos]
            self._publish(News(needs=needs_you(snapshot.task_set, statuses, agents, sources=snapshot.filters.sources)))

    def _signs_of_change(self, snapshot: Snapshot, repo: Repo) -> object:
        """The repo's top folder and its task files, and what a commit, a checkout or a fetch writes."""
        if not repo.is_checkout:
            return None
        folder = git_folder_of(repo.path)
        paths = [repo.path, *(os.path.join(folder, name) for name in ("HEAD", "index", "logs/HEAD", "FETCH_HEAD"))]
        return [*map(_time_of, paths), *(file.checksum for file in snapshot.task_set.files_of(repo))]


def _signs_of_life(session: Session) -> list[str]:
    """The folder changes when a wait begins or ends."""
    record = SessionRecord(session)
    return [session.folder, session.file, record.path_of("edits"), record.path_of("reads")]


def _time_of(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0

"""One sync of one repo's copy: finding its forge, logging in, and storing the result only once it is whole."""

from collections import Counter
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

from workspace_todo.errors import WtodoError
from workspace_todo.sources.forges.client import ForgeClient
from workspace_todo.sources.forges.forge import Forge
from workspace_todo.sources.forges.issue import ForgeFailed, LoginRefused, NotThere, Project, RateLimited
from workspace_todo.sources.forges.registry import FORGES
from workspace_todo.sources.forges.remotes import Remote
from workspace_todo.sources.forges.stored import FailedSync, StoredCopy, SyncRecord
from workspace_todo.sources.forges.update import Interest, IssueUpdate, check_open_count
from workspace_todo.system import clock
from workspace_todo.system.storage.format_version import DAMAGE
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo, Workspace
from workspace_todo.workspace.progress import ProgressMeter

LIST_WHOLE_AFTER = 7 * 86400
"""Some changes touch no issue's time, such as a label's new name, or the deletion of a closed issue."""
_TIMEOUT_FACTOR = 3
"""A forge gets so many times `git_timeout` for each reply."""


class UnknownForge(ForgeFailed):
    pass


class CopySummary(NamedTuple):
    url: str
    open_counts: Counter[str]
    """By part. With `mine`, these and `changed` count only the user's."""
    changed: int
    is_cut: bool


class Servers(ExitStack):
    """The clients of one sync, which the repos on a server share. It is for a `with` block."""

    def __init__(self, workspace: Workspace, progress: ProgressMeter) -> None:
        super().__init__()
        self._timeout = _TIMEOUT_FACTOR * workspace.git_timeout
        failures = (StoredCopy(workspace.state, repo.name).failure() for repo in workspace.repos if repo.issues)
        self.limits = [failure for failure in failures if failure and clock.now().timestamp() < failure.not_before]
        """The rate limits that earlier syncs met, and that still hold."""
        self._clients: dict[str, ForgeClient] = {}
        self._progress = progress
        self._repo_name = ""

    def turn_to(self, repo: Repo) -> None:
        self._repo_name = repo.name
        self.tell("")

    def tell(self, news: str) -> None:
        self._progress.describe(f"{self._repo_name} {news}")

    def forge(self, name: str, remote: Remote) -> Forge:
        """With no login yet."""
        origin = FORGES[name].public_api_for(remote.host) or f"{remote.scheme}://{remote.host}"
        if origin not in self._clients:
            self._clients[origin] = self.enter_context(closing(ForgeClient(origin, self._timeout, self.tell)))
        self._clients[origin].authorization = ""
        return FORGES[name](self._clients[origin], remote)


class CopyRefresh:
    def __init__(self, context: Context, servers: Servers, repo: Repo, remote: Remote, interest: Interest) -> None:
        self._context = context
        self._servers = servers
        self._repo = repo
        self._remote = remote
        self._interest = interest
        self._copy = StoredCopy(context.workspace.state, repo.name)
        self._now = clock.now().timestamp()
        self._has_a_login = False

    def run(self) -> CopySummary:
        """Raises WtodoError or OSError, and then the copy is as it was."""
        workspace = self._context.workspace
        with workspace.state.gate.lock(self._copy.folder, workspace.lock_timeout):
            try:
                return self._refresh()
            except DAMAGE as error:
                cause = f"{self._remote.host} sent a reply of the wrong shape ({type(error).__name__})"
                failure: WtodoError = ForgeFailed(cause, "Check your proxy, or try again later.")
            except LoginRefused as error:
                failure = ForgeFailed(error.cause, "Check that your login may read its issues and pull requests.")
            except NotThere as error:
                failure = ForgeFailed(error.cause, "Check that its issues are turned on, and that you may read them.")
            except ForgeFailed as error:
                failure = error
            not_before = failure.until if isinstance(failure, RateLimited) else 0.0
            self._copy.save_failure(FailedSync(str(failure), self._remote.host, self._has_a_login, not_before))
            raise failure

    def _refresh(self) -> CopySummary:
        earlier, record = self._copy.issues(), self._copy.record()
        name, needs_login = self._recognise(record)
        forge = self._servers.forge(name, self._remote)
        project = self._open(forge)
        is_private = project.is_private or needs_login
        if is_private:
            self._copy.make_private()
        check_open_count(project.open_count)
        if record and not self._is_of(record, project):
            self._warn(f"its issues now come from {project.url}, so refs to those of {record.urls[0]} mean others")
            record = None
        if record is None or earlier is None:
            earlier, record = {}, None

        logged_in = bool(forge.client.authorization)
        basis = record if record and self._needs_only_the_changes(record, project, logged_in) else None
        user = self._user(forge, basis)
        update = IssueUpdate(forge, project, user, self._interest, earlier, self._servers.tell)
        if basis:
            update.list_changes(basis)
        else:
            update.list_whole(record.uncounted if record else 0)
        update.complete()

        new = SyncRecord(
            forge=name,
            remote=self._remote.url,
            project_id=project.id,
            urls=list(dict.fromkeys([project.url, self._remote.url, *(record.urls if record else ())])),
            pages=dict(forge.pages),
            commands={part: dict(commands) for part, commands in forge.commands.items()},
            needs_login=needs_login,
            logged_in=logged_in,
            user=user,
            synced=self._now,
            listed=basis.listed if basis else self._now,
            since=update.since,
            uncounted=update.uncounted,
            is_cut=update.is_cut,
        )
        self._copy.save(new, update.issues.values(), is_private=is_private)
        shown = [issue for issue in update.issues.values() if issue.concerns(user) or not self._interest.only_mine]
        changed = sum(issue != earlier.get(issue.key) for issue in shown)
        return CopySummary(project.url, Counter(issue.part for issue in shown if issue.is_open), changed, update.is_cut)

    def _is_recent(self, record: SyncRecord) -> bool:
        return 0 <= self._now - record.listed < LIST_WHOLE_AFTER

    def _needs_only_the_changes(self, record: SyncRecord, project: Project, logged_in: bool) -> bool:
        """What the copy holds depends on who asked, and its issues name each other by the project's URL."""
        lacks_the_user = self._interest.only_mine and not record.user
        is_as_before = record.logged_in == logged_in and record.urls[0] == project.url
        return self._is_recent(record) and is_as_before and not lacks_the_user

    def _recognise(self, record: SyncRecord | None) -> tuple[str, bool]:
        """The forge's key in the registry, and whether it shows nothing without a login."""
        if record and self._is_recent(record) and record.remote == self._remote.url:
            return record.forge, record.needs_login
        for name, kind in FORGES.items():
            if kind.public_api_for(self._remote.host):
                return name, False
        self._obey_an_earlier_limit()
        for name in FORGES:
            if reply := self._servers.forge(name, self._remote).probe():
                return name, reply.status != 200
        names = " nor ".join(kind.name for kind in FORGES.values())
        raise UnknownForge(f"{self._remote.host} answers as neither {names}", "Check the remote, or try again later.")

    def _open(self, forge: Forge) -> Project:
        """Logs in, and asks for the project."""
        client = forge.client
        if self._remote.is_safe_for_a_login:
            authorization = forge.authorization(self._repo.home, self._context.workspace.git_timeout)
            client.authorization = authorization if authorization.isascii() and authorization.isprintable() else ""
        self._has_a_login = bool(client.authorization)
        self._obey_an_earlier_limit()
        try:
            return forge.project()
        except LoginRefused as refusal:
            failure = ForgeFailed(refusal.cause, self._how_to_log_in(forge))
        except NotThere:
            self._copy.make_private()  # it may have become so
            cause = f"{self._remote.url} does not exist, or is private and {self._login_state()}"
            raise ForgeFailed(cause, self._how_to_log_in(forge)) from None
        if not self._has_a_login or self._interest.only_mine:
            raise failure
        # An expired token is refused even where none is needed.
        client.authorization = ""
        try:
            project = forge.project()
        except (LoginRefused, NotThere):
            raise failure from None
        self._warn(f"it was read without your login, since {failure}")
        return project

    def _obey_an_earlier_limit(self) -> None:
        """It holds for all repos on the server. One for strangers does not hold for a user."""
        for failure in self._servers.limits:
            if (failure.host, failure.logged_in) == (self._remote.host, self._has_a_login):
                error = RateLimited(failure.message)
                error.until = failure.not_before
                raise error

    def _is_of(self, record: SyncRecord, project: Project) -> bool:
        """An id is unique only on its own server."""
        sites = {url.rsplit("/", 2)[0] for url in record.urls}
        is_on_that_server = any(url.rsplit("/", 2)[0] in sites for url in (project.url, self._remote.url))
        return record.project_id == project.id and is_on_that_server

    def _user(self, forge: Forge, basis: SyncRecord | None) -> str:
        user = basis.user if basis else ""
        if forge.client.authorization and not basis:
            # A token may be for one project, and for no person.
            with suppress(LoginRefused, NotThere):
                user = forge.user()
        if self._interest.only_mine and not user:
            cause = f'`issues = "mine"` needs to know who you are on {self._remote.host}'
            raise ForgeFailed(cause, self._how_to_log_in(forge))
        return user

    def _login_state(self) -> str:
        return "your login may not read it" if self._has_a_login else "wtodo has no login for it"

    def _how_to_log_in(self, forge: Forge) -> str:
        if not self._remote.is_safe_for_a_login:
            return "No login is sent over plain HTTP, so give the remote an https URL."
        return forge.how_to_log_in.format(host=self._remote.host)

    def _warn(self, message: str) -> None:
        self._context.warn(self._repo.name, message)

"""Bringing a copy's issues up to date with as few requests as will do. Nothing here is stored."""

import time
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.sources.forges import stored
from workspace_todo.sources.forges.forge import Forge
from workspace_todo.sources.forges.issue import PULLS, Ending, Issue, IssueKey, NotThere, Project

_REQUESTS_KEPT_BACK = 40
"""Old closed issues get none of the last requests before a rate limit. Without a login, GitHub grants 60 an hour."""


class Interest(NamedTuple):
    """What the workspace wants of a project."""

    only_mine: bool
    linked: Collection[IssueKey]
    """What its tasks link to. These are copied however long ago they were closed."""
    other_projects: Collection[str]
    """The URLs of those that it has a copy of, in which a blocker's state can be seen."""


class IssueUpdate:
    """Call `list_changes` or `list_whole`, and then `complete`."""

    def __init__(
        self,
        forge: Forge,
        project: Project,
        user: str,
        interest: Interest,
        earlier: dict[IssueKey, Issue],
        tell: Callable[[str], None],
    ) -> None:
        self._forge = forge
        self._project = project
        self._user = user
        self._interest = interest
        self._earlier = earlier
        self._tell = tell
        self._started = forge.client.server_time
        self._listed: set[IssueKey] = set()
        self._is_whole = False
        self.issues = dict(earlier)
        self.is_cut = False

    @property
    def uncounted(self) -> int:
        return self._project.open_count - sum(issue.is_open for issue in self.issues.values())

    @property
    def since(self) -> int:
        """From when on the next sync must ask. A change in the second in which this one started may yet come."""
        newest = max((issue.updated for issue in self.issues.values()), default=0)
        return min(newest + 1, self._started)

    def list_changes(self, record: stored.SyncRecord) -> None:
        self.is_cut = record.is_cut
        self._take_all(self._forge.changed_issues(record.since))
        # A deletion or a transfer is in no list of changes, and shows only in the count.
        if self.uncounted != record.uncounted:
            self._list_open()

    def list_whole(self, uncounted_before: int) -> None:
        self._is_whole = True
        self._take_all(self._forge.open_issues())
        self._list_closed()
        self._look_up_the_missing(self._listed)
        # When an issue is closed meanwhile, the rest move up, and one slips between two pages.
        if self.uncounted > max(uncounted_before, 0):
            self._list_open()

    def complete(self) -> None:
        """Adds what the lists do not tell."""
        if self.is_cut:
            for key in self._interest.linked:
                if key not in self.issues:
                    self._look_up(key)
        self._add_pull_heads()
        self._add_blockers()
        self._keep_within_the_limit()

    def _list_open(self) -> None:
        self._look_up_the_missing(self._take_all(self._forge.open_issues()))

    def _list_closed(self) -> None:
        for page in self._forge.closed_issues():
            self._take(page)
            client = self._forge.client
            is_short_of_requests = client.requests_left is not None and client.requests_left < _REQUESTS_KEPT_BACK
            if client.has_another_page and (is_short_of_requests or len(self._listed) >= stored.MAX_ISSUES):
                self.is_cut = True
                return
        for key, issue in self._earlier.items():
            if key not in self._listed and not issue.is_open and not issue.is_gone:
                self._look_up(key)

    def _take_all(self, pages: Iterable[list[Issue]]) -> set[IssueKey]:
        taken: set[IssueKey] = set()
        still_open: set[IssueKey] = set()
        for page in pages:
            self._take(page)
            taken.update(issue.key for issue in page)
            still_open.update(issue.key for issue in page if issue.is_open)
            check_open_count(len(still_open))
        return taken

    def _take(self, page: list[Issue]) -> None:
        for issue in page:
            self._listed.add(issue.key)
            self.issues[issue.key] = self._with_what_was_known(issue)
        self._tell(f"{len(self._listed):,} listed")

    def _with_what_was_known(self, issue: Issue) -> Issue:
        old = self._earlier.get(issue.key)
        if old is None:
            return issue
        issue = issue._replace(branch=old.branch, is_from_a_fork=old.is_from_a_fork)
        if issue.is_open:
            issue = issue._replace(review_asked=old.review_asked)
        # A blocker may have been renamed or reopened, which does not touch the issue that waits for it.
        is_due_again = self._is_whole and (old.blocked_by or self._forge.counts_blockers)
        if issue.blocked_by is None and old.updated == issue.updated and not is_due_again:
            issue = issue._replace(blocked_by=old.blocked_by)
        return issue

    def _look_up_the_missing(self, listed: Collection[IssueKey]) -> None:
        for key in [key for key, issue in self.issues.items() if issue.is_open and key not in listed]:
            self._look_up(key)

    def _look_up(self, key: IssueKey) -> None:
        try:
            found = self._forge.issue(key)
        except NotThere:
            self._bury(key, Ending.DELETED)
            return
        if found.moved_to:
            self._bury(key, Ending.TRANSFERRED, found.moved_to)
        else:
            self._take([found])

    def _bury(self, key: IssueKey, ending: Ending, moved_to: str = "") -> None:
        """Enough stays of it for a link to say what became of it."""
        old = self.issues.get(key) or Issue(key.part, key.number, "", 0, 0)
        gone = Issue(key.part, key.number, old.title, old.created, old.updated, ending, self._started)
        self.issues[key] = gone._replace(author=old.author, assignees=old.assignees, moved_to=moved_to)

    def _add_pull_heads(self) -> None:
        listed = (self.issues[key] for key in self._listed if key.part == PULLS)
        outdated = {pull.number: pull for pull in listed if pull.is_open and (self._is_whole or self._is_new(pull))}
        if not outdated:
            return
        self._let_the_second_pass(outdated.values())
        for number, head in self._forge.pull_heads(outdated, self._user).items():
            pull = outdated[number]
            asked = (pull.review_asked or pull.updated) if head.awaits_review else 0
            self.issues[pull.key] = pull._replace(
                branch=head.branch, is_from_a_fork=head.is_from_a_fork, review_asked=asked
            )

    def _add_blockers(self) -> None:
        unknown = [issue for issue in self.issues.values() if self._needs_its_blockers(issue)]
        self._let_the_second_pass(unknown)
        for done, issue in enumerate(unknown):
            self._tell(f"dependencies {done:,}/{len(unknown):,}")
            try:
                blockers = self._forge.blockers(issue)
            except NotThere:
                blockers = []  # it was deleted just now, or this server has no dependencies
            kept = [one.url for one in blockers if one.is_open or self._is_in_a_copy(one.url)]
            self.issues[issue.key] = issue._replace(blocked_by=tuple(kept))

    def _needs_its_blockers(self, issue: Issue) -> bool:
        if not issue.is_open or (self._interest.only_mine and not issue.concerns(self._user)):
            return False
        # Only the forge can say whether a blocker in some other project is still open.
        return issue.blocked_by is None or any(url and not self._is_in_a_copy(url) for url in issue.blocked_by)

    def _is_in_a_copy(self, url: str) -> bool:
        return any(url.startswith(f"{project}/") for project in (self._project.url, *self._interest.other_projects))

    def _is_new(self, issue: Issue) -> bool:
        old = self._earlier.get(issue.key)
        return old is None or old.updated != issue.updated

    def _let_the_second_pass(self, issues: Iterable[Issue]) -> None:
        """An issue's time has whole seconds, so another change within the same one would never be noticed."""
        if any(issue.updated == self._forge.client.server_time for issue in issues):
            time.sleep(1)

    def _keep_within_the_limit(self) -> None:
        excess = len(self.issues) - stored.MAX_ISSUES
        if excess <= 0:
            return
        spare = [issue for key, issue in self.issues.items() if not issue.is_open and key not in self._interest.linked]
        for issue in sorted(spare, key=lambda issue: issue.ended)[:excess]:
            del self.issues[issue.key]
        self.is_cut = True


def check_open_count(count: int) -> None:
    if count > stored.MAX_ISSUES:
        cause = f"it has over {stored.MAX_ISSUES:,} open issues and pull requests, which is the limit"
        raise Refused(cause, "Set `issues = false` for it.")

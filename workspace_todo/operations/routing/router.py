"""The order in which the evidence is heard. Each kind is gathered only when those before it have not decided."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from workspace_todo.model import MAX_TITLE
from workspace_todo.operations.routing.files import FileFinder
from workspace_todo.operations.routing.learning import learn_vocabularies
from workspace_todo.operations.routing.likeness import Likeness
from workspace_todo.operations.routing.mentions import NameFinder, keywords_in, misspelt_repos, paths_in, split_prefix
from workspace_todo.operations.routing.obstacles import obstacle_in
from workspace_todo.sessions.focus.focus import describe_work, session_lead
from workspace_todo.sessions.focus.lead import Lead
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

MOST_CANDIDATES = 5
_MOST_PATHS = 20


class Route(NamedTuple):
    text: str
    title: str
    """The text without the `repo:` prefix that decided."""
    repo: str | None
    """None when unsure."""
    reason: str
    """When unsure, it names the candidates."""
    candidates: tuple[str, ...] = ()
    """The likeliest first."""


class Routed(NamedTuple):
    repo: Repo
    title: str
    reason: str


class Verdict(NamedTuple):
    repo: Repo | None
    reason: str
    candidates: Sequence[Repo] = ()


class Router:
    def __init__(self, task_set: TaskSet, *, by_text_alone: bool = False) -> None:
        """With `by_text_alone`, neither the caller's folder nor its work is evidence."""
        self._task_set = task_set
        self._context = context = task_set.context
        self._workspace = task_set.workspace
        self._by_text_alone = by_text_alone
        self._here = None if by_text_alone else context.here()
        self._files = FileFinder(context, task_set.workspace.root if by_text_alone else context.cwd)
        self._obstacles: dict[Repo, str | None] = {}

    def route(self, text: str) -> Route:
        if not text.strip():
            return Route(text, text, None, "the text is empty")
        if len(text) > MAX_TITLE:
            return Route(text, text, None, f"the text is over the limit of {MAX_TITLE:,} characters for a title")
        prefix, title = split_prefix(text)
        if repo := self._workspace.find_repo(prefix):
            verdict = Verdict(repo, f"the text starts with “{prefix}:”")
        else:
            title = text
            verdict = (
                self._by_near_prefix(prefix)
                or self._by_name(text)
                or self._by_place()
                or self._by_rule(text)
                or self._by_content(text)
            )
        repo, reason, candidates = verdict
        if repo is None:
            return Route(text, text, None, reason, tuple(other.name for other in candidates[:MOST_CANDIDATES]))
        if obstacle := self._obstacle(repo):
            # The prefix stays, so that `triage` can finish the job once the repo is mended.
            return Route(text, text, None, f"{reason}, but {obstacle}", (repo.name,))
        return Route(text, title, repo.name, reason, (repo.name,))

    def home_for(self, text: str) -> Routed:
        """Where a new task goes: by its route, or to the inbox."""
        route, inbox = self.route(text), self._workspace.inbox
        home = self._context.repo(route.repo) if route.repo else inbox
        # In the inbox a prefix is kept, since it tells `triage` where the task is meant to be.
        title = route.text if home is inbox else route.title
        return Routed(home, title, route.reason if route.repo else f"to the inbox: {route.reason}")

    def named_in(self, text: str) -> list[Repo]:
        """A name that is an ordinary word counts if it is used as a name, or the other words are that repo's too."""
        certain, possible, rest = self._names.find(text[:MAX_TITLE])
        if certain or possible in ([], [self._here]):
            return certain
        matches = self._likeness.matches(rest)
        if not self._likeness.is_sure(matches, hinted=True):
            return []
        return [repo for repo in possible if repo.name == matches[0].repo]

    def _by_near_prefix(self, prefix: str) -> Verdict | None:
        near = misspelt_repos(self._workspace, prefix)
        if not near or near == [self._here]:
            return None
        return Verdict(None, f"“{prefix}:” is no repo, but is close to {listed_repos(near, 'or')}", near)

    def _by_name(self, text: str) -> Verdict | None:
        named, here = self.named_in(text), self._here
        if not named:
            return None
        reason = f"the text names {listed_repos(named)}"
        if here and here not in named:
            return Verdict(None, f"{reason}, but you are in {here.name}", [*named, here])
        return Verdict(_the_only(named), reason, named)

    def _by_place(self) -> Verdict | None:
        if self._here is None:
            return None
        reason = f"you are in {self._here.name}"
        if self._lead and self._worked_in and self._here not in self._worked_in:
            return Verdict(None, f"{reason}, but {describe_work(self._lead)}", [self._here, *self._worked_in])
        return Verdict(self._here, reason)

    def _by_rule(self, text: str) -> Verdict | None:
        paths, keywords = self._files.by_rule(paths_in(text)), keywords_in(text, self._workspace.members)
        reasons = {repo: f"{path} is among the paths of {repo.name}" for repo, path in paths.items()}
        reasons |= {repo: f"“{keyword}” is a keyword of {repo.name}" for repo, keyword in keywords.items()}
        return _unanimous(reasons)

    def _by_content(self, text: str) -> Verdict:
        """A file that just one repo has decides. One that several have leaves the choice among them to the words."""
        found = {path: repos for path in paths_in(text)[:_MOST_PATHS] if (repos := self._files.holders(path))}
        reasons = {repos[0]: f"only {repos[0].name} has {path}" for path, repos in found.items() if len(repos) == 1}
        return _unanimous(reasons) or self._by_vocabulary(text, found)

    def _by_vocabulary(self, text: str, files: dict[str, list[Repo]]) -> Verdict:
        matches = self._likeness.matches(text)
        holders = _distinct(*files.values())
        alike = [self._workspace.repo(name) for name in self._likeness.contenders(matches)]
        if self._likeness.is_sure(matches) and (not holders or alike[0] in holders):
            words, origins = self._likeness.evidence(text, matches[0])
            quoted = ", ".join(f"“{word}”" for word in words)
            reason = f"its words are those of {alike[0].name}: {quoted}, seen in its {listed_names(origins)}"
            return Verdict(alike[0], reason)
        candidates = _distinct(self._names.find(text).possible, alike, holders, self._worked_in)
        if not candidates:
            return Verdict(None, "nothing points to a repo")
        return Verdict(None, f"it may belong to {listed_repos(candidates, 'or')}", candidates)

    def _obstacle(self, repo: Repo) -> str | None:
        """The inbox has nowhere else to send a task, so it is never asked."""
        if repo not in self._obstacles:
            self._obstacles[repo] = None if repo is self._workspace.inbox else obstacle_in(self._task_set, repo)
        return self._obstacles[repo]

    @cached_property
    def _names(self) -> NameFinder:
        return NameFinder(self._workspace.members)

    @cached_property
    def _lead(self) -> Lead | None:
        if self._by_text_alone or not self._context.actor.session:
            return None
        return session_lead(self._task_set)

    @cached_property
    def _worked_in(self) -> list[Repo]:
        names = self._lead.repos if self._lead else []
        return [repo for name in names if (repo := self._workspace.find_repo(name))]

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(learn_vocabularies(self._task_set))


def listed_repos(repos: Sequence[Repo], conjunction: str = "and") -> str:
    return listed_names([repo.name for repo in repos], conjunction)


def listed_names(names: list[str], conjunction: str = "and") -> str:
    if len(names) > MOST_CANDIDATES:
        names = [*names[:MOST_CANDIDATES], f"{len(names) - MOST_CANDIDATES} more"]
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if names[1:] else names[0]


def _unanimous(reasons: dict[Repo, str]) -> Verdict | None:
    """A decision if the reasons all speak for one repo, a conflict if for several, and None if there are none."""
    repos = list(reasons)
    if not repos:
        return None
    return Verdict(_the_only(repos), listed_names(list(reasons.values())), repos)


def _the_only(repos: list[Repo]) -> Repo | None:
    return repos[0] if len(repos) == 1 else None


def _distinct(*groups: Iterable[Repo]) -> list[Repo]:
    return list(dict.fromkeys(repo for group in groups for repo in group))

"""The git state of many repos at once."""

import threading
from functools import cached_property

from workspace_todo.system.git.run import GitFailed, GitHung, GitMissing
from workspace_todo.system.git.status import GitState, git_state
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo
from workspace_todo.workspace.parallel import in_background


class GitSurvey:
    """Asks git about each checkout in the background, while the caller reads the TODO files."""

    def __init__(self, context: Context, repos: list[Repo]) -> None:
        self._context = context
        self._repos = [repo for repo in repos if repo.is_checkout]
        self._has_hung = threading.Event()
        self._coming = in_background(self._ask, self._repos)

    def states(self) -> dict[str, GitState]:
        """By repo name. A repo that git could not describe is left out, with a warning."""
        states = {}
        for repo, answer in zip(self._repos, self._answers, strict=True):
            if answer is None:
                self._context.warn(None, "git keeps hanging, so some repos were not asked. Raise `git_timeout`.")
            elif isinstance(answer, GitMissing):
                self._context.warn(None, f"{answer.cause}, so no git state is shown. Install it.")
            elif isinstance(answer, GitFailed):
                remedy = answer.remedy or "Run `git status` there to see why."
                self._context.warn(repo.name, f"{answer.cause}. {remedy}")
            else:
                states[repo.name] = answer
        return states

    @cached_property
    def _answers(self) -> list[GitState | GitFailed | None]:
        return list(self._coming)

    def _ask(self, repo: Repo) -> GitState | GitFailed | None:
        """None if git has hung already, so that 200 hanging repos cost one timeout."""
        if self._has_hung.is_set():
            return None
        try:
            return git_state(repo.path, self._context.workspace.git_timeout)
        except GitFailed as error:
            if isinstance(error, GitHung):
                self._has_hung.set()
            return error

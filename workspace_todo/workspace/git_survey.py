"""The git state of many repos at once."""

import os
import threading
from collections import deque

from workspace_todo.system.git.run import GitFailed, GitHung, GitMissing
from workspace_todo.system.git.status import GitState, git_state
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo


class GitSurvey:
    """Asks git about each checkout in the background, while the caller reads the TODO files."""

    def __init__(self, context: Context, repos: list[Repo]) -> None:
        self._context = context
        self._repos = [repo for repo in repos if repo.is_checkout]
        self._waiting = deque(self._repos)
        self._answers: dict[str, GitState | GitFailed] = {}
        count = min(len(self._repos), max(4, 2 * (os.cpu_count() or 1)), 16)
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        for worker in self._workers:
            worker.start()

    def states(self) -> dict[str, GitState]:
        """By repo name. A repo that git could not describe is left out, with a warning."""
        for worker in self._workers:
            worker.join()
        for repo in self._repos:
            answer = self._answers.get(repo.name)
            if answer is None:
                self._context.warn(None, "git keeps hanging, so some repos were not asked. Raise `git_timeout`.")
            elif isinstance(answer, GitMissing):
                self._context.warn(None, f"{answer.cause}, so no git state is shown. Install it.")
            elif isinstance(answer, GitFailed):
                self._context.warn(
                    repo.name, f"{answer.cause}. {answer.remedy or 'Run `git status` there to see why.'}"
                )
        return {name: answer for name, answer in self._answers.items() if isinstance(answer, GitState)}

    def _work(self) -> None:
        # A worker stops at its first hang, so that 200 hanging repos cost one timeout, not fifty.
        while True:
            try:
                repo = self._waiting.popleft()
            except IndexError:
                return
            try:
                self._answers[repo.name] = git_state(repo.path, self._context.workspace.git_timeout)
            except GitFailed as error:
                self._answers[repo.name] = error
                if isinstance(error, GitHung):
                    return

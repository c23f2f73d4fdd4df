"""Which repo a new task belongs to. A wrong guess is worse than none."""

from typing import NamedTuple

from workspace_todo.tasks.board import Board
from workspace_todo.workspace.actor import Actor


class Route(NamedTuple):
    text: str
    title: str
    """The text without a `repo:` prefix."""
    repo: str | None
    reason: str
    candidates: tuple[str, ...] = ()


class Router:
    def __init__(self, board: Board, actor: Actor) -> None:
        self._workspace = board.workspace

    def route(self, text: str) -> Route:
        prefix, _, rest = text.partition(":")
        if rest.strip() and (repo := self._workspace.find_repo(prefix.strip())):
            return Route(text, rest.strip(), repo.name, f"the text starts with “{prefix}:”")
        if repo := self._workspace.here():
            return Route(text, text, repo.name, f"you are in {repo.name}")
        return Route(text, text, None, "nothing points to a repo")

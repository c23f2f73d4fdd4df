"""Who is acting, and in which conversation."""

import getpass
import os
from collections.abc import Iterable
from typing import NamedTuple


class Actor(NamedTuple):
    agent: str
    session: str | None = None

    @property
    def key(self) -> str:
        """Names this actor's own state: the session's, or for a caller with no session, the agent's."""
        return self.session or f"agent {self.agent}"

    def owns(self, agent: str, session: str | None) -> bool:
        """Whether what that agent did in that session is this actor's own doing."""
        return session == self.session if self.session else agent == self.agent


def default_agent() -> str:
    return os.environ.get("WTODO_AGENT") or _login_name()


def session_in_environment(harness_variables: Iterable[str]) -> str | None:
    """The session that WTODO_SESSION names, or else the first of the harnesses' own variables that is set."""
    return next(filter(None, map(os.environ.get, ("WTODO_SESSION", *harness_variables))), None)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "unknown"

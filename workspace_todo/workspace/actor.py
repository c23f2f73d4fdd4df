"""Who is acting, and in which conversation."""

import os

# Codex and Cursor put their session id, the one that their hooks report, into the agent's shell by themselves.
_SESSION_VARIABLES = ("WTODO_SESSION", "CODEX_THREAD_ID", "CURSOR_CONVERSATION_ID")


class Actor:
    def __init__(self, agent: str | None = None, session: str | None = None) -> None:
        self.agent = agent or os.environ.get("WTODO_AGENT") or _login_name()
        self.session = session or next(filter(None, map(os.environ.get, _SESSION_VARIABLES)), None)

    @property
    def key(self) -> str:
        """Names this actor's own state: the session's, or for a caller with no session, the agent's."""
        return self.session or f"agent {self.agent}"

    def owns(self, agent: str, session: str | None) -> bool:
        """Whether what that agent did in that session is this actor's own doing."""
        return session == self.session if self.session else agent == self.agent


def _login_name() -> str:
    if name := os.environ.get("LOGNAME") or os.environ.get("USER") or os.environ.get("USERNAME"):
        return name
    try:
        import pwd

        return pwd.getpwuid(os.getuid()).pw_name
    except (ImportError, KeyError):
        return "unknown"

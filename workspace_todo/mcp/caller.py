"""Which session a call to the server belongs to. MCP itself has no id for a conversation."""

from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.sessions.host import host_process
from workspace_todo.sessions.state import all_sessions
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace


class Caller(NamedTuple):
    actor: Actor
    """As the options and the environment gave it when the server started."""
    is_fixed: bool
    """The user named the session, so nothing overrides it."""

    def in_session(self, context: Context, told: object) -> Context:
        """The context of one call, acting in the session that the call belongs to.

        That is the one which the user named, or else the id `told` with the call, or else our host's only session.
        A harness's variable counts last, since the server outlives a `/clear` and keeps the old value.
        """
        if self.is_fixed:
            return context
        session = told if isinstance(told, str) else ""
        session = session or _session_of_our_host(context.workspace)
        if not session:
            return context
        return context.acting_as(self.actor._replace(session=session))


def _session_of_our_host(workspace: Workspace) -> str:
    """The one that the hooks have seen running in the process that started us. Empty if it has none, or several."""
    host = host_process()
    running = []
    for session in all_sessions(workspace):
        try:
            state = session.read()
        except (OSError, Refused):
            continue
        if host and state["running"] and state["host"] == host:
            running.append(str(state["session"]))
    return running[0] if len(running) == 1 else ""

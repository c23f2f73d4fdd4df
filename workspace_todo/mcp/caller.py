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
        """`told` is the id that came with the call, if one did.

        A harness's variable counts last, since the server outlives a `/clear` and keeps the old value.
        """
        if self.is_fixed:
            return context
        session = told if told and isinstance(told, str) else _session_of_our_host(context.workspace)
        return context.acting_as(self.actor._replace(session=session)) if session else context


def _session_of_our_host(workspace: Workspace) -> str:
    """The one that the hooks have seen running in the process that started us. Empty if it has none, or several."""
    host, running = host_process(), []
    for session in all_sessions(workspace):
        try:
            state = session.read()
        except (OSError, Refused):
            continue
        if host and state["running"] and state["host"] == host:
            running.append(str(state["session"]))
    return running[0] if len(running) == 1 else ""

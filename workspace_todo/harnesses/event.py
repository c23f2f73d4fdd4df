"""What happened in a harness and what wtodo says to it, in terms that are the same for every harness."""

from __future__ import annotations

from workspace_todo.errors import Refused
from workspace_todo.startup import Any

Payload = dict[str, Any]


class HookEvent:
    """`kind` is one of:

    start        a session begins or resumes
    restore      the model has lost its context and can be given the brief now
    prompt       the user has spoken
    reply        the model has answered
    before_tool  a tool is about to run
    after_tool   a tool has run
    checklist    the model wrote its checklist through wtodo's own tool, or moved to a branch that has another
    compacting   the context is about to be summarised
    request      a request is going to the model, and `summary` is the summary that it starts with
    end          the session is over
    """

    def __init__(self, kind: str, session: str, cwd: str) -> None:
        if "\0" in cwd:
            raise Refused("the event's folder is not a path, so the event was skipped")
        self.kind = kind
        self.session = session
        """Empty where the harness names none."""
        self.cwd = cwd or None
        self.harness = ""
        self.subagent = ""
        self.flags: Payload = {}
        """Settings given on the harness's command line."""
        self.host = 0
        """The harness's process id, where it tells."""
        self.prompt = ""
        self.reply = ""
        self.transcript = ""
        self.summary = ""
        self.certain = True
        """False where `compacting` only means that the harness is checking whether to."""
        self.tool = ""
        self.arguments: Payload = {}
        self.result: Payload = {}
        self.todos: object = None
        """The whole checklist, where the event brings one."""


class Reply:
    def __init__(self, *context: str, deny: str = "") -> None:
        self.context = "\n\n".join(filter(None, context))
        """Text for the model."""
        self.deny = deny
        """Why the tool call is refused."""
        self.checklist: Payload | None = None
        self.enabled = True


def clipped(text: str, limit: int) -> str:
    """One printable line of at most `limit` characters."""
    shown = text if len(text) <= limit else f"{text[: limit - 1]}…"
    return "".join(char if char.isprintable() else " " for char in shown)


def text_at(payload: Payload, key: str) -> str:
    value = payload.get(key)
    return value if isinstance(value, str) else ""


def table_at(payload: Payload, key: str) -> Payload:
    value = payload.get(key)
    return value if isinstance(value, dict) else {}


def kind_of(payload: Payload, key: str, kinds: dict[str, str]) -> str | None:
    """None for an event that wtodo has no use for."""
    if not (name := text_at(payload, key)):
        raise Refused(f"the event has no `{key}`", "Check that the hook names the harness that calls it.")
    return kinds.get(name)

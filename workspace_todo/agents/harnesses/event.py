"""What happened in a harness and what wtodo says to it, in terms that are the same for every harness."""

from enum import StrEnum, auto
from typing import Any

from workspace_todo.errors import Refused
from workspace_todo.sessions.waiting import Awaited

Payload = dict[str, Any]
BRIEF_TITLE = "# wtodo brief"


class EventKind(StrEnum):
    START = auto()
    """A session begins or resumes."""
    RESTORE = auto()
    """The model has lost its context, and can be given the brief now."""
    PROMPT = auto()
    SPEECH = auto()
    """The agent said `reply`, and its turn goes on."""
    REPLY = auto()
    """The agent has ended its turn."""
    WAITING = auto()
    """The agent asks its user for something, or its turn was cut short. `awaited` says which."""
    ANSWERED = auto()
    """The user has answered, and the turn goes on."""
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    CHECKLIST = auto()
    """The model wrote its checklist through wtodo's own tool, or moved to a branch that has another."""
    COMPACTING = auto()
    REQUEST = auto()
    """A request is going to the model, and `summary` is the summary that it starts with."""
    SUBAGENT = auto()
    """A subagent starts, and can be given its hand-off."""
    SUBAGENT_END = auto()
    END = auto()


class ToolKind(StrEnum):
    EDIT = auto()
    PATCH = auto()
    READ = auto()
    SEARCH = auto()
    GLOB = auto()
    """A search whose pattern is a path."""
    SHELL = auto()
    QUESTION = auto()
    """Asks the user, and waits for the answer."""
    CHECKLIST = auto()
    """Replaces the harness's own checklist."""
    CHECKLIST_ITEM = auto()
    """Adds or changes one item of it."""


class HookEvent:
    def __init__(self, kind: EventKind, session: str, cwd: str) -> None:
        if "\0" in cwd:
            raise Refused("the event's folder is not a path, so the event was skipped")
        self.kind = kind
        self.session = session
        """Empty where the harness names none."""
        self.cwd = cwd or None

        self.other_folders: list[str] = []
        """Those that an editor has open beside it."""
        self.subagent = ""
        self.flags: Payload = {}
        """Settings given on the harness's command line."""
        self.host = 0
        """The harness's process id, where it tells."""
        self.forked_from = ""
        """The session that this one starts as a copy of."""
        self.forked_at = 0.0
        """The time of the last message that it inherits. 0 if it inherits all."""
        self.is_cleared = False
        """The conversation is over, and the next one will have the same id."""
        self.may_go_on = False
        """This end may be only that of a turn. If the process stays, the next prompt comes with no new start."""
        self.prompt = ""
        self.reply = ""
        self.awaited = Awaited.PROMPT
        self.transcript = ""
        self.summary = ""
        self.holds_brief = False
        """The model needs no brief from this event: the request has one already, or a shim is about to ask for it."""
        self.carries_text = True
        """Whether the model gets the answer. A harness throws away the answer to some starts."""
        self.certain = True
        """Whether a compaction is sure to follow. A harness may send `compacting` when it only checks the size."""
        self.tool = ""
        self.tool_kind: ToolKind | None = None
        self.in_powershell = False
        """A shell tool's command is PowerShell's, and not that of a POSIX shell."""
        self.arguments: Payload = {}
        self.result: Payload = {}
        self.failed = False
        self.error = ""
        """The output of a command that failed."""
        self.todos: object = None
        """The whole checklist, where the event brings one."""


class Reply:
    def __init__(self, *context: str, deny: str = "", checklist: Payload | None = None, enabled: bool = True) -> None:
        self.context = "\n\n".join(filter(None, context))
        """Text for the model."""
        self.deny = deny
        """Why the tool call is refused."""
        self.checklist = checklist
        """The session's checklist, for a harness that shows it."""
        self.enabled = enabled
        """False where wtodo is turned off, or keeps out of this event."""


def text_at(payload: Payload, key: str) -> str:
    value = payload.get(key)
    return value if isinstance(value, str) else ""


def table_at(payload: Payload, key: str) -> Payload:
    value = payload.get(key)
    return value if isinstance(value, dict) else {}


def event_kind(payload: Payload, key: str, kinds: dict[str, EventKind]) -> EventKind | None:
    """The kind of the event that is named under `key`. None for one that wtodo has no use for."""
    if not (name := text_at(payload, key)):
        raise Refused(f"the event has no `{key}`", "Check that the hook names the harness that calls it.")
    return kinds.get(name)

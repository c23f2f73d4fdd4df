"""One call of the hook: its event and its session, as every handler is given them."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from workspace_todo.agents.harnesses.event import HookEvent
from workspace_todo.agents.harnesses.failures import record_failure
from workspace_todo.agents.harnesses.harness import Harness
from workspace_todo.errors import WtodoError
from workspace_todo.sessions.state import Session
from workspace_todo.workspace.agent_settings import agent_settings
from workspace_todo.workspace.context import Context

# The latches that handlers leave for each other. Their texts name files, so they stay as they are.
BRIEF_OWED = "brief"
"""The context was lost at an event that could carry no text, so the brief waits for one that can."""
RECOVERY_OWED = "recovery"
ASKED_TO_SAVE_RULES = "asked to save the rules"
STARTED = "started"
STARTED_BY_PROMPT = "started by a prompt"

_LONGEST_WAIT_SECONDS = 5


class HookCall:
    def __init__(self, context: Context, harness: Harness, event: HookEvent) -> None:
        self.context = context
        self.harness = harness
        self.event = event
        self.workspace = context.workspace
        self.session = Session.named(context.workspace, context.actor.key)
        settings = agent_settings(context.workspace, event.flags)
        self.settings: dict[str, Any] = {name: value for name, (value, _) in settings.items()}

    @property
    def keeps_words(self) -> bool:
        """Whether what is said goes on record. That needs a session, since all callers with none share one state."""
        return bool(self.event.session and self.settings["remember_prompts"])

    @property
    def may_begin_with_prompt(self) -> bool:
        """Whether the session begins with its start or its first prompt, whichever comes first."""
        return self.harness.may_skip_start and bool(self.event.session)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Run some bookkeeping. If it fails, as on a full disk, the cause is kept for `doctor` and the hook goes on."""
        try:
            yield
        except (OSError, WtodoError) as error:
            record_failure(self.harness.name, self.workspace.root, error)

    @contextmanager
    def one_at_a_time(self) -> Iterator[None]:
        """Wait until no other hook of the session is in such a block. If no lock can be had, go on without one."""
        with ExitStack() as held:
            with self.attempt():
                self.session.prepare()
                # The session's own folder is the lock of its record, which the block may need.
                folder = os.path.join(self.session.folder, "one-at-a-time")
                held.enter_context(self.session.gate.lock(folder, _LONGEST_WAIT_SECONDS))
            yield

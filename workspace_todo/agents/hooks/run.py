"""`wtodo hook`: an event in, an answer or silence out, and never a failure.

This runs on every prompt and tool call. What it imports at the top, and what those modules import, is kept
to the lightest of the standard library; the rest is imported where it is needed.
"""

import json
import os
import sys
from select import select

from workspace_todo.agents.harnesses.event import Payload
from workspace_todo.agents.harnesses.registry import harness_named
from workspace_todo.agents.hooks.respond import respond
from workspace_todo.errors import NotFound, Refused, UsageError
from workspace_todo.workspace.actor import Actor, default_agent
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.load import current_folder, find_workspace
from workspace_todo.workspace.locate import CONFIG_NAME, named_root
from workspace_todo.workspace.worktrees import seen_from

MAX_EVENT_BYTES = 32 * 1024 * 1024
_INPUT_SECONDS = 2
# Some harnesses allow about a second for the hook at the end of a session.
_LOCK_SECONDS = 0.5


def run_hook(name: str, root: str | None = None) -> None:
    folder = None  # as much as is known of where this happens
    try:
        named = harness_named(name)
        payload = _read_payload()
        harness = named.sender_of(payload)
        event = harness.read(payload) if harness else None
        if harness is None or event is None:
            return
        cwd = current_folder(event.cwd)
        folder = named_root(root) or cwd
        folders = (cwd, *map(current_folder, event.other_folders))
        workspace = next(filter(None, (find_workspace(root, one) for one in folders)), None)
        if workspace is None:
            raise NotFound(f"there is no {CONFIG_NAME} in or above {folder}", "Run `wtodo init` there.")
        workspace = seen_from(workspace, cwd)._replace(lock_timeout=min(workspace.lock_timeout, _LOCK_SECONDS))
        # Only the event can name the session: one in the environment may be that of an outer harness.
        context = Context(workspace, cwd, Actor(default_agent(), event.session or None))
        if answer := harness.answer(payload, event, respond(context, harness, event)):
            _write(json.dumps(answer, separators=(",", ":")).encode() + b"\n")
    except Exception as error:
        from workspace_todo.agents.harnesses.failures import record_failure

        if isinstance(error, UsageError):
            print(f"wtodo hook: {error}", file=sys.stderr, flush=True)
        else:
            record_failure(name, folder, error)


def _read_payload() -> Payload:
    data = _read_input()
    if len(data) > MAX_EVENT_BYTES:
        raise Refused(f"the event is over the limit of {MAX_EVENT_BYTES >> 20} MB, so it was skipped")
    try:
        payload = json.loads(data.decode(json.detect_encoding(data), "replace"))  # PowerShell may pipe UTF-16
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise Refused(
            "standard input was not a JSON object", "Let the harness call this, or pipe in one of its events."
        )
    return payload


def _read_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("this reads a harness's event from standard input", "See `wtodo hook --help`.")
    if sys.platform == "win32" or sys.stdin is not sys.__stdin__:
        return sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    # A caller that never closes the pipe must not hang on us.
    data = bytearray()
    while len(data) <= MAX_EVENT_BYTES and select([0], [], [], _INPUT_SECONDS)[0] and (part := os.read(0, 1 << 20)):
        data += part
    return bytes(data)


def _write(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

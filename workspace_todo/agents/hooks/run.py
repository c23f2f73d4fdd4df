"""`wtodo hook`: an event in, an answer or silence out, and never a failure.

This runs on every prompt and tool call, so it loads neither click nor the tasks unless the event needs them.
"""

import json
import os
import sys
from select import select

from workspace_todo.agents.harnesses.event import HookEvent, Payload
from workspace_todo.agents.harnesses.failures import record_failure
from workspace_todo.agents.harnesses.harness import Harness, raw_text
from workspace_todo.agents.harnesses.registry import harness_named
from workspace_todo.agents.hooks.respond import respond
from workspace_todo.errors import NotFound, Refused, UsageError
from workspace_todo.system.stdout import write_to_stdout
from workspace_todo.workspace.actor import Actor, default_agent
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.load import current_folder, find_workspace
from workspace_todo.workspace.locate import CONFIG_NAME, named_root
from workspace_todo.workspace.model import Workspace
from workspace_todo.workspace.worktrees import seen_from

if sys.platform == "win32":
    from workspace_todo.system.storage import windows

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
        if harness is None or event is None or _is_a_plugins_repeat(named, payload):
            return
        cwd = current_folder(event.cwd)
        folder = named_root(root) or cwd
        workspace = _workspace_of(event, root, cwd)
        if workspace is None:
            raise NotFound(f"there is no {CONFIG_NAME} in or above {folder}", "Run `wtodo init` there.")
        lock_timeout = min(workspace.lock_timeout, _LOCK_SECONDS)
        workspace = seen_from(workspace, cwd)._replace(lock_timeout=lock_timeout, is_for_a_hook=True)
        # Only the event can name the session: one in the environment may be that of an outer harness.
        context = Context(workspace, cwd, Actor(default_agent(), event.session or None))
        reply = respond(context, harness, event)
        if answer := harness.answer(payload, event, reply):
            write_to_stdout(json.dumps(answer, separators=(",", ":")).encode() + b"\n")
    except UsageError as error:
        print(f"wtodo hook: {error}", file=sys.stderr, flush=True)
    except Exception as error:
        record_failure(name, folder, error)


def _is_a_plugins_repeat(harness: Harness, payload: Payload) -> bool:
    """Whether the plugin sent an event that a hook of `wtodo install` gets too."""
    if not os.environ.get(harness.plugin_variable):
        return False
    paths = [path for path in harness.settings_beside_plugin() if f"hook {harness.name}" in raw_text(path)]
    if not paths:
        return False
    from workspace_todo.agents.harnesses.install.plugin import settings_answer_too  # few users have both

    return any(settings_answer_too(harness, path, payload) for path in paths)


def _workspace_of(event: HookEvent, root: str | None, cwd: str) -> Workspace | None:
    """The one around the agent's folder, or else around another folder that its editor has open."""
    for folder in (cwd, *map(current_folder, event.other_folders)):
        if workspace := find_workspace(root, folder):
            return workspace
    return None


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
    if sys.stdin is not sys.__stdin__:
        return sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)
    # A caller that never closes the pipe must not hang on us.
    data = bytearray()
    while len(data) <= MAX_EVENT_BYTES:
        part = os.read(0, 1 << 20) if _input_comes() else b""
        if not part:
            break
        data += part
    return bytes(data)


def _input_comes() -> bool:
    """Waits for more of standard input, or for its end. False if neither comes in time."""
    if sys.platform == "win32":
        return windows.wait_for_input(0, _INPUT_SECONDS)
    is_ready, _, _ = select([0], [], [], _INPUT_SECONDS)
    return bool(is_ready)

"""The files as they were before each recent change, kept on this machine."""

import binascii
import json
import os
import re
import zlib
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.model import MAX_BYTES, Action
from workspace_todo.operations.transaction.transaction import Revision
from workspace_todo.sources.written import source_at
from workspace_todo.system.storage.files import relative_path
from workspace_todo.system.storage.format_version import DAMAGE, check_format_version
from workspace_todo.system.storage.journal import Write
from workspace_todo.tasks.events import Event, event_from_json
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

FORMAT = 1
KEPT = 200
_MAX_RECORD_BYTES = 256 * 1024 * 1024
_MAX_FILE_BYTES = 2 * MAX_BYTES
_NAME = re.compile(r"[0-9]{12}-.*\.json")


class UndoRecord(NamedTuple):
    path: str
    events: list[Event]
    revisions: list[Revision]


def remember_for_undo(context: Context, revisions: list[Revision], events: list[Event]) -> list[Write]:
    workspace, actor = context.workspace, context.actor
    if all(event.action in (Action.CHECKPOINT, Action.ACCEPT) for event in events):
        return []
    folder, names = _folder(workspace), _names(workspace)
    # A sequence number rather than the time, which can go backwards.
    number = int(names[-1].partition("-")[0]) + 1 if names else 1
    files = [
        {
            "repo": r.repo.name,
            "path": relative_path(r.path, workspace.root),
            "before": _pack(r.before),
            "after": _pack(r.after),
        }
        for r in revisions
    ]
    record = json.dumps({"version": FORMAT, "events": [event.as_json() for event in events], "files": files}).encode()
    name = f"{number:012}-{_tag(actor.agent)}-{_tag(actor.session or '')}.json"
    expired = [Write(os.path.join(folder, old), None, ours=True) for old in names[: 1 - KEPT]]
    return [Write(os.path.join(folder, name), record, ours=True), *expired]


def last_change_of(context: Context) -> UndoRecord | None:
    workspace, actor = context.workspace, context.actor
    callers_tag = f"-{_tag(actor.session)}.json" if actor.session else f"-{_tag(actor.agent)}-"
    name = next((name for name in reversed(_names(workspace)) if callers_tag in name), None)
    if name is None:
        return None
    path = os.path.join(_folder(workspace), name)
    try:
        record = json.loads(workspace.state.gate.read(path, _MAX_RECORD_BYTES) or b"")
        check_format_version(record["version"], FORMAT, path, "Undo it with that version.")
        revisions = [
            Revision(
                source_at(
                    workspace,
                    workspace.repo(file["repo"]),
                    os.path.normpath(os.path.join(workspace.root, file["path"])),
                ),
                _unpack(file["before"]),
                _unpack(file["after"]),
            )
            for file in record["files"]
        ]
        events = [event_from_json(event) for event in record["events"]]
        if all(event.action == Action.RENAME for event in events) or any("\0" in r.path for r in revisions):
            raise ValueError
        return UndoRecord(path, events, revisions)
    except (*DAMAGE, zlib.error):
        raise Refused(
            f"{path} is damaged, so that change cannot be undone", "Delete it to reach earlier ones."
        ) from None


def _folder(workspace: Workspace) -> str:
    return os.path.join(workspace.state.local, "undo")


def _names(workspace: Workspace) -> list[str]:
    return [name for name in workspace.state.gate.names(_folder(workspace)) if _NAME.fullmatch(name)]


def _tag(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"


def _pack(data: bytes | None) -> str | None:
    return None if data is None else binascii.b2a_base64(zlib.compress(data, 1), newline=False).decode()


def _unpack(packed: str | None) -> bytes | None:
    if packed is None:
        return None
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(binascii.a2b_base64(packed), _MAX_FILE_BYTES)
    if not unpacker.eof:
        raise ValueError
    return data

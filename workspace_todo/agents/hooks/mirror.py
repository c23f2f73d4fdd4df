"""A harness's own checklist, copied into the session's."""

import os
from typing import Any

from workspace_todo.agents.harnesses.event import HookEvent, Payload, Reply, ToolKind, clipped, table_at, text_at
from workspace_todo.errors import WtodoError
from workspace_todo.operations.memory.checklist import (
    MAX_ITEMS,
    SYMBOLS,
    Checklist,
    parse_items,
    read_checklist,
    write_checklist,
)
from workspace_todo.sessions.masking import masked
from workspace_todo.sessions.paths import checklist_file, copied_tasks_file
from workspace_todo.sessions.state import Session
from workspace_todo.workspace.context import Context

_ITEM_CHARACTERS = 300
_LOCK_SECONDS = 3


def mirror_tool_call(context: Context, session: Session, event: HookEvent) -> None:
    if event.tool_kind is ToolKind.CHECKLIST_ITEM:
        # These come several at a time, each in a process of its own.
        session.prepare()
        with session.gate.lock(session.folder, _LOCK_SECONDS):
            _mirror_task(context, session, event)
    elif not event.subagent and isinstance(todos := event.arguments.get("todos"), list):
        _mirror(context, event, [entry for entry in todos if isinstance(entry, dict)])


def write_for_model(context: Context, event: HookEvent) -> Reply:
    """For our own `todo_write`, whose caller is told of a mistake and can mend it."""
    try:
        checklist = _write(context, event, event.todos)
    except WtodoError as error:
        return Reply(deny=str(error))
    lines = [f"{SYMBOLS[item.status]} {item.content}" for item in checklist.items]
    reply = Reply("\n".join([checklist.tally, *lines, *(f"Note: {message}" for _, message in context.warnings)]))
    reply.checklist = _as_data(checklist)
    return reply


def adopt_branch(context: Context, event: HookEvent) -> dict[str, Any]:
    """A forked session has a new id and so no list yet. It starts with the one in its part of the history."""
    if event.todos and not os.path.exists(checklist_file(context)):
        _write(context, event, event.todos)
    checklist = read_checklist(context)
    return _as_data(checklist if checklist.own else Checklist([]))


def _mirror_task(context: Context, session: Session, event: HookEvent) -> None:
    path = copied_tasks_file(session)
    tasks = {key: task for key, task in table_at(session.load(path), "tasks").items() if isinstance(task, dict)}
    key = event.arguments.get("taskId") or table_at(event.result, "task").get("id")
    if key is None or event.result.get("success") is False:
        return
    given = [name for name in ("subject", "activeForm", "status") if text_at(event.arguments, name)]
    changes = {name: _fitted(event.arguments[name]) for name in given}
    task = tasks[str(key)] = tasks.get(str(key), {}) | changes
    if task.get("status") == "deleted":
        del tasks[str(key)]
    # Creations may reach us out of order, and ids count up.
    ordered = dict(sorted(tasks.items(), key=lambda pair: (len(pair[0]), pair[0]))[-MAX_ITEMS:])
    session.store(path, {"tasks": ordered})
    entries = [{"subject": f"Task {key}"} | task for key, task in ordered.items()]
    _mirror(context, event, entries)


def _mirror(context: Context, event: HookEvent, entries: list[Payload]) -> None:
    """The harness has accepted this list, so what ours cannot hold is fitted in rather than refused."""
    todos = []
    for entry in entries:
        content = _fitted(text_at(entry, "content") or text_at(entry, "subject") or text_at(entry, "description"))
        status = text_at(entry, "status")
        if content and status != "cancelled":
            active_form = _fitted(text_at(entry, "activeForm"))
            todos.append(
                {"content": content, "activeForm": active_form, "status": status if status in SYMBOLS else "pending"}
            )
    _write(context, event, todos[:MAX_ITEMS])


def _write(context: Context, event: HookEvent, todos: object) -> Checklist:
    items = parse_items({"todos": todos})
    # The model does not know which items `todos promote` has made into tasks.
    earlier = read_checklist(context)
    refs = {item.content: item.ref for item in earlier.items if earlier.own}
    items = [item._replace(ref=item.ref or refs.get(item.content)) for item in items]
    return write_checklist(context, items, event.flags)


def _fitted(text: str) -> str:
    return " ".join(clipped(masked(text), _ITEM_CHARACTERS).split())


def _as_data(checklist: Checklist) -> dict[str, Any]:
    return {"todos": [item.as_json() for item in checklist.items]}

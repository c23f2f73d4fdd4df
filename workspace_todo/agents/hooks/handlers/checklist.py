"""The agent has written its checklist: with wtodo's own tool, or with the harness's, whose list is then copied."""

import os

from workspace_todo.agents.harnesses.event import EventKind, Payload, Reply, ToolKind, table_at, text_at
from workspace_todo.agents.hooks.handlers.registry import Handlers
from workspace_todo.agents.hooks.hook_call import HookCall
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
from workspace_todo.system.text.quoting import shortened

_ITEM_CHARACTERS = 300
_LOCK_SECONDS = 3


def on_checklist(hook: HookCall) -> Reply:
    event, session = hook.event, hook.session
    if event.kind is EventKind.CHECKLIST:
        return _write_for_model(hook)
    todos = event.arguments.get("todos")
    if event.tool_kind is ToolKind.CHECKLIST_ITEM:
        # These come several at a time, each in a process of its own.
        session.prepare()
        with session.gate.lock(session.folder, _LOCK_SECONDS):
            _copy_item(hook)
    elif isinstance(todos, list) and not event.subagent:
        _copy_list(hook, [entry for entry in todos if isinstance(entry, dict)])
    return Reply()


def adopt_branch(hook: HookCall) -> Payload:
    """Give a fork, which has no list yet, the one in its part of the history. Returns the session's list."""
    if hook.event.todos and not os.path.exists(checklist_file(hook.context)):
        _write(hook, hook.event.todos)
    checklist = read_checklist(hook.context)
    return _as_data(checklist if checklist.own else Checklist([]))


def _write_for_model(hook: HookCall) -> Reply:
    """Answer our own `todo_write`, whose caller is told of a mistake and can mend it."""
    try:
        checklist = _write(hook, hook.event.todos)
    except WtodoError as error:
        return Reply(deny=str(error))
    items = [f"{SYMBOLS[item.status]} {item.content}" for item in checklist.items]
    warnings = [f"Note: {message}" for _, message in hook.context.warnings]
    return Reply("\n".join([checklist.tally, *items, *warnings]), checklist=_as_data(checklist))


def _copy_item(hook: HookCall) -> None:
    """Take in one new or changed item. The harness's items are kept by its ids, since a change names only that."""
    event, path = hook.event, copied_tasks_file(hook.session)
    stored = table_at(hook.session.load(path), "tasks")
    items = {key: item for key, item in stored.items() if isinstance(item, dict)}
    item_id = event.arguments.get("taskId") or table_at(event.result, "task").get("id")
    if item_id is None or event.result.get("success") is False:
        return
    item = items.setdefault(str(item_id), {})
    for name in ("subject", "activeForm", "status"):
        if value := text_at(event.arguments, name):
            item[name] = _fitted(value)
    if item.get("status") == "deleted":
        del items[str(item_id)]
    # Creations may reach us out of order, and ids count up.
    kept_ids = sorted(items, key=lambda key: (len(key), key))[-MAX_ITEMS:]
    hook.session.store(path, {"tasks": {key: items[key] for key in kept_ids}})
    _copy_list(hook, [{"subject": f"Task {key}"} | items[key] for key in kept_ids])


def _copy_list(hook: HookCall, entries: list[Payload]) -> None:
    """Make it the session's list. The harness has accepted it, so what ours cannot hold is fitted in, not refused."""
    todos = []
    for entry in entries:
        content = _fitted(text_at(entry, "content") or text_at(entry, "subject") or text_at(entry, "description"))
        status = text_at(entry, "status")
        if not content or status == "cancelled":
            continue
        if status not in SYMBOLS:
            status = "pending"
        todos.append({"content": content, "activeForm": _fitted(text_at(entry, "activeForm")), "status": status})
    _write(hook, todos[:MAX_ITEMS])


def _write(hook: HookCall, todos: object) -> Checklist:
    items = parse_items({"todos": todos})
    # The model does not know which items `todos promote` has made into tasks.
    earlier = read_checklist(hook.context)
    if earlier.own:
        refs = {item.content: item.ref for item in earlier.items}
        items = [item._replace(ref=item.ref or refs.get(item.content)) for item in items]
    return write_checklist(hook.context, items, hook.event.flags)


def _fitted(text: str) -> str:
    """Masked, and then cut to one short line of printable characters."""
    short = shortened(masked(text), _ITEM_CHARACTERS)
    printable = "".join(char if char.isprintable() else " " for char in short)
    return " ".join(printable.split())


def _as_data(checklist: Checklist) -> Payload:
    return {"todos": [item.as_json() for item in checklist.items]}


HANDLERS: Handlers = {EventKind.CHECKLIST: on_checklist}

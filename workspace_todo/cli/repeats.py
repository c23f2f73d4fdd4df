"""Leaving out the warnings about files that a caller has been given lately."""

from workspace_todo.system import clock
from workspace_todo.workspace.context import Context

_ENTRY = "warnings said"
_SAID_AGAIN_AFTER = 86400


def warnings_to_say(context: Context) -> list[tuple[str | None, str]]:
    """The warnings that this caller has not been given in the last day. They then count as given.

    The cache remembers that, so without one they are only repeated.
    """
    cache = context.workspace.cache
    caller = context.actor.key
    now = clock.now().timestamp()
    stored: dict[tuple[str, str], float] = cache.get(_ENTRY, None) or {}
    said = {key: time for key, time in stored.items() if 0 <= now - time < _SAID_AGAIN_AFTER}
    unsaid = {warning: topic for warning, topic in context.warnings.items() if (caller, topic) not in said}
    said_now = {(caller, topic): now for topic in unsaid.values() if topic}
    if said_now:
        cache.put(_ENTRY, None, said | said_now)
    return list(unsaid)

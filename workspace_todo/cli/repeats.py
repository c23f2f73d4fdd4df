"""Leaving out the warnings about files that a caller has been given lately."""

from workspace_todo.system import clock
from workspace_todo.workspace.context import Context

_ENTRY = "warnings said"
_SAID_AGAIN_AFTER = 86400


def warnings_to_say(context: Context) -> list[tuple[str | None, str]]:
    """They then count as said. The cache remembers that, so without one they are only repeated."""
    cache, caller, now = context.workspace.cache, context.actor.key, clock.now().timestamp()
    stored: dict[tuple[str, str], float] = cache.get(_ENTRY, None) or {}
    said = {key: time for key, time in stored.items() if 0 <= now - time < _SAID_AGAIN_AFTER}
    unsaid = {warning: topic for warning, topic in context.warnings.items() if (caller, topic) not in said}
    if news := {(caller, topic): now for topic in unsaid.values() if topic}:
        cache.put(_ENTRY, None, said | news)
    return list(unsaid)

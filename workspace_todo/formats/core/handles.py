"""Short names for tasks that have no id of their own."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache

from workspace_todo.model import Task
from workspace_todo.system.digests import digest
from workspace_todo.system.text.encoding import UTF8, bytes_of

# Links store handles in users' files, so how one is derived must never change.
_LETTERS = "abcdefghjkmnpqrstvwxyz"
_SYMBOLS = "0123456789" + _LETTERS
_LENGTH = 6
_TO_SYMBOL = (_SYMBOLS * (256 // len(_SYMBOLS))).encode()
_NO_DAYS: Mapping[Task, str] = {}


def assign_handles(
    tasks: list[Task],
    parents: dict[Task, Task],
    titles: dict[Task, str],
    first_note: Callable[[Task], tuple[str, ...]] = lambda task: task.notes[:1],
    days: Mapping[Task, str] = _NO_DAYS,
) -> None:
    """Give a key to every task that has none. `titles` has the title that counts for each: see `handle_title.py`.

    A unique title is all that its handle depends on. Twins add their section and parent, and twins that
    share those too add their place among each other, so that a stale handle matches nothing rather than a twin.
    Before that, the rounds of a repeating task and their steps add their `days`, so that no round has an earlier one's.
    """
    seeds = {task: titles[task] for task in tasks if not task.key}
    if days:
        for twins in _sharing_a_seed(seeds):
            seeds.update((task, with_day(seeds[task], days.get(task))) for task in twins)
    for twins in _sharing_a_seed(seeds):
        for task in twins:
            parent_title = titles[parents[task]] if task in parents else ""
            seeds[task] += f"\n{task.id}\n{task.section}\n{parent_title}"
    if identical := _sharing_a_seed(seeds):
        in_order = ["", *(titles[task] for task in tasks), ""]
        around = {task: f"{in_order[n][:200]}\n{in_order[n + 2][:200]}" for n, task in enumerate(tasks)}
        for twins in identical:
            for place, task in enumerate(twins):
                seeds[task] += f"\n{place}/{len(twins)}\n{around[task]}\n{first_note(task)}"

    short = {task: _handle(seed, _LENGTH) for task, seed in seeds.items()}
    uses = Counter(short.values())
    if short:
        uses.update(task.key.lower() for task in tasks if task.key)
    for task, handle in short.items():
        task.key = handle if uses[handle] == 1 else _handle(seeds[task], 2 * _LENGTH)


def with_day(title: str, day: str | None) -> str:
    """What the handle of one round comes from."""
    return f"{title}\n{day}" if day else title


def handle_of(title: str) -> str:
    """The handle that a task has while no other shares its title."""
    return _handle(title, _LENGTH)


def as_windows_1252(text: str) -> str:
    """What the same bytes say in that encoding, in which any bytes have a handle. No text is ever shown this way."""
    return bytes_of(text, UTF8).decode("latin-1").translate(_windows_1252())


def undecoded_as_windows_1252(text: str) -> str:
    """The same, for only the bytes that did not decode."""
    return text if text.isascii() else re.sub("[\udc00-\udcff]+", lambda run: as_windows_1252(run[0]), text)


@cache
def _windows_1252() -> dict[int, str]:
    """Where it differs from Latin-1. Five bytes have no character of their own."""
    return {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}


def _sharing_a_seed(seeds: dict[Task, str]) -> list[list[Task]]:
    if len(set(seeds.values())) == len(seeds):
        return []
    groups = defaultdict(list)
    for task, seed in seeds.items():
        groups[seed].append(task)
    return [group for group in groups.values() if len(group) > 1]


def _handle(seed: str, length: int) -> str:
    hashed = digest("blake2b", undecoded_as_windows_1252(seed).encode("utf-8", "replace"), digest_size=16)
    return _LETTERS[hashed[0] % len(_LETTERS)] + hashed[1:length].translate(_TO_SYMBOL).decode()

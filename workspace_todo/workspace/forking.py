"""Filling the cache on several cores. Threads would not help, since Python runs only one of them at a time."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

_MOST_PROCESSES = 8


def fill_the_cache(work: Callable[[Sequence[T]], object], items: Sequence[T]) -> Sequence[T]:
    """Calls `work` with a share of the items in each of several processes, and returns those that others took.

    Only what they leave in the cache comes back. So the caller then does all of its work as usual, which is now quick.
    """
    count = min(os.cpu_count() or 1, len(items), _MOST_PROCESSES)
    # A fork copies the locks that other threads hold, and nobody would release them.
    if count < 2 or not hasattr(os, "fork") or threading.active_count() > 1:
        return []
    import multiprocessing

    own, *shares = (items[start::count] for start in range(count))
    started = []
    for share in shares:
        process = multiprocessing.get_context("fork").Process(target=_quietly, args=(work, share), daemon=True)
        with suppress(OSError):
            process.start()
            started.append(process)
    work(own)
    for process in started:
        process.join()
    return [item for share in shares for item in share]


def _quietly(work: Callable[[Sequence[T]], object], share: Sequence[T]) -> None:
    with suppress(Exception, KeyboardInterrupt):  # the caller meets the same fault, and reports it
        work(share)

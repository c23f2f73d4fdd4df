"""Scanning on several cores, when a great deal is not in the cache yet. The other processes only fill the cache."""

import os
import threading
from collections.abc import Callable
from functools import partial

from workspace_todo.sources.repo_sources import RepoSources

_MOST_PROCESSES = 8


def read_ahead(unread: list[RepoSources], read: Callable[[RepoSources], object]) -> None:
    """Calls `read` for a share of them. Whatever another process fails to leave in the cache is read as usual later."""
    count = min(os.cpu_count() or 1, len(unread), _MOST_PROCESSES)
    # A fork copies the locks that other threads hold, and nobody would release them.
    if count < 2 or not hasattr(os, "fork") or threading.active_count() > 1:
        return
    import multiprocessing

    own, *shares = (unread[start::count] for start in range(count))
    helpers = [
        multiprocessing.get_context("fork").Process(target=partial(_fill, share), daemon=True) for share in shares
    ]
    started = []
    for helper in helpers:
        try:
            helper.start()
        except OSError:
            break
        started.append(helper)
    for sources in own:
        read(sources)
    for helper in started:
        helper.join()
    for sources in (sources for share in shares for sources in share):
        sources.take_from_the_cache()


def _fill(share: list[RepoSources]) -> None:
    try:
        for sources in share:
            sources.read(sources.sources)
    except (Exception, KeyboardInterrupt):
        return  # the process that forked this one meets the same fault, and reports it

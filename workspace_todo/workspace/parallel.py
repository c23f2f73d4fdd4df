"""Work on many repos at once, for work that mostly waits for git."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from workspace_todo.workspace.context import Context
from workspace_todo.workspace.progress import ProgressMeter

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
R = TypeVar("R")

_WORKERS = 8


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """The results, in the order of the items."""
    pool = _new_pool()
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_background(work: Callable[[T], R], items: list[T]) -> Iterator[R]:
    """Starts the work and returns at once. Iterating waits for each result in turn."""
    if not items:
        return iter(())
    pool = _new_pool()
    results = pool.map(work, items)
    pool.shutdown(wait=False)
    return results


def in_parallel_with_progress(context: Context, label: str, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    items = list(items)
    with ProgressMeter(context, label, len(items)) as progress:

        def counted(item: T) -> R:
            result = work(item)
            progress.advance()
            return result

        return in_parallel(counted, items)


def _new_pool() -> Executor:
    from concurrent.futures import ThreadPoolExecutor  # it loads `logging`, and most commands need no thread

    return ThreadPoolExecutor(_WORKERS)

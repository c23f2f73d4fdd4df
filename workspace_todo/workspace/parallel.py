"""Work on many repos at once, for work that mostly waits for git."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from workspace_todo.workspace.context import Context
from workspace_todo.workspace.progress import ProgressMeter

T = TypeVar("T")
R = TypeVar("R")

_WORKERS = 8


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_parallel_with_progress(context: Context, label: str, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    items = list(items)
    with ProgressMeter(context, label, len(items)) as progress:

        def counted(item: T) -> R:
            result = work(item)
            progress.advance()
            return result

        return in_parallel(counted, items)

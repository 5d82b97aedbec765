"""Work on every core, with results in order and only a few steps in memory."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Step = TypeVar("Step")
Result = TypeVar("Result")

_MOST_THREADS = 8  # numpy releases the interpreter lock for most of a step, but not for all.
_POOL_NAME = "likethis"


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    work: Callable[[Step], Result], steps: Iterable[Step], threads: int | None = None
) -> Iterator[Result]:
    """`map` in threads. Closing it drops the steps that have not begun."""
    threads = threads or min(cores(), _MOST_THREADS)
    if threading.current_thread().name.startswith(_POOL_NAME):  # Every core is busy already.
        yield from map(work, steps)
        return
    pool = ThreadPoolExecutor(threads, _POOL_NAME)
    pending: deque[Future[Result]] = deque()
    try:
        for step in steps:
            pending.append(pool.submit(work, step))
            if len(pending) > threads + threads // 2:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

"""Does independent pieces of work on long data side by side. numpy lets other threads run.

The caller works too, and nested calls share one allowance of threads, which a pool from
`concurrent.futures` does not offer. Each further thread would keep a heap of its own.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from threading import Semaphore, Thread
from typing import Any, TypeVar

T = TypeVar("T")

#: On fewer rows than this, threads cost more than they save.
FEWEST_ROWS = 150_000
#: Each thread needs memory of its own, and more than four would only wait for the interpreter.
_spare_threads = Semaphore(min(4, os.cpu_count() or 1) - 1)


def parallel_map(work: Callable[..., T], *arguments: Iterable[Any], rows: int) -> list[T]:
    """As `list(map(...))`, down to which error is raised. `rows` is the length of the data."""
    if rows < FEWEST_ROWS:
        return list(map(work, *arguments))
    jobs = list(enumerate(zip(*arguments, strict=True)))
    waiting = iter(jobs)
    results: dict[int, T] = {}
    errors: dict[int, BaseException] = {}

    def take_jobs() -> None:
        for index, job in waiting:
            try:
                results[index] = work(*job)
            except BaseException as error:
                errors[index] = error
                deque(waiting, 0)  # No further job is begun.

    threads = list(_started(take_jobs, len(jobs) - 1))
    take_jobs()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[min(errors)]
    return [results[index] for index in range(len(jobs))]


def _started(work: Callable[[], None], most: int) -> Iterator[Thread]:
    """As many threads as can be spared. Each has the caller's settings for numpy's errors."""

    def run() -> None:
        try:
            work()
        finally:
            _spare_threads.release()

    for _ in range(most):
        if not _spare_threads.acquire(blocking=False):
            return
        thread = Thread(target=copy_context().run, args=(run,), daemon=True)
        try:
            thread.start()
        except RuntimeError:  # The system has none to give.
            _spare_threads.release()
            return
        yield thread

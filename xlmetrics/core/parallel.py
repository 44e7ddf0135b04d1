"""Does independent pieces of work on long data side by side. numpy lets other threads run."""

import os
from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")

#: On fewer rows than this, threads cost more than they save.
FEWEST_ROWS = 250_000
#: Each thread needs memory of its own, and more would only wait for the interpreter.
_MOST_THREADS = 4


def parallel_map(work: Callable[..., T], *arguments: Iterable[Any], rows: int) -> list[T]:
    """As `list(map(...))`, down to which error is raised. `rows` is the length of the data."""
    jobs = list(zip(*arguments, strict=True))
    threads = min(len(jobs), _MOST_THREADS, os.cpu_count() or 1) if rows >= FEWEST_ROWS else 1
    if threads < 2:
        return [work(*job) for job in jobs]
    from concurrent.futures import ThreadPoolExecutor  # It takes longer than a small report.

    context = copy_context()  # It has numpy's settings for overflow.
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda job: context.copy().run(work, *job), jobs))

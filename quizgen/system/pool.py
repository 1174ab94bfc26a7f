"""Spreading tasks over processes."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TypeVar

from quizgen.errors import QuizgenError
from quizgen.system.processes import Processes

Task = TypeVar("Task")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # tasks done, and tasks in all

AHEAD = 64  # tasks under way or waiting to be collected; this bounds memory
STEPS = 10_000  # of a bar that several stages share
MAX_JOBS = AHEAD  # any more would stand idle


@contextmanager
def workers(
    jobs: int | None,
    executor: Executor | None,
    tasks: int,
    warm_up: Callable[[], object] | None = None,
) -> Iterator[Executor | None]:
    """Yield the caller's executor, a pool of our own, or None where one process will do.

    With `jobs` None there is a process for each core. A pool of our own starts on `warm_up` at
    once, while the caller is still getting its tasks ready. Only such a pool is ever forked.
    """
    if jobs is not None and jobs < 1:
        raise QuizgenError(f"The number of jobs must be at least 1, not {jobs}.")
    count = min(jobs or _cores(), tasks, MAX_JOBS)
    if executor is not None or count <= 1:
        yield executor
        return
    with Processes(count) as pool:
        if warm_up:
            pool.fork()
            for _ in range(count):
                pool.submit(warm_up)
        yield pool


def run_all(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    tidy: bool = True,
) -> Iterator[Result]:
    """Yield each task's result, in order. Tasks that leave little garbage need not be `tidy`."""
    with workers(jobs, executor, len(tasks)) as pool:
        work = partial(_tidily, function) if tidy else function
        results = map(work, tasks) if pool is None else _in_order(pool, work, tasks)
        if progress:
            progress(0, len(tasks))
        for done, result in enumerate(results, 1):
            if progress:
                progress(done, len(tasks))
            yield result


def stretch(progress: Progress | None, start: float, end: float) -> Progress | None:
    """Return the progress of one stage, which fills the bar from `start` to `end` of 1."""
    if progress is None:
        return None
    return lambda done, total: progress(
        round(STEPS * (start + (end - start) * done / max(total, 1))), STEPS
    )


def _tidily(function: Callable[[Task], Result], task: Task) -> Result:
    """Run a task and collect its garbage, which our processes otherwise seldom do."""
    result = function(task)
    gc.collect(0)
    return result


def _in_order(
    pool: Executor, function: Callable[[Task], Result], tasks: Sequence[Task]
) -> Iterator[Result]:
    waiting = iter(tasks)
    started: deque[Future[Result]] = deque()
    try:
        while True:
            started.extend(pool.submit(function, t) for t in islice(waiting, AHEAD - len(started)))
            if not started:
                return
            yield started.popleft().result()
    except BrokenExecutor:
        raise QuizgenError(
            "A worker process was killed, perhaps for want of memory, so the job was given up. "
            "Try again with fewer jobs. (A script that asks for several jobs must call quizgen "
            'under `if __name__ == "__main__":`.)'
        ) from None
    finally:
        for future in started:
            future.cancel()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""A pool of processes, any of which may be killed at any moment.

Python's `ProcessPoolExecutor` cannot promise that. Its workers share one pipe, so one that dies
halfway through a result hangs the pool, and its clean-up fails on a cancelled task. Here each
process has its own pipe, and a thread to wait on it.
"""

import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar, cast

from quizgen.errors import QuizgenError
from quizgen.system.garbage_collection import collect_seldom
from quizgen.system.interrupts import uninterrupted

Result = TypeVar("Result")

TASKS_PER_WORKER = 150  # then it is replaced, since WeasyPrint leaks a little with each


class Processes(Executor):
    """Shutting down ends the tasks that are under way, without waiting for them."""

    def __init__(self, count: int) -> None:
        # A process that is killed cannot remove its temporary files, so they all go in one folder.
        self._scratch = tempfile.TemporaryDirectory(prefix="quizgen-", ignore_cleanup_errors=True)
        self._threads = ThreadPoolExecutor(count)
        self._workers = [_Worker(self._scratch.name) for _ in range(count)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def fork(self) -> None:
        """Start the workers as copies of this process, if that is safe, so they need no imports.

        It is safe on Linux while there is no other thread, even in a library, to hold a lock.
        """
        with uninterrupted(), suppress(OSError):  # any that is not started will be spawned
            if sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1:
                for worker in self._workers:
                    worker.start("fork")

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        with uninterrupted():
            return self._threads.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with uninterrupted():
            for worker in self._workers:
                worker.dismiss()
            self._threads.shutdown(cancel_futures=True)
            self._scratch.cleanup()

    def _run(self, task: Callable[[], Result]) -> Result:
        worker = self._idle.get()
        try:
            return worker.run(task)
        finally:
            self._idle.put(worker)


class _Worker:
    """One process after another. Each is spawned when it is needed, and not in the main thread,
    where a signal could cut the start short."""

    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._changing = threading.Lock()
        self._dismissed = False
        self._process: BaseProcess | None = None
        self._starting: BaseProcess | None = None  # until it has said that it is ready
        self._tasks = 0

    def run(self, task: Callable[[], Result]) -> Result:
        with self._changing:
            if self._dismissed:
                raise BrokenExecutor
            if not self._process or self._tasks == TASKS_PER_WORKER:
                self._end()
                _block_ctrl_c()
                self.start("spawn")
            self._tasks += 1
        try:
            self._wait_until_ready()
            self._pipe.send(task)
            result, error = self._pipe.recv()
        except (EOFError, OSError) as lost:
            raise BrokenExecutor from lost
        if error:
            raise error
        return cast(Result, result)

    def dismiss(self) -> None:
        with self._changing:
            self._dismissed = True
            self._end()

    def start(self, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        self._pipe, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs, self._scratch), daemon=True)
            process.start()
        self._process = self._starting = process
        self._tasks = 0

    def _wait_until_ready(self) -> None:
        """On Windows, the pipe stays open for ever if a process dies before it takes its end."""
        if self._starting:
            if self._pipe not in wait([self._pipe, self._starting.sentinel]):
                raise EOFError
            self._pipe.recv()
            self._starting = None

    def _end(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None


def _block_ctrl_c() -> None:
    """In this thread, and so in a process that it starts, which would print a traceback."""
    if os.name == "posix":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it unblocks the signal
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _serve(pipe: Connection, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends the pool
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork has its parent's handler
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    collect_seldom()
    tempfile.tempdir = scratch
    with suppress(EOFError, ConnectionError):  # the parent has gone
        pipe.send("ready")
        pipe.send(_outcome(pipe.recv()))
        gc.freeze()  # what a fork or the first task's imports brought is no garbage
        while True:
            pipe.send(_outcome(pipe.recv()))


def _outcome(task: Callable[[], Result]) -> tuple[Result | None, Exception | None]:
    try:
        return task(), None
    except Exception as error:
        if not isinstance(error, QuizgenError):
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return None, error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

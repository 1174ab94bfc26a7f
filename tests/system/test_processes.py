"""The pool of processes, when things go wrong in it."""

import multiprocessing.util
import operator
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor
from functools import partial

import pytest

from quizgen import QuizgenError
from quizgen.system.pool import run_all
from quizgen.system.processes import Processes


def test_a_process_is_replaced_after_a_shift(monkeypatch):
    monkeypatch.setattr("quizgen.system.processes.TASKS_PER_WORKER", 2)
    with Processes(1) as pool:
        a, b, c, d, e = pool.map(operator.call, [os.getpid] * 5)
    assert (a, c) == (b, d)
    assert len({os.getpid(), a, c, e}) == 4


def test_an_error_comes_back_with_its_traceback_and_the_process_goes_on():
    with Processes(1) as pool:
        error = pool.submit(operator.truediv, 1, 0).exception()
        assert pool.submit(operator.truediv, 1, 2).result() == 0.5
    assert isinstance(error, ZeroDivisionError)
    assert "Traceback" in error.__notes__[0]


def test_shutting_down_does_not_wait_for_a_task():
    with Processes(1) as pool:
        pool.submit(os.getpid).result()
        endless = pool.submit(time.sleep, 10**6)
        while not endless.running():
            time.sleep(0.01)
    assert isinstance(endless.exception(), BrokenExecutor)


@pytest.mark.parametrize("size", [1, 10**6])
def test_shutting_down_does_not_wait_for_a_process_that_is_starting(size):
    with Processes(1) as pool:
        task = pool.submit(len, bytes(size))
        while not multiprocessing.active_children():
            time.sleep(0.001)
    assert task.done()


def test_a_process_that_dies_with_tasks_waiting_gives_one_message(capfd):
    tasks = [partial(os._exit, 1), *[partial(time.sleep, 1)] * 200]
    with pytest.raises(QuizgenError, match="A worker process was killed"):
        list(run_all(operator.call, tasks, jobs=2))
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_the_middle_of_starting_a_process_prints_nothing(monkeypatch, capfd, number):
    start, first = multiprocessing.util.spawnv_passfds, threading.Lock()

    def start_and_signal(path, arguments, files):
        pid = start(path, arguments, files)
        if "--multiprocessing-fork" in arguments and first.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, number)
            time.sleep(1)  # the new process is now waiting to be told what to run
        return pid

    monkeypatch.setattr(multiprocessing.util, "spawnv_passfds", start_and_signal)
    before = signal.signal(number, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(run_all(time.sleep, [600, 600], jobs=2))
    finally:
        signal.signal(number, before)
    assert not multiprocessing.active_children()
    assert capfd.readouterr().err == ""


FORKING = """
import sys, threading, time
from quizgen.system.processes import Processes
if sys.argv[1] == "threaded":
    threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
sys.inherited = True
with Processes(1) as pool:
    pool.fork()
    print(pool.submit(eval, "hasattr(__import__('sys'), 'inherited')").result())
"""


@pytest.mark.parametrize("caller", ["alone", "threaded"])
def test_only_a_process_with_one_thread_is_forked(caller):
    said = subprocess.check_output([sys.executable, "-c", FORKING, caller], text=True)
    assert said.strip() == str(caller == "alone" and sys.platform == "linux")

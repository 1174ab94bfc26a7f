"""Run as a program: mark a copy of a run for each step of marking's writing, and die at that step.

python -m tests.jobs.killing RUN COPIES ARGUMENTS...
"""

import os
import shutil
import signal
import sqlite3
import sys
from itertools import count
from pathlib import Path

from quizgen.cli import main

CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link")


def die_at(step):
    """A step is a change to a file or folder, or a statement that changes the mark book."""
    steps = count()

    def tick():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def audit(event, details):
        if event in CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
            tick()

    def connect(*arguments, usual=sqlite3.connect, **options):
        connection = usual(*arguments, **options)
        connection.execute("PRAGMA cache_size = 0")  # so that a transaction reaches the file early
        connection.set_trace_callback(lambda sql: sql.startswith(("SELECT", "PRAGMA")) or tick())
        return connection

    sqlite3.connect = connect
    sys.addaudithook(audit)


def kill_at_every_step(run, copies, arguments):
    def marking(copy):
        return main(["mark", str(copy), *arguments])

    marking(shutil.copytree(run, copies / "whole"))
    for step in count():
        copy = shutil.copytree(run, copies / str(step))
        if not (child := os.fork()):
            die_at(step)
            os._exit(marking(copy))
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            break
    return status


if __name__ == "__main__":
    sys.exit(kill_at_every_step(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))

"""Keeping Python's garbage collector from taking a fifth of the time.

Imports, page layouts and a class's marks are millions of objects that all stay in use, so
searching them for garbage every 700 objects finds nothing.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 2_000_000  # new objects between searches


def collect_seldom() -> None:
    """Collect seldom from now on, in a process that is quizgen's alone."""
    gc.set_threshold(SELDOM)
    atexit.register(gc.freeze)  # nor is there any point in a search on the way out


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Collect seldom during one job, in someone else's process."""
    usual = gc.get_threshold()
    gc.set_threshold(SELDOM)
    try:
        yield
    finally:
        if usual[0] != SELDOM:  # else another thread began first, and will put it back
            gc.set_threshold(*usual)

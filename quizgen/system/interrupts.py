"""Ctrl-C and SIGTERM, which can arrive between any two lines."""

import _thread
import datetime  # noqa: F401 (pydantic panics if a signal cuts short its own import of this)
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back a signal that arrives during the block, and act on it afterwards."""
    heard: list[int] = []
    handlers = {number: signal.getsignal(number) for number in _SIGNALS if _is_ours(number)}
    try:
        for number in handlers:
            signal.signal(number, lambda number, _: heard.append(number))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if heard:
            signal.raise_signal(heard[0])


@contextmanager
def stoppable() -> Iterator[None]:
    """Make either signal end the block in `KeyboardInterrupt`, in a process of quizgen's own.

    Left to itself, Python drops one that is raised in a finalizer or a callback, and some imports
    turn one into another error. Once the block is over there is nothing to stop, so from then on
    the signals are ignored.
    """
    heard = False
    numbers = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal heard
        heard = True
        raise KeyboardInterrupt

    def dropped(what: "sys.UnraisableHookArgs") -> None:
        if isinstance(what.exc_value, KeyboardInterrupt):
            threading.Timer(0.05, _thread.interrupt_main, numbers[:1]).start()
        elif not heard:  # else it is from an object that the signal left half made
            sys.__unraisablehook__(what)

    sys.unraisablehook = dropped
    try:
        for number in numbers:
            signal.signal(number, stop)
        yield
    except Exception:
        if heard:
            raise KeyboardInterrupt from None
        raise
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)


def _is_ours(number: int) -> bool:
    """Whether the signal would run Python code in this thread."""
    in_main = threading.current_thread() is threading.main_thread()
    return in_main and callable(signal.getsignal(number))

"""What goes wrong on a page without stopping it, such as a character that no font has."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_FOUND: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Yield a list that gathers this thread's warnings, each once."""
    found: list[str] = []
    token = _FOUND.set(found)
    try:
        yield found
    finally:
        _FOUND.reset(token)


def warn(message: str) -> None:
    found = _FOUND.get()
    if found is not None and message not in found:
        found.append(message)

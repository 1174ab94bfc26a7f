"""Errors as the page words them, with no advice for a terminal and no temporary path."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from werkzeug.exceptions import HTTPException

from quizgen.errors import Message, QuizgenError, as_message
from quizgen.tables.table import MAX_BYTES

TOO_LARGE = f"That file is over {MAX_BYTES // 10**6} MB. Keep only the rows and columns you need."
UNEXPECTED = "Something went wrong inside quizgen. The terminal has the details."
_BY_STATUS = {
    404: "There is nothing here. It may have been moved or deleted.",
    413: TOO_LARGE,
    500: UNEXPECTED,
}
# What to do about an error on this page, by its code.
HINTS = {
    "no-answers": "Scan the papers, or upload a file of responses.",
    "no-marks": "Mark it first.",
    "poor-fit": 'If it is the right file, upload it under "Was the right file refused?".',
    "needs-reprint": "Or print the run again, under Print.",
    "not-scannable": "Papers can be scanned if they are PDFs, made for a class list or as spares.",
}


def on_page(said: Exception | str) -> str:
    """Return an error or a warning with this page's hint in place of the terminal's."""
    if isinstance(said, HTTPException):
        return _BY_STATUS.get(said.code or 500, str(said.description))
    message = as_message(said)
    return Message(message.what, where=message.where, hint=HINTS.get(message.code, ""))


def by_file_name(said: Exception | str, *paths: Path) -> Message:
    """Return an error or a warning that calls each of `paths` by its name alone."""
    message = as_message(said)
    what, where = message.what, message.where
    for path in paths:
        what, where = what.replace(str(path), path.name), where.replace(str(path), path.name)
    return Message(what, code=message.code, where=where, hint=message.hint)


@contextmanager
def naming_files(*paths: Path) -> Iterator[None]:
    """Reword the errors of the block `by_file_name`."""
    try:
        yield
    except QuizgenError as error:
        raise QuizgenError(by_file_name(error, *paths)) from None

"""Errors as the page words them: questions by their titles, and no advice for a terminal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from quizgen.bank.folders import Bank
from quizgen.errors import Message, QuizgenError, as_message

_ID = re.compile(r'(?<![^\s(])[\w-]+/[\w-]+(?![\w/"-]|\.\w)')  # not in quotes or a path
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
    message = as_message(said)
    return Message(message.what, where=message.where, hint=HINTS.get(message.code, ""))


def by_title(text: str, bank: Bank) -> str:
    """Return the text with each question's id replaced by its title, as its row shows it."""

    def called(found: re.Match[str]) -> str:
        with suppress(QuizgenError):
            return f'"{bank.question(found[0]).title}"' if found[0] in ids else found[0]
        return found[0]

    ids = set(bank.ids())
    return _ID.sub(called, text)


@contextmanager
def naming_questions(bank: Bank) -> Iterator[None]:
    """Reword the errors of the block `by_title`."""
    try:
        yield
    except QuizgenError as error:
        raise error.reworded(lambda text: by_title(text, bank)) from None


def by_file_name(said: Exception | str, *paths: Path) -> Message:
    """Return an error or a warning that calls each of `paths` by its name alone."""

    def shortened(text: str) -> str:
        for path in paths:
            text = text.replace(str(path), path.name)
        return text

    return as_message(said).reworded(shortened)


@contextmanager
def naming_files(*paths: Path) -> Iterator[None]:
    """Reword the errors of the block `by_file_name`."""
    try:
        yield
    except QuizgenError as error:
        raise QuizgenError(by_file_name(error, *paths)) from None

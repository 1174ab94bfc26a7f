"""Errors and warnings as data, and help for wording them."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Self


class FileLine(str):
    """The `where` of a fault in a file that the teacher wrote. It reads "a.toml, line 3"."""

    file: str
    line: int

    @classmethod
    def of(cls, file: str, line: int) -> Self:
        where = cls(f"{file}, line {line}")
        where.file, where.line = file, line
        return where


class Message(str):
    """A warning or an error as the command line prints it, with its pieces kept apart.

    `what` states the cause, with any advice that holds everywhere. `hint` is advice that names a
    flag or a command. The teacher's page leaves it out, and words its own by `code`.
    """

    what: str
    code: str
    where: str
    hint: str

    def __new__(cls, what: str, *, code: str = "", where: str = "", hint: str = "") -> Self:
        cause = f"{where}: {what}" if where else what
        message = super().__new__(cls, f"{cause} {hint}" if hint else cause)
        message.what, message.code, message.where, message.hint = what, code, where, hint
        return message


class QuizgenError(Exception):
    """A job cannot be done. It has the `what`, `code`, `where` and `hint` of a `Message`.

    Example: QuizgenError("exam holds a run.", code="run-exists", hint="Replace it with --force.")
    """

    def __init__(self, what: str, *, code: str = "", where: str = "", hint: str = "") -> None:
        if not isinstance(what, Message):
            what = Message(what, code=code, where=where, hint=hint)
        super().__init__(what)
        self.message = what
        self.what, self.code, self.where, self.hint = what.what, what.code, what.where, what.hint

    def adding(self, sentence: str) -> "QuizgenError":
        """This error with one more sentence after its cause."""
        what = f"{self.what} {sentence}"
        return QuizgenError(what, code=self.code, where=self.where, hint=self.hint)


def as_message(said: Exception | str) -> Message:
    """The pieces of any error or warning. Plain text is all cause."""
    if isinstance(said, QuizgenError):
        return said.message
    return said if isinstance(said, Message) else Message(str(said))


def cannot_write(path: Path, error: OSError) -> QuizgenError:
    return QuizgenError(
        f"Cannot write to {path}: {error.strerror or error}.",
        code="cannot-write",
        hint="Choose another place with --out.",
    )


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, with a leading space; or nothing."""
    by_lower = {name.lower(): name for name in known}
    near = get_close_matches(word.lower()[:200], by_lower, n=1, cutoff=0.6)
    return f' Did you mean "{by_lower[near[0]]}"?' if near else ""


def counted(amount: float, noun: str) -> str:
    """For example "1 point" or "2.5 points"."""
    return f"{round(amount, 2):g} {noun}{'' if amount == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 8) -> str:
    """A list for a message, cut short if it is long."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more

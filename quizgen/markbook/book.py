"""The mark book's file: a SQLite database to which rows are only ever added."""

import getpass
import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.grading.entries import Answer, Book, Points, Ruling, Source
from quizgen.grading.marks import Notice

BOOK = "markbook.sqlite"
FORMAT = 1
LOCK_TIMEOUT = 60  # seconds to wait for another process that is writing

TABLES = {Source: "sources", Answer: "answers", Points: "points", Ruling: "rulings"}


class OpenBook:
    """A book inside one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._step = 0

    def has_table(self, name: str) -> bool:
        found = self.connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name])
        return found.fetchone() is not None

    def keep_table(self, name: str, columns: Sequence[str]) -> None:
        """Make a table whose rows cannot be changed or deleted, unless it is there."""
        if self.has_table(name):
            return
        self.connection.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
        for change in ("UPDATE", "DELETE"):
            self.connection.execute(
                f"CREATE TRIGGER {name}_no_{change.lower()} BEFORE {change} ON {name} "
                "BEGIN SELECT RAISE(ABORT, 'The mark book is only ever added to.'); END"
            )

    def add(self, source: Source, entries: Iterable[Answer | Points | Ruling] = ()) -> Source:
        """Write entries that came from `source`, which is returned with its number and time."""
        (last,) = self.connection.execute("SELECT max(number) FROM sources").fetchone()
        # Numbers follow the clock where they can, so that two books can be read as one.
        number = max((last or 0) + 1, time.time_ns() // 1000)
        self._step = self._step or number
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        source = source._replace(number=number, step=self._step, time=now, user=_user())
        notices = json.dumps([[notice.kind, notice.text] for notice in source.notices])
        rows: dict[type, list[Sequence[object]]] = {
            Source: [list((source._asdict() | {"notices": notices}).values())]
        }
        for entry in entries:
            rows.setdefault(type(entry), []).append((*entry[:-1], number))
        for kind, values in rows.items():
            places = ", ".join("?" * len(values[0]))
            self.connection.executemany(f"INSERT INTO {TABLES[kind]} VALUES ({places})", values)
        return source

    def read(self, *, replaced: bool = False) -> Book:
        """The entries. With `replaced`, also the answers of files that others have replaced."""
        if not self.has_table("sources"):
            return Book()
        sources = {}
        for row in self.connection.execute("SELECT * FROM sources ORDER BY rowid"):
            source = Source(*row)
            notices = json.loads(row[Source._fields.index("notices")])
            sources[source.number] = source._replace(notices=tuple(Notice(*n) for n in notices))

        def rows(table: str, where: str = "") -> Iterator[tuple[object, ...]]:
            found = self.connection.execute(f"SELECT * FROM {table} {where} ORDER BY rowid")
            return ((*row[:-1], sources[row[-1]]) for row in found)

        standing = """WHERE source NOT IN (SELECT number FROM sources WHERE kind = 'file'
            AND step < (SELECT max(step) FROM sources WHERE kind = 'file'))"""
        return Book(
            tuple(sources.values()),
            tuple(map(Answer._make, rows("answers", "" if replaced else standing))),
            tuple(map(Points._make, rows("points"))),
            tuple(map(Ruling._make, rows("rulings"))),
        )


def read_book(folder: Path, *, replaced: bool = False) -> Book:
    """The book in a run's folder, which is empty if there is none yet."""
    with reading(folder) as book:
        return book.read(replaced=replaced)


@contextmanager
def reading(folder: Path) -> Iterator[OpenBook]:
    """The book as it stands. No file is made, so any table may be missing."""
    path = folder / BOOK
    with _connected(path, path if path.exists() else ":memory:", "BEGIN") as book:
        yield book


@contextmanager
def writing(folder: Path) -> Iterator[OpenBook]:
    """All that the block adds is kept, or none of it. Other writers wait until it ends."""
    with _connected(folder / BOOK, folder / BOOK, "BEGIN IMMEDIATE") as book:
        _prepare(book)
        yield book
        book.connection.execute("COMMIT")


@contextmanager
def trying(folder: Path | None) -> Iterator[OpenBook]:
    """A copy of the book in memory, or an empty one, to see what some entries would do."""
    with closing(sqlite3.connect(":memory:")) as copy:
        if folder:
            with reading(folder) as real:
                real.connection.backup(copy)
        book = OpenBook(copy)
        _prepare(book)
        yield book


def is_writable(folder: Path) -> bool:
    return all(os.access(path, os.W_OK) for path in (folder, folder / BOOK) if path.exists())


def _prepare(book: OpenBook) -> None:
    if not book.has_table("sources"):
        for kind in (Source, Answer, Points, Ruling):
            book.keep_table(TABLES[kind], [f'"{field}"' for field in kind._fields])
        book.connection.execute(f"PRAGMA user_version = {FORMAT}")


@contextmanager
def _connected(path: Path, database: Path | str, begin: str) -> Iterator[OpenBook]:
    try:
        with closing(sqlite3.connect(database, LOCK_TIMEOUT, isolation_level=None)) as connection:
            connection.execute(begin)
            if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise QuizgenError(f"{path} is from a newer quizgen. Upgrade to open it.")
            yield OpenBook(connection)
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY:
                fix = "Another program is using it. Try again when that has finished"
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                fix = "The disk may be full. Free some space, and try again"
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                fix = "Copy the run to a folder that you can write to"
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                fix = "It is damaged. Restore it from a copy"
            case _:
                raise
        raise QuizgenError(f"Cannot use {path} ({error}). Nothing was changed. {fix}.") from None


def _user() -> str:
    with suppress(OSError, KeyError, ImportError):  # an account may have no name
        return getpass.getuser()
    return ""

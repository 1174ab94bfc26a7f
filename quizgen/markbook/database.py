"""The mark book's SQLite file: writing rows, reading them back, and copying them from another."""

import getpass
import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, get_args

from quizgen.errors import QuizgenError
from quizgen.grading.entries import (
    AnswerEntry,
    BookEntry,
    Entries,
    EntrySource,
    PointsEntry,
    Ruling,
    Sitting,
)
from quizgen.grading.notices import FileNotice

FORMAT = 2
SCHEMA = Path(__file__).with_name("schema.sql")
LOCK_TIMEOUT = 60  # seconds to wait for another process that is writing

TABLES = {AnswerEntry: "answers", PointsEntry: "points", Ruling: "rulings", Sitting: "sittings"}
RecordTable = Literal["scan_pages", "scan_decisions", "comments"]
NUMBERED = ("sources", *get_args(RecordTable))
SOURCE_COLUMNS = [field for field in EntrySource._fields if field != "state"]

_FIXES = {
    sqlite3.SQLITE_BUSY: "Another program is using it. Try again when that has finished",
    sqlite3.SQLITE_FULL: "The disk may be full. Free some space, and try again",
    sqlite3.SQLITE_IOERR: "The disk may be full. Free some space, and try again",
    sqlite3.SQLITE_READONLY: "Copy the run to a folder that you can write to",
    sqlite3.SQLITE_CANTOPEN: "Copy the run to a folder that you can write to",
    sqlite3.SQLITE_CORRUPT: "It is damaged. Restore it from a copy",
    sqlite3.SQLITE_NOTADB: "It is damaged, or is no mark book. Restore it from a copy",
}


@contextmanager
def connect(path: Path, *, write: bool) -> Iterator[sqlite3.Connection]:
    """One transaction on the file if `write`, else on a copy in memory."""
    try:
        database = path if write or path.exists() else ":memory:"
        with closing(sqlite3.connect(database, LOCK_TIMEOUT, isolation_level=None)) as file:
            file.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if file.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise QuizgenError(f"{path} is from a newer quizgen. Upgrade to open it.")
            if write:
                yield file
                file.execute("COMMIT")
                return
            with closing(sqlite3.connect(":memory:")) as copy:
                file.backup(copy)
                file.close()
                yield copy
    except sqlite3.DatabaseError as error:
        if not (fix := _FIXES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)):
            raise
        raise QuizgenError(f"Cannot use {path} ({error}). Nothing was changed. {fix}.") from None


class Database:
    """The tables of schema.sql, inside one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute, self._execute_many = connection.execute, connection.executemany

    def create_tables(self) -> None:
        for statement in SCHEMA.read_text("utf-8").split(";"):  # executescript would commit
            self.execute(statement)
        for table in (*NUMBERED, *TABLES.values()):
            for change in ("UPDATE", "DELETE"):
                self.execute(
                    f"CREATE TRIGGER {table}_refuses_{change} BEFORE {change} ON {table} "
                    "BEGIN SELECT RAISE(ABORT, 'The mark book is only ever added to.'); END"
                )

    def add(self, source: EntrySource, entries: Iterable[BookEntry] = ()) -> None:
        """Write a source, with the next number and the time, and the entries that came from it."""
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        source = source._replace(number=self._next_number(), time=now, user=_login())
        self.insert_source(source)
        self.insert_entries(entries, source.number)

    def add_records(self, table: RecordTable, records: Iterable[tuple[str, str]]) -> None:
        rows = [(number, *record) for number, record in enumerate(records, self._next_number())]
        self.insert(table, ("number", "key", "data"), rows)

    def insert_source(self, source: EntrySource) -> None:
        row = source._asdict()
        row |= {"notices": json.dumps(source.notices), "targets": json.dumps(source.targets)}
        self.insert("sources", SOURCE_COLUMNS, [[row[column] for column in SOURCE_COLUMNS]])

    def insert_entries(self, entries: Iterable[BookEntry], source: int = 0) -> None:
        """Write entries under the number `source`, or else under that of their own source."""
        rows = defaultdict(list)
        for entry in entries:
            rows[type(entry)].append((*entry[:-1], source or entry.source.number))
        for kind, values in rows.items():
            self.insert(TABLES[kind], kind._fields, values)

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        places = ", ".join("?" * len(columns))
        self._execute_many(f"INSERT INTO {table} ({_listed(columns)}) VALUES ({places})", rows)

    def select(self, table: str, columns: Sequence[str], clauses: str = "") -> Iterator[Any]:
        return self.execute(f"SELECT {_listed(columns)} FROM {table} {clauses}")

    def numbers(self) -> set[int]:
        """Return the numbers of all sources and records."""
        return {number for table in NUMBERED for (number,) in self.select(table, ["number"])}

    def last_number(self) -> int:
        return max(
            self.execute(f"SELECT max(number) FROM {t}").fetchone()[0] or 0 for t in NUMBERED
        )

    def sources(self) -> dict[int, EntrySource]:
        """Return the sources by number, each with the state that later sources give it."""
        sources = {}
        for row in self.select("sources", SOURCE_COLUMNS, "ORDER BY rowid"):
            fields = dict(zip(SOURCE_COLUMNS, row, strict=True))
            fields["notices"] = tuple(map(FileNotice._make, json.loads(fields["notices"])))
            fields["targets"] = tuple(json.loads(fields["targets"]))
            sources[fields["number"]] = EntrySource(**fields)
        undone, replaced, merged, unmerged = set[int](), set[int](), set[int](), set[int]()
        for number, source in sorted(sources.items(), reverse=True):
            if number in undone or (number in unmerged and number not in merged):
                sources[number] = source._replace(state="undone")
                unmerged.update(source.targets if source.kind == "merge" else ())
                continue
            if number in replaced:
                sources[number] = source._replace(state="replaced")
            fate = merged if source.kind == "merge" else undone if source.is_undo else replaced
            fate.update(source.targets)
        return sources

    def entries(self, *, whole: bool = False) -> Entries:
        """Every entry. Unless `whole`, the answers that no longer count are left out."""
        sources = self.sources()
        gone = ", ".join(str(n) for n, source in sources.items() if not (whole or source.counts))

        def read(kind: Any, where: str = "") -> tuple[Any, ...]:
            rows = self.select(TABLES[kind], kind._fields, f"{where} ORDER BY source, rowid")
            return tuple(kind._make((*row[:-1], sources[row[-1]])) for row in rows)

        answers = read(AnswerEntry, f"WHERE source NOT IN ({gone})")
        return Entries(
            tuple(sources.values()), answers, read(PointsEntry), read(Ruling), read(Sitting)
        )

    def records(self, table: RecordTable, key: str | None = None) -> list[tuple[str, str]]:
        hidden = self.unmerged()
        query = f"SELECT number, key, data FROM {table} WHERE ? IS NULL OR key = ? ORDER BY number"
        return [row[1:] for row in self.execute(query, [key, key]) if row[0] not in hidden]

    def unmerged(self) -> set[int]:
        """The numbers that only merges which are now undone have brought."""
        if not self.execute("SELECT 1 FROM sources WHERE kind = 'unmerge'").fetchone():
            return set()
        merges = [source for source in self.sources().values() if source.kind == "merge"]
        kept = {number for merge in merges if merge.counts for number in merge.targets}
        return {number for merge in merges for number in merge.targets} - kept

    def _next_number(self) -> int:
        return max(self.last_number() + 1, time.time_ns() // 1000)


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _login() -> str:
    with suppress(OSError, KeyError, ImportError):  # an account may have no name
        return getpass.getuser()
    return ""

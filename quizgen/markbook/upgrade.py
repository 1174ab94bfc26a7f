"""Bringing what earlier releases stored up to date. `MarkBook.open` does it, once."""

import json
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from quizgen.errors import QuizgenError
from quizgen.grading.entries import AnswerEntry, Entries, EntrySource
from quizgen.grading.marks import fingerprint
from quizgen.grading.notices import FileNotice
from quizgen.grading.parts import named_parts, part_named
from quizgen.grading.whole_class import mark_class
from quizgen.markbook.by_hand import read_rows
from quizgen.markbook.database import FORMAT, Database
from quizgen.markbook.files import FEEDBACK, MARKS_JSON, RESPONSES, STAMP, File, by_hand_in
from quizgen.markbook.responses_file import read_answers
from quizgen.markbook.student_matching import IdIndex
from quizgen.sheet.run import Run
from quizgen.sheet.store import read_run

SAME_MARKING = 0.9  # the share of verdicts by which a file is known as the one that was marked
OLD_DOUBTS = {
    "A spreadsheet has turned this answer into a date or a time.": "date",
    "A spreadsheet may have dropped the last digits of this answer.": "shortened",
    "It waits for you to review the scan.": "review",
    "One of its pages has not been scanned.": "incomplete",
    "": "",
}


def upgrade_book(connection: sqlite3.Connection, name: Path) -> Database:
    """The book in today's format, be it new, of format 1 or up to date."""
    book = Database(connection)
    if book.execute("PRAGMA user_version").fetchone()[0] == FORMAT:
        return book
    old: dict[str, list[dict[str, Any]]] = {}
    tables = [table for (table,) in book.select("sqlite_master", ["name"], "WHERE type = 'table'")]
    if tables and not {"sources", "answers", "points", "rulings"} <= set(tables):
        raise QuizgenError(f"{name} is not a mark book.")
    for table in tables:
        rows = book.execute(f'SELECT * FROM "{table}" ORDER BY rowid')
        old[table] = [dict(zip((c[0] for c in rows.description), r, strict=True)) for r in rows]
        book.execute(f'DROP TABLE "{table}"')
    book.create_tables()
    for source in _format_1_sources(old.get("sources", [])):
        book.insert_source(source)
    for row in old.get("answers", ()):
        row["doubt"] = OLD_DOUBTS.get(row["doubt"], "unreadable")
    for table in filter(old.get, ("answers", "points", "rulings")):
        book.insert(table, list(old[table][0]), [list(row.values()) for row in old[table]])
    for salt, table in enumerate(("scan_pages", "scan_decisions", "comments")):
        for place, row in enumerate(old.get(table, ())):
            # Two copies of the book give the rows that they share the same numbers.
            number = (3 * place + salt) * 2**24 + zlib.crc32(row["data"].encode()) % 2**24
            key = row.get("id") or row.get("about", "")
            book.insert(table, ("number", "key", "data"), [(number, key, row["data"])])
    return book


def _format_1_sources(rows: list[dict[str, Any]]) -> Iterator[EntrySource]:
    """Yield format 1's sources, each with the files that it replaced or removed."""
    standing: list[dict[str, Any]] = []
    for row in rows:
        gone = []
        if row["kind"] == "file":
            gone = [r for r in standing if r["kind"] == "file" and r["step"] < row["step"]]
        elif row["kind"] == "removal":
            gone = [r for r in standing if (r["kind"], r["name"]) == ("added", row["name"])][-1:]
        standing = [r for r in (*standing, row) if r["kind"] in ("file", "added") and r not in gone]
        notices = [FileNotice(kind, {"text": text}) for kind, text in json.loads(row["notices"])]
        fields = {key: value for key, value in row.items() if key != "step"}
        fields["notices"] = tuple(notice for notice in notices if notice.code != "date")
        if (row["kind"], row["name"], row["digest"]) == ("file", MARKS_JSON, ""):
            fields["kind"] = "scores"
        yield EntrySource(**fields, targets=tuple(r["number"] for r in gone))


def old_record(folder: Path) -> dict[str, Any]:
    """The marks.json of a folder that an earlier release wrote, which was also its manifest."""
    with suppress(OSError, ValueError, TypeError):
        if not (folder / STAMP).exists():
            return dict(json.loads((folder / MARKS_JSON).read_bytes()))
    return {}


def upgrade_marks(book: Database, home: Path, folder: Path, *, write: bool) -> bool:
    """Enter the responses behind marks from before there were books, or else their scores.

    Returns whether there were such marks.
    """
    record = old_record(folder)
    is_old = record.get("students") and "book" not in record
    if not is_old or any(source.is_responses_file for source in book.sources().values()):
        return False
    run = read_run(home)
    for path in [*sorted(folder.glob("uploaded/*")), home / RESPONSES]:
        with suppress(QuizgenError, KeyError, TypeError, AttributeError):
            file = File.at(path)
            source, answers = read_answers(run, file, file.source("file", ""), Entries(), ())
            if _was_marked(run, answers, record["students"]):
                book.add(source, answers)
                return True
    try:
        answers = list(_scores(run, record["students"], by_hand_in(folder)))
    except (KeyError, TypeError, AttributeError, ValueError):
        raise QuizgenError(
            f"The marks in {folder} are not those of this run. Move that folder, and mark again."
        ) from None
    book.add(EntrySource("scores", MARKS_JSON, notices=(FileNotice("column/scores", {}),)), answers)
    if write and (folder / FEEDBACK).is_dir():  # it alone shows what the students wrote
        with suppress(FileExistsError):
            shutil.copytree(folder / FEEDBACK, folder / f"earlier-{FEEDBACK}")
    return True


def _was_marked(run: Run, answers: list[AnswerEntry], students: Any) -> bool:
    papers = {p.student.id: p for p in mark_class(run, Entries(answers=tuple(answers))).papers}
    alike = [
        papers[student["id"]].parts[name].verdict == part["verdict"]
        for student in students
        for name, part in student["parts"].items()
        if part["verdict"] != "by-hand"
    ]
    everyone = all(student["id"] in papers for student in students)
    return everyone and sum(alike) >= SAME_MARKING * len(alike)


def _scores(run: Run, students: Any, by_hand: File) -> Iterator[AnswerEntry]:
    """Yield the old scores as entries, but for those that by-hand.csv has points for."""
    by_id = IdIndex((student["id"], student) for student in students)
    typed, given = {}, set()
    for row in read_rows(by_hand) if by_hand.data else ():
        if row.check[0] and row.cells.get("why", "").startswith("Not used: the answer"):
            continue
        part, text = part_named(row.cells["part"]), row.cells.get("answer", "")
        for id, code in ((each["id"], each["code"]) for each in by_id.find(row.cells["id"])):
            fits = row.check[0] == fingerprint(id, code, part, text)
            if fits and text:
                typed[id, part] = text
            if row.cells["points"] and (fits or not row.check[0]):
                given.add((id, part))
    roster = {student.id for student in run.students}
    parts = {version.code: named_parts(version) for version in run.versions}
    for student in students:
        id, code = student["id"], student["code"]
        for part in parts[code]:
            mark, answer = student["parts"][part], typed.get((id, part))
            points = None if (id, part) in given or mark["score"] is None else float(mark["score"])
            doubt = "unreadable" if mark["verdict"] == "unreadable" else ""
            if answer or points is not None:
                name = "" if id in roster else student["name"]
                yield AnswerEntry(id, code, part, answer, doubt, points, name)

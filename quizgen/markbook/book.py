"""`MarkBook`: the one way to read and change what has been answered, awarded and ruled."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from quizgen.errors import QuizgenError, cannot_write, did_you_mean, some_of
from quizgen.grading.entries import (
    FROM_SCANS,
    AnswerEntry,
    BookEntry,
    Entries,
    EntrySource,
    PointsEntry,
    Sitting,
)
from quizgen.grading.marks import ClassMarks, called
from quizgen.grading.parts import named_parts, part_named
from quizgen.grading.rulings import find_version
from quizgen.grading.submissions import Submissions
from quizgen.grading.whole_class import mark_class, poor_fit_of
from quizgen.markbook import merging
from quizgen.markbook.by_hand import MAX_TEXT, PointsRow, read_rows
from quizgen.markbook.database import Database, RecordTable, connect
from quizgen.markbook.files import BOOK, MARKS, STAMP, File, by_hand_in
from quizgen.markbook.points_file import PointsReader, ReturnedPoints
from quizgen.markbook.responses_file import as_correction, is_entered, read_answers
from quizgen.markbook.student_matching import IdIndex
from quizgen.markbook.upgrade import old_record, upgrade_book, upgrade_marks
from quizgen.sheet.run import Run, Student
from quizgen.sheet.store import RUN_FILE, read_run, run_folder
from quizgen.system.garbage_collection import collecting_seldom


@dataclass(frozen=True)
class MarkChange:
    """For one part of one student's paper. None leaves a thing as it is, and "" takes it back."""

    id: str
    part: str
    points: str | float | None = None
    bonus: str | float | None = None
    comment: str | None = None
    answer: str | None = None  # what the student really wrote; "-" for nothing
    check: str = ""  # `MarkedPaper.check` of the part when it was shown; without it, as it is now


class MarkBook:
    """A run's mark book, inside one transaction.

    with MarkBook.open("midterm", "write", marker="Sam") as book:
        book.change([MarkChange("00417", "2", points=3)])
        marks = book.marks()
    """

    def __init__(self, database: Database, home: Path, folder: Path, marker: str) -> None:
        self.home, self.marks_folder, self.marker = home, folder, marker
        self.warnings: list[str] = []
        self._database = database
        self._run_file: tuple[int, int] | None = None  # its state when `run` was read

    @classmethod
    @contextmanager
    def open(
        cls,
        run: str | Path,
        mode: Literal["read", "write"] = "read",
        *,
        marker: str | None = None,
        out: str | Path | None = None,
        merge: Sequence[str | Path] = (),
    ) -> Iterator[Self]:
        """Open the book of the run in the folder `run`, whose marks are in `out` or in marks/.

        In "write" mode all of the block's changes are kept, or none, and other writers wait. In
        "read" mode changes can be tried, and are thrown away. The books in `merge` are joined
        first. A book that lacks something which the marks or a copy beside it hold is refused.
        """
        home, write = run_folder(run), mode == "write"
        folder = home / MARKS if out is None else Path(out)
        if out is not None and not write and not folder.is_dir():
            raise QuizgenError(f"There is no folder {folder}. Name the one that holds the marks.")
        path, folders = _book_path(home, folder, write), dict.fromkeys([folder, home / MARKS])
        stamps = {each: _stamp(each) for each in folders}  # before the book, which only grows
        if not merge and not path.exists() and path.parent == home:
            _check_stamps(path, stamps, set())
        with connect(path, write=write) as connection:
            book = cls(upgrade_book(connection, path), home, folder, (marker or "").strip())
            numbers = set[int]()
            if path.parent != home:
                book.warnings.append(f"The run is read-only, so what you enter is kept in {path}.")
                with _other_book(home / BOOK) as own:
                    merging.merge(book._database, own, EntrySource("merge", BOOK))
                    numbers = own.numbers()
            for other in merge:
                book.merge(other)
            numbers |= book._database.numbers()
            _check_stamps(path, stamps, numbers)
            _check_copies(home, numbers)
            for each in folders:
                if upgrade_marks(book._database, home, each, write=write and each == folder):
                    book._clear_cache()
                    book.add_by_hand()
            yield book

    @cached_property
    def run(self) -> Run:
        self._run_file = _last_write(self.home / RUN_FILE)
        return read_run(self.home)

    def reuse_run(self, earlier: "MarkBook") -> None:
        """Take the run that an earlier transaction read, unless its file has changed since."""
        if earlier._run_file == _last_write(self.home / RUN_FILE):
            self.run, self._run_file = earlier.run, earlier._run_file

    @cached_property
    def entries(self) -> Entries:
        return self._database.entries()

    @cached_property
    def submissions(self) -> Submissions:
        return Submissions(self.run, self.entries)

    @collecting_seldom()
    def marks(self) -> ClassMarks:
        """The marks as they stand."""
        return mark_class(self.run, self.entries)

    def used_codes(self) -> set[str]:
        """The codes of the papers for which there are answers or points."""
        return {a.code for a in self.entries.answers} | {p.code for p in self.entries.points}

    def all_entries(self) -> Entries:
        """The entries, with the answers that no longer count."""
        return self._database.entries(whole=True)

    def last_number(self) -> int:
        """The number of the last change, by which a folder of marks knows its book."""
        return self._database.last_number()

    def changes(self) -> dict[int, EntrySource]:
        """What people did, by the numbers that `undo` takes. Scans have their own ways back."""
        numbered = enumerate(self._database.sources().values(), 1)
        own = ((n, source) for n, source in numbered if source.digest != FROM_SCANS)
        return {n: source for n, source in own if source.targets or not source.is_undo}

    def find_student(self, id: str) -> Student:
        """The student with this id as people type it, or else with this address or name."""
        students = self.submissions.students
        if id in students:
            return students[id]
        for field in ("id", "email", "name"):
            matches = IdIndex((getattr(each, field), each) for each in students.values()).find(id)
            if len(matches) == 1:
                return matches[0]
            if matches:
                raise QuizgenError(f'"{id}" could be {" or ".join(map(called, matches[:3]))}.')
        raise QuizgenError(f'No student has the id "{id}".{did_you_mean(id, students)}')

    def find_file(self, file: str | Path | int) -> EntrySource:
        """The last responses file that counts and has this name, or this source number."""
        name = file if isinstance(file, int) else Path(file).name
        if found := [each for each in self.entries.files if name in (each.name, each.number)]:
            return found[-1]
        names = some_of([each.name for each in self.entries.files], 20) or "none"
        raise QuizgenError(f'No responses count from a file "{name}". The files are: {names}.')

    def records(self, table: RecordTable, key: str | None = None) -> list[tuple[str, str]]:
        """The key and JSON of each of scanning's records, or of those with `key`, oldest first."""
        return self._database.records(table, key)

    def add_records(self, table: RecordTable, records: Sequence[tuple[str, str]]) -> None:
        self._database.add_records(table, records)

    def add(self, source: EntrySource, entries: Sequence[BookEntry]) -> None:
        """Enter `entries` as coming from `source`, unless that would change nothing."""
        if entries or source.targets:
            self._database.add(source, entries)
            self._clear_cache()

    def add_responses(
        self,
        files: Sequence[File],
        *,
        separate: bool = False,
        remove: Sequence[EntrySource] = (),
        force: bool = False,
    ) -> None:
        """Enter files of answers, in place of those in `remove`.

        Unless they are `separate`, they correct the earlier files that were not. A file that seems
        to be another run's is refused, unless `force` is set.
        """
        removed = tuple(source.number for source in remove)
        plain = [] if separate else [each for each in self.entries.files if each.kind != "added"]
        if not files:
            self.add(EntrySource("removal", marker=self.marker, targets=removed), [])
        for file in files:
            earlier = [each for each in self.entries.files if each in (*plain, *remove)]
            source = file.source("added" if separate else "file", self.marker)
            source, removed = source._replace(targets=removed), ()
            source, answers = read_answers(self.run, file, source, self.entries, earlier)
            source, merged = as_correction(self.run, source, answers, self.entries, earlier)
            if is_entered(source, merged, self.entries):
                continue
            if not force and (poor := poor_fit_of(self.run, answers, self.entries.rulings)):
                raise QuizgenError(
                    f"{source.name} was not entered. {poor[0].text}",
                    code="poor-fit",
                    hint="If it is the right file, add --force.",
                )
            self.add(source, merged)

    def has_answers_of(self, file: File) -> bool:
        """Whether every answer in a responses file has been entered at some time."""
        if any(source.digest == file.digest for source in self.entries.sources):
            return True
        source, entries = file.source("file", ""), self.entries
        _, new = read_answers(self.run, file, source, entries, entries.files)
        held = {(a.student, a.part, a.text, a.points) for a in self.all_entries().answers}
        return all((a.student, a.part, a.text, a.points) in held for a in new if a.text)

    def add_points(self, file: File, marker: str | None = None) -> ReturnedPoints:
        """Enter the cells that a marker changed in a points file."""
        source = file.source("points", self.marker if marker is None else marker)
        return self._add_rows(read_rows(file), source)

    def add_by_hand(self, marker: str = "") -> ReturnedPoints:
        """Enter what has been typed into by-hand.csv, in the run's marks/ and in this book's."""
        for file in map(by_hand_in, dict.fromkeys([self.home / MARKS, self.marks_folder])):
            returned = self.add_points(file, marker) if file.data else ReturnedPoints()
        return returned

    def change(self, changes: Sequence[MarkChange]) -> list[str]:
        """Enter retyped answers, and then points for them. Returns any warnings."""
        self.add_by_hand()
        cells = [(change, *self._cell(change)) for change in changes]
        retyped = [
            AnswerEntry(student.id, code, part, change.answer.strip() or None)
            for change, student, code, part in cells
            if change.answer is not None
        ]
        self.add(EntrySource("correction", marker=self.marker), retyped)
        rows = []
        for change, student, _, part in cells:
            check = change.check if change.answer is None else ""
            row = {"id": student.id, "part": part}
            row["check"] = check or self.submissions.check(student.id, part)
            typed = {"points": change.points, "bonus": change.bonus, "comment": change.comment}
            row |= {key: str(value).strip() for key, value in typed.items() if value is not None}
            rows.append(PointsRow(f"{called(student)}, {part}", row))
        return [
            n.text for n in self._add_rows(rows, EntrySource("points", marker=self.marker)).notices
        ]

    def agree(self, id: str, part: str) -> None:
        """Confirm the points that count for a part, which settles a clash between markers."""
        student, _, part = self._cell(MarkChange(id, part))
        paper, history = self.submissions.papers.get(student.id), self.submissions.points
        entries = history.get(student.id, {}).get(part, [])
        fitting = paper.fitting(entries) if paper else []
        if last := next((each for each in reversed(fitting) if each.points is not None), None):
            again = PointsEntry(*last[:5], len(entries), last.points, place=len(entries))
            self.add(EntrySource("points", marker=self.marker), [again])

    def add_blank_paper(self, id: str) -> None:
        """Record that a student handed in a paper with nothing on it."""
        student = self.find_student(id)
        version, paper = self.submissions.dealt(student), self.submissions.papers.get(student.id)
        answers = paper.answers.values() if paper and paper.version is version else ()
        if version is None or any(answer.text for answer in answers):
            raise QuizgenError(f"{called(student)} has answers, so the paper is not blank.")
        if not any(answer.source.kind == "blank" for answer in answers):
            empty = [
                AnswerEntry(student.id, version.code, name, "") for name in named_parts(version)
            ]
            self.add(EntrySource("blank", student.id, self.marker), empty)

    def excuse(self, id: str) -> None:
        """Excuse a student, who then has no grade in this run and is not missing."""
        student = self.find_student(id)
        if student.id not in self.submissions.excused:
            self._add_sitting("excuse", student, None)

    def choose_paper(self, id: str, version: str) -> None:
        """Say which paper counts for a student, by its version's label or its code."""
        self._add_sitting("paper", self.find_student(id), find_version(self.run, version).code)

    def last_change(self) -> int:
        """The number in `changes` of the last one that counts, or 0."""
        return max((n for n, source in self.changes().items() if source.counts), default=0)

    def undo(self, number: int) -> None:
        """Take back the change with this number in `changes`. That can be undone in its turn."""
        changes = self.changes()
        if number not in changes or changes[number].state == "undone":
            raise QuizgenError(
                "There is no such change to undo, or it has been undone already.",
                hint=f'To list them, run "quizgen history {self.home}".',
            )
        merging.undo(self._database, changes[number], self.marker)
        self._clear_cache()

    def merge(self, other: str | Path) -> None:
        """Join another book of this run, given as its file or its folder, and its scans."""
        path = Path(other, BOOK) if Path(other).is_dir() else Path(other)
        if not path.is_file():
            raise QuizgenError(f"There is no mark book at {path}.")
        with _other_book(path) as book:
            theirs, known = book.entries(), {version.code for version in self.run.versions}
            known |= {"", *self.used_codes(), *self.run.questions}
            named = {entry.code for entry in theirs.answers} | {e.code for e in theirs.points}
            if unknown := (named | {ruling.question for ruling in theirs.rulings}) - known:
                raise QuizgenError(
                    f"{path} has marks for {min(unknown)}, which is not in this run, so it was "
                    "not merged. If that is a make-up paper, merge into the run that has it."
                )
            if not merging.merge(
                self._database, book, EntrySource("merge", path.name, self.marker)
            ):
                self.warnings.append(f"{path} holds nothing that this mark book lacks.")
        self._clear_cache()
        try:
            for picture in path.parent.glob("scans/*.jpg"):
                if not (copy := self.home / "scans" / picture.name).exists():
                    copy.parent.mkdir(exist_ok=True)
                    shutil.copyfile(picture, copy)
        except OSError as error:
            raise cannot_write(self.home / "scans", error) from None

    def _add_rows(self, rows: Sequence[PointsRow], source: EntrySource) -> ReturnedPoints:
        if not (rows := [row for row in rows if row.is_filled or row.check[1]]):
            return ReturnedPoints()
        returned = PointsReader(self.submissions, source).read(rows)
        self.add(source, returned.entries)
        return returned

    def _add_sitting(
        self, kind: Literal["excuse", "paper"], who: Student, code: str | None
    ) -> None:
        dealt = self.submissions.dealt(who)
        sitting = Sitting(who.id, code, dealt.code if dealt else "")
        self.add(EntrySource(kind, who.id, self.marker), [sitting])

    def _cell(self, change: MarkChange) -> tuple[Student, str, str]:
        """The student, the code of their paper and the part that a change is for."""
        student, part = self.find_student(change.id), part_named(change.part)
        version = self.submissions.version_of(student)
        if not version or part not in named_parts(version):
            raise QuizgenError(f'The paper of {called(student)} has no part "{change.part[:40]}".')
        if max(len(change.comment or ""), len(change.answer or "")) > MAX_TEXT:
            raise QuizgenError(f"A comment or an answer can have {MAX_TEXT:,} characters.")
        return student, version.code, part

    def _clear_cache(self) -> None:
        for name in ("entries", "submissions"):
            vars(self).pop(name, None)


@contextmanager
def _other_book(path: Path) -> Iterator[Database]:
    with connect(path, write=False) as connection:
        yield upgrade_book(connection, path)


def _last_write(path: Path) -> tuple[int, int]:
    with suppress(OSError):
        return (state := path.stat()).st_mtime_ns, state.st_size
    return 0, 0


def is_writable(home: Path) -> bool:
    return all(os.access(path, os.W_OK) for path in (home, home / BOOK) if path.exists())


def _book_path(home: Path, folder: Path, write: bool) -> Path:
    """The run's own book or, if the run is read-only, a copy in the folder of marks."""
    is_own = not (folder / BOOK).exists() and (not write or is_writable(home))
    if is_own or folder.resolve() == home.resolve():
        return home / BOOK
    if (folder / RUN_FILE).exists():
        raise QuizgenError(f"{folder} holds another run. Write to another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from None
    return folder / BOOK


def _stamp(folder: Path) -> int | None:
    with suppress(OSError, ValueError):
        return int((folder / STAMP).read_bytes())
    return old_record(folder).get("book")


def _check_stamps(path: Path, stamps: dict[Path, int | None], numbers: set[int]) -> None:
    for folder in (folder for folder, stamp in stamps.items() if stamp and stamp not in numbers):
        cause = "is older than" if numbers else "is missing. It held"
        raise QuizgenError(
            f"The mark book {path} {cause} the marks in {folder}, so grades would be lost. Put the "
            "latest book back, or merge it into this one. If it is gone for good, rename the "
            f'folder "{folder.name}" and enter what is missing again.',
            code="stale-book",
            hint=f'To merge, run "quizgen mark {path.parent} --merge BOOK".',
        )


def _check_copies(home: Path, numbers: set[int]) -> None:
    """Refuse to go on beside a copy with changes of its own, such as a synced folder leaves."""
    for path in sorted(home.glob("*markbook*.sqlite*")):
        if path.name != BOOK and not path.name.endswith("-journal"):
            with _other_book(path) as copy:
                if not merging.shared_numbers(copy) <= numbers:
                    raise QuizgenError(
                        f"{path} holds answers or points that the mark book beside it lacks. "
                        "Merge it, or move it out of the run's folder.",
                        code="conflicted-book",
                        hint=f'To merge, run: quizgen mark {home} --merge "{path}"',
                    )

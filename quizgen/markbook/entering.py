"""Putting files and typed changes into a run's mark book."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from quizgen.errors import QuizgenError, did_you_mean, some_of
from quizgen.grading.entries import SCORES_ONLY, Answer, Book, Points, Ruling, Source
from quizgen.grading.marks import called
from quizgen.grading.submissions import Submissions
from quizgen.grading.whole_class import mark_class
from quizgen.markbook.book import BOOK, OpenBook, read_book, trying, writing
from quizgen.markbook.by_hand import PointsRow
from quizgen.markbook.inputs import MARKS, RECORD, File, by_hand_in, marks_folder, record_in
from quizgen.markbook.points_file import Returned, compare
from quizgen.markbook.responses import RESPONSES, named_parts, read_responses
from quizgen.markbook.responses_file import answers_in
from quizgen.markbook.student_matching import IdIndex
from quizgen.markbook.upgrade import recorded_answers
from quizgen.sheet.run import Run, Student

SAME_MARKING = 0.9  # the share of verdicts by which a file is known as the one that was marked


class Entering:
    """One transaction on a book. `under` is a read-only run's own, which this one continues."""

    def __init__(self, run: Run, opened: OpenBook, under: Book | None = None) -> None:
        self.run = run
        self._opened = opened
        self._under = under
        self._book: Book | None = None

    @property
    def book(self) -> Book:
        if self._book is None:
            own = self._opened.read()
            self._book = self._under.joined(own) if self._under else own
        return self._book

    def add(self, source: Source, entries: Sequence[Answer | Points | Ruling]) -> None:
        if entries:
            self._opened.add(source, entries)
            self._book = None

    def whole_book(self) -> Book:
        """With the answers of the files that were replaced."""
        own = self._opened.read(replaced=True)
        return self._under.joined(own) if self._under else own

    @property
    def has_scores_only(self) -> bool:
        return any(source.is_scores_only for source in self.book.last_files)

    def responses(self, files: Sequence[File], marker: str = "", *, add: bool = False) -> None:
        sources = [file.source("added" if add else "file", marker) for file in files]
        book, batches = self.book, []
        for file, source in zip(files, sources, strict=True):
            read = read_responses(self.run, file.data, file.called)
            answers = answers_in(read, source, book, alone=not add and len(files) == 1)
            batches.append((source._replace(notices=read.notices), answers))
        if add or not _same_again(book, batches):
            for source, answers in batches:
                self.add(source, answers)

    def remove(self, file: str | Path, marker: str = "") -> None:
        """Set aside the responses that were last added under this name."""
        name, added = Path(file).name, [source.name for source in self.book.added_files]
        if name not in added:
            known = f" These were: {some_of(added, 20)}." if added else ""
            raise QuizgenError(f'No responses were added from a file called "{name}".{known}')
        self._opened.add(Source("removal", name, marker))
        self._book = None

    def points(self, rows: Sequence[PointsRow], source: Source) -> Returned:
        if not any(row.is_filled or row.check[1] for row in rows):
            return Returned()
        returned = compare(Submissions(self.run, self.book), rows, source)
        self.add(source, returned.entries)
        return returned

    def points_file(self, file: File, marker: str = "") -> Returned:
        return self.points(file.rows(), file.source("points", marker))

    def blank(self, ids: Sequence[str], marker: str = "") -> None:
        """Record that these students handed in a paper with nothing on it."""
        found = Submissions(self.run, self.book)
        for student in (student_with(found, id) for id in ids):
            paper, version = found.papers.get(student.id), found.dealt(student)
            answers = paper.answers.values() if paper and paper.version is version else ()
            if version is None or any(answer.text for answer in answers):
                raise QuizgenError(f"{called(student)} has answers, so the paper is not blank.")
            empty = [Answer(student.id, version.code, name, "") for name in named_parts(version)]
            self.add(Source("blank", marker=marker), empty)

    def lacks_answers_of(self, path: Path) -> bool:
        """Whether a responses file holds an answer that no file has ever brought."""
        with suppress(QuizgenError):  # it is not there, or is not filled in
            file = File.at(path)
            if all(source.digest != file.digest for source in self.book.sources):
                read = read_responses(self.run, file.data, file.called)
                new = answers_in(read, file.source("file", ""), self.book, alone=True)
                held = {(a.student, a.part, a.text, a.points) for a in self.whole_book().answers}
                return any((a.student, a.part, a.text, a.points) not in held for a in new if a.text)
        return False

    def lacks_responses(self, folder: Path) -> bool:
        """Whether the marks in `folder` came from responses that this book never held."""
        record = record_in(folder)
        ours = any(source.number == record.get("book") for source in self.book.sources)
        return bool(record.get("students")) and not ours and not self.book.last_files

    def earlier_marking(self, home: Path, folder: Path) -> None:
        """Take in the responses behind marks that were written without this book."""
        if not self.lacks_responses(folder):
            return
        record = record_in(folder)
        for path in [*sorted(folder.glob("uploaded/*")), home / RESPONSES]:
            with suppress(QuizgenError):
                if _was_marked(self.run, File.at(path), record):
                    self.responses([File.at(path)])
                    return
        # Marks that came from a book may hold rulings and bonuses, which only that book explains.
        students = [] if "book" in record else record["students"]
        if not (answers := recorded_answers(self.run, students, by_hand_in(folder).rows())):
            raise QuizgenError(
                f"The marks in {folder} came from responses that are not in this run's mark book. "
                f"Put back {home / BOOK} if it was moved, or mark that file once more, as in "
                f'"quizgen mark {home} responses.csv". Your points and comments are kept.'
            )
        self.add(Source("file", RECORD, notices=(SCORES_ONLY,)), answers)


@contextmanager
def entering(run: Run, home: Path, place: Path | None = None) -> Iterator[Entering]:
    """`place` is the folder whose book is written, if that cannot be the run's own."""
    under = _under(home, place or home)
    with writing(place or home) as opened:
        yield Entering(run, opened, under)


@contextmanager
def looking(run: Run, home: Path, out: str | Path | None = None) -> Iterator[Entering]:
    """The book with any earlier marking taken in, in a copy that is thrown away."""
    folder = marks_folder(home, out)
    if out is not None and not folder.is_dir():
        raise QuizgenError(f'There is no folder {folder}. Give the --out that "mark" was given.')
    place = folder if (folder / BOOK).exists() else home
    with trying(place) as opened:
        copy = Entering(run, opened, _under(home, place))
        if copy.lacks_responses(folder):
            catch_up(copy, home, folder)
        yield copy


def catch_up(book: Entering, home: Path, folder: Path | None = None) -> None:
    """Take in what is so far only in a folder of marks: the run's own, unless one is named."""
    book.earlier_marking(home, folder or home / MARKS)
    book.points_file(by_hand_in(folder or home / MARKS))


def adopt_earlier_marking(run: Run, home: Path) -> None:
    """For a job that changes the run, after which the marked file would read differently."""
    record = record_in(home / MARKS)
    if record.get("students") and "book" not in record:
        with entering(run, home) as book:
            book.earlier_marking(home, home / MARKS)


def student_with(found: Submissions, id: str) -> Student:
    """By id as people type it, or else by address or name."""
    if id in found.students:
        return found.students[id]
    students = found.students.values()
    for field in ("id", "email", "name"):
        matches = IdIndex((getattr(student, field), student) for student in students).find(id)
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise QuizgenError(f'"{id}" could be {" or ".join(map(called, matches[:3]))}.')
    raise QuizgenError(f'No student has the id "{id}".{did_you_mean(id, found.students)}')


def _under(home: Path, place: Path) -> Book | None:
    return None if place.resolve() == home.resolve() else read_book(home, replaced=True)


def _same_again(book: Book, batches: Sequence[tuple[Source, list[Answer]]]) -> bool:
    """Whether these are the files that count already, and they still read the same."""
    last = book.last_files
    if [(s.name, s.notices) for s in last] != [(s.name, s.notices) for s, _ in batches]:
        return False
    held = [answer[:-2] for answer in book.answers if answer.source in last]
    return held == [answer[:-2] for _, answers in batches for answer in answers]


def _was_marked(run: Run, file: File, record: dict[str, Any]) -> bool:
    with trying(None) as opened:
        trial = Entering(run, opened)
        trial.responses([file])
        papers = {paper.student.id: paper for paper in mark_class(run, trial.book).papers}
    with suppress(KeyError, TypeError, AttributeError):
        alike = [
            papers[student["id"]].parts[name].verdict == part["verdict"]
            for student in record["students"]
            for name, part in student["parts"].items()
            if part["verdict"] != "by-hand"
        ]
        everyone = papers.keys() >= {student["id"] for student in record["students"]}
        return everyone and sum(alike) >= SAME_MARKING * len(alike)
    return False

"""Marking a class: files go into the mark book, and grades, feedback and a report come out."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from quizgen.errors import QuizgenError, counted, some_of
from quizgen.grading.marks import ClassMarks, Notice
from quizgen.grading.whole_class import mark_class
from quizgen.markbook.book import BOOK
from quizgen.markbook.by_hand import read_rows
from quizgen.markbook.entering import Entering, catch_up, entering
from quizgen.markbook.inputs import (
    BY_HAND,
    MARKS,
    File,
    by_hand_in,
    marks_folder,
    place_of_book,
    record_in,
)
from quizgen.markbook.responses import RESPONSES
from quizgen.reports.grade_files import import_notes
from quizgen.reports.marks_folder import FEEDBACK, Views, write_marks
from quizgen.sheet.store import read_run, run_folder
from quizgen.system.folders import duplicate, staged
from quizgen.system.garbage_collection import collecting_seldom
from quizgen.system.pool import Progress, run_all

Files = str | Path | File | Sequence[str | Path | File] | None


@dataclass(frozen=True)
class Marked:
    """What `mark` found and wrote."""

    folder: Path
    marks: ClassMarks  # `marks.as_data()` is what `mark --json` prints
    files: tuple[str, ...]  # inside the folder
    warnings: tuple[str, ...] = ()  # about files; those about students are in `marks.notices`
    notes: tuple[str, ...] = ()  # on importing the grades


@collecting_seldom()
def mark(
    run: str | Path,
    responses: Files = None,
    *,
    add: bool = False,
    remove: Sequence[str | Path] = (),
    points: Files = None,
    marker: str | None = None,
    blank: Sequence[str] = (),
    out: str | Path | None = None,
    pdf: bool = False,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Marked:
    """Put any files into the mark book of the run in the folder `run`, and mark what it holds.

    `responses` take the place of the last ones that were given so; with `add` they join what is
    there. `remove` names added files to take back. `points` are markers' files, and `blank` the ids
    of students who wrote nothing. All are entered under the name `marker`.

    The results go to `out`, or to marks/ inside the run. What has been typed into by-hand.csv there
    is entered too. With `pdf`, the feedback is also written as PDFs, by `jobs` processes (None: one
    for each core) or by `executor`.
    """
    home = run_folder(run)
    folder = marks_folder(home, out)
    for public in ("handouts", "solutions"):
        if folder.resolve().is_relative_to((home / public).resolve()):
            raise QuizgenError(f"{folder} is for students, and marks are private. Write elsewhere.")
    stored, marker = read_run(home), (marker or "").strip()
    answers, returned = _files(responses), _files(points)
    if add and not answers and not returned:
        raise QuizgenError("--add needs a file of responses to add.")
    warnings = []
    place = place_of_book(home, folder)
    if place != home:
        warnings.append(f"The run is read-only, so what you enter is kept in {place / BOOK}.")

    with entering(stored, home, place) as book:
        if answers and not add:
            warnings += _replace(book, answers, marker)
        book.earlier_marking(home, folder)
        if folder.resolve() != (home / MARKS).resolve():
            catch_up(book, home)
        for name in [remove] if isinstance(remove, str | os.PathLike) else remove:
            book.remove(name, marker)
        if answers and add:
            book.responses(answers, marker, add=True)
        if blank:
            book.blank([blank] if isinstance(blank, str) else blank, marker)
        by_hand = by_hand_in(folder)
        theirs = not returned or any(file.data == by_hand.data for file in returned)
        own = book.points_file(by_hand, marker if theirs else "")
        others = [notice for file in returned for notice in _take_points(book, file, marker)]
        warnings += _unread(book, home, folder, answers, returned)

    # The book is held while its views are written, so those of a second process come after them.
    while True:
        with entering(stored, home, place) as book:
            if (saved := by_hand_in(folder)) != by_hand:
                by_hand, own = saved, book.points_file(saved)
                continue
            marks = mark_class(stored, book.book)
            if not marks.papers:
                raise QuizgenError(
                    "There are no answers to mark yet.",
                    code="no-answers",
                    hint=f'Name a file of responses, as in "quizgen mark {home} responses.csv", '
                    "or scan the papers first.",
                )
            marks = replace(marks, notices=(*own.notices, *others, *marks.notices))
            work = partial(run_all, jobs=jobs, executor=executor, progress=progress)
            try:
                warnings += _keep_feedback(folder) if book.has_scores_only else ()
                views = Views(home, folder, pdf, work)
                files, said = write_marks(book, marks, by_hand, own.strays, views)
            except QuizgenError as error:
                raise error.adding("What you entered is safe in the mark book.") from None
        notes = tuple(import_notes(stored, marks))
        return Marked(folder, marks, files, tuple(dict.fromkeys([*warnings, *said])), notes)


def _files(given: Files) -> list[File]:
    several = [given] if isinstance(given, str | os.PathLike | File) else given or []
    return [each if isinstance(each, File) else File.at(each) for each in several]


def _take_points(book: Entering, file: File, marker: str) -> list[Notice]:
    rows = read_rows(file.data, file.called)
    returned = book.points(rows, file.source("points", marker))
    if not returned.entries and not any(row.is_filled for row in rows):
        return [Notice("by-hand", f"{file.called} has no points in it. Was it saved?")]
    if returned.is_foreign:
        raise QuizgenError(
            f"No row of {file.called} fits a student, part and answer of this run, so nothing was "
            "entered. Check that it is the right file, and that the responses have been marked."
        )
    return returned.notices


def _replace(book: Entering, files: Sequence[File], marker: str) -> Iterator[str]:
    """Enter responses in place of the last ones, and warn if that leaves students without any."""
    last = book.book.last_files
    had = {answer.student for answer in book.book.answers if answer.source in last}
    book.responses(files, marker)
    if not had:
        return
    aside = book.book.set_aside
    if lost := had - {a.student for a in book.book.answers if a.source.number not in aside}:
        names = [source.name for source in last]
        other = names != [source.name for source in book.book.last_files]
        yield (
            f"This file took the place of the earlier {some_of(names)}, so the answers of "
            f"{counted(len(lost), 'student')} no longer count."
        ) + " To keep both, mark the earlier file again, and then this one with --add." * other


def _keep_feedback(folder: Path) -> Iterator[str]:
    """Without the responses, the earlier feedback is all that shows what the students wrote."""
    pages, kept = folder / FEEDBACK, folder / f"earlier-{FEEDBACK}"
    if pages.is_dir() and not kept.exists() and "book" not in record_in(folder):
        with staged(kept) as scratch:
            for page in filter(Path.is_file, pages.iterdir()):
                duplicate(page, scratch / page.name)
        yield f"The earlier feedback shows the students' answers, so it is kept in {kept}."


def _unread(
    book: Entering, home: Path, folder: Path, answers: list[File], points: list[File]
) -> Iterator[str]:
    """Files in which the teacher may have entered something that this marking does not see."""
    if not answers and book.lacks_answers_of(home / RESPONSES):
        again = f"quizgen mark {home} {home / RESPONSES}"
        yield f'{home / RESPONSES} has answers that were not read. To use them, run "{again}".'
    read = {source.digest for source in book.book.sources}
    given = {path.resolve() for path in (folder / BY_HAND, *(Path(f.called) for f in points))}
    for path in sorted(folder.glob("by-hand?*")):
        with suppress(QuizgenError):
            if path.resolve() not in given and File.at(path).digest not in read:
                yield f"{path} was not read. If it holds new points, add --points {path}."

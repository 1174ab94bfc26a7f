"""A run's marks as they stand, and changing single ones. No file but the mark book is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.grading.entries import Answer, Source
from quizgen.grading.marks import ClassMarks, called
from quizgen.grading.submissions import Submissions
from quizgen.grading.whole_class import mark_class
from quizgen.markbook.by_hand import MAX_TEXT, PointsRow
from quizgen.markbook.columns import part_named
from quizgen.markbook.entering import Entering, catch_up, entering, looking, student_with
from quizgen.markbook.responses import named_parts
from quizgen.sheet.store import read_run, run_folder
from quizgen.system.garbage_collection import collecting_seldom


@dataclass(frozen=True)
class Change:
    """For one part of one student's paper. None leaves a thing as it is, and "" takes it back."""

    id: str
    part: str
    points: str | float | None = None
    bonus: str | float | None = None
    comment: str | None = None
    answer: str | None = None  # what the student really wrote; "-" for nothing
    check: str = ""  # `by_hand.check_of` the part when it was shown; without it, as it is now


@collecting_seldom()
def current_marks(run: str | Path) -> ClassMarks:
    """The marks that the run's book gives. A run that was never marked has no `papers`."""
    home = run_folder(run)
    stored = read_run(home)
    with looking(stored, home) as book:
        return mark_class(stored, book.book)


def change_marks(
    run: str | Path, changes: Sequence[Change], *, marker: str | None = None
) -> list[str]:
    """Enter all the changes, or none. The next `mark` shows them. Returns any warnings."""
    home = run_folder(run)
    marker = (marker or "").strip()
    with entering(read_run(home), home) as book:
        catch_up(book, home)
        found = Submissions(book.run, book.book)
        for change in changes:
            _check(found, change)
        _retype(book, found, [change for change in changes if change.answer is not None], marker)
        found = Submissions(book.run, book.book)
        rows = [_row(found, change) for change in changes]
        returned = book.points(rows, Source("points", marker=marker))
    return [notice.text for notice in returned.notices]


def _check(found: Submissions, change: Change) -> None:
    student = student_with(found, change.id)
    version = found.version_of(student)
    if not version or part_named(change.part) not in named_parts(version):
        raise QuizgenError(f'The paper of {called(student)} has no part "{change.part[:40]}".')
    if max(len(change.comment or ""), len(change.answer or "")) > MAX_TEXT:
        raise QuizgenError(f"A comment or an answer can have {MAX_TEXT:,} characters. Shorten it.")


def _retype(book: Entering, found: Submissions, changes: Sequence[Change], marker: str) -> None:
    answers = []
    for change in changes:
        student, text = student_with(found, change.id), (change.answer or "").strip() or None
        if version := found.version_of(student):
            answers.append(Answer(student.id, version.code, part_named(change.part), text))
    book.add(Source("correction", marker=marker), answers)


def _row(found: Submissions, change: Change) -> PointsRow:
    """As a points file would have it. Points beside a retyped answer are for that answer."""
    student, name = student_with(found, change.id), part_named(change.part)
    paper = found.papers.get(student.id)
    check = change.check
    if not check or change.answer is not None:
        seen = len(found.points.get(student.id, {}).get(name, ()))
        check = f"{paper.check(name) if paper else ''}-{seen}"
    typed = {"points": change.points, "bonus": change.bonus, "comment": change.comment}
    cells = {column: str(value).strip() for column, value in typed.items() if value is not None}
    where = f"{called(student)}, {name}"
    return PointsRow(where, cells | {"id": student.id, "part": name, "check": check})

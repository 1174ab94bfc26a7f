"""What the term needs to know of one run: each student's percentage, topics and mistakes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from quizgen.grading.marks import MarkedPaper
from quizgen.markbook.book import MarkBook
from quizgen.sheet.run import Student
from quizgen.system.garbage_collection import collecting_seldom

Status = Literal["marked", "waiting", "missing", "excused", "not listed"]


@dataclass(frozen=True)
class Result:
    status: Status
    percent: float | None = None  # if it is marked
    points: list[tuple[str, float, float]] = field(default_factory=list)  # topic, earned, out of
    mistakes: list[str] = field(default_factory=list)  # each once for a problem that shows it


@dataclass(frozen=True)
class RunResults:
    students: tuple[tuple[Student, Result], ...]
    topics: dict[str, str]  # their titles
    mistakes: dict[str, str]  # what a student did, as Markdown


@collecting_seldom()
def results_of(folder: Path) -> RunResults:
    """Mark the run as its book stands, with any points typed into by-hand.csv. Write nothing."""
    with MarkBook.open(folder) as book:
        book.add_by_hand()
        sheet, marks = book.run.sheet, book.marks()
    students = [(paper.student, _result(paper)) for paper in marks.papers]
    students += [(student, Result("missing")) for student in marks.missing]
    students += [(student, Result("excused")) for student in marks.excused]
    places = {student.id: place for place, student in enumerate(book.run.students)}
    return RunResults(
        tuple(sorted(students, key=lambda each: places.get(each[0].id, len(places)))),
        {id: topic.title for id, topic in sheet.topics.items()},
        {id: mistake.did for id, mistake in sheet.mistakes.items()},
    )


def _result(paper: MarkedPaper) -> Result:
    if not paper.out_of:  # every part was dropped, so there is nothing to count
        return Result("excused")
    percent = 100 * paper.score / paper.out_of
    result = Result("marked", percent) if paper.is_complete else Result("waiting")
    marks = iter(paper.parts.values())
    for problem in paper.version.problems:
        own = [next(marks) for _ in problem.parts]
        result.mistakes.extend({mark.mistake for mark in own if mark.mistake and not mark.ruling})
        result.points.extend((problem.topic, m.score, m.out_of) for m in own if m.score is not None)
    return result

"""Adding up a term. A mark that is missing or waits leaves the total open, and is never a 0."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from quizgen.course.plan import Assessment, CoursePlan
from quizgen.errors import Message, some_of
from quizgen.grading.marks import MarkedPaper, called, tidy
from quizgen.markbook.book import MarkBook
from quizgen.markbook.student_matching import IdIndex
from quizgen.sheet.people import name_key
from quizgen.sheet.run import Student
from quizgen.system.garbage_collection import collecting_seldom

ResultStatus = Literal["marked", "waiting", "missing", "excused", "not listed"]
PLACES = 2  # of a percentage. Its letter follows the rounded value, which is the one shown


@dataclass(frozen=True)
class StudentResult:
    status: ResultStatus
    percent: float | None = None  # if it is marked
    points: list[tuple[str, float, float]] = field(default_factory=list)  # topic, earned, out of
    mistakes: list[str] = field(default_factory=list)  # each once for a problem that shows it


NOT_LISTED = StudentResult("not listed")


@dataclass(frozen=True)
class RunResults:
    students: tuple[tuple[Student, StudentResult], ...]
    topics: dict[str, str]  # their titles
    mistakes: dict[str, str]  # what a student did, as Markdown


@collecting_seldom()
def results_of(folder: Path) -> RunResults:
    """Mark the run as its book stands, with any points typed into by-hand.csv. Write nothing."""
    with MarkBook.open(folder) as book:
        book.add_by_hand()
        sheet, marks = book.run.sheet, book.marks()
    students = [(paper.student, _result(paper)) for paper in marks.papers]
    students += [(student, StudentResult("missing")) for student in marks.missing]
    students += [(student, StudentResult("excused")) for student in marks.excused]
    places = {student.id: place for place, student in enumerate(book.run.students)}
    return RunResults(
        tuple(sorted(students, key=lambda each: places.get(each[0].id, len(places)))),
        {id: topic.title for id, topic in sheet.topics.items()},
        {id: mistake.did for id, mistake in sheet.mistakes.items()},
    )


def _result(paper: MarkedPaper) -> StudentResult:
    if not paper.out_of:  # every part was dropped, so there is nothing to count
        return StudentResult("excused")
    percent = 100 * paper.score / paper.out_of
    result = StudentResult("marked", percent) if paper.is_complete else StudentResult("waiting")
    for _, problem, marks in paper.by_problem():
        own = marks.values()
        result.mistakes.extend({mark.mistake for mark in own if mark.mistake and not mark.ruling})
        result.points.extend((problem.topic, m.score, m.out_of) for m in own if m.score is not None)
    return result


@dataclass(frozen=True)
class Share:
    """One student's result in one assessment."""

    percent: float | None  # None while runs are `open`, or if the student is excused from all
    open: tuple[str, ...] = ()  # the runs whose marks are missing or wait
    unused: tuple[str, ...] = ()  # those that were dropped, or that a resit replaced


@dataclass(frozen=True)
class TermGrade:
    student: Student
    percent: float | None
    letter: str | None
    assessments: dict[str, Share]
    runs: dict[str, StudentResult]

    @property
    def status(self) -> str:
        """For example "complete", or "week2 missing, exam waiting"."""
        names = [name for share in self.assessments.values() for name in share.open]
        said = ", ".join(f"{name} {self.runs[name].status}" for name in names)
        return said or ("excused" if self.percent is None else "complete")

    def topics(self) -> dict[str, float]:
        """The percentage of each topic's points, over every paper of the term."""
        earned, possible = defaultdict[str, float](float), defaultdict[str, float](float)
        for topic, score, out_of in (row for result in self.runs.values() for row in result.points):
            earned[topic] += score
            possible[topic] += out_of
        return {t: tidy(100 * earned[t] / most, PLACES) for t, most in possible.items() if most}

    def mistakes(self) -> dict[str, list[str]]:
        """The runs in which each known mistake was made, the most frequent mistake first."""
        made = [(id, run) for run, result in self.runs.items() for id in sorted(result.mistakes)]
        ids = [id for id, _ in Counter(id for id, _ in made).most_common()]
        return {id: [*dict.fromkeys(run for each, run in made if each == id)] for id in ids}

    def as_data(self) -> dict[str, Any]:
        return {
            "id": self.student.id,
            "name": self.student.name,
            "percent": self.percent,
            "letter": self.letter,
            "status": self.status,
            "assessments": {name: rounded(s.percent) for name, s in self.assessments.items()},
            "runs": {name: rounded(result.percent) for name, result in self.runs.items()},
            "topics": self.topics(),
            "mistakes": self.mistakes(),
        }


def rounded(percent: float | None) -> float | None:
    """Round to `PLACES` decimals, with halves going up whatever the binary noise."""
    return None if percent is None else tidy(percent + 1e-9, PLACES)


def term_grades(
    plan: CoursePlan, runs: Mapping[str, RunResults]
) -> tuple[list[TermGrade], list[str]]:
    """Return a grade for everyone who is in any of the runs, and warnings."""
    everyone = [student for run in runs.values() for student, _ in run.students]
    students = {student.id.casefold(): student for student in everyone if student.version}
    listed = IdIndex((student.id, key) for key, student in students.items())
    results, warnings = defaultdict[str, dict[str, StudentResult]](dict), []
    for name, run in runs.items():
        for student, result in run.students:
            keys = listed.find(student.id)  # a run without a roster has ids as they were typed
            key = keys[0] if len(keys) == 1 else student.id.casefold()
            known = students.setdefault(key, student)
            if student.version and _words(student).isdisjoint(_words(known)):
                result = NOT_LISTED
                warnings.append(
                    f'In "{name}" the id {student.id} is {student.name}, and elsewhere it is '
                    f"{known.name}, so that mark was not counted. Correct the roster."
                )
            results[key][name] = result
    grades = [
        _grade(plan, student, {name: results[key].get(name, NOT_LISTED) for name in runs})
        for key, student in students.items()
    ]
    return grades, [*warnings, *_warnings(plan, grades)]


def _grade(plan: CoursePlan, student: Student, runs: dict[str, StudentResult]) -> TermGrade:
    shares = {each.name: _share(each, runs) for each in plan.assessments}
    weighed = [(shares[each.name], each.weight) for each in plan.assessments if each.weight]
    counted = [(share.percent, weight) for share, weight in weighed if share.percent is not None]
    if not counted or any(share.open for share, _ in weighed):
        return TermGrade(student, None, None, shares, runs)
    percent = rounded(fmean([p for p, _ in counted], [weight for _, weight in counted])) or 0
    reached = [(least, letter) for letter, least in plan.letters.items() if least <= percent]
    return TermGrade(student, percent, max(reached)[1] if reached else None, shares, runs)


def _share(assessment: Assessment, runs: Mapping[str, StudentResult]) -> Share:
    names, resit = assessment.runs, runs.get(assessment.resit or "", NOT_LISTED)
    excused = all(runs[name].status == "excused" for name in names)
    if resit.status == "marked":
        return Share(resit.percent, unused=names)
    if resit.status == "waiting" or (excused and resit.status == "missing"):
        return Share(None, open=(str(assessment.resit),))
    if open := tuple(name for name in names if runs[name].status not in ("marked", "excused")):
        return Share(None, open)
    marked = sorted((p, name) for name in names if (p := runs[name].percent) is not None)
    drop = min(assessment.drop_lowest, len(marked) - 1)
    if not marked:
        return Share(None)
    return Share(fmean(p for p, _ in marked[drop:]), unused=tuple(n for _, n in marked[:drop]))


def _warnings(plan: CoursePlan, grades: list[TermGrade]) -> Iterator[str]:
    if (total := tidy(sum(each.weight for each in plan.assessments))) not in (1, 100):
        yield f"The weights add up to {total:g}, so each counts as its share of {total:g}."
    open: dict[tuple[str, str], list[str]] = {}
    for grade in grades:
        for name in (name for share in grade.assessments.values() for name in share.open):
            open.setdefault((name, grade.runs[name].status), []).append(called(grade.student))
    for (name, status), names in open.items():
        who = some_of(names)
        if status == "missing":
            text = f'"{name}" has no paper from {who}. Bring it in, give 0, or excuse them.'
            yield Message(text, hint='For those two, "quizgen mark" has --blank and --excuse.')
        elif status == "waiting":
            yield f'"{name}" has answers that wait for your points, from {who}.'
        else:
            yield f'The roster of "{name}" lacks {who}. Make that run again with them added.'
    for each in plan.assessments:
        shares = ((grade, grade.assessments[each.name]) for grade in grades)
        if names := [called(g.student) for g, s in shares if s.percent is None and not s.open]:
            yield f'Excused from all of "{each.name}", and graded on the rest: {some_of(names)}.'
        resits = [(g.student, g.runs[each.resit].status) for g in grades] if each.resit else []
        if names := [called(student) for student, status in resits if status == "missing"]:
            yield f'"{each.resit}" has no paper from {some_of(names)}, so it replaces nothing.'


def _words(student: Student) -> set[str]:
    return {student.name, *name_key(student.name).split()}

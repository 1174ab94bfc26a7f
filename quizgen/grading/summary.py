"""A class's marks, summed up. A part that is waiting for points counts neither for nor against."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from quizgen.grading.marks import Mark, MarkedPaper

MIN_STUDENTS = 5  # for a correlation to be shown
MAX_VERSIONS = 26  # to compare
BINS = 10


@dataclass(frozen=True)
class QuestionSummary:
    number: int | None  # None where papers hold different questions
    title: str
    earned: float | None  # the class's share of its points: the higher, the easier
    discrimination: float | None  # its correlation with the rest of the paper
    parts: dict[str, float | None]  # the share earned in each
    waiting: int


@dataclass(frozen=True)
class VersionSummary:
    label: str
    students: int
    mean: float  # as a share of the points
    error: float | None  # the standard error of the mean


@dataclass(frozen=True)
class MistakeSummary:
    id: str
    students: int
    parts: tuple[str, ...]  # where it cost points


@dataclass(frozen=True)
class ClassSummary:
    complete: list[int]  # how many final totals lie in each tenth of the points
    incomplete: list[int]  # likewise, for totals so far
    questions: list[QuestionSummary]
    versions: list[VersionSummary]  # none, unless students share two or more versions
    mistakes: list[MistakeSummary]  # commonest first


@dataclass(frozen=True)
class _Question:
    number: int | None
    title: str
    marks: dict[int, list[tuple[str, Mark]]]  # by the paper's index, each with its part's name


def summarise(papers: Sequence[MarkedPaper], *, mixed: bool = False) -> ClassSummary:
    """Sum up a class. If the papers are `mixed`, questions go by id and not by number."""
    final = [paper for paper in papers if paper.is_complete]
    totals = [_points(paper.parts.values()) for paper in papers]
    questions = _by_question(papers, mixed)
    return ClassSummary(
        complete=_histogram(final),
        incomplete=_histogram(paper for paper in papers if not paper.is_complete),
        questions=[_question(question, totals) for question in questions],
        versions=[] if mixed else _versions(papers),
        mistakes=_mistakes(questions),
    )


def _points(marks: Iterable[Mark]) -> tuple[float, float]:
    """Those earned and those possible, among the marks that are final and count."""
    earned = possible = 0.0
    for mark in marks:
        if mark.score is not None and mark.out_of:
            earned += mark.score
            possible += mark.out_of
    return earned, possible


def share_of(marks: Iterable[Mark]) -> float | None:
    earned, possible = _points(marks)
    return earned / possible if possible else None


def _histogram(papers: Iterable[MarkedPaper]) -> list[int]:
    counts = Counter(
        min(int(BINS * p.score / p.out_of + 1e-9), BINS - 1) for p in papers if p.out_of
    )
    return [counts[index] for index in range(BINS)]


def _by_question(papers: Sequence[MarkedPaper], mixed: bool) -> list[_Question]:
    found: dict[int | str, _Question] = {}
    for index, paper in enumerate(papers):
        for number, problem in enumerate(paper.version.problems, 1):
            key = problem.question if mixed else number
            if key not in found:
                found[key] = _Question(None if mixed else number, problem.title, {})
            marks = found[key].marks.setdefault(index, [])
            for part in problem.parts:
                name = problem.part_name(number, part)
                marks.append((f"({part.label})" if mixed else name, paper.parts[name]))
    return list(found.values())


def _question(question: _Question, totals: Sequence[tuple[float, float]]) -> QuestionSummary:
    pairs = []
    by_part: dict[str, list[Mark]] = {}
    for index, named in question.marks.items():
        earned, possible = _points(mark for _, mark in named)
        all_earned, all_possible = totals[index]
        if 0 < possible < all_possible - 1e-9:
            rest = (all_earned - earned) / (all_possible - possible)
            pairs.append((round(earned / possible, 9), round(rest, 9)))
        for name, mark in named:
            by_part.setdefault(name, []).append(mark)
    marks = [mark for each in by_part.values() for mark in each]
    return QuestionSummary(
        number=question.number,
        title=question.title,
        earned=share_of(marks),
        discrimination=_correlation([x for x, _ in pairs], [y for _, y in pairs]),
        parts={name: share_of(each) for name, each in by_part.items()},
        waiting=sum(mark.score is None for mark in marks),
    )


def _correlation(xs: list[float], ys: list[float]) -> float | None:
    varied = len(set(xs)) > 1 and len(set(ys)) > 1
    return statistics.correlation(xs, ys) if varied and len(xs) >= MIN_STUDENTS else None


def _versions(papers: Sequence[MarkedPaper]) -> list[VersionSummary]:
    shares: dict[str, list[float]] = {}
    for paper in papers:
        if (share := share_of(paper.parts.values())) is not None:
            shares.setdefault(paper.version.label, []).append(share)
    own_numbers = any(paper.student.id == paper.student.version for paper in papers)
    if own_numbers or not 2 <= len(shares) <= MAX_VERSIONS:
        return []
    return [
        VersionSummary(
            label,
            len(values),
            statistics.fmean(values),
            statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else None,
        )
        for label, values in sorted(shares.items())
    ]


def _mistakes(questions: Sequence[_Question]) -> list[MistakeSummary]:
    students: dict[str, set[int]] = {}
    parts: dict[str, list[str]] = {}
    for question in questions:
        where: dict[str, set[str]] = {}
        for index, named in question.marks.items():
            for name, mark in named:
                if mark.mistake and mark.score is not None and mark.score < mark.out_of:
                    students.setdefault(mark.mistake, set()).add(index)
                    place = name if question.number else question.title
                    where.setdefault(mark.mistake, set()).add(place)
        for id, names in where.items():
            parts.setdefault(id, []).extend(sorted(names))
    found = [MistakeSummary(id, len(who), tuple(parts[id])) for id, who in students.items()]
    return sorted(found, key=lambda mistake: (-mistake.students, mistake.id))

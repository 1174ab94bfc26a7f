"""A class's marks, summed up. A part that is waiting for points counts neither for nor against."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from quizgen.grading.marks import Mark, MarkedPaper
from quizgen.sheet.run import Sheet

MIN_STUDENTS = 5  # for a correlation to be shown
MAX_VERSIONS = 26  # to compare
BINS = 10


@dataclass(frozen=True)
class _Question:
    number: int | None  # None where papers hold different questions
    title: str
    marks: dict[int, list[tuple[str, Mark]]]  # by the paper's index, each with its part's name


class QuestionSummary:
    """The class's share of a question's points, and how it goes with the rest of the paper."""

    def __init__(self, question: _Question, totals: Sequence[tuple[float, float]]) -> None:
        pairs, by_part = [], defaultdict(list)
        for index, named in question.marks.items():
            earned, possible = _points(mark for _, mark in named)
            all_earned, all_possible = totals[index]
            if 0 < possible < all_possible - 1e-9:
                rest = (all_earned - earned) / (all_possible - possible)
                pairs.append((round(earned / possible, 9), round(rest, 9)))
            for name, mark in named:
                by_part[name].append(mark)
        self.number, self.title = question.number, question.title
        self.earned = share_of(chain(*by_part.values()))
        self.parts = {name: share_of(marks) for name, marks in by_part.items()}
        self.waiting = sum(mark.score is None for mark in chain(*by_part.values()))
        self.discrimination = _correlation([x for x, _ in pairs], [y for _, y in pairs])


class VersionSummary:
    """The mean of the shares of the points that a version's students earned, and its error."""

    def __init__(self, label: str, shares: Sequence[float]) -> None:
        self.label, self.students, self.mean = label, len(shares), statistics.fmean(shares)
        self.error = statistics.stdev(shares) / math.sqrt(len(shares)) if len(shares) > 1 else None


@dataclass(frozen=True)
class MistakeSummary:
    id: str
    students: int
    parts: tuple[str, ...]  # where it cost points


class ClassSummary:
    """A whole class. If its papers are `mixed`, questions go by id and not by number."""

    def __init__(self, papers: Sequence[MarkedPaper], *, mixed: bool = False) -> None:
        totals = [_points(paper.parts.values()) for paper in papers]
        questions = _by_question(papers, mixed)
        self.complete = _histogram(paper for paper in papers if paper.is_complete)
        self.incomplete = _histogram(paper for paper in papers if not paper.is_complete)
        self.questions = [QuestionSummary(question, totals) for question in questions]
        self.versions = [] if mixed else _versions(papers)
        self.mistakes = _mistakes(questions)


class TopicShares:
    """The shares of the points that some papers earned, in all and in each of a sheet's topics."""

    def __init__(self, sheet: Sheet, papers: Sequence[MarkedPaper]) -> None:
        by_topic: dict[str, list[Mark]] = {topic: [] for topic in sheet.topics}
        for paper in papers:
            for _, problem, marks in paper.by_problem():
                by_topic[problem.topic] += marks.values()
        self.papers, self.overall = papers, share_of(chain(*by_topic.values()))
        self.topics = [share_of(marks) for marks in by_topic.values()]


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
    """Count the totals in each tenth of the points."""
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
    return [VersionSummary(*version) for version in sorted(shares.items())]


def _mistakes(questions: Sequence[_Question]) -> list[MistakeSummary]:
    """Return the mistakes that cost points, the commonest first."""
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

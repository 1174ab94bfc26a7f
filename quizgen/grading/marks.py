"""What marking gives: a mark for each part of each student's paper."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from quizgen.answers.compare import Cells
from quizgen.answers.reading import Reading
from quizgen.formula.sampler import key_of
from quizgen.grading.entries import PointsEntry
from quizgen.grading.notices import Notice
from quizgen.grading.parts import PartOfPaper, parts_of_paper
from quizgen.problem.model import Problem
from quizgen.sheet.run import Student, Version

Verdict = Literal["right", "follow-through", "partial", "wrong", "blank", "unreadable", "by-hand"]
# Unclear: the parts that test the mistake are blank, still wait, or are wrong in another way.
RemedialOutcome = Literal["cured", "again", "unclear"]
Cures = dict[str, dict[RemedialOutcome, list[Student]]]  # by mistake, for those who had made it

LEFT_BLANK = ("-", "–", "—")  # typed for an answer that the student left out


@dataclass(frozen=True)
class MarkerInput:
    """The points, bonus and comment that markers have given for one answer."""

    points: float | None = None
    bonus: float = 0  # on top of the part's score
    comment: str = ""
    notes: str = ""  # their own columns, as a JSON object
    marker: str = ""  # who gave the points or, if nobody has, who last wrote here
    seen: int = 0  # how many entries the book has for this student and part

    def cells(self) -> dict[str, str]:
        """Return it as text, by the columns of by-hand.csv."""
        notes: dict[str, str] = json.loads(self.notes or "{}")
        points = "" if self.points is None else str(tidy(self.points, 6))
        bonus = str(tidy(self.bonus, 6)) if self.bonus else ""
        return notes | {
            "points": points,
            "bonus": bonus,
            "comment": self.comment,
            "marker": self.marker,
        }


def combined_input(entries: Iterable[PointsEntry], seen: int = 0) -> MarkerInput:
    """Combine entries. Later points win, and a comment replaces those that its marker saw."""
    given = MarkerInput(seen=seen)
    comments: list[PointsEntry] = []
    for entry in entries:
        if entry.points is not None or entry.withdrawn:
            given = replace(given, points=entry.points, marker=entry.author)
        elif given.points is None:
            given = replace(given, marker=entry.author)
        if entry.bonus is not None:
            given = replace(given, bonus=entry.bonus)
        if entry.notes is not None:
            given = replace(given, notes=entry.notes)
        if entry.comment is not None:
            unseen = [c for c in comments if c.author != entry.author and not entry.had_seen(c)]
            comments = [*unseen, entry]
    texts = dict.fromkeys(entry.comment for entry in comments if entry.comment)
    return replace(given, comment="\n".join(texts))


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    score: float | None  # None until the teacher gives points
    out_of: float
    typed: str = ""
    reading: Reading | None = None
    cells: Cells | None = None  # which cells counted as right
    mistake: str | None = None
    follows: tuple[str, ...] = ()  # the earlier parts from whose answers it goes on
    reason: str = ""  # why it needs the teacher
    doubt: str = ""  # the code for that reason, if it is a doubt about what the student wrote
    comment: str = ""  # the teacher's, for the student
    given: MarkerInput | None = None
    ruling: Literal["", "drop", "full"] = ""
    automatic: "Mark | None" = None  # what it was, if a marker or one of those rulings changed it

    def as_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"verdict": self.verdict, "score": self.score}
        data["mistake"] = self.mistake
        more: dict[str, Any] = {"follows": list(self.follows), "reason": self.reason}
        more |= {"comment": self.comment, "ruling": self.ruling}
        if self.given:
            more |= {"marker": self.given.marker, "bonus": self.given.bonus}
        if self.automatic:
            more["automatic"] = {"verdict": self.automatic.verdict, "score": self.automatic.score}
        return data | {name: value for name, value in more.items() if value}


@dataclass(frozen=True)
class MarkedPaper:
    student: Student  # who has no `version` if they are not on the roster
    version: Version  # the one that they sat
    parts: dict[str, Mark]  # by name, such as "1a"
    typed: dict[str, str] = field(default_factory=dict)  # the answers that count, likewise
    writing: dict[str, str] = field(default_factory=dict)  # `AnswerEntry.writing`, likewise
    unplaced: bool = False  # a scanned page that may belong to it has not been placed

    @property
    def score(self) -> float:
        """The points so far. They are final only if the paper `is_complete`."""
        return tidy(sum(mark.score or 0 for mark in self.parts.values()))

    @property
    def out_of(self) -> float:
        return tidy(sum(mark.out_of for mark in self.parts.values()))

    @property
    def waiting(self) -> list[str]:
        """The parts that still need the teacher's points."""
        return [name for name, mark in self.parts.items() if mark.score is None]

    @property
    def is_complete(self) -> bool:
        return not (self.waiting or self.unplaced)

    def by_part(self) -> Iterator[tuple[PartOfPaper, Mark]]:
        """Yield each part of the paper with its mark."""
        return ((place, self.parts[place.name]) for place in parts_of_paper(self.version))

    def by_problem(self) -> Iterator[tuple[int, Problem, dict[str, Mark]]]:
        """Yield each problem's number, the problem, and its marks by their parts' labels."""
        marks = iter(self.parts.values())
        for number, problem in enumerate(self.version.problems, 1):
            yield number, problem, {part.label: next(marks) for part in problem.parts}

    def check(self, part: str) -> str:
        """Return an answer's fingerprint and its count of entries, for a form to keep."""
        shown = self.typed.get(part, ""), self.writing.get(part, "")
        answer = fingerprint(self.student.id, self.version.code, part, *shown)
        given = self.parts[part].given
        return f"{answer}-{given.seen}" if given and given.seen else answer

    def as_data(self) -> dict[str, Any]:
        return {
            "id": self.student.id,
            "name": self.student.name,
            "version": self.version.label,
            "code": self.version.code,
            "score": self.score,
            "out_of": self.out_of,
            "complete": self.is_complete,
            "parts": {name: mark.as_data() for name, mark in self.parts.items()},
        }


@dataclass(frozen=True)
class UnusedPoints:
    """What a marker gave for an answer that no longer counts."""

    student: Student
    part: str
    answer: str
    check: str  # that answer's fingerprint
    given: MarkerInput


@dataclass(frozen=True)
class ClassMarks:
    papers: tuple[MarkedPaper, ...]  # in the roster's order
    missing: tuple[Student, ...]  # on the roster, and not marked
    notices: tuple[Notice, ...]
    unused: tuple[UnusedPoints, ...] = ()
    rulings: tuple[str, ...] = ()  # a sentence for each that stands
    cures: Cures = field(default_factory=dict)  # of a remedial run
    excused: tuple[Student, ...] = ()  # neither marked nor missing

    @property
    def waiting(self) -> int:
        """How many answers still need the teacher's points."""
        return sum(len(paper.waiting) for paper in self.papers)

    def as_data(self) -> dict[str, Any]:
        cures = [
            {"mistake": id} | {str(how): [s.id for s in those] for how, those in went.items()}
            for id, went in self.cures.items()
        ]
        return {
            "students": [paper.as_data() for paper in self.papers],
            "missing": [student.id for student in self.missing],
            "excused": [student.id for student in self.excused],
            "waiting": self.waiting,
            "notices": [{"kind": notice.kind, "text": notice.text} for notice in self.notices],
            "rulings": list(self.rulings),
        } | ({"cures": cures} if cures else {})


def fingerprint(student: str, code: str, part: str, text: str, writing: str = "") -> str:
    """A short name for one answer. It starts with a letter, so no spreadsheet reads a number."""
    answer = "" if text in LEFT_BLANK else " ".join(text.split())
    return "x" + key_of(student, code, part, answer + writing)[:10]


def tidy(points: float, places: int = 4) -> float:
    """Points without binary noise, and without a decimal point if they are whole."""
    rounded = round(points, places)
    return int(rounded) if rounded == int(rounded) else rounded


def total_of(paper: MarkedPaper | None) -> str:
    """Return a paper's total in words, such as "7 of 10 so far"."""
    if paper is None:
        return "No answers yet"
    return f"{paper.score:g} of {paper.out_of:g}{'' if paper.is_complete else ' so far'}"


def called(student: Student) -> str:
    """Return how a message names a student: "Ann Lee (00417)"."""
    return student.id if student.name == student.id else f"{student.name} ({student.id})"

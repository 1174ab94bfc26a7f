"""Whether the mistakes that a remedial sheet dealt with came back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from quizgen.grading.marks import Mark, MarkedPaper
from quizgen.grading.remedies import telling_parts
from quizgen.sheet.run import RemedialLesson, Student

# Unclear: the parts that test it are blank, still wait, or are wrong in another way.
Outcome = Literal["cured", "again", "unclear"]


@dataclass(frozen=True)
class Cure:
    """One mistake, and how it went for the students who had made it."""

    mistake: str
    students: dict[Outcome, list[Student]] = field(
        default_factory=lambda: {"cured": [], "again": [], "unclear": []}
    )

    def as_data(self) -> dict[str, object]:
        ids = {str(outcome): [s.id for s in those] for outcome, those in self.students.items()}
        return {"mistake": self.mistake, **ids}


def cures(papers: Iterable[MarkedPaper]) -> list[Cure]:
    """How each mistake of a remedial run went, the commonest first. Other runs have none."""
    found: dict[str, Cure] = {}
    for paper in papers:
        for lesson in paper.version.lessons:
            if lesson.mistake:
                cure = found.setdefault(lesson.mistake, Cure(lesson.mistake))
                cure.students[_outcome(paper, lesson)].append(paper.student)
    return sorted(found.values(), key=lambda cure: -sum(map(len, cure.students.values())))


def _outcome(paper: MarkedPaper, lesson: RemedialLesson) -> Outcome:
    if any(mark.mistake == lesson.mistake for mark in paper.parts.values()):
        return "again"
    marks = [mark for mark in _telling_marks(paper, lesson) if mark.out_of]
    passed = [mark.score is not None and mark.score >= mark.out_of for mark in marks]
    return "cured" if passed and all(passed) else "unclear"


def _telling_marks(paper: MarkedPaper, lesson: RemedialLesson) -> Iterator[Mark]:
    for index in range(lesson.start, lesson.start + lesson.count):
        problem = paper.version.problems[index]
        telling = telling_parts(problem, lesson.mistake)
        for part in problem.parts:
            if part.label in telling:
                yield paper.parts[problem.part_name(index + 1, part)]

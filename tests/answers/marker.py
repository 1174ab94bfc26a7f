"""Marking answers to one problem."""

from quizgen.grading.paper import mark_paper
from quizgen.problem.draw import DrawKey, draw
from quizgen.sheet.run import Version


def marker(question, **own):
    """A function from a student's answers, in order, to their marks; and the problem."""
    problem = draw(question, DrawKey("marking"), own=own)
    return marker_of(question, problem), problem


def marker_of(question, problem):
    version = Version(label="A", code="", problems=(problem,))
    names = [problem.part_name(1, part) for part in problem.parts]

    def marks(*typed, **options):
        answers = dict(zip(names, [*typed, *[""] * len(names)], strict=False))
        return list(mark_paper(version, {question.id: question}, answers, **options).values())

    return marks

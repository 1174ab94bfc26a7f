"""One module for each kind of answer: how it is read and credited, and which answers test it."""

from typing import assert_never

from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.kinds.base import Kind
from quizgen.answers.kinds.choice import Choice
from quizgen.answers.kinds.expression import Formula
from quizgen.answers.kinds.mask import Mask
from quizgen.answers.kinds.matching import Matching
from quizgen.answers.kinds.matrix import Matrix
from quizgen.answers.kinds.number import OneNumber
from quizgen.answers.kinds.order import Order
from quizgen.answers.kinds.shape import Shape
from quizgen.answers.kinds.written import Written
from quizgen.answers.reading import Blank, Reading, Unreadable, normalise
from quizgen.problem.model import Part, Wrong


def kind_of(part: Part) -> Kind:
    """The table of kinds. It is a `match`, so that mypy names a kind that is missing from it."""
    match part.kind:
        case "number":
            return OneNumber()
        case "matrix":
            return {"plain": Matrix, "mask": Mask, "shape": Shape}[part.form]()
        case "choice":
            return Choice()
        case "open":
            return Written()
        case "expression":
            return Formula()
        case "order":
            return Order()
        case "match":
            return Matching()
    assert_never(part.kind)


def read_answer(typed: str, part: Part) -> Blank | Unreadable | Reading:
    kind = kind_of(part)
    if reading := kind.read_quickly(typed, part):
        return reading
    try:
        text = normalise(typed)
        return kind.read(text, part) if text else Blank()
    except UnreadableError as error:
        return Unreadable(str(error))


def written(part: Part, typed: str) -> list[list[str]]:
    """The text of each box of an answer, row by row; all in one if it cannot be read."""
    try:
        return kind_of(part).written(typed, part)
    except UnreadableError:
        return [[typed]]


def matches(reading: Reading, printed: str, part: Part) -> bool:
    """Whether it is all right, if `printed` is the key."""
    return kind_of(part).matches(reading, printed, part)


def fitting(reading: Reading, part: Part) -> list[Wrong]:
    """The listed mistakes that give this answer, the nearest first."""
    kind = kind_of(part)
    found = [wrong for wrong in part.wrong if kind.matches(reading, wrong.printed, part)]
    if len(found) > 1:
        found.sort(key=lambda wrong: kind.distance(reading, wrong.printed))
    return found

"""One module for each kind of answer: how it is read and credited."""

from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.kinds.base import AnswerKind
from quizgen.answers.kinds.choice import Choice
from quizgen.answers.kinds.expression import TypedExpression
from quizgen.answers.kinds.matching import Matching
from quizgen.answers.kinds.matrix import Mask, Matrix, TensorShape
from quizgen.answers.kinds.number import OneNumber
from quizgen.answers.kinds.order import Order
from quizgen.answers.kinds.written import WrittenAnswer
from quizgen.answers.reading import Reading, Unreadable, normalise
from quizgen.problem.model import Part, Problem, Wrong

KINDS: dict[str, AnswerKind] = {
    "number": OneNumber(),
    "plain": Matrix(),
    "mask": Mask(),
    "shape": TensorShape(),
    "choice": Choice(),
    "open": WrittenAnswer(),
    "expression": TypedExpression(),
    "order": Order(),
    "match": Matching(),
}


def kind_of(part: Part) -> AnswerKind:
    """Return the kind of answer that a part takes. A matrix has one for each of its forms."""
    return KINDS[part.form if part.kind == "matrix" else part.kind]


def read_answer(typed: str, part: Part) -> Reading | Unreadable | None:
    """Read what was typed for a part. None stands for a blank."""
    kind = kind_of(part)
    if reading := kind.read_quickly(typed, part):
        return reading
    try:
        text = normalise(typed)
        return kind.read(text, part) if text else None
    except UnreadableError as error:
        return Unreadable(str(error))


def without_label(typed: str, problem: Problem) -> str:
    """The number alone, if the answer is a figure's numbered label, such as "13 ran"."""
    figures = problem.figures.values()
    labels = (label for each in figures for label in (*each.row_labels, *each.column_labels))
    number, _, word = typed.partition(" ")
    is_label = number.isdigit() and word and typed.casefold() in map(str.casefold, labels)
    return number if is_label and not word[0].isdigit() else typed


def written(part: Part, typed: str) -> list[list[str]]:
    """The text of each box of an answer, row by row; all in one if it cannot be read."""
    try:
        return kind_of(part).written(typed, part)
    except UnreadableError:
        return [[typed]]


def fitting(reading: Reading, part: Part) -> list[Wrong]:
    """The listed mistakes that give this answer, the nearest first."""
    kind = kind_of(part)
    found = [wrong for wrong in part.wrong if kind.matches(reading, wrong.printed, part)]
    if len(found) > 1:
        found.sort(key=lambda wrong: kind.distance(reading, wrong.printed))
    return found
